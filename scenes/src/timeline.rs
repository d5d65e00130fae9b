//! Follows a scene's names through its actions, and turns each into a number.
//!
//! Bodies are numbered in order of creation over the whole run, and so are joints.

use std::collections::HashMap;
use std::fmt;

use crate::error::{Error, Problem, excerpt, nearest};
use crate::{Body, Change, Joint, Scene, Verb};

/// A body or a joint, by its number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Body(usize),
    Joint(usize),
}

/// Where a body or a joint is written: at the top of the file, or in an action.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub action: Option<usize>,
    pub list: &'static str,
    pub index: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(action) = self.action {
            write!(f, "actions[{action}].")?;
        }
        write!(f, "{}[{}]", self.list, self.index)
    }
}

/// A scene with its names resolved.
pub(crate) struct Timeline {
    /// The indices of the actions in the order that they run, each with what its `name` means then.
    pub actions: Vec<(usize, Option<Target>)>,
    /// For each joint, the numbers of its bodies.
    pub joint_ends: Vec<[usize; 2]>,
}

impl Timeline {
    pub fn of(scene: &Scene) -> Result<Self, Error> {
        let mut cast = Cast::default();
        cast.add(None, &scene.bodies, &scene.joints)?;
        let mut actions: Vec<_> = (0..scene.actions.len()).map(|index| (index, None)).collect();
        actions.sort_by_key(|&(index, _)| scene.actions[index].after);
        for (index, target) in &mut actions {
            let verb = &scene.actions[*index].verb;
            match verb {
                Verb::Add { bodies, joints } => cast.add(Some(*index), bodies, joints)?,
                Verb::Remove { name }
                | Verb::Set { name, .. }
                | Verb::Impulse { name, .. }
                | Verb::Force { name, .. }
                | Verb::Target { name, .. }
                | Verb::Walk { name, .. }
                | Verb::Drop { name }
                | Verb::Shape { name, .. } => {
                    let found = cast.act(*index, name, verb);
                    *target = Some(found.map_err(|problem| Error::at(format!("actions[{index}].name"), problem))?);
                }
                Verb::Gravity { .. }
                | Verb::Explode { .. }
                | Verb::Ray { .. }
                | Verb::Cast { .. }
                | Verb::Point { .. }
                | Verb::Overlap { .. }
                | Verb::Closest { .. } => {}
            }
        }
        Ok(Self { actions, joint_ends: cast.joint_ends })
    }
}

/// The life of one body or joint.
struct Life {
    place: Place,
    /// The index of the action that ended it.
    removed_by: Option<usize>,
}

