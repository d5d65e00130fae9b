//! Lists a crate's public API from rustdoc's JSON, and compares it with a release's listing. `.ci/api` runs this.
//!
//! A listing has one item a line, as the `public-api` crate renders it, without what a user cannot depend on.

use anyhow::{Context, Result, bail};
use regex_lite::Regex;
use rustdoc_types::{Attribute, Crate, Id, Item, ItemEnum, StructKind};
use std::collections::BTreeSet;
use std::process::ExitCode;

type Listing = BTreeSet<String>;

/// Matches the implementations of auto traits that are not stable.
const UNSTABLE_IMPL: &str = r"^impl(<.*>)? !?(Freeze|UnsafeUnpin|StructuralPartialEq) for ";

fn list(rustdoc_json: &str) -> Result<Listing> {
    let api = public_api::Builder::from_rustdoc_json(rustdoc_json).omit_blanket_impls(true).build()?;
    let crate_name = std::path::Path::new(rustdoc_json).file_stem().context("no file name")?.to_string_lossy();
    let path = Regex::new(r"\b([a-z_][a-z0-9_]*)::(?:[a-z_][a-z0-9_]*::)*([A-Z])")?;
    let unstable_impl = Regex::new(UNSTABLE_IMPL)?;

    let mut listing = Listing::new();
    for item in api.items() {
        // rustdoc names another crate's type by the module that defines it, which is often private and free to move.
        let line = item.to_string();
        let line = path.replace_all(&line, |found: &regex_lite::Captures| match &found[1] {
            "std" | "core" | "alloc" => found[2].to_owned(),
            owner if owner == crate_name => found[0].to_owned(),
            owner => format!("{owner}::{}", &found[2]),
        });
        // Gaining an auto trait breaks nobody, so `impl !Trait` is no promise.
        let negative_impl = line.starts_with("impl") && line.contains(" !");
        if !negative_impl && !unstable_impl.is_match(&line) {
            listing.insert(line.into_owned());
        }
    }
    let documented: Crate = serde_json::from_str(&std::fs::read_to_string(rustdoc_json)?)?;
    listing.extend(documented.index.values().filter_map(|item| complete_members(&documented, item)));
    Ok(listing)
}

/// A line that lists all the members of an item, where adding one would break a user: the fields of a struct that users
/// can build, and the methods that they must write to implement a trait.
fn complete_members(documented: &Crate, item: &Item) -> Option<String> {
    let is_required = |id: &&Id| match &documented.index[id].inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        ItemEnum::AssocType { type_, .. } => type_.is_none(),
        _ => false,
    };
    let (what, members): (_, Vec<&Id>) = match &item.inner {
        _ if item.crate_id != 0 || item.attrs.contains(&Attribute::NonExhaustive) => return None,
        ItemEnum::Struct(own) => match &own.kind {
            StructKind::Unit => ("fields", Vec::new()),
            StructKind::Tuple(fields) => ("fields", fields.iter().map(Option::as_ref).collect::<Option<_>>()?),
            StructKind::Plain { fields, has_stripped_fields: false } => ("fields", fields.iter().collect()),
            StructKind::Plain { .. } => return None,
        },
        ItemEnum::Trait(own) => ("required items", own.items.iter().filter(is_required).collect()),
        _ => return None,
    };
    let names: BTreeSet<_> = members.into_iter().filter_map(|id| documented.index[id].name.as_deref()).collect();
    Some(format!("all {what} of {}: {names:?}", item.name.as_ref()?))
}

/// Whether a new line is a variant of an exhaustive enum of the release, or a field of one of its variants.
/// Either would break a user's `match`.
fn extends_exhaustive_enum(line: &str, release: &Listing) -> Result<bool> {
    // Unlike methods and constants, variants and fields have no keyword after `pub`.
    let member = Regex::new(r"^(?:#\[.*\] )?pub ([\w:]+)::\w+(?:$|\(|: | = )")?;
    let Some(found) = member.captures(line) else { return Ok(false) };
    let parent = &found[1];
    let exhaustive = Regex::new(&format!(r"^(#\[repr\([^)]*\)\] )?pub (enum )?{parent}($|<)"))?;
    Ok(release.iter().any(|line| exhaustive.is_match(line)))
}

/// Prints every break of the release's API, and returns whether there is none.
fn check(rustdoc_json: &str, release_file: &str) -> Result<bool> {
    let text = std::fs::read_to_string(release_file).with_context(|| format!("cannot read {release_file}"))?;
    let release: Listing = text.lines().map(str::to_owned).collect();
    if release.is_empty() {
        bail!("{release_file} is empty");
    }
    let current = list(rustdoc_json)?;

    let mut breaks = 0;
    for line in release.difference(&current) {
        println!("removed or changed: {line}");
        breaks += 1;
    }
    let added: Vec<_> = current.difference(&release).collect();
    for line in &added {
        if extends_exhaustive_enum(line, &release)? {
            println!("added to an exhaustive enum: {line}");
            breaks += 1;
        }
    }
    println!("{release_file}: {} items, {} added, {breaks} broken", release.len(), added.len());
    Ok(breaks == 0)
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["list", rustdoc_json] => {
            for line in list(rustdoc_json)? {
                println!("{line}");
            }
            Ok(ExitCode::SUCCESS)
        }
        ["check", rustdoc_json, release_file] => {
            Ok(if check(rustdoc_json, release_file)? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
        }
        _ => bail!("usage: list RUSTDOC_JSON | check RUSTDOC_JSON LISTING"),
    }
}
