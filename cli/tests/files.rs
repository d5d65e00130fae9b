//! Snapshots and recordings through the command.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

/// A folder to run the command in, with `scene.json` and, with a stronger impulse, `other.json`.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.json", scene(1.0).to_string());
        folder.write("other.json", scene(2.0).to_string());
        folder
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sweep2d"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// What the command prints on both streams, if it ends with this status.
    #[track_caller]
    fn run(&self, status: i32, line: &str) -> String {
        finish(status, &mut self.command(line))
    }

    /// The JSON lines that the command prints for the steps after step `after`.
    fn lines(&self, line: &str, after: u64) -> Vec<Value> {
        let all = self.run(0, line).lines().map(|line| serde_json::from_str(line).unwrap()).collect::<Vec<Value>>();
        all.into_iter().filter(|line| line["step"].as_u64().is_some_and(|step| step > after)).collect()
    }
}

/// What a command prints on both streams, if it ends with this status.
#[track_caller]
fn finish(status: i32, command: &mut Command) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {text}");
    text
}

fn scene(impulse: f64) -> Value {
    let ball = |name: &str, key: u64, x: f64| json!({"name": name, "key": key, "position": [x, 1.5], "shapes": [{"kind": "circle", "radius": 0.5, "events": true}]});
    json!({
        "bodies": [
            {"name": "ground", "kind": "static", "shapes": [{"kind": "box", "size": [40, 1]}]},
            ball("zed", 9, 0.0), ball("amy", 3, 2.0), ball("bob", 4, 6.0)
        ],
        "joints": [{"name": "rod", "kind": "distance", "a": "zed", "b": "amy", "length": 2}],
        "actions": [
            {"after": 30, "do": "remove", "name": "bob"},
            {"after": 30, "do": "add", "bodies": [ball("cat", 4, -4.0)]},
            {"after": 60, "do": "impulse", "name": "cat", "impulse": [impulse, 3]},
            {"after": 70, "do": "remove", "name": "rod"},
            {"after": 70, "do": "add", "bodies": [ball("dan", 1, 9.0)], "joints": [{"kind": "weld", "a": "dan", "b": "amy"}]}
        ],
        "steps": 100
    })
}

#[test]
fn a_resumed_run_prints_what_an_unbroken_one_does() {
    let folder = Folder::new();
    for step in [0, 30, 31, 60, 75] {
        folder.run(0, &format!("run scene.json --steps {step} --save state"));
        let resumed = folder.lines("run scene.json --json --every 10 --resume state --save state", step);
        assert_eq!(resumed, folder.lines("run scene.json --json --every 10 --save whole", step));
        assert_eq!(folder.read("state"), folder.read("whole"));
    }
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 4, "no temporary file is left behind");
}

#[test]
fn a_replay_prints_what_the_run_did_and_a_cut_one_as_much_as_it_holds() {
    let folder = Folder::new();
    assert_eq!(folder.lines("run scene.json --json --record recording", 0), folder.lines("replay recording --json", 0));
    let recording = folder.read("recording");
    folder.write("cut", &recording[..recording.len() - 30]);
    assert!(folder.run(0, "replay cut").contains("all 99 steps match"));
}

#[test]
fn a_recording_of_an_older_simulation_version_plays_to_its_end_with_one_warning() {
    let folder = Folder::new();
    folder.write("stored", fs::read(sweep2d_probe::reference::path("format-1.recording")).unwrap());
    let said = folder.run(0, "replay stored");
    assert!(said.contains("all 120 steps were played") && said.matches("warning").count() == 1, "{said}");

    // The rod holds when it is recorded. Under a limit that is forged to be lower, it breaks before it is removed.
    let mut breakable = scene(1.0);
    breakable["joints"][0]["break_force"] = json!(123_456);
    breakable["bodies"][1]["velocity"] = json!([-1, 0]);
    folder.write("breakable.json", breakable.to_string());
    folder.run(0, "run breakable.json --record recording");
    let mut bytes = folder.read("recording");
    let find = |bytes: &[u8], part: &[u8]| bytes.windows(4).position(|window| window == part).unwrap();
    let limit = find(&bytes, &123_456f32.to_le_bytes());
    bytes[limit..limit + 4].copy_from_slice(&0.001f32.to_le_bytes());
    // The simulation version is 20 bytes after its section's tag. The first snapshot is a file within the file.
    let version = find(&bytes, b"VERS") + 20;
    bytes[version] = 1;
    let snapshot = find(&bytes, b"SNAP");
    let length = u64::from_le_bytes(*bytes[snapshot + 4..].first_chunk().unwrap()) as usize;
    sweep2d_probe::fix_checksums(&mut bytes[snapshot + 16..][..length]);
    sweep2d_probe::fix_checksums(&mut bytes);
    folder.write("older", bytes);
    for (line, end) in [("replay older", "all 100 steps were played"), ("replay older --json", "summary")] {
        let said = folder.run(0, line);
        assert!(said.contains(end) && said.contains("1 edit no longer applied"), "{said}");
        assert_eq!(said.matches("warning: ").count(), 1, "{said}");
    }
}

