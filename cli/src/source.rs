//! Finds the scene that an argument names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sweep2d_scenes::{MAX_FILE_BYTES, Scene, builtin};

use crate::failure::Failure;
use crate::output::Protected;

/// Reads the file at this path if there is one, standard input for `-`, and otherwise the built-in scene of this name.
pub fn load(path: &Path) -> Result<Scene, Failure> {
    let name = path.display().to_string();
    if !path.is_file()
        && let Some(scene) = builtin::find(&name)
    {
        return Ok(scene);
    }
    let bytes = if name == "-" { read_capped(io::stdin()) } else { File::open(path).and_then(read_capped) };
    match bytes {
        Ok(bytes) => Scene::read(bytes).map_err(Failure::scene(path)),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(no_such_scene("file or built-in scene", name)),
        Err(source) => Err(Failure::Unreadable { name, source }),
    }
}

/// The file that [`load`] reads for this argument, if there is one.
pub fn file(path: &Path) -> Option<Protected<'_>> {
    if path.as_os_str() == "-" { Some(Protected::Stdin) } else { path.is_file().then_some(Protected::Path(path)) }
}

/// Stops one byte past the size limit, so that an endless stream ends and `Scene::read` refuses it as too long.
fn read_capped(input: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

pub fn no_such_scene(what: &'static str, name: String) -> Failure {
    let nearest = builtin::nearest(&name);
    Failure::NoSuchScene { what, name, nearest }
}
