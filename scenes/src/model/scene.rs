//! A whole scene, and the keys at the top of its file.

use super::action::Action;
use super::body::Body;
use super::joint::Joint;
use super::settings::Settings;
use crate::json::keys::{OptionalKeys, optional_keys, record};
use crate::json::node::{Node, ReadResult};
use crate::json::output::Json;
use crate::json::values::{integer, list, unsigned};

/// A world, what is in it at the start, and what is done to it as it runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scene {
    /// The world's settings.
    pub world: Settings,
    /// The bodies at the start, in order of creation.
    pub bodies: Vec<Body>,
    /// The joints at the start, made after all the bodies.
    pub joints: Vec<Joint>,
    /// Edits and queries. They need not be sorted; those of one step run in this order.
    pub actions: Vec<Action>,
    /// How many steps a run lasts.
    pub steps: u64,
}

impl Default for Scene {
    fn default() -> Self {
        Self { world: Settings::default(), bodies: Vec::new(), joints: Vec::new(), actions: Vec::new(), steps: 600 }
    }
}

// In a scene file.

optional_keys!(Scene { world: record, joints: list(Joint::read), actions: list(Action::read), steps: unsigned });

impl Scene {
    pub(crate) fn read_root(node: Node) -> ReadResult<Self> {
        let object = node.object()?;
        // The version is checked first, so that a newer file is refused for its version and not for a new key.
        if let Some(version) = object.get("version") {
            integer(1..=1)(version)
                .map_err(|_| version.expected("the number 1, the only version that this release reads"))?;
        }
        object.allow(&[&["version", "bodies"], Self::KEYS])?;
        let bodies = list(record)(object.require("bodies")?)?;
        let mut scene = Self { bodies, ..Self::default() };
        scene.read_keys(&object)?;
        Ok(scene)
    }

    /// The scene as a file, with a line for each body, joint and action. Keys at their defaults are left out.
    /// [`Scene::read`] gives back the same bits.
    pub fn to_json(&self) -> String {
        self.to_json_with(self.steps, &self.actions)
    }

    /// Identifies the world that it starts with. The actions and steps are left out, since a resumed run can have others.
    pub fn checksum(&self) -> u32 {
        crc32fast::hash(self.to_json_with(0, &[]).as_bytes())
    }

    fn to_json_with(&self, steps: u64, actions: &[Action]) -> String {
        let mut out = format!("{{\n  \"steps\": {steps},\n  \"world\": ");
        self.world.write(&mut out);
        write_one_per_line(&mut out, "bodies", &self.bodies);
        write_one_per_line(&mut out, "joints", &self.joints);
        write_one_per_line(&mut out, "actions", actions);
        out + "\n}\n"
    }
}

fn write_one_per_line(out: &mut String, key: &str, items: &[impl Json]) {
    out.extend([",\n  \"", key, "\": ["]);
    for (index, item) in items.iter().enumerate() {
        out.push_str(if index == 0 { "\n    " } else { ",\n    " });
        item.write(out);
    }
    out.push_str(if items.is_empty() { "]" } else { "\n  ]" });
}