#[test]
fn diff_names_the_step_the_body_and_the_field() {
    let folder = Folder::new();
    folder.run(0, "run scene.json --record a.recording --save a.state");
    folder.run(0, "run scene.json --record b.recording --save b.state --threads 1 --simd portable");
    folder.run(0, "run other.json --record c.recording --save c.state");
    folder.run(0, "diff a.recording b.recording");
    folder.run(0, "diff a.state b.state");
    assert!(folder.run(1, "diff a.recording c.recording").starts_with("step 61, body \"cat\": velocity.x is "));
    assert!(folder.run(1, "diff a.state c.state").starts_with("step 100, body \"cat\": position.x is "));
    assert!(folder.run(2, "diff a.state a.recording").contains("two snapshots or two recordings"));
}

#[test]
fn bad_files_and_paths_are_refused_with_their_cause_and_nothing_is_lost() {
    let folder = Folder::new();
    folder.run(0, "run scene.json --steps 20 --save state");
    let mut state = folder.read("state");
    folder.write("cut", &state[..100]);
    state[200] ^= 1;
    folder.write("damaged", state);
    folder.write("empty.json", r#"{"bodies": []}"#);
    folder.run(0, "run empty.json --steps 1 --save foreign");
    for (line, cause) in [
        ("run scene.json --resume cut", "cut off"),
        ("run scene.json --resume damaged", "damaged"),
        ("run scene.json --resume other.json", "not a sweep2d snapshot"),
        ("run scene.json --resume foreign", "no body called \"bob\""),
        ("run scene.json --resume state --steps 19", "already at step 20"),
        ("run scene.json --save scene.json", "also another file of this run"),
        ("run scene.json --resume state --record state", "also another file of this run"),
        ("run scene.json --save nowhere/state", "cannot write nowhere/state"),
        ("replay state", "not a sweep2d recording"),
        ("diff state scene.json", "neither a snapshot nor a recording"),
    ] {
        let said = folder.run(2, line);
        assert!(said.contains(cause), "{line}: {said}");
    }
    folder.run(0, "run scene.json --resume state");
}

#[test]
fn a_closed_pipe_costs_no_file_and_no_verdict() {
    let folder = Folder::new();
    let unread = |status, line: &str| {
        let (_, writer) = std::io::pipe().unwrap();
        finish(status, folder.command(line).stdout(writer))
    };
    for (option, flags) in [("--save", "--json --every 1"), ("--record", "--json --every 1"), ("--save", "--every 1")] {
        folder.run(0, &format!("run scene.json {option} whole"));
        folder.write("piped", "old");
        assert_eq!(unread(0, &format!("run scene.json {flags} {option} piped")), "");
        assert_eq!(folder.read("piped"), folder.read("whole"));
    }
    folder.run(0, "run other.json --save other --record recording");
    unread(1, "diff whole other");

    // Only the last step's hash is wrong.
    let mut bytes = folder.read("recording");
    let hash = folder.lines("replay recording --json", 99)[0]["hash"].as_str().unwrap().to_owned();
    let hash = u64::from_str_radix(&hash, 16).unwrap().to_le_bytes();
    let at = bytes.windows(8).rposition(|window| window == hash).unwrap();
    bytes[at] ^= 1;
    sweep2d_probe::fix_checksums(&mut bytes);
    folder.write("diverging", bytes);
    assert!(unread(1, "replay diverging --json").contains("100"));
}

#[cfg(unix)]
#[test]
fn control_characters_in_paths_arguments_and_names_are_spelt_out() {
    const ODD: &str = "é\u{1b}]0;\u{7}\u{9b}\r\u{202e}";
    let folder = Folder::new();
    let body = json!({"name": ODD, "gravity_scale": 1e6, "shapes": [{"kind": "circle", "radius": 1}]});
    let actions = json!([{"after": 0, "do": "point", "point": [0, 0]}]);
    folder.write("odd.json", json!({"bodies": [body], "actions": actions, "steps": 1}).to_string());
    folder.write(&format!("{ODD}.json"), json!({ODD: 1}).to_string());
    folder.run(0, &format!("run scene.json --save {ODD}.state --record recording"));
    folder.run(0, "run other.json --save other");
    let recording = folder.read("recording");
    folder.write(&format!("{ODD}.cut"), &recording[..recording.len() - 30]);
    for (status, line) in [
        (2, "run @"),
        (2, "run @.json"),
        (2, "run scene.json --save @/state"),
        (2, "run scene.json --resume @.state --steps 1"),
        (2, "run scene.json --steps @"),
        (2, "run scene.json --@"),
        (2, "render scene.json --output @"),
        (2, "scenes @"),
        (2, "@"),
        (0, "replay @.cut"),
        (1, "diff @.state other"),
        (0, "run odd.json"),
        (0, "run odd.json --json"),
    ] {
        let said = folder.run(status, &line.replace('@', ODD));
        assert!(said.contains("é\\u"), "{line}: {said:?}");
        assert!(!said.contains(['\u{1b}', '\u{7}', '\u{9b}', '\r', '\u{202e}']), "{line}: {said:?}");
    }
    let state = folder.run(0, "run odd.json --json --steps 0");
    assert_eq!(serde_json::from_str::<Value>(state.lines().next().unwrap()).unwrap()["bodies"][0]["name"], ODD);
}

#[test]
fn resuming_warns_of_another_scene_but_not_of_other_actions_to_come() {
    let folder = Folder::new();
    folder.run(0, "run scene.json --steps 40 --save state");
    // The same snapshot with a note as release 1 wrote it, which has only names and keys to go by.
    let snapshot = sweep2d::Snapshot::from_bytes(&folder.read("state")).unwrap();
    let mut note: Value = serde_json::from_slice(snapshot.note()).unwrap();
    note.as_object_mut().unwrap().remove("scene").unwrap();
    folder.write("old", snapshot.with_note(note.to_string()).to_bytes());

    let changed = |key: &str, value: Value| {
        let mut scene = scene(1.0);
        *scene.pointer_mut(key).unwrap() = value;
        scene
    };
    for (scene, warnings) in [
        (scene(1.0), [0, 0]),
        (scene(2.0), [0, 0]),
        (changed("/steps", json!(50)), [0, 0]),
        (changed("/bodies/1/position/1", json!(7)), [1, 0]),
        (changed("/bodies/0/name", json!("floor")), [1, 1]),
        (changed("/actions", json!([])), [1, 1]),
        (json!({"bodies": [{}], "steps": 50}), [1, 1]),
    ] {
        folder.write("next.json", serde_json::to_string_pretty(&scene).unwrap());
        let said = ["state", "old"].map(|name| folder.run(0, &format!("run next.json --resume {name}")));
        assert_eq!(said.map(|said| said.matches("from another scene than next.json").count()), warnings, "{scene}");
    }
}

#[test]
fn a_warning_after_a_resume_gives_a_place_in_the_file_or_else_a_key() {
    let folder = Folder::new();
    folder.write("wild.json", json!({"bodies": [{}, {"key": 7, "gravity_scale": 1e6}]}).to_string());
    folder.write("empty.json", r#"{"bodies": []}"#);
    folder.run(0, "run wild.json --steps 1 --save state");
    for (scene, body) in [("wild.json", "bodies[1]"), ("empty.json", "the body with key 7")] {
        let said = folder.run(0, &format!("run {scene} --steps 2 --resume state"));
        assert!(said.contains(&format!("warning: step 2: {body} was slowed")), "{said}");
    }
}
