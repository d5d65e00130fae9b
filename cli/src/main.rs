//! The `sweep2d` command. Each subcommand is a module with its `Options` and an `execute` function.

mod diff;
mod failure;
mod memory;
mod messages;
mod notes;
mod output;
mod render;
mod replay;
mod run;
mod scenes;
mod signals;
mod source;
mod status;
mod stdout;

use std::env;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;

use failure::Failure;
use status::BAD_INPUT;
use stdout::{Stdout, WhenClosed};

/// Runs scenes on the sweep2d physics engine.
#[derive(Parser)]
#[command(name = "sweep2d", version)]
enum Command {
    /// Simulate a scene file or a built-in scene
    Run(run::Options),
    /// Draw a scene as a PNG, an SVG or an animated GIF
    Render(render::Options),
    /// Play a recording, and check every step's hash
    Replay(replay::Options),
    /// Name the first step, body and field in which two snapshots or two recordings differ
    Diff(diff::Options),
    /// List the built-in scenes, or print one as a scene file
    Scenes(scenes::Options),
}

/// The parser's errors quote the arguments as they are, so the error to show comes from parsing escaped ones.
fn parse_arguments() -> Command {
    Command::try_parse().unwrap_or_else(|error| {
        let escaped = env::args_os().map(|argument| messages::escape(&argument.to_string_lossy()));
        Command::try_parse_from(escaped).err().unwrap_or(error).exit()
    })
}

fn main() -> ExitCode {
    let command = parse_arguments();
    let mut out = BufWriter::new(Stdout::new(match &command {
        Command::Run(options) if !options.writes_files() => WhenClosed::Stop,
        _ => WhenClosed::Finish,
    }));
    let outcome = match command {
        Command::Run(options) => run::execute(&options, &mut out),
        Command::Render(options) => render::execute(&options),
        Command::Replay(options) => replay::execute(&options, &mut out),
        Command::Diff(options) => diff::execute(&options, &mut out),
        Command::Scenes(options) => scenes::execute(&options, &mut out),
    };
    let flushed = out.flush().map_err(Failure::Output);
    match outcome.and_then(|status| flushed.map(|()| status)) {
        Ok(status) => status,
        // The reader has left, and the command had nothing to do but print. That is no failure.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            messages::print(&format!("error: {failure}"));
            ExitCode::from(BAD_INPUT)
        }
    }
}
