//! A scene makes the world that it describes, its actions run when they say, and a world writes back as a scene.

use sweep2d::{Body, Joint, Shape, World};
use sweep2d_scenes::{Geometry, Run, Scene, builtin};

const EVERY_KEY: &str = include_str!("every_key.json");
const DISC: &str = r#""shapes": [{"kind": "circle", "radius": 0.5}]"#;

/// Starts a scene with no gravity and these top-level keys.
fn start(keys: &str) -> Result<Run, sweep2d_scenes::Error> {
    Run::new(&Scene::read(format!(r#"{{"world": {{"gravity": [0, 0]}}, {keys}}}"#))?)
}

#[track_caller]
fn assert_near(got: impl Into<f64>, want: f64) {
    let got = got.into();
    assert!((got - want).abs() < 1e-3, "{got} is not {want}");
}

#[test]
fn every_key_reaches_the_engine_and_comes_back() {
    let mut scene = Scene::read(EVERY_KEY).unwrap();
    // Chains and concave outlines come back as their pieces, and actions do not come back.
    scene.bodies[0].shapes.retain(|shape| matches!(shape.geometry, Geometry::Segment { .. }));
    (scene.actions, scene.steps) = (Vec::new(), 600);
    // A body can start asleep only in a world that has sleep.
    for sleep in [true, false] {
        (scene.world.sleep, scene.bodies[3].asleep) = (sleep, sleep);
        let back = Run::new(&scene).unwrap().to_scene().unwrap();
        assert!(back == scene, "{}", back.to_json());
    }
}

#[test]
fn a_world_written_as_a_file_runs_as_the_original_does() {
    let mut world = World::new();
    let post = world.insert(Body::fixed().shape(Shape::rectangle(9.0, 0.1))).unwrap();
    let arm = world.insert(Body::dynamic().at([0.7, 1.1]).spin(0.3).shape(Shape::circle(1.0 / 3.0))).unwrap();
    world.insert(Body::dynamic().key(3).at([0.6, 2.0]).shape(Shape::rectangle(0.3, 0.7).friction(0.1))).unwrap();
    world.insert_joint(Joint::rope(post, arm, 1.5)).unwrap();
    let mut copy = Run::new(&Scene::read(Scene::from_world(&world).unwrap().to_json()).unwrap()).unwrap();
    for _ in 0..90 {
        world.step();
        copy.step().unwrap();
        assert_eq!(copy.world().hash(), world.hash());
    }
}

#[test]
fn actions_run_by_step_and_then_in_file_order() {
    let mut run = start(
        r#""bodies": [{"name": "p"}], "actions": [
            {"after": 60, "do": "set", "name": "p", "velocity": [9, 0]},
            {"after": 30, "do": "set", "name": "p", "velocity": [5, 0], "position": [1, 2]},
            {"after": 30, "do": "impulse", "name": "p", "impulse": [-3, 0]}]"#,
    )
    .unwrap();
    run.run_to(60).unwrap();
    let body = run.body("p").unwrap();
    assert_near(body.velocity().x, 2.0);
    assert_near(body.position().x, 2.0);
    run.step().unwrap();
    assert_near(run.body("p").unwrap().velocity().x, 9.0);
}

#[test]
fn an_impulse_at_a_point_spins_the_body_by_its_moment() {
    let mut run = start(
        r#""bodies": [{"name": "p", "position": [5, 5], "shapes": [{"kind": "box", "size": [1, 1]}]}],
           "actions": [{"after": 0, "do": "impulse", "name": "p", "impulse": [0, 1], "point": [5.5, 5]}]"#,
    )
    .unwrap();
    run.act().unwrap();
    assert_near(run.body("p").unwrap().spin(), 0.5 * 6.0);
}

#[test]
fn bodies_are_listed_in_order_of_creation_and_keep_their_names_when_gone() {
    let mut run = start(
        r#""bodies": [{"name": "x", "key": 9}, {"key": 5}, {"name": "y", "key": 1}], "actions": [
            {"after": 2, "do": "add", "bodies": [{"name": "x", "key": 0}]},
            {"after": 1, "do": "add", "bodies": [{"name": "z"}]},
            {"after": 1, "do": "remove", "name": "x"}]"#,
    )
    .unwrap();
    let first = run.body("x").unwrap().id();
    run.run_to(3).unwrap();
    assert_eq!(run.bodies().map(|(name, _)| name).collect::<Vec<_>>(), [None, Some("y"), Some("z"), Some("x")]);
    assert_eq!((run.body("x").unwrap().key(), run.body_name(first)), (0, Some("x")));
}

#[test]
fn a_ray_sees_the_actions_before_it() {
    let ray = r#"{"after": 0, "do": "ray", "from": [0, 0], "to": [9, 0]}"#;
    let shift = r#"{"after": 0, "do": "set", "name": "p", "position": [4, 0]}"#;
    let scene =
        format!(r#""bodies": [{{"name": "p", "position": [0, 4], {DISC}}}], "actions": [{ray}, {shift}, {ray}]"#);
    let rays = start(&scene).unwrap().step().unwrap();
    assert!(rays[0].hit.is_none());
    assert_near(rays[1].hit.unwrap().distance, 3.5);
}

#[test]
fn acting_on_a_broken_joint_does_nothing() {
    let mut run = start(&format!(
        r#""bodies": [{{"name": "p", "kind": "static"}}, {{"name": "q", "velocity": [5, 0], {DISC}}}],
           "joints": [{{"kind": "revolute", "name": "pin", "a": "p", "b": "q", "break_force": 0.01, "motor": {{"speed": 0, "max": 1}}}}],
           "actions": [{{"after": 0, "do": "gravity", "gravity": [0, -10]}},
                       {{"after": 9, "do": "set", "name": "pin", "motor_speed": 1}}, {{"after": 9, "do": "remove", "name": "pin"}}]"#
    ))
    .unwrap();
    assert!(run.joint("pin").is_some());
    run.run_to(9).unwrap();
    assert!(run.joint("pin").is_none());
    run.step().unwrap();
}

#[test]
fn what_the_engine_refuses_is_found_before_the_first_step_with_its_path() {
    let flat =
        r#"{"shapes": [{"kind": "circle", "radius": 1}, {"kind": "polygon", "points": [[0, 0], [1, 1], [2, 2]]}]}"#;
    let late = |keys: &str| format!(r#""bodies": [{{"name": "p"}}], "actions": [{{"after": 500, "do": {keys}}}]"#);
    for (keys, path) in [
        (format!(r#""bodies": [{{}}, {flat}]"#), "bodies[1].shapes[1]"),
        (r#""bodies": [{"shapes": [{"kind": "chain", "points": [[0, 0]]}]}]"#.into(), "bodies[0].shapes[0]"),
        (format!(r#""bodies": [{{"position": [5e18, 0], {DISC}}}]"#), "bodies[0]"),
        (late(&format!(r#""add", "bodies": [{flat}]"#)), "actions[0].bodies[0].shapes[1]"),
        (late(r#""set", "name": "p", "position": [5e18, 0]"#), "actions[0]"),
    ] {
        assert_eq!(start(&keys).err().unwrap().path, path);
    }
}

#[test]
fn the_engine_accepts_every_built_in_scene() {
    for entry in builtin::ALL {
        let scene = (entry.build)();
        let run = Run::new(&scene).unwrap_or_else(|error| panic!("{}: {error}", entry.name));
        assert_eq!(run.bodies().count(), scene.bodies.len());
    }
}

#[test]
fn a_shape_action_reaches_the_pieces_of_its_own_shape_on_its_own_body() {
    let chain = r#"{"kind": "chain", "points": [[0, 0], [1, 0], [2, 1], [3, 0]]}"#;
    let disc = r#"{"kind": "circle", "radius": 1}"#;
    let off = |after, name, index| {
        format!(r#"{{"after": {after}, "do": "shape", "name": "{name}", "index": {index}, "enabled": false}}"#)
    };
    let mut run = start(&format!(
        r#""bodies": [{{"name": "map", "kind": "static", "shapes": [{chain}, {disc}, {chain}, {disc}]}}], "actions": [
            {}, {}, {{"after": 1, "do": "remove", "name": "map"}},
            {{"after": 1, "do": "add", "bodies": [{{"name": "map", "kind": "static", "shapes": [{disc}, {disc}, {chain}]}}]}},
            {}]"#,
        off(0, "map", 2),
        off(0, "map", 1),
        off(1, "map", 1),
    ))
    .unwrap();
    for disabled in [&[3, 4, 5, 6][..], &[1]] {
        run.step().unwrap();
        let pieces = run.world().shapes().enumerate().filter(|(_, shape)| !shape.definition().enabled);
        assert_eq!(pieces.map(|(index, _)| index).collect::<Vec<_>>(), disabled);
    }
}

#[test]
fn a_name_that_passes_from_body_to_body_finds_its_present_owner() {
    let replace = |step: u64| {
        format!(
            r#"{{"after": {step}, "do": "remove", "name": "shot"}}, {{"after": {step}, "do": "add",
                "bodies": [{{"name": "shot", "key": {}}}], "joints": [{{"kind": "weld", "name": "tie", "a": "gun", "b": "shot"}}]}}"#,
            step + 1
        )
    };
    let actions = (0..100).map(replace).collect::<Vec<_>>().join(", ");
    let bodies = r#"[{"name": "shot", "key": 0}, {"name": "gun", "key": 500}, {"key": 400}]"#;
    let mut run = start(&format!(r#""bodies": {bodies}, "actions": [{actions}]"#)).unwrap();
    assert!(run.joint("tie").is_none() && run.body("tie").is_none() && run.body("sho").is_none());
    for step in 1..=100 {
        run.step().unwrap();
        assert_eq!(run.body("shot").unwrap().key(), step);
        assert_eq!(run.joint("tie"), Some(run.world().joints().next().unwrap().id()));
        let listed: Vec<_> = run.bodies().map(|(name, body)| (name, body.key())).collect();
        assert_eq!(listed, [(Some("gun"), 500), (None, 400), (Some("shot"), step)]);
    }
}

#[test]
fn a_body_has_its_place_in_the_file_unless_it_was_saved_from_another_scene() {
    let scene = Scene::read(
        r#"{"bodies": [{"key": 9}, {"name": "p", "key": 1}], "actions": [
            {"after": 4, "do": "add", "bodies": [{}, {}]},
            {"after": 1, "do": "add", "bodies": []},
            {"after": 1, "do": "add", "bodies": [{}]}]}"#,
    )
    .unwrap();
    let last_paths = |mut run: Run| {
        run.run_to(5).unwrap();
        run.bodies().map(|(_, body)| run.body_path(body.id()).unwrap_or_default()).collect::<Vec<_>>()
    };
    let resume = |mut run: Run, step| {
        run.run_to(step).unwrap();
        let roster = run.roster([0, 0]);
        Run::resume(&scene, run.into_world(), &roster).unwrap()
    };
    let paths = ["bodies[0]", "bodies[1]", "actions[2].bodies[0]", "actions[0].bodies[0]", "actions[0].bodies[1]"];
    assert_eq!(last_paths(Run::new(&scene).unwrap()), paths);
    for step in 0..=5 {
        let resumed = resume(Run::new(&scene).unwrap(), step);
        assert!(resumed.matches_scene());
        assert_eq!(last_paths(resumed), paths);
    }
    let foreign = resume(start(r#""bodies": [{"name": "q"}]"#).unwrap(), 3);
    assert!(!foreign.matches_scene());
    assert_eq!(last_paths(foreign), ["", paths[3], paths[4]]);
}

const CUTS: &str = r#"{
    "bodies": [
        {"name": "plank", "shapes": [{"kind": "box", "size": [4, 1]}]},
        {"name": "crumb", "position": [9, 0], "shapes": [{"kind": "circle", "radius": 0.2}]}
    ],
    "actions": [
        {"after": 0, "do": "slice", "name": "plank", "from": [1, -5], "to": [1, 5]},
        {"after": 1, "do": "carve", "name": "crumb", "shape": {"kind": "circle", "radius": 1}, "position": [9, 0]},
        {"after": 3, "do": "impulse", "name": "crumb", "impulse": [1, 0]},
        {"after": 3, "do": "add", "bodies": [{"name": "late"}], "joints": [{"kind": "weld", "a": "late", "b": "crumb"}]},
        {"after": 4, "do": "shatter", "name": "plank", "point": [-2, 0], "pieces": 3}
    ]
}"#;

#[test]
fn pieces_are_listed_last_and_a_body_that_was_carved_away_is_skipped_also_after_resuming() {
    let scene = Scene::read(CUTS).unwrap();
    let mut run = Run::new(&scene).unwrap();
    run.run_to(2).unwrap();
    assert_eq!((run.body("plank").unwrap().mass(), run.body("crumb").is_none()), (3.0, true));
    let mut resumed = Run::resume(&scene, run.world().snapshot().into_world(), &run.roster([0, 0])).unwrap();
    let lists = [&mut run, &mut resumed].map(|run| {
        run.run_to(6).unwrap();
        run.bodies().map(|(name, body)| (name.map(String::from), body.key(), body.pose())).collect::<Vec<_>>()
    });
    assert_eq!(lists[0], lists[1]);
    let names: Vec<_> = lists[0].iter().map(|(name, ..)| name.as_deref()).collect();
    assert_eq!(names, [Some("plank"), Some("late"), None, None, None]);
}

#[test]
fn a_joint_that_moved_to_a_piece_outlives_the_body_that_was_cut() {
    let text = r#"{
        "bodies": [{"name": "wall", "kind": "static"}, {"name": "plank", "shapes": [{"kind": "box", "size": [4, 1]}]}],
        "joints": [{"name": "pin", "kind": "revolute", "a": "wall", "b": "plank", "anchor_a": [2, 0], "anchor_b": [2, 0]}],
        "actions": [
            {"after": 0, "do": "slice", "name": "plank", "from": [1, -5], "to": [1, 5]},
            {"after": 1, "do": "remove", "name": "plank"},
            {"after": 3, "do": "remove", "name": "pin"}
        ]
    }"#;
    let mut run = Run::new(&Scene::read(text).unwrap()).unwrap();
    let is_pinned_at = [3, 4].map(|step| run.run_to(step).map(|()| run.joint("pin").is_some()).unwrap());
    assert_eq!(is_pinned_at, [true, false]);
}

#[test]
fn a_bad_cut_is_refused_with_its_place() {
    for (old, new, place) in [
        (r#""pieces": 3"#, r#""pieces": 0"#, "actions[4].pieces"),
        (r#""to": [1, 5]"#, r#""to": [1, -5]"#, "actions[0]"),
        (r#""kind": "circle", "radius": 1}"#, r#""kind": "region", "outlines": []}"#, "actions[1].shape"),
        (
            r#""impulse", "name": "crumb", "impulse": [1, 0]"#,
            r#""shape", "name": "plank", "index": 0"#,
            "actions[2].name",
        ),
    ] {
        let error = Scene::read(CUTS.replace(old, new)).and_then(|scene| Run::new(&scene).map(drop)).unwrap_err();
        assert!(error.to_string().contains(place), "{error}");
    }
}
