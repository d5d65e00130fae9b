//! The probe as a program, for the platforms that have standard input and output.

use std::error::Error;
use std::io::{self, Read, Write};

use sweep2d_probe::{answer, reference};

fn main() -> Result<(), Box<dyn Error>> {
    let (command, mut input) = (std::env::args().skip(1).collect::<Vec<_>>().join(" "), Vec::new());
    match command.as_str() {
        "reference" => return reference::write(false),
        "reference --unreleased" => return reference::write(true),
        "reference --path" => {
            return Ok(writeln!(io::stdout(), "{}", reference::path(&reference::hashes_name()).display())?);
        }
        "resume" => drop(io::stdin().read_to_end(&mut input)?),
        _ => {}
    }
    Ok(io::stdout().write_all(&answer(&command, &input)?)?)
}
