//! `sweep2d scenes`: lists the built-in scenes, or prints one.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use sweep2d_scenes::builtin;

use crate::failure::Failure;
use crate::source;

#[derive(clap::Args)]
pub struct Options {
    /// The scene to print
    name: Option<String>,
}

pub fn execute(options: &Options, out: &mut impl Write) -> Result<ExitCode, Failure> {
    if let Some(name) = &options.name {
        let scene = builtin::find(name).ok_or_else(|| source::no_such_scene("built-in scene", name.clone()))?;
        out.write_all(scene.to_json().as_bytes())?;
    } else {
        // A script gets bare names, to loop over.
        let with_descriptions = io::stdout().is_terminal();
        for scene in builtin::ALL {
            if with_descriptions {
                writeln!(out, "{:<15}{}", scene.name, scene.about)
            } else {
                writeln!(out, "{}", scene.name)
            }?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
