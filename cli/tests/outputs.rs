//! Every file that the command writes follows the same rules, and so does `Snapshot::save`.

#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

const SCENE: &str = r#"{"bodies": [{"shapes": [{"kind": "circle", "radius": 1}]}], "steps": 3}"#;

/// Each subcommand, with an option that names an output.
const WRITERS: [[&str; 2]; 3] = [["run", "--save"], ["run", "--record"], ["render", "--output"]];

/// With these options a run does not end, so a refusal has come before it.
const ENDLESS: &str = "--steps 1000000000000";

/// A folder that holds `scene.json`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("scene.json"), SCENE).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn file_count(&self) -> usize {
        fs::read_dir(&self.0).unwrap().count()
    }

    /// The standard error of a line for the shell that ends with this status. `$0` is the command.
    #[track_caller]
    fn shell(&self, status: i32, line: &str) -> String {
        let mut command = Command::new("sh");
        let output = command.args(["-c", line, env!("CARGO_BIN_EXE_sweep2d")]).current_dir(&self.0).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(status), "{line}: {said}");
        said
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, cause: &str) {
        let said = self.shell(2, &format!(r#""$0" {arguments} {ENDLESS}"#));
        assert!(said.contains(cause), "{arguments}: {said}");
    }
}

#[test]
fn no_output_overwrites_the_scene_under_any_name() {
    let folder = Folder::new();
    fs::hard_link(folder.path("scene.json"), folder.path("hard.svg")).unwrap();
    symlink("scene.json", folder.path("soft.svg")).unwrap();
    for [subcommand, option] in WRITERS {
        for scene in ["scene.json", "- < scene.json", "hard.svg"] {
            for output in ["hard.svg", "soft.svg"] {
                folder.refuses(&format!("{subcommand} {scene} {option} {output}"), "also another file of this run");
            }
        }
    }
    assert_eq!([folder.read("scene.json"), folder.read("hard.svg")], [SCENE.as_bytes(); 2]);
}

#[test]
fn a_recording_shares_its_file_with_nothing() {
    let folder = Folder::new();
    folder.shell(0, r#""$0" run scene.json --save state"#);
    let state = folder.read("state");
    fs::hard_link(folder.path("state"), folder.path("hard")).unwrap();
    symlink("new", folder.path("soft")).unwrap();
    for options in ["--resume state --record hard", "--save new --record soft", "--record state >> state"] {
        folder.refuses(&format!("run scene.json {options}"), "also another file of this run");
    }
    assert_eq!(folder.read("state"), state);
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new();
    fs::write(folder.path("kept.svg"), "old").unwrap();
    fs::set_permissions(folder.path("kept.svg"), fs::Permissions::from_mode(0o444)).unwrap();
    for [subcommand, option] in WRITERS {
        folder.refuses(&format!("{subcommand} scene.json {option} kept.svg"), "kept.svg: the file is read-only");
    }
    let error = sweep2d::World::new().snapshot().save(folder.path("kept.svg")).unwrap_err();
    assert_eq!(error.to_string(), "the file is read-only");
    assert_eq!((folder.read("kept.svg"), folder.file_count()), (b"old".into(), 2));
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    symlink("cycle.svg", folder.path("cycle.svg")).unwrap();
    symlink("missing/out.svg", folder.path("astray.svg")).unwrap();
    fs::create_dir(folder.path("locked")).unwrap();
    fs::set_permissions(folder.path("locked"), fs::Permissions::from_mode(0o555)).unwrap();
    let too_long = format!("{}.svg", "x".repeat(300));
    let mut paths = vec!["cycle.svg", "astray.svg", "new.svg/", "scene.json/out.svg", &too_long];
    // Permissions do not stop the superuser, but nobody can make a file in Linux's `/proc`.
    if tempfile::tempfile_in(folder.path("locked")).is_err() {
        paths.push("locked/out.svg");
    }
    if cfg!(target_os = "linux") {
        paths.push("/proc/out.svg");
    }
    for [subcommand, option] in WRITERS {
        for path in &paths {
            folder.refuses(&format!("{subcommand} scene.json {option} {path}"), &format!("cannot write {path}: "));
        }
    }
    assert!(sweep2d::World::new().snapshot().save(folder.path("cycle.svg")).is_err());
    assert!(folder.path("cycle.svg").is_symlink());
}

#[test]
fn a_link_is_followed_to_a_new_file_or_an_old_one_which_keeps_its_permissions() {
    for [subcommand, option] in WRITERS {
        let folder = Folder::new();
        fs::create_dir(folder.path("inner")).unwrap();
        symlink("inner/next", folder.path("link.svg")).unwrap();
        symlink("../target", folder.path("inner/next")).unwrap();
        let write = |path| folder.shell(0, &format!(r#""$0" {subcommand} scene.json {option} {path}"#));
        write("plain.svg");
        write("link.svg");
        assert_eq!(folder.read("target"), folder.read("plain.svg"));

        fs::write(folder.path("target"), "old").unwrap();
        fs::set_permissions(folder.path("target"), fs::Permissions::from_mode(0o640)).unwrap();
        write("link.svg");
        assert_eq!(folder.read("target"), folder.read("plain.svg"));
        assert_eq!(fs::metadata(folder.path("target")).unwrap().permissions().mode() & 0o777, 0o640);
        assert!(folder.path("link.svg").is_symlink() && folder.path("inner/next").is_symlink());
    }
}

/// A limit on the size of files sends its signal exactly while the temporary file is written, where Ctrl-C rarely falls.
#[test]
fn a_signal_during_the_write_leaves_the_old_file_and_no_temporary_one() {
    let folder = Folder::new();
    fs::write(folder.path("out.svg"), "old").unwrap();
    for arguments in ["run scene.json --save", "render scene.json --output"] {
        let said = folder.shell(2, &format!(r#"ulimit -f 0; "$0" {arguments} out.svg"#));
        assert!(said.contains("cannot write out.svg"), "{said}");
        assert_eq!((folder.read("out.svg"), folder.file_count()), (b"old".into(), 2));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error_that_spoils_no_file() {
    let folder = Folder::new();
    // Two million bodies need several times the limit of 200 MB.
    fs::write(folder.path("scene.json"), format!(r#"{{"bodies": [{}]}}"#, "{},".repeat(2_000_000))).unwrap();
    fs::write(folder.path("out.svg"), "old").unwrap();
    for [subcommand, option] in WRITERS {
        let said = folder.shell(2, &format!(r#"ulimit -v 200000; "$0" {subcommand} scene.json {option} out.svg"#));
        assert!(said.starts_with("error: out of memory") && said.lines().count() == 1, "{said}");
        assert_eq!((folder.read("out.svg"), folder.file_count()), (b"old".into(), 2));
    }
}
