//! Compiles a scene's actions to commands. A command has its names resolved and its values already in the engine's
//! form, so that executing it costs little more than the engine's own calls.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use sweep2d::{self as engine, Cutter, Explosion, Position, Vec2, World};

use super::body_action::BodyAction;
use super::cut::Cut;
use crate::model::convert::{narrow, to_position, to_vec2};
use crate::timeline::{KeyPath, Subject, Timeline};
use crate::{Body, BodyKind, Change, Error, Joint, Scene, Verb};

/// One edit or query of the world. Each `usize` is a body's index in the order of creation.
#[derive(Clone)]
pub(super) enum Command {
    AddBody(Box<engine::Body>),
    AddJoint(Box<Joint>, [usize; 2]),
    Remove(Subject),
    Set(Subject, Box<Change>),
    Impulse(usize, Vec2, Option<Position>),
    Gravity(Vec2),
    Explode(Explosion),
    BodyAction(usize, Box<BodyAction>),
    Cut(usize, Box<Cut>),
    Query(Box<Verb>),
}

impl Command {
    /// The indices of the bodies that it acts on.
    pub fn bodies_mut(&mut self) -> &mut [usize] {
        match self {
            Self::AddJoint(_, joined) => joined,
            Self::Remove(Subject::Body(body))
            | Self::Set(Subject::Body(body), _)
            | Self::Impulse(body, ..)
            | Self::BodyAction(body, _)
            | Self::Cut(body, _) => std::slice::from_mut(body),
            Self::Remove(Subject::Joint(_))
            | Self::Set(Subject::Joint(_), _)
            | Self::AddBody(_)
            | Self::Gravity(_)
            | Self::Explode(_)
            | Self::Query(_) => &mut [],
        }
    }
}

#[derive(Clone)]
pub(super) struct ScheduledCommand {
    /// The step count at which it next runs.
    pub after: u64,
    /// Where it is written in the scene, for error messages.
    pub path: KeyPath,
    pub command: Command,
    /// It runs again at each step count below this one.
    until: u64,
    /// Keeps the commands of one step and phase in the order in which they are written.
    sequence: usize,
}

/// The order of the commands within one step.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    /// Commands that run once.
    Instant,
    /// Forces and targets, which can last several steps.
    Continuous,
    /// Walks come last, since a character rides on platforms whose motion a target may have just set.
    Walk,
}

/// A command's step count, phase and sequence number.
type SortKey = (u64, Phase, usize);

impl ScheduledCommand {
    fn sort_key(&self) -> SortKey {
        let phase = match &self.command {
            Command::BodyAction(_, action) => match **action {
                BodyAction::Walk { .. } => Phase::Walk,
                BodyAction::Force { .. } | BodyAction::Target { .. } => Phase::Continuous,
                BodyAction::Drop | BodyAction::Shape { .. } => Phase::Instant,
            },
            _ => Phase::Instant,
        };
        (self.after, phase, self.sequence)
    }
}

/// The commands that are still to come, in the order in which they run.
#[derive(Clone)]
pub(super) struct Schedule(BTreeMap<SortKey, ScheduledCommand>);

impl Schedule {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &ScheduledCommand> {
        self.0.values()
    }

    /// For changes that leave each command's step and phase as they are.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut ScheduledCommand> {
        self.0.values_mut()
    }

    /// Takes the next command if it runs before `step`. If it lasts that long, a copy is scheduled for `step`.
    pub fn pop_before(&mut self, step: u64) -> Option<ScheduledCommand> {
        let due = self.0.first_entry().filter(|first| first.get().after < step)?.remove();
        if step < due.until {
            let next = ScheduledCommand { after: step, ..due.clone() };
            self.0.insert(next.sort_key(), next);
        }
        Some(due)
    }
}

