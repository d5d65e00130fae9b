//! Reads a scene file: from bytes to text, to JSON, to a scene whose names are checked.

use serde_json::value::RawValue;

use crate::json::node::{Node, ReadResult};
use crate::json::text;
use crate::timeline::Timeline;
use crate::{Error, Scene};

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
    /// If the bytes are not a valid scene. The error says where and why. No input panics.
    pub fn read(bytes: impl AsRef<[u8]>) -> Result<Self, Error> {
        let scene = read_text(&text::decode(bytes.as_ref())?, Scene::read_root)?;
        scene.check()?;
        Ok(scene)
    }

    /// Follows the actions in the order that they will run, without running them.
    ///
    /// # Errors
    /// A name that no body or joint has at that time, a name or key that two of them have at once, or an action that
    /// does not apply to what it names.
    pub fn check(&self) -> Result<(), Error> {
        Timeline::resolve(self).map(drop)
    }
}

/// Reads text with a reader of its one value, and gives an error its line and its path.
pub(crate) fn read_text<T>(text: &str, read: impl Fn(Node) -> ReadResult<T>) -> Result<T, Error> {
    let json = text::strict_json(text)?;
    let root: &RawValue = serde_json::from_str(&json).map_err(|error| text::syntax_error(text, &error))?;
    let root = Node(root.get());
    read(root).map_err(|error| {
        let offset = error.address - json.as_ptr().addr();
        Error { path: root.path_to(error.address), ..text::error_at(text, offset, *error.problem) }
    })
}
