//! The command as a script sees it: its lines, its exit status and its standard error.

use std::io::{Read, Write};
use std::process::{Command, Output, Stdio};

use serde_json::{Value, json};

fn command(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sweep2d"));
    command.args(arguments);
    command
}

fn run_file(scene: impl ToString, arguments: &[&str]) -> Output {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(scene.to_string().as_bytes()).unwrap();
    command(&["run", file.path().to_str().unwrap()]).args(arguments).output().unwrap()
}

fn text(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap()
}

#[track_caller]
fn lines(output: Output) -> Vec<Value> {
    assert!(output.status.success(), "{}", text(&output.stderr));
    text(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn outline(lines: &[Value]) -> String {
    let word =
        |line: &Value| format!("{} {}", line["type"].as_str().unwrap(), line.get("step").unwrap_or(&line["steps"]));
    lines.iter().map(word).collect::<Vec<_>>().join(", ")
}

fn ball(name: &str, x: f64) -> Value {
    json!({"name": name, "position": [x, 0], "shapes": [{"kind": "circle", "radius": 0.5}]})
}

#[test]
fn states_come_every_n_steps_and_once_at_the_end() {
    let scene = json!({"bodies": [], "steps": 5});
    assert_eq!(outline(&lines(run_file(&scene, &["--json"]))), "state 5, summary 5");
    assert_eq!(
        outline(&lines(run_file(&scene, &["--json", "--every", "2"]))),
        "state 0, state 2, state 4, state 5, summary 5"
    );
    assert_eq!(
        outline(&lines(run_file(&scene, &["--json", "--every", "2", "--steps", "2"]))),
        "state 0, state 2, summary 2"
    );
    assert_eq!(outline(&lines(run_file(&scene, &["--json", "--every", "1", "--steps", "0"]))), "state 0, summary 0");
}

#[test]
fn a_state_holds_the_body_as_physics_has_it() {
    let name = "\"мяч\"\n";
    let scene = json!({"bodies": [ball(name, 100_000.000_001), {"kind": "static"}], "steps": 60});
    let lines = lines(run_file(scene, &["--json", "--threads", "3", "--simd", "portable"]));
    let (ball, wall, summary) = (&lines[0]["bodies"][0], &lines[0]["bodies"][1], &lines[1]);
    let near = |value: &Value, want: f64| (value.as_f64().unwrap() - want).abs() < 1e-3;
    assert_eq!((&ball["name"], &ball["position"][0]), (&json!(name), &json!(100_000.000_001)));
    let mass = std::f64::consts::PI / 4.0;
    assert!(
        near(&ball["velocity"][1], -10.0) && near(&ball["mass"], mass) && near(&ball["inertia"], mass / 8.0),
        "{ball}"
    );
    assert!(wall["name"].is_null() && near(&wall["mass"], 0.0) && near(&wall["inertia"], 0.0), "{wall}");
    assert_eq!((&summary["hash"], &summary["threads"]), (&lines[0]["hash"], &json!(3)));
    assert_eq!((summary["hash"].as_str().unwrap().len(), summary["step_ms"].as_array().unwrap().len()), (16, 60));
}

#[test]
fn events_and_rays_come_in_order_and_name_removed_bodies() {
    let zone = json!({"name": "zone", "kind": "static", "shapes": [{"kind": "box", "size": [4, 4], "sensor": true}]});
    let ray = |after| json!({"after": after, "do": "ray", "from": [9, 9], "to": [9, -9]});
    let actions = json!([
        {"after": 1, "do": "remove", "name": "first"}, ray(1), {"after": 1, "do": "add", "bodies": [ball("second", 9.0)]},
        ray(1), ray(2),
    ]);
    let scene =
        json!({"world": {"gravity": [0, 0]}, "bodies": [zone, ball("first", 0.0)], "actions": actions, "steps": 2});
    let lines = lines(run_file(scene, &["--json", "--every", "1"]));
    assert_eq!(outline(&lines), "state 0, begin 1, state 1, ray 1, ray 1, end 2, state 2, summary 2");
    assert!([&lines[5]["a"], &lines[5]["b"]].contains(&&json!("first")));
    assert_eq!((&lines[1]["a"], &lines[1]["b"]), (&lines[5]["a"], &lines[5]["b"]));
    assert!(lines[3]["body"].is_null() && lines[3]["distance"].is_null());
    assert_eq!(lines[4]["body"], "second");
    assert!((lines[4]["distance"].as_f64().unwrap() - 8.5).abs() < 1e-3);
}

#[test]
fn each_query_prints_what_it_finds() {
    let disc = json!({"kind": "circle", "radius": 1});
    let actions = json!([
        {"after": 0, "do": "cast", "shape": disc, "from": [0, 0], "to": [9, 0]},
        {"after": 0, "do": "closest", "point": [9, 0]},
        {"after": 0, "do": "point", "point": [4, 0]},
        {"after": 0, "do": "overlap", "shape": disc, "position": [5, 0]},
        {"after": 0, "do": "point", "point": [4, 0], "mask": 2},
    ]);
    let scene = json!({"bodies": [ball("near", 4.0), ball("far", 6.0)], "actions": actions, "steps": 1});
    let lines = lines(run_file(scene, &["--json"]));
    assert_eq!(outline(&lines), "cast 0, closest 0, point 0, overlap 0, point 0, state 1, summary 1");
    for (line, body, x) in [(&lines[0], "near", 3.5), (&lines[1], "far", 6.5)] {
        assert_eq!(line["body"], body);
        assert!((line["distance"].as_f64().unwrap() - 2.5).abs() < 0.01);
        assert!((line["point"][0].as_f64().unwrap() - x).abs() < 0.01);
    }
    assert_eq!(json!([2, 3, 4].map(|line| &lines[line]["bodies"])), json!([["near"], ["near", "far"], []]));
}

#[test]
fn a_chain_reports_its_hits_and_an_end_for_each_begin() {
    for key in ["events", "sensor"] {
        let chain = json!({"kind": "chain", "points": [[-2, -5.5], [0.2, -5.5], [2, -5.5]], key: true});
        let floor = json!({"name": "floor", "kind": "static", "shapes": [chain]});
        let actions = json!([{"after": 90, "do": "remove", "name": "ball"}]);
        let scene = json!({"bodies": [floor, ball("ball", 0.0)], "actions": actions, "steps": 91});
        let lines = lines(run_file(scene, &["--json", "--hits"]));
        let all = |kind: &str| lines.iter().filter(|line| line["type"] == kind).collect::<Vec<_>>();
        assert!(!all("begin").is_empty() && all("begin").len() == all("end").len(), "{}", outline(&lines));
        // A fall of 5 m ends at 10 m/s.
        let landed = all("hit").iter().any(|hit| (hit["speed"].as_f64().unwrap() - 10.0).abs() < 0.3);
        assert_eq!(landed, key == "events");
    }
}

#[test]
fn a_printed_scene_runs_as_the_built_in_one_does() {
    assert!(text(&command(&["scenes"]).output().unwrap().stdout).lines().any(|line| line == "bridge"));
    let file = command(&["scenes", "bridge"]).output().unwrap().stdout;
    let built_in = lines(command(&["run", "bridge", "--json", "--steps", "20"]).output().unwrap());
    assert_eq!(lines(run_file(text(&file), &["--json", "--steps", "20"]))[0], built_in[0]);
    let table = command(&["run", "bridge", "--steps", "20"]).output().unwrap();
    assert!(text(&table.stdout).contains(built_in[0]["hash"].as_str().unwrap()) && table.stderr.is_empty());
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (output, cause) in [
        (run_file("", &[]), "the file is empty"),
        (run_file(r#"{"bodys": []}"#, &["--json"]), r#"line 1, column 2: unknown key "bodys"; did you mean "bodies"?"#),
        (run_file(json!({"bodies": [ball("far", 5e18)]}), &["--json"]), "bodies[0]: position is 5e18"),
        (command(&["run", "large_piramid"]).output().unwrap(), r#"did you mean "large_pyramid"?"#),
        (command(&["scenes", "nothing"]).output().unwrap(), "`sweep2d scenes` lists"),
        (command(&["run", folder.path().to_str().unwrap()]).output().unwrap(), "cannot read"),
        (command(&["run", "arch", "--every", "0"]).output().unwrap(), "--every"),
        (command(&["run", "arch", "--threads", "0"]).output().unwrap(), "--threads"),
    ] {
        assert_eq!((output.status.code(), text(&output.stdout)), (Some(2), ""), "{cause}");
        assert!(text(&output.stderr).contains(cause), "{}", text(&output.stderr));
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for arguments in [&["scenes", "rain"][..], &["run", "arch", "--json", "--every", "1", "--steps", "1000000000"]] {
        let mut child = command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), ""));
    }
}

#[test]
fn warnings_go_to_standard_error_without_a_flood() {
    let wild: Vec<_> =
        (0..50).map(|i| json!({"position": [0, i], "velocity": [1e9, 0], "gravity_scale": 1e5})).collect();
    let output = run_file(json!({"bodies": wild, "steps": 50}), &["--json"]);
    let warnings: Vec<_> = text(&output.stderr).lines().collect();
    assert!(
        (1..20).contains(&warnings.len()) && warnings.iter().all(|line| line.starts_with("warning: ")),
        "{warnings:?}"
    );
    assert_eq!(outline(&lines(output)), "state 50, summary 50");
}

#[test]
fn every_frame_rate_prints_the_same_states() {
    let scene = json!({"bodies": [ball("a", 0.0), ball("b", 0.9)], "steps": 23});
    let states = |rate: &[&str]| {
        let mut all = lines(run_file(&scene, &[&["--json", "--every", "5"], rate].concat()));
        all.retain(|line| line["type"] == "state");
        all
    };
    let plain = states(&[]);
    assert_eq!(plain.len(), 6);
    for rate in ["0.5", "12", "59.94", "144"] {
        assert_eq!(states(&["--fps", rate]), plain);
    }
    for rate in ["0", "nan", "inf", "fast"] {
        let output = run_file(&scene, &["--fps", rate]);
        assert!(!output.status.success() && text(&output.stderr).contains("frames a second"));
    }
}

#[test]
fn warnings_and_queries_call_a_body_by_its_name_or_its_place_in_the_file() {
    let wild = json!({"position": [0, 50], "gravity_scale": 1e6});
    let wall = json!({"kind": "static", "shapes": [{"kind": "circle", "radius": 1}]});
    let actions = json!([
        {"after": 0, "do": "point", "point": [0, 0]},
        {"after": 0, "do": "add", "bodies": [{"name": "wild", "gravity_scale": 1e6}, wild]},
    ]);
    let output = run_file(json!({"bodies": [wall, wild], "actions": actions, "steps": 1}), &[]);
    let warned: Vec<_> = text(&output.stderr).lines().map(|line| line.split(" was slowed").next().unwrap()).collect();
    assert_eq!(
        warned,
        ["bodies[1]", "\"wild\"", "actions[1].bodies[1]"].map(|body| format!("warning: step 1: {body}"))
    );
    assert!(text(&output.stdout).starts_with("step 0: the point is in bodies[0]\n"));
}