pub(super) fn compile(scene: &Scene, timeline: &Timeline) -> Result<Schedule, Error> {
    let mut schedule = Vec::new();
    let mut pieces = Pieces { bodies: scene.bodies.iter().collect(), starts: HashMap::new() };
    let mut joint_bodies = timeline.joint_bodies[scene.joints.len()..].iter();
    for &(action, subject) in &timeline.actions {
        let after = scene.actions[action].after;
        let verb = &scene.actions[action].verb;
        let duration = match *verb {
            Verb::Force { steps, .. } | Verb::Target { steps, .. } | Verb::Walk { steps, .. } => steps,
            _ => 1,
        };
        let until = after.saturating_add(duration);
        let mut push = |path: KeyPath, command: Command| {
            schedule.push(ScheduledCommand { after, path, command, until, sequence: schedule.len() });
        };
        if let Verb::Add { bodies, joints } = verb {
            pieces.bodies.extend(bodies);
            for (index, body) in bodies.iter().enumerate() {
                let path = KeyPath { action: Some(action), list: "bodies", index };
                let definition = body.to_engine().map_err(|error| locate_body_error(path, body, error))?;
                push(path, Command::AddBody(Box::new(definition)));
            }
            for (index, (joint, &bodies)) in joints.iter().zip(&mut joint_bodies).enumerate() {
                let path = KeyPath { action: Some(action), list: "joints", index };
                let unnamed = Joint { name: None, a: String::new(), b: String::new(), ..joint.clone() };
                push(path, Command::AddJoint(Box::new(unnamed), bodies));
            }
        } else {
            let path = KeyPath { action: None, list: "actions", index: action };
            let command = compile_verb(verb, subject, until, &mut pieces);
            push(path, command.map_err(|error| Error::at(format!("{path}.shape"), error))?);
        }
    }
    end_interrupted_actions(&mut schedule);
    // A body action that is interrupted in the step in which it starts never runs.
    schedule.retain(|entry| entry.after < entry.until || !matches!(entry.command, Command::BodyAction(..)));
    Ok(Schedule(schedule.into_iter().map(|entry| (entry.sort_key(), entry)).collect()))
}

/// The one command for any verb but `Add`. Only a bad `shape` fails here.
fn compile_verb(verb: &Verb, subject: Option<Subject>, until: u64, pieces: &mut Pieces) -> engine::Result<Command> {
    let on_body = |body: usize, action: BodyAction| Command::BodyAction(body, Box::new(action));
    let cut = |body: usize, cut: Cut| Command::Cut(body, Box::new(cut));
    Ok(match (verb, subject) {
        (Verb::Remove { .. }, Some(subject)) => Command::Remove(subject),
        (Verb::Set { change, .. }, Some(subject)) => Command::Set(subject, Box::new(*change)),
        (&Verb::Impulse { impulse, point, .. }, Some(Subject::Body(body))) => {
            Command::Impulse(body, to_vec2(impulse), point.map(to_position))
        }
        (&Verb::Gravity { gravity }, _) => Command::Gravity(to_vec2(gravity)),
        (&Verb::Explode { center, radius, strength, falloff, mask }, _) => {
            let explosion = Explosion::new(to_position(center), narrow(radius), narrow(strength));
            Command::Explode(explosion.falloff(narrow(falloff)).mask(mask))
        }
        (&Verb::Force { force, point, torque, .. }, Some(Subject::Body(body))) => {
            let point = point.map(to_position);
            on_body(body, BodyAction::Force { force: to_vec2(force), point, torque: narrow(torque) })
        }
        (&Verb::Target { position, angle, .. }, Some(Subject::Body(body))) => {
            on_body(body, BodyAction::Target { position: position.map(to_position), angle, arrival: until })
        }
        (&Verb::Walk { velocity, character, .. }, Some(Subject::Body(body))) => {
            on_body(body, BodyAction::Walk { velocity: to_vec2(velocity), character: character.to_engine() })
        }
        (Verb::Drop { .. }, Some(Subject::Body(body))) => on_body(body, BodyAction::Drop),
        (&Verb::Shape { index, enabled, scale, mirror, .. }, Some(Subject::Body(body))) => {
            let pieces = index.map_or(0..usize::MAX, |index| pieces.range(body, index as usize));
            on_body(body, BodyAction::Shape { pieces, enabled, scale: scale.map(narrow), mirror })
        }
        (&Verb::Carve { ref shape, position, detach, .. }, Some(Subject::Body(body))) => {
            cut(body, Cut::Carve(Cutter::from_shapes(shape.to_engine()?, to_position(position)).detach(detach)))
        }
        (&Verb::Slice { from, to, .. }, Some(Subject::Body(body))) => {
            cut(body, Cut::Slice([from, to].map(to_position)))
        }
        (&Verb::Shatter { point, pieces, .. }, Some(Subject::Body(body))) => {
            cut(body, Cut::Shatter(to_position(point), pieces))
        }
        (
            Verb::Ray { .. } | Verb::Cast { .. } | Verb::Point { .. } | Verb::Overlap { .. } | Verb::Closest { .. },
            _,
        ) => Command::Query(Box::new(verb.clone())),
        _ => unreachable!("the timeline gives each named action a subject that it applies to"),
    })
}

