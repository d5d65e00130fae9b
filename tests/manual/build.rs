//! Turns each Rust block of the manual into a documented item, named after its page and line.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

const DOCS: &str = "../../docs";
const PRELUDE: &str = include_str!("prelude.txt");

/// Pages whose code needs a crate that is too heavy to build here.
const SKIPPED_PAGES: [&str; 1] = ["bevy"];

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={DOCS}");
    let mut items = String::new();
    for entry in fs::read_dir(DOCS)? {
        let path = entry?.path();
        let Some(page) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".md")) else { continue };
        if SKIPPED_PAGES.contains(&page) {
            continue;
        }
        let text = fs::read_to_string(&path)?;
        let mut lines = text.lines().zip(1..);
        while let Some((fence, number)) = lines.find(|(line, _)| line.starts_with("```rust")) {
            let code: Vec<_> = lines.by_ref().map(|(line, _)| line).take_while(|&line| line != "```").collect();
            let test = doctest(fence, &code.join("\n"));
            writeln!(items, "#[doc = {test:?}]\nmod {}_line_{number} {{}}", page.replace('-', "_"))?;
        }
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("pages.rs"), items)?)
}

/// A whole program stands alone, and a fragment goes after the prelude.
fn doctest(fence: &str, code: &str) -> String {
    if code.contains("fn main(") {
        return format!("{fence}\n{code}\n```");
    }
    format!("{fence}\n{PRELUDE}{{\n{code}\n}}\nOk::<(), Box<dyn std::error::Error>>(())\n```")
}
