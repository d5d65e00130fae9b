//! Reading and writing scene files.

mod node;
mod output;
mod schema;
mod tables;
mod text;
mod values;

use serde_json::value::RawValue;

use crate::timeline::Timeline;
use crate::{Error, Scene};
use node::Node;
use output::Json;

/// The largest file that is read, in bytes: 1 GiB. A million bodies take about 100 MB.
pub const MAX_FILE_BYTES: usize = 1 << 30;
/// The deepest that brackets may nest. The format needs 9 levels.
pub const MAX_NESTING: usize = 64;
/// The most `{ }` objects in a file, which bounds the memory that a small file can ask for.
pub const MAX_OBJECTS: usize = 10_000_000;

impl Scene {
    /// Reads a scene file, and checks its names as [`Scene::check`] does.
    ///
    /// It takes UTF-8 or UTF-16, with or without a byte order mark, comments, trailing commas, kinds in any case and
    /// `30.0` for `30`.
    ///
    /// ```
    /// let error = sweep2d_scenes::Scene::read(r#"{"bodies": [{"postion": [0, 4]}]}"#).unwrap_err();
    /// assert_eq!(error.to_string(), r#"line 1, column 14: bodies[0]: unknown key "postion"; did you mean "position"?"#);
    /// ```
    ///
    /// # Errors
    /// Anything else, with where and why. No input panics.
    pub fn read(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        let text = text::decode(bytes.as_ref())?;
        let json = text::strict_json(&text)?;
        let root: &RawValue = serde_json::from_str(&json).map_err(|error| text::syntax_error(&text, &error))?;
        let root = Node(root.get());
        let scene = schema::scene(root).map_err(|fault| {
            let offset = fault.address - json.as_ptr().addr();
            Error { path: root.path_to(fault.address), ..text::error_at(&text, offset, *fault.problem) }
        })?;
        scene.check()?;
        Ok(scene)
    }

    /// Follows the actions in the order that they will run, without running them.
    ///
    /// # Errors
    /// A name that nothing alive has at that time, a name or key that two living things share, or an action that does
    /// not suit what it names.
    pub fn check(&self) -> Result<(), Error> {
        Timeline::of(self).map(drop)
    }

    /// The scene as a file, with a line for each body, joint and action. Keys at their defaults are left out.
    /// [`Scene::read`] gives back the same bits.
    pub fn to_json(&self) -> String {
        fn lines(out: &mut String, key: &str, items: &[impl Json]) {
            out.extend([",\n  \"", key, "\": ["]);
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "\n    " } else { ",\n    " });
                item.write(out);
            }
            out.push_str(if items.is_empty() { "]" } else { "\n  ]" });
        }
        let mut out = format!("{{\n  \"steps\": {},\n  \"world\": ", self.steps);
        self.world.write(&mut out);
        lines(&mut out, "bodies", &self.bodies);
        lines(&mut out, "joints", &self.joints);
        lines(&mut out, "actions", &self.actions);
        out + "\n}\n"
    }
}
