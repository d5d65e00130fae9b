//! A scene's bodies, joints and actions in the order that a run reaches them.
//!
//! Names are resolved to indices here, before any timing starts, so that a peer does not pay for looking them up.

use crate::supported;
use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::ops::Range;
use sweep2d_scenes::{Body, Change, Joint, Point, Scene, Verb};

/// An index over a scene that every engine can be asked to run.
pub struct Timeline<'a> {
    /// The scene that everything here borrows from.
    pub scene: &'a Scene,
    /// Every body that ever exists, in order of creation. The scene's initial bodies come first.
    pub bodies: Vec<&'a Body>,
    /// Every joint that ever exists, in order of creation, with the indices of its two bodies.
    pub joints: Vec<(&'a Joint, [usize; 2])>,
    /// The actions that the run reaches, in order, each with the number of steps before it.
    pub actions: Vec<(u64, Action<'a>)>,
}

/// A scene's [`Verb`], with indices into the [`Timeline`] in place of names.
#[allow(missing_docs, reason = "each variant means what the verb of that name means")]
pub enum Action<'a> {
    Add {
        bodies: Range<usize>,
        joints: Range<usize>,
    },
    RemoveBody(usize),
    RemoveJoint(usize),
    SetBody {
        body: usize,
        change: &'a Change,
    },
    /// Games do this for thousands of bodies a step, and reading a whole [`Change`] would take longer than the call.
    SetVelocity {
        body: usize,
        velocity: Point,
    },
    SetMotorSpeed {
        joint: usize,
        speed: f64,
    },
    Impulse {
        body: usize,
        impulse: Point,
        point: Option<Point>,
    },
    Gravity(Point),
}

/// The change that sets only a velocity.
pub fn velocity_change(velocity: Point) -> Change {
    let mut change = Change::default();
    change.velocity = Some(velocity);
    change
}

/// The index of each named body and joint, at the point that the timeline has been built up to.
#[derive(Default)]
struct Names<'a> {
    bodies: HashMap<&'a str, usize>,
    joints: HashMap<&'a str, usize>,
}

impl Names<'_> {
    fn body(&self, name: &str) -> Result<usize> {
        self.bodies.get(name).copied().with_context(|| format!("there is no body called {name:?}"))
    }

    fn joint(&self, name: &str) -> Result<usize> {
        self.joints.get(name).copied().with_context(|| format!("there is no joint called {name:?}"))
    }
}

impl<'a> Timeline<'a> {
    /// Checks a scene, and resolves its names.
    ///
    /// # Errors
    /// If [`Scene::check`] fails, or the scene uses something that the race cannot ask of every engine alike.
    pub fn new(scene: &'a Scene) -> Result<Self> {
        scene.check()?;
        supported::check_settings(&scene.world)?;
        let mut timeline = Self { scene, bodies: Vec::new(), joints: Vec::new(), actions: Vec::new() };
        let mut names = Names::default();
        timeline.add(&mut names, &scene.bodies, &scene.joints)?;

        let mut reached: Vec<_> = scene.actions.iter().filter(|action| action.after < scene.steps).collect();
        reached.sort_by_key(|action| action.after);
        for action in reached {
            // An empty change is left out, since a peer would wake the body for it.
            if matches!(&action.verb, Verb::Set { change, .. } if *change == Change::default()) {
                continue;
            }
            let resolved = timeline.resolve(&mut names, &action.verb)?;
            timeline.actions.push((action.after, resolved));
        }
        Ok(timeline)
    }

    fn add(&mut self, names: &mut Names<'a>, bodies: &'a [Body], joints: &'a [Joint]) -> Result<Action<'a>> {
        let first_body = self.bodies.len();
        for body in bodies {
            supported::check_body(body)?;
            if let Some(name) = &body.name {
                names.bodies.insert(name, self.bodies.len());
            }
            self.bodies.push(body);
        }
        let first_joint = self.joints.len();
        for joint in joints {
            supported::check_joint(joint)?;
            if let Some(name) = &joint.name {
                names.joints.insert(name, self.joints.len());
            }
            self.joints.push((joint, [names.body(&joint.a)?, names.body(&joint.b)?]));
        }
        Ok(Action::Add { bodies: first_body..self.bodies.len(), joints: first_joint..self.joints.len() })
    }

    fn resolve(&mut self, names: &mut Names<'a>, verb: &'a Verb) -> Result<Action<'a>> {
        Ok(match verb {
            Verb::Add { bodies, joints } => self.add(names, bodies, joints)?,
            Verb::Remove { name } => match names.bodies.remove(name.as_str()) {
                Some(body) => Action::RemoveBody(body),
                None => Action::RemoveJoint(names.joint(name)?),
            },
            Verb::Set { name, change } => {
                supported::check_change(change)?;
                match (change.motor_speed, change.velocity) {
                    (Some(speed), _) => Action::SetMotorSpeed { joint: names.joint(name)?, speed },
                    (None, Some(velocity)) if *change == velocity_change(velocity) => {
                        Action::SetVelocity { body: names.body(name)?, velocity }
                    }
                    _ => Action::SetBody { body: names.body(name)?, change },
                }
            }
            Verb::Impulse { name, impulse, point } => {
                Action::Impulse { body: names.body(name)?, impulse: *impulse, point: *point }
            }
            Verb::Gravity { gravity } => Action::Gravity(*gravity),
            Verb::Ray { .. } => bail!("a ray action cannot be raced; the `rays` study times rays"),
            _ => bail!("only the actions add, remove, set, impulse and gravity can be raced"),
        })
    }

    /// The indices of the bodies and of the joints that are left at the end, in order of creation.
    pub fn remaining(&self) -> (Vec<usize>, Vec<usize>) {
        let mut body_removed = vec![false; self.bodies.len()];
        let mut joint_removed = vec![false; self.joints.len()];
        for (_, action) in &self.actions {
            match *action {
                Action::RemoveBody(body) => body_removed[body] = true,
                Action::RemoveJoint(joint) => joint_removed[joint] = true,
                _ => {}
            }
        }
        // Removing a body removes its joints too.
        for (removed, &(_, [a, b])) in joint_removed.iter_mut().zip(&self.joints) {
            *removed |= body_removed[a] || body_removed[b];
        }
        let kept = |removed: &[bool]| (0..removed.len()).filter(|&index| !removed[index]).collect();
        (kept(&body_removed), kept(&joint_removed))
    }
}

#[cfg(test)]
mod tests {
    use super::Timeline;
    use crate::workloads::{find, groups};

    #[test]
    fn every_built_in_scene_can_be_raced() {
        for name in groups().into_values().flatten() {
            Timeline::new(&find(&name).unwrap()).unwrap();
        }
    }

    #[test]
    fn rain_ends_with_a_thousand_whole_ragdolls_over_its_floors() {
        let (bodies, joints) = Timeline::new(&find("rain").unwrap()).unwrap().remaining();
        assert_eq!((bodies.len(), joints.len()), (1 + 1000 * 11, 1000 * 10));
    }

    #[test]
    fn a_key_that_the_peers_would_not_get_is_refused() {
        let mut scene = find("busy").unwrap();
        scene.bodies[1].shapes[0].surface_speed = 1.0;
        assert!(Timeline::new(&scene).err().unwrap().to_string().contains("a shape may set only"));
    }

    #[test]
    fn a_run_leaves_out_the_actions_after_its_last_step() {
        assert_eq!(Timeline::new(&find("junkyard@3").unwrap()).unwrap().actions.len(), 3);
    }
}