/// Ends a force, a target or a walk early when its body is removed. A target or a walk also ends when its body is
/// given another, or stops being kinematic.
fn end_interrupted_actions(schedule: &mut [ScheduledCommand]) {
    // For each body, where in the schedule its forces are, and where its latest target or walk is.
    let mut forces: HashMap<usize, Vec<usize>> = HashMap::new();
    let mut drivers: HashMap<usize, usize> = HashMap::new();
    for index in 0..schedule.len() {
        let mut interrupted = Vec::new();
        match &schedule[index].command {
            Command::BodyAction(body, action) if action.drives_kinematic_body() => {
                interrupted.extend(drivers.insert(*body, index));
            }
            Command::BodyAction(body, action) if matches!(**action, BodyAction::Force { .. }) => {
                forces.entry(*body).or_default().push(index);
            }
            Command::Remove(Subject::Body(body)) => {
                interrupted.extend(forces.remove(body).unwrap_or_default());
                interrupted.extend(drivers.remove(body));
            }
            Command::Set(Subject::Body(body), change)
                if change.kind.is_some_and(|kind| kind != BodyKind::Kinematic) =>
            {
                interrupted.extend(drivers.remove(body));
            }
            _ => {}
        }
        for earlier in interrupted {
            schedule[earlier].until = schedule[earlier].until.min(schedule[index].after);
        }
    }
}

/// Finds a scene's shape among the engine's shapes of its body, where a chain or a concave outline has several pieces.
struct Pieces<'a> {
    /// The bodies made so far, in order of creation.
    bodies: Vec<&'a Body>,
    /// For each body that has been asked about: the index of each shape's first piece, and last the number of pieces.
    starts: HashMap<usize, Vec<usize>>,
}

impl Pieces<'_> {
    /// The indices of the pieces of a body's shape. The body has already been converted once, so no shape fails here.
    fn range(&mut self, body: usize, shape: usize) -> Range<usize> {
        let starts = self.starts.entry(body).or_insert_with(|| {
            let ends = self.bodies[body].shapes.iter().scan(0, |end, shape| {
                *end += shape.to_engine().map_or(0, |pieces| pieces.len());
                Some(*end)
            });
            [0].into_iter().chain(ends).collect()
        });
        starts[shape]..starts[shape + 1]
    }
}

/// The engine refuses a body as a whole. This tries each shape alone, so that the error can name the shape at fault if
/// there is one.
pub(super) fn locate_body_error(path: KeyPath, body: &Body, error: engine::Error) -> Error {
    let mut scratch = World::new();
    let bad_shape = body.shapes.iter().position(|shape| {
        let inserted = shape.to_engine().and_then(|pieces| scratch.insert(engine::Body::fixed().shapes(pieces)));
        inserted.is_err_and(|shape_error| shape_error == error)
    });
    match bad_shape {
        Some(index) => Error::at(format!("{path}.shapes[{index}]"), error),
        None => Error::at(path, error),
    }
}
