//! A scene's actions with their names resolved and their bodies already in the engine's form, so that carrying one
//! out costs little more than the engine's own calls.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use sweep2d::{self as engine, Explosion, Position, Vec2, World};

use super::deed::Deed;
use super::define;
use crate::timeline::{Place, Target, Timeline};
use crate::{Body, BodyKind, Change, Error, Joint, Scene, Verb};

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
    Explode(Explosion),
    Deed(usize, Box<Deed>),
    Ask(Box<Verb>),
}

#[derive(Clone)]
pub(super) struct Cue {
    pub after: u64,
    /// Where it is written, for an error.
    pub place: Place,
    pub edit: Edit,
    /// It runs again at each step before this one.
    until: u64,
    /// Its place among the cues as they are written.
    serial: usize,
}

impl Cue {
    /// Within a step, what lasts comes after the rest, and walks come last since they ride on platforms.
    fn order(&self) -> (u64, u8, usize) {
        let stage = match &self.edit {
            Edit::Deed(_, deed) => match **deed {
                Deed::Walk { .. } => 2,
                Deed::Force { .. } | Deed::Target { .. } => 1,
                Deed::Drop | Deed::Shape { .. } => 0,
            },
            _ => 0,
        };
        (self.after, stage, self.serial)
    }

    /// Puts it back among the cues if it still lasts at this step.
    pub fn carry_over(&self, step: u64, cues: &mut VecDeque<Self>) {
        if step < self.until {
            let cue = Self { after: step, ..self.clone() };
            cues.insert(cues.partition_point(|other| other.order() < cue.order()), cue);
        }
    }
}

/// The cues in the order that they run.
pub(super) fn compile(scene: &Scene, timeline: &Timeline) -> Result<VecDeque<Cue>, Error> {
    let mut cues = Vec::new();
    let mut written: Vec<&Body> = scene.bodies.iter().collect();
    let mut ends = timeline.joint_ends[scene.joints.len()..].iter();
    for &(action, target) in &timeline.actions {
        let after = scene.actions[action].after;
        let until = after.saturating_add(match scene.actions[action].verb {
            Verb::Force { steps, .. } | Verb::Target { steps, .. } | Verb::Walk { steps, .. } => steps,
            _ => 1,
        });
        let mut cue = |place, edit| cues.push(Cue { after, place, edit, until, serial: cues.len() });
        let deed = |body, deed| Edit::Deed(body, Box::new(deed));
        let place = Place { action: None, list: "actions", index: action };
        match (&scene.actions[action].verb, target) {
            (Verb::Add { bodies, joints }, _) => {
                written.extend(bodies);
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
            (&Verb::Explode { center, radius, strength, falloff, mask }, _) => {
                let blast = Explosion::new(define::position(center), radius as f32, strength as f32);
                cue(place, Edit::Explode(blast.falloff(falloff as f32).mask(mask)));
            }
            (&Verb::Force { force, point, torque, .. }, Some(Target::Body(body))) => {
                let (force, point) = (define::vector(force), point.map(define::position));
                cue(place, deed(body, Deed::Force { force, point, torque: torque as f32 }));
            }
            (&Verb::Target { position, angle, .. }, Some(Target::Body(body))) => {
                cue(place, deed(body, Deed::Target { position: position.map(define::position), angle, due: until }));
            }
            (Verb::Walk { velocity, character, .. }, Some(Target::Body(body))) => {
                let (velocity, character) = (define::vector(*velocity), define::character(character));
                cue(place, deed(body, Deed::Walk { velocity, character }));
            }
            (Verb::Drop { .. }, Some(Target::Body(body))) => cue(place, deed(body, Deed::Drop)),
            (&Verb::Shape { index, enabled, scale, mirror, .. }, Some(Target::Body(body))) => {
                let pieces = index.map_or(0..usize::MAX, |index| pieces(written[body], index as usize));
                cue(place, deed(body, Deed::Shape { pieces, enabled, scale: scale.map(|scale| scale as f32), mirror }));
            }
            (
                query @ (Verb::Ray { .. }
                | Verb::Cast { .. }
                | Verb::Point { .. }
                | Verb::Overlap { .. }
                | Verb::Closest { .. }),
                _,
            ) => cue(place, Edit::Ask(Box::new(query.clone()))),
            _ => unreachable!("the timeline gives each named action a target that suits it"),
        }
    }
    cut_short(&mut cues);
    cues.retain(|cue| cue.after < cue.until || !matches!(cue.edit, Edit::Deed(..)));
    cues.sort_by_key(Cue::order);
    Ok(cues.into())
}

/// Ends what lasts when its body is removed, and what steers when the body is steered anew or ceases to be kinematic.
fn cut_short(cues: &mut [Cue]) {
    let (mut pushes, mut steering) = (HashMap::<usize, Vec<usize>>::new(), HashMap::new());
    for index in 0..cues.len() {
        let mut ended = Vec::new();
        match &cues[index].edit {
            Edit::Deed(body, deed) if deed.steers() => ended.extend(steering.insert(*body, index)),
            Edit::Deed(body, deed) if matches!(**deed, Deed::Force { .. }) => {
                pushes.entry(*body).or_default().push(index)
            }
            Edit::Remove(Target::Body(body)) => {
                ended.extend(pushes.remove(body).into_iter().flatten().chain(steering.remove(body)));
            }
            Edit::Set(Target::Body(body), change) if change.kind.is_some_and(|kind| kind != BodyKind::Kinematic) => {
                ended.extend(steering.remove(body));
            }
            _ => {}
        }
        for earlier in ended {
            cues[earlier].until = cues[earlier].until.min(cues[index].after);
        }
    }
}

/// Where one of a body's written shapes lies among the engine's. The body has been accepted already.
fn pieces(body: &Body, index: usize) -> Range<usize> {
    let count = |shape| define::shapes(shape).map_or(0, |pieces| pieces.len());
    let start: usize = body.shapes[..index].iter().map(count).sum();
    start..start + count(&body.shapes[index])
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
