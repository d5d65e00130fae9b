//! What the command calls a body when it speaks to a person.

use sweep2d::{BodyId, Subject};
use sweep2d_scenes::Run;

/// A body's name in quotes, or else its place in the scene file. One that came from another scene has only its key.
pub fn body(run: &Run, id: BodyId, key: u64) -> String {
    let name = run.body_name(id).map(|name| format!("{name:?}"));
    name.or_else(|| run.body_path(id)).unwrap_or_else(|| Subject::Body(key).to_string())
}
