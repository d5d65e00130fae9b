//! The engine's source keeps the layout that `docs/architecture.md` describes.
//!
//! A path counts as an import of the deepest file that it names. `super::Thing` and `crate::folder::Thing` therefore
//! import a `mod.rs`, which in turn imports every file that it re-exports from.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The folders of `engine/src`. Each may use those on its own line and on the lines above.
const LAYERS: [&[&str]; 8] = [
    &["math", "simd", "parallel"],
    &["definition", "geometry", "storage"],
    &["broadphase", "narrowphase", "islands", "solver", "continuous", "sensors", "query"],
    &["state"],
    &["step"],
    &["files"],
    &["world"],
    &["gameplay", "draw"],
];

const MAX_FILES_IN_A_FOLDER: usize = 16;

/// A module's path from the crate's root, which is itself empty.
type Module = Vec<String>;

/// The text of each file.
type Sources = BTreeMap<Module, String>;

fn read_sources(folder: &Path, module: &Module, sources: &mut Sources) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let child = [module.as_slice(), &[name.to_string()]].concat();
        if path.is_dir() {
            read_sources(&path, &child, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let own = if matches!(name, "mod" | "lib") { module.clone() } else { child };
            sources.insert(own, fs::read_to_string(&path).unwrap());
        }
    }
}

/// The words, `::`s and other marks of some code, without its comments.
fn tokens(code: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    for line in code.lines() {
        let mut rest = line.split("//").next().unwrap().trim_start();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
                _ if rest.starts_with("::") => 2,
                _ => first.len_utf8(),
            };
            tokens.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
    }
    tokens
}

/// Reads a path such as `a::{b, c::d}` from the front of `tokens`, and adds each path in it, made absolute, to `found`.
fn read_path(tokens: &mut &[&str], mut path: Module, found: &mut Vec<Module>) {
    while let Some(&token) = tokens.split_off_first() {
        match token {
            "{" => {
                while tokens[0] != "}" {
                    read_path(tokens, path.clone(), found);
                    // Past a comma, and any `as Name` before it.
                    while tokens[0] != "}" && tokens.split_off_first() != Some(&",") {}
                }
                *tokens = &tokens[1..];
                return;
            }
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            "self" => {}
            name => path.push(name.to_string()),
        }
        match tokens.strip_prefix(&["::"]) {
            Some(rest) => *tokens = rest,
            None => break,
        }
    }
    found.push(path);
}

/// The files that one file imports.
fn imports(module: &Module, sources: &Sources) -> BTreeSet<Module> {
    let tokens = tokens(&sources[module]);
    let (mut rest, mut paths) = (tokens.as_slice(), Vec::new());
    // The inline modules that the scan is in, such as `tests`, each with the depth of braces outside it.
    let (mut inline, mut depth): (Vec<(&str, usize)>, usize) = (Vec::new(), 0);
    let is_child = |name: &str| sources.contains_key(&[module.as_slice(), &[name.to_string()]].concat());
    while let [token, after @ ..] = rest {
        match (*token, after) {
            (name, ["::", ..]) if matches!(name, "crate" | "super" | "self") || is_child(name) => {
                let here = module.iter().cloned().chain(inline.iter().map(|(name, _)| name.to_string()));
                read_path(&mut rest, here.collect(), &mut paths);
                continue;
            }
            ("mod", [name, "{", ..]) => inline.push((name, depth)),
            ("{", _) => depth += 1,
            ("}", _) => {
                depth = depth.saturating_sub(1);
                inline.retain(|&(_, outside)| outside < depth);
            }
            _ => {}
        }
        rest = after;
    }
    let file_of = |mut path: Module| {
        while !path.is_empty() && !sources.contains_key(&path) {
            path.pop();
        }
        path
    };
    paths.into_iter().map(file_of).filter(|file| file != module).collect()
}

/// The shortest chain of imports that leads from a file back to itself.
fn circle_through<'a>(start: &'a Module, graph: &'a BTreeMap<&Module, BTreeSet<Module>>) -> Option<Vec<&'a Module>> {
    let (mut chains, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(chain) = chains.pop_front() {
        for next in graph.get(chain[chain.len() - 1]).into_iter().flatten() {
            if next == start {
                return Some(chain);
            } else if seen.insert(next) {
                chains.push_back([chain.as_slice(), &[next]].concat());
            }
        }
    }
    None
}

/// Every way in which some sources break the layout.
fn faults(sources: &Sources) -> Vec<String> {
    let graph: BTreeMap<_, _> = sources.keys().map(|module| (module, imports(module, sources))).collect();
    let layer = |module: &Module| LAYERS.iter().position(|layer| module.first().is_some_and(|m| layer.contains(&&**m)));
    let mut faults = Vec::new();
    for (&module, imported) in graph.iter().filter(|(module, _)| !module.is_empty()) {
        let name = module.join("::");
        let Some(own_layer) = layer(module) else {
            faults.push(format!("{name} is in no layer"));
            continue;
        };
        for other in imported.iter().filter(|other| layer(other).is_none_or(|layer| layer > own_layer)) {
            faults.push(format!("{name} uses crate::{}, which is in a later layer", other.join("::")));
        }
        if let Some(circle) = circle_through(module, &graph) {
            let names: Vec<String> = circle.iter().map(|module| module.join("::")).collect();
            faults.push(format!("these import each other in a circle: {}", names.join(", ")));
        }
        let files = 1 + sources.keys().filter(|other| other.split_last().is_some_and(|(_, up)| up == module)).count();
        if files > MAX_FILES_IN_A_FOLDER {
            faults.push(format!("{name} has {files} files and subfolders"));
        }
    }
    faults
}

#[test]
fn the_engine_keeps_its_layers_in_order_with_no_circles() {
    let mut sources = Sources::new();
    read_sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine/src"), &Module::new(), &mut sources);
    for folder in LAYERS.concat() {
        assert!(sources.contains_key(&vec![folder.to_string()]), "the engine has no folder {folder}");
    }
    let faults = faults(&sources);
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn each_way_of_breaking_the_layout_is_found() {
    let faults_with = |file: &str, code: &str| {
        let sound = [
            ("math", "mod a; mod b; pub use b::B;"),
            ("math::a", "// use crate::world::World;\nmod tests { use super::*; }"),
            ("math::b", "use super::a::{A as First, f};"),
            ("world", "use crate::math::B;"),
        ];
        let files = sound.into_iter().chain([(file, code)]);
        faults(&files.map(|(name, code)| (name.split("::").map(String::from).collect(), code.to_string())).collect())
    };
    assert_eq!(faults_with("step", "use crate::{math::B};"), [""; 0]);
    for (file, code, wanted) in [
        ("step", "use crate::{math::B, world::World};", "step uses crate::world"),
        ("step", "fn f() { crate::World::new(); }", "step uses crate::,"),
        ("math::a", "macro_rules! m { () => { $crate::math::b::B } }", "circle: math::a, math::b"),
        ("math::a", "use super::B;", "circle: math, math::b, math::a"),
        ("math::a", "mod tests { use super::super::b::B; }", "circle: math::a, math::b"),
        ("helpers", "", "helpers is in no layer"),
    ] {
        let faults = faults_with(file, code);
        assert!(faults.iter().any(|fault| fault.contains(wanted)), "{code:?} gives {faults:?}");
    }
    let folder = |name: usize| vec!["math".to_string(), format!("file_{name}")];
    let crowded = (0..MAX_FILES_IN_A_FOLDER).map(folder).chain([vec!["math".to_string()]]);
    assert_eq!(faults(&crowded.map(|module| (module, String::new())).collect()), ["math has 17 files and subfolders"]);
}
