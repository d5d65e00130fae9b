//! A scene's actions with their names resolved and their bodies already in the engine's form, so that carrying one
//! out costs little more than the engine's own calls.

use std::collections::VecDeque;

use sweep2d::{self as engine, Position, Ray, Vec2, World};

use super::define;
use crate::timeline::{Place, Target, Timeline};
use crate::{Body, Change, Error, Joint, Scene, Verb};

/// One call to the engine.
#[derive(Clone)]
pub(super) enum Edit {
    AddBody(Box<engine::Body>),
    /// With the numbers of its bodies.
    AddJoint(Box<Joint>, [usize; 2]),
    Remove(Target),
    Set(Target, Box<Change>),
    Impulse(usize, Vec2, Option<Position>),
    Gravity(Vec2),
    Ray(Ray<'static>),
}

#[derive(Clone)]
pub(super) struct Cue {
    pub after: u64,
    /// Where it is written, for an error.
    pub place: Place,
    pub edit: Edit,
}

/// The cues in the order that they run.
pub(super) fn compile(scene: &Scene, timeline: &Timeline) -> Result<VecDeque<Cue>, Error> {
    let mut cues = VecDeque::new();
    let mut ends = timeline.joint_ends[scene.joints.len()..].iter();
    for &(action, target) in &timeline.actions {
        let mut cue = |place, edit| cues.push_back(Cue { after: scene.actions[action].after, place, edit });
        let place = Place { action: None, list: "actions", index: action };
        match (&scene.actions[action].verb, target) {
            (Verb::Add { bodies, joints }, _) => {
                for (index, body) in bodies.iter().enumerate() {
                    let place = Place { action: Some(action), list: "bodies", index };
                    let body = define::body(body).map_err(|error| blame(place, body, error))?;
                    cue(place, Edit::AddBody(Box::new(body)));
                }
                for (index, (joint, &ends)) in joints.iter().zip(&mut ends).enumerate() {
                    let unnamed = Joint { name: None, a: String::new(), b: String::new(), ..joint.clone() };
                    cue(Place { action: Some(action), list: "joints", index }, Edit::AddJoint(Box::new(unnamed), ends));
                }
            }
            (Verb::Remove { .. }, Some(target)) => cue(place, Edit::Remove(target)),
            (Verb::Set { change, .. }, Some(target)) => cue(place, Edit::Set(target, Box::new(*change))),
            (Verb::Impulse { impulse, point, .. }, Some(Target::Body(body))) => {
                cue(place, Edit::Impulse(body, define::vector(*impulse), point.map(define::position)));
            }
            (Verb::Gravity { gravity }, _) => cue(place, Edit::Gravity(define::vector(*gravity))),
            (Verb::Ray { from, to }, _) => {
                cue(place, Edit::Ray(Ray::new(define::position(*from), define::position(*to))))
            }
            _ => unreachable!("the timeline gives each named action a target that suits it"),
        }
    }
    Ok(cues)
}

/// The engine refuses a body as a whole. This tries each shape alone, to name the one at fault if there is one.
pub(super) fn blame(place: Place, body: &Body, error: engine::Error) -> Error {
    let mut scratch = World::new();
    let culprit = body.shapes.iter().position(|shape| {
        let trial = define::shapes(shape).and_then(|pieces| scratch.insert(engine::Body::fixed().shapes(pieces)));
        trial.is_err_and(|own| own == error)
    });
    Error::at(culprit.map_or(place.to_string(), |index| format!("{place}.shapes[{index}]")), error)
}