/// Everything that has been made so far.
#[derive(Default)]
struct Cast<'a> {
    /// With the numbers of the joints on each.
    bodies: Vec<(Life, Vec<usize>)>,
    /// How many shapes each body is written with.
    shape_counts: Vec<usize>,
    joints: Vec<(Life, &'a Joint)>,
    joint_ends: Vec<[usize; 2]>,
    /// The latest owner of each name.
    names: HashMap<&'a str, Target>,
    /// The latest owner of each key, by list.
    keys: HashMap<(&'static str, u64), Target>,
}

impl<'a> Cast<'a> {
    fn life(&self, target: Target) -> &Life {
        match target {
            Target::Body(number) => &self.bodies[number].0,
            Target::Joint(number) => &self.joints[number].0,
        }
    }

    fn add(&mut self, action: Option<usize>, bodies: &'a [Body], joints: &'a [Joint]) -> Result<(), Error> {
        for (index, body) in bodies.iter().enumerate() {
            let place = Place { action, list: "bodies", index };
            self.claim(place, Target::Body(self.bodies.len()), body.name.as_deref(), body.key)?;
            self.bodies.push((Life { place, removed_by: None }, Vec::new()));
            self.shape_counts.push(body.shapes.len());
        }
        for (index, joint) in joints.iter().enumerate() {
            let (place, number) = (Place { action, list: "joints", index }, self.joints.len());
            let end = |key, name| self.body(name).map_err(|problem| Error::at(format!("{place}.{key}"), problem));
            let ends = [end("a", &joint.a)?, end("b", &joint.b)?];
            if ends[0] == ends[1] {
                return Err(Error::at(place, misused(&joint.a, "cannot be joined to itself")));
            }
            self.claim(place, Target::Joint(number), joint.name.as_deref(), joint.key)?;
            self.joints.push((Life { place, removed_by: None }, joint));
            self.joint_ends.push(ends);
            for end in ends {
                self.bodies[end].1.push(number);
            }
        }
        Ok(())
    }

    fn claim(&mut self, place: Place, owner: Target, name: Option<&'a str>, key: Option<u64>) -> Result<(), Error> {
        let named = name.and_then(|name| Some((self.names.insert(name, owner)?, format!("\"{}\"", excerpt(name)))));
        let keyed = key.and_then(|key| Some((self.keys.insert((place.list, key), owner)?, key.to_string())));
        for (field, earlier) in [("name", named), ("key", keyed)] {
            if let Some((earlier, value)) = earlier
                && let Life { place: first, removed_by: None } = self.life(earlier)
            {
                let problem = Problem::Taken { what: format!("{field} {value}"), first: first.to_string() };
                return Err(Error::at(format!("{place}.{field}"), problem));
            }
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Result<Target, Problem> {
        let Some(&target) = self.names.get(name) else {
            let living = self.names.iter().filter(|(_, target)| self.life(**target).removed_by.is_none());
            let nearest = nearest(name, living.map(|(name, _)| *name)).map(excerpt);
            return Err(Problem::Unknown { what: "name", found: excerpt(name), nearest, choices: Vec::new() });
        };
        match self.life(target).removed_by {
            Some(action) => Err(Problem::Removed { name: excerpt(name), by: format!("actions[{action}]") }),
            None => Ok(target),
        }
    }

    fn body(&self, name: &str) -> Result<usize, Problem> {
        match self.find(name)? {
            Target::Body(number) => Ok(number),
            Target::Joint(_) => Err(misused(name, "is a joint, where a body is needed")),
        }
    }

    /// Checks one action that names something, and carries out a removal.
    fn act(&mut self, action: usize, name: &str, verb: &Verb) -> Result<Target, Problem> {
        let target = self.find(name)?;
        match (verb, target) {
            (Verb::Remove { .. }, Target::Joint(number)) => self.joints[number].0.removed_by = Some(action),
            (Verb::Remove { .. }, Target::Body(number)) => {
                let (life, joints) = &mut self.bodies[number];
                life.removed_by = Some(action);
                for &joint in &*joints {
                    self.joints[joint].0.removed_by.get_or_insert(action);
                }
            }
            (Verb::Set { change, .. }, Target::Body(_)) if change.motor_speed.is_some() => {
                return Err(misused(name, "is a body, and only a joint has a motor_speed"));
            }
            (Verb::Set { change, .. }, Target::Body(_)) if change.limits.is_some() || change.spring.is_some() => {
                return Err(misused(name, "is a body, and only a joint has limits or a spring"));
            }
            (Verb::Shape { index: Some(index), .. }, Target::Body(body))
                if *index as usize >= self.shape_counts[body] =>
            {
                return Err(misused(name, "has no shape at that index, which counts from 0"));
            }
            (Verb::Set { change, .. }, Target::Joint(number)) => {
                if (Change { motor_speed: None, limits: None, spring: None, ..*change }) != Change::default() {
                    return Err(misused(name, "is a joint, of which only motor_speed, limits and spring can be set"));
                }
                if change.motor_speed.is_some() && self.joints[number].1.kind.motor().is_none() {
                    return Err(misused(name, "has no motor"));
                }
            }
            (_, Target::Joint(_)) => drop(self.body(name)?),
            (_, Target::Body(_)) => {}
        }
        Ok(target)
    }
}

fn misused(name: &str, reason: &'static str) -> Problem {
    Problem::Misused { name: excerpt(name), reason }
}
