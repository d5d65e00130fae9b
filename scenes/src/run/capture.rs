//! From a world back to a scene.

use std::collections::{HashMap, HashSet};

use sweep2d::{BodyId, JointId, World};

use crate::{Body, Error, Joint, Problem, Scene, Settings};

impl Scene {
    /// The scene that would make this world again: its settings, bodies and joints as they are now, in key order.
    ///
    /// Bodies that have joints get the names `body0`, `body1` and so on. Automatic keys are left out, and come back in
    /// the same order. Chains and concave outlines appear as their pieces. This saves a level, not a moment: contact
    /// impulses and sleep timers are not in a scene, so the new world does not go on bit for bit as the old one does.
    ///
    /// # Errors
    /// If the engine is newer than this crate, and the world holds a kind of thing that scene files cannot express.
    pub fn from_world(world: &World) -> Result<Self, Error> {
        Self::from_named_world(world, |_| None, |_| None)
    }

    /// Does [`Scene::from_world`], with the names that two functions give to bodies and joints.
    ///
    /// # Errors
    /// Those of [`Scene::from_world`].
    pub fn from_named_world<'a>(
        world: &World,
        body_name: impl Fn(BodyId) -> Option<&'a str>,
        joint_name: impl Fn(JointId) -> Option<&'a str>,
    ) -> Result<Self, Error> {
        capture(world, body_name, joint_name).map_err(|problem| Error::at("", problem))
    }
}

/// The world as a scene. The two functions give the names that its bodies and joints already have.
fn capture<'a>(
    world: &World,
    body_name: impl Fn(BodyId) -> Option<&'a str>,
    joint_name: impl Fn(JointId) -> Option<&'a str>,
) -> Result<Scene, Problem> {
    let mut scene = Scene { world: Settings::from_engine(&world.settings()), ..Scene::default() };
    let mut body_indices = HashMap::new();
    for body in world.bodies() {
        body_indices.insert(body.id(), scene.bodies.len());
        let name = body_name(body.id()).map(str::to_owned);
        scene.bodies.push(Body { name, ..Body::from_engine(&body.definition())? });
    }
    let used_names: HashSet<&str> = world
        .bodies()
        .filter_map(|body| body_name(body.id()))
        .chain(world.joints().filter_map(|joint| joint_name(joint.id())))
        .collect();
    for joint in world.joints() {
        let definition = joint.definition();
        // A scene's joint refers to its bodies by name, so a body that has none is given one.
        let body_names = [definition.a, definition.b].map(|id| {
            let index = body_indices[&id];
            scene.bodies[index].name.get_or_insert_with(|| unused_body_name(index, &used_names)).clone()
        });
        let name = joint_name(joint.id()).map(str::to_owned);
        scene.joints.push(Joint { name, ..Joint::from_engine(&definition, body_names)? });
    }
    Ok(scene)
}

fn unused_body_name(index: usize, used_names: &HashSet<&str>) -> String {
    let mut name = format!("body{index}");
    while used_names.contains(name.as_str()) {
        name.push('_');
    }
    name
}
