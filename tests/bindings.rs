//! The bindings keep up with the engine, and the C header with its released self. These read the sources as text.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

/// What no binding has of `World`, because it binds another form of the same call.
const IN_ANOTHER_FORM: &str = "
    step_by move_character extend_character_move
    cast_ray_all_into overlap_point_into overlap_box_into overlap_shape_into sensor_overlaps_into
    check_hash grab_of rope_points";

/// Snapshots keep automatic keys, so no binding rebuilds a world body by body.
const REBUILDING: &str = "reinsert reinsert_joint";

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name)
}

/// The text of all the files under a folder, but for the one that is generated.
fn sources(folder: &Path) -> String {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let text = |entry: PathBuf| if entry.is_dir() { sources(&entry) } else { fs::read_to_string(entry).unwrap() };
    entries.filter(|entry| !entry.ends_with("abi.ts")).map(text).collect()
}

fn first_word(text: &str) -> &str {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
}

/// The words that follow any of these prefixes.
fn words_after(text: &str, prefixes: &[&str]) -> BTreeSet<String> {
    prefixes.iter().flat_map(|prefix| text.split(prefix).skip(1)).map(|rest| first_word(rest).to_owned()).collect()
}

fn words(lists: &[&str]) -> BTreeSet<String> {
    lists.iter().flat_map(|list| list.split_whitespace()).map(String::from).collect()
}

fn methods_of_world() -> BTreeSet<String> {
    let engine = sources(&path("engine/src"));
    let blocks: String =
        engine.split("\nimpl World {\n").skip(1).filter_map(|rest| rest.split("\n}\n").next()).collect();
    let bulk = fs::read_to_string(path("engine/src/world/bulk/write.rs")).unwrap();
    let from_macro = bulk.lines().filter(|line| line.contains(") as ") && !line.contains('$'));
    let mut methods = words_after(&(blocks + &bulk), &["pub fn "]);
    methods.extend(from_macro.map(|line| first_word(line.trim()).to_owned()));
    methods.remove("");
    assert!(methods.len() > 90);
    methods
}

/// The methods of `World` that a binding's Rust never calls.
fn unbound(folder: &str) -> BTreeSet<String> {
    let lines: Vec<String> = sources(&path(folder)).lines().map(|line| line.trim().to_owned()).collect();
    let bound = words_after(&lines.join(" ").replace(" .", "."), &["world.", "$target.", "World::"]);
    &methods_of_world() - &bound
}

#[test]
fn python_binds_every_method_of_world_that_is_not_left_out_for_a_reason() {
    let filled_from_single_calls =
        "read_poses read_positions read_angles read_velocities read_spins poses moved shapes";
    let (bound_with_hooks, reuses_a_buffer, for_browsers) = ("step", "save_into", "set_stats_clock");
    let left_out = words(&[
        IN_ANOTHER_FORM,
        REBUILDING,
        filled_from_single_calls,
        bound_with_hooks,
        reuses_a_buffer,
        for_browsers,
    ]);
    assert_eq!(unbound("bindings/python/src"), left_out);
}

#[test]
fn c_binds_every_method_of_world_that_is_not_left_out_for_a_reason() {
    let only_set = "max_threads sharing";
    let left_out = words(&[IN_ANOTHER_FORM, REBUILDING, only_set]);
    assert_eq!(unbound("bindings/c/src"), left_out);
}

/// The header's declarations, each on one line with no comments.
fn declarations() -> Vec<String> {
    let header = fs::read_to_string(path("bindings/c/include/sweep2d.h")).unwrap();
    let code =
        header.lines().filter(|line| !line.trim().starts_with("//")).map(str::trim).collect::<Vec<_>>().join("\n");
    let lines = code.split("\n\n").map(|declaration| declaration.trim().replace('\n', " "));
    lines.filter(|line| line.contains("sw2_")).collect()
}

#[test]
fn javascript_binds_every_function_of_the_header_that_is_not_left_out_for_a_reason() {
    let for_native_code = "version validate save_file world_load set_max_threads set_sharing set_simd get_simd_name";
    let in_another_form = "step get_states get_shapes joint_set_motor joint_set_spring";
    let exported: String = declarations().into_iter().filter(|line| !line.contains('{')).collect();
    let functions =
        words_after(&exported, &["sw2_"]).into_iter().filter(|name| exported.contains(&format!("sw2_{name}(")));
    // Batches are for using all cores. Every `_init` is called by its computed name.
    let functions: BTreeSet<_> =
        functions.filter(|name| !name.starts_with("batch_") && !name.ends_with("_init")).collect();
    let bound = words_after(&sources(&path("bindings/js/src")), &["wasm.sw2_", "engine().sw2_"]);
    assert_eq!(&functions - &bound, words(&[for_native_code, in_another_form]));
}

/// Whether a program that was compiled with the first declaration runs with a library that has the second.
fn is_compatible(released: &str, now: &str) -> bool {
    // An enum can gain constants. A struct can gain fields if it carries its size, or if only the library holds one.
    let held_by_library = ["sw2_events;", "sw2_stats;", "sw2_movement;", "sw2_cut_report;"];
    let Some((members, name)) = released.split_once(" } ").filter(|_| released.starts_with("typedef")) else {
        return released == now;
    };
    let can_grow =
        members.starts_with("typedef enum") || members.contains("struct_size") || held_by_library.contains(&name);
    released == now || (can_grow && now.starts_with(members) && now.ends_with(&format!(" }} {name}")))
}

/// To renew the listing at a release, run this test with `RECORD=1`.
#[test]
fn the_header_still_has_all_that_was_released() {
    let (listing, now) = (path(".ci/public-api/release-2/sweep2d.h.txt"), declarations());
    if std::env::var_os("RECORD").is_some() {
        fs::write(&listing, now.join("\n") + "\n").unwrap();
    }
    let released = fs::read_to_string(listing).unwrap();
    assert!(released.lines().count() > 300);
    for declaration in released.lines() {
        assert!(now.iter().any(|now| is_compatible(declaration, now)), "changed or gone: {declaration}");
    }
}

#[test]
fn only_a_struct_that_carries_its_size_can_grow() {
    let (sized, fixed) = ("typedef struct { uint32_t struct_size; } sw2_a;", "typedef struct { float x; } sw2_b;");
    let grown = |declaration: &str| declaration.replace(" } ", " float more; } ");
    assert!(is_compatible(sized, &grown(sized)) && !is_compatible(&grown(sized), sized));
    assert!(is_compatible(fixed, fixed) && !is_compatible(fixed, &grown(fixed)));
}
