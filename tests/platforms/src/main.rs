//! The probe as a program, for the platforms that have standard input and output.

use std::error::Error;
use std::io::{self, Read, Write};
use std::{env, fs};

use sweep2d_probe::{reference, run_command};

fn main() -> Result<(), Box<dyn Error>> {
    let command = env::args().skip(1).collect::<Vec<_>>().join(" ");
    let mut input = Vec::new();
    match command.as_str() {
        "reference" => return reference::write(false),
        "reference --unreleased" => return reference::write(true),
        "reference --path" => return print_path_of_expected_hashes(),
        "resume" => drop(io::stdin().read_to_end(&mut input)?),
        _ => {}
    }
    Ok(io::stdout().write_all(&run_command(&command, &input)?)?)
}

/// Joins this simulation version's reference hashes into one file beside the program, and prints that file's path.
fn print_path_of_expected_hashes() -> Result<(), Box<dyn Error>> {
    let path = env::current_exe()?.with_file_name("probe-expected-hashes.txt");
    fs::write(&path, reference::stored_hashes()?)?;
    Ok(writeln!(io::stdout(), "{}", path.display())?)
}
