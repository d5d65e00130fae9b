//! Resolves a scene's names. It follows the actions in the order in which they run, and turns each name into an index.
//!
//! Bodies are indexed in order of creation over the whole run, and so are joints.

use std::collections::HashMap;
use std::fmt;

use crate::error::{Error, Problem, excerpt, nearest};
use crate::{Body, Change, Joint, Scene, Verb};

/// The body or joint that a name refers to, by its index in the order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Body(usize),
    Joint(usize),
}

/// Where a body, a joint or an action is written, such as `bodies[2]` or `actions[5].joints[0]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct KeyPath {
    pub action: Option<usize>,
    pub list: &'static str,
    pub index: usize,
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(action) = self.action {
            write!(f, "actions[{action}].")?;
        }
        write!(f, "{}[{}]", self.list, self.index)
    }
}

/// A scene with its names resolved.
pub(crate) struct Timeline {
    /// The indices of the actions in the order that they run, each with what its `name` refers to at that time.
    pub actions: Vec<(usize, Option<Subject>)>,
    /// For each joint, the indices of its two bodies.
    pub joint_bodies: Vec<[usize; 2]>,
}

impl Timeline {
    pub fn resolve(scene: &Scene) -> Result<Self, Error> {
        let mut resolver = Resolver::default();
        resolver.add(None, &scene.bodies, &scene.joints)?;
        let mut actions: Vec<_> = (0..scene.actions.len()).map(|index| (index, None)).collect();
        actions.sort_by_key(|&(index, _)| scene.actions[index].after);
        for (index, subject) in &mut actions {
            let verb = &scene.actions[*index].verb;
            match verb {
                Verb::Add { bodies, joints } => resolver.add(Some(*index), bodies, joints)?,
                Verb::Remove { name }
                | Verb::Set { name, .. }
                | Verb::Impulse { name, .. }
                | Verb::Force { name, .. }
                | Verb::Target { name, .. }
                | Verb::Walk { name, .. }
                | Verb::Drop { name }
                | Verb::Carve { name, .. }
                | Verb::Slice { name, .. }
                | Verb::Shatter { name, .. }
                | Verb::Shape { name, .. } => {
                    let found = resolver.resolve_action(*index, name, verb);
                    *subject = Some(found.map_err(|problem| Error::at(format!("actions[{index}].name"), problem))?);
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
        Ok(Self { actions, joint_bodies: resolver.joint_bodies })
    }
}

/// Where one body or joint is made, and where it is removed.
struct Declaration {
    path: KeyPath,
    /// The index of the action that removes it.
    removed_by: Option<usize>,
}

struct DeclaredBody {
    declaration: Declaration,
    /// The indices of the joints that are attached to it.
    joints: Vec<usize>,
    /// How many shapes it is written with.
    shape_count: usize,
    /// Whether an action has carved, sliced or shattered it.
    is_cut: bool,
}

struct DeclaredJoint {
    declaration: Declaration,
    has_motor: bool,
}

/// Every body and joint that the actions followed so far have made.
#[derive(Default)]
struct Resolver<'a> {
    bodies: Vec<DeclaredBody>,
    joints: Vec<DeclaredJoint>,
    joint_bodies: Vec<[usize; 2]>,
    /// The latest owner of each name.
    names: HashMap<&'a str, Subject>,
    /// The latest owner of each key. Bodies and joints have separate keys, so the name of the list is included.
    keys: HashMap<(&'static str, u64), Subject>,
}

impl<'a> Resolver<'a> {
    fn declaration(&self, subject: Subject) -> &Declaration {
        match subject {
            Subject::Body(index) => &self.bodies[index].declaration,
            Subject::Joint(index) => &self.joints[index].declaration,
        }
    }

    fn add(&mut self, action: Option<usize>, bodies: &'a [Body], joints: &'a [Joint]) -> Result<(), Error> {
        for (index, body) in bodies.iter().enumerate() {
            let path = KeyPath { action, list: "bodies", index };
            self.register(path, Subject::Body(self.bodies.len()), body.name.as_deref(), body.key)?;
            let declaration = Declaration { path, removed_by: None };
            self.bodies.push(DeclaredBody {
                declaration,
                joints: Vec::new(),
                shape_count: body.shapes.len(),
                is_cut: false,
            });
        }
        for (index, joint) in joints.iter().enumerate() {
            let path = KeyPath { action, list: "joints", index };
            let joint_index = self.joints.len();
            let find_body = |key, name| self.body(name).map_err(|problem| Error::at(format!("{path}.{key}"), problem));
            let joined = [find_body("a", &joint.a)?, find_body("b", &joint.b)?];
            if joined[0] == joined[1] {
                return Err(Error::at(path, misused(&joint.a, "cannot be joined to itself")));
            }
            self.register(path, Subject::Joint(joint_index), joint.name.as_deref(), joint.key)?;
            let declaration = Declaration { path, removed_by: None };
            self.joints.push(DeclaredJoint { declaration, has_motor: joint.kind.motor().is_some() });
            self.joint_bodies.push(joined);
            for body in joined {
                self.bodies[body].joints.push(joint_index);
            }
        }
        Ok(())
    }

    /// Gives a name and a key to their new owner. Fails if an earlier owner of either has not been removed.
    fn register(
        &mut self,
        path: KeyPath,
        owner: Subject,
        name: Option<&'a str>,
        key: Option<u64>,
    ) -> Result<(), Error> {
        let named = name.and_then(|name| Some((self.names.insert(name, owner)?, format!("\"{}\"", excerpt(name)))));
        let keyed = key.and_then(|key| Some((self.keys.insert((path.list, key), owner)?, key.to_string())));
        for (field, earlier) in [("name", named), ("key", keyed)] {
            if let Some((earlier, value)) = earlier
                && let Declaration { path: first, removed_by: None } = self.declaration(earlier)
            {
                let problem = Problem::Taken { what: format!("{field} {value}"), first: first.to_string() };
                return Err(Error::at(format!("{path}.{field}"), problem));
            }
        }
        Ok(())
    }

    fn find(&self, name: &str) -> Result<Subject, Problem> {
        let Some(&subject) = self.names.get(name) else {
            let existing = self.names.iter().filter(|(_, subject)| self.declaration(**subject).removed_by.is_none());
            let nearest = nearest(name, existing.map(|(name, _)| *name)).map(excerpt);
            return Err(Problem::Unknown { what: "name", found: excerpt(name), nearest, choices: Vec::new() });
        };
        match self.declaration(subject).removed_by {
            Some(action) => Err(Problem::Removed { name: excerpt(name), by: format!("actions[{action}]") }),
            None => Ok(subject),
        }
    }

    fn body(&self, name: &str) -> Result<usize, Problem> {
        match self.find(name)? {
            Subject::Body(index) => Ok(index),
            Subject::Joint(_) => Err(misused(name, "is a joint, where a body is needed")),
        }
    }

    /// Checks one action that names something, and carries out a removal.
    fn resolve_action(&mut self, action: usize, name: &str, verb: &Verb) -> Result<Subject, Problem> {
        let subject = self.find(name)?;
        match (verb, subject) {
            (Verb::Remove { .. }, Subject::Joint(index)) => self.joints[index].declaration.removed_by = Some(action),
            (Verb::Remove { .. }, Subject::Body(index)) => {
                let DeclaredBody { declaration, joints, is_cut, .. } = &mut self.bodies[index];
                declaration.removed_by = Some(action);
                // The joints of a body that was cut may have moved to its pieces.
                for &joint in joints.iter().filter(|_| !*is_cut) {
                    self.joints[joint].declaration.removed_by.get_or_insert(action);
                }
            }
            (Verb::Set { change, .. }, Subject::Body(_)) if change.motor_speed.is_some() => {
                return Err(misused(name, "is a body, and only a joint has a motor_speed"));
            }
            (Verb::Set { change, .. }, Subject::Body(_)) if change.limits.is_some() || change.spring.is_some() => {
                return Err(misused(name, "is a body, and only a joint has limits or a spring"));
            }
            (Verb::Shape { index: Some(index), .. }, Subject::Body(body))
                if *index as usize >= self.bodies[body].shape_count =>
            {
                return Err(misused(name, "has no shape at that index, which counts from 0"));
            }
            (Verb::Shape { index: Some(_), .. }, Subject::Body(body)) if self.bodies[body].is_cut => {
                return Err(misused(
                    name,
                    "has been cut, so its shapes no longer have the indices that they were written at",
                ));
            }
            (Verb::Carve { .. } | Verb::Slice { .. } | Verb::Shatter { .. }, Subject::Body(body)) => {
                self.bodies[body].is_cut = true;
            }
            (Verb::Set { change, .. }, Subject::Joint(index)) => {
                if (Change { motor_speed: None, limits: None, spring: None, ..*change }) != Change::default() {
                    return Err(misused(name, "is a joint, of which only motor_speed, limits and spring can be set"));
                }
                if change.motor_speed.is_some() && !self.joints[index].has_motor {
                    return Err(misused(name, "has no motor"));
                }
            }
            // Every other action needs a body, so this fails.
            (_, Subject::Joint(_)) => drop(self.body(name)?),
            (_, Subject::Body(_)) => {}
        }
        Ok(subject)
    }
}

fn misused(name: &str, reason: &'static str) -> Problem {
    Problem::Misused { name: excerpt(name), reason }
}
