//! Each feature scene ends as physics says it should, and the actions that they use do what they say.

use std::collections::HashSet;
use std::f64::consts::PI;

use sweep2d::{BodyKind, QueryFilter};
use sweep2d_scenes::builtin::{self, Group};
use sweep2d_scenes::{Error, Run, Scene};

fn start(name: &str) -> Run {
    Run::new(&builtin::find(name).unwrap()).unwrap()
}

fn finish(name: &str) -> Run {
    let mut run = start(name);
    run.run_to(builtin::find(name).unwrap().steps).unwrap();
    run
}

fn read(keys: &str) -> Result<Scene, Error> {
    Scene::read(format!(r#"{{"world": {{"gravity": [0, 0]}}, "steps": 60, {keys}}}"#))
}

fn at(run: &Run, name: &str) -> [f64; 2] {
    let position = run.body(name).unwrap().position();
    [position.x, position.y]
}

#[track_caller]
fn assert_near(got: impl Into<f64>, want: f64, within: f64) {
    let got = got.into();
    assert!((got - want).abs() <= within, "{got} is not within {within} of {want}");
}

#[test]
fn each_joint_keeps_its_rule_and_the_overloaded_one_breaks() {
    let mut run = start("joints");
    run.run_to(30).unwrap();
    assert!(run.joint("bracket").is_some());
    run.run_to(240).unwrap();
    assert!(run.joint("bracket").is_none());
    assert_eq!(run.world().joints().len(), 9);
    for (name, spin) in [("mill", 1.0), ("wheel", 2.0), ("drone", -1.0), ("cog", 1.0), ("pinion", -2.0)] {
        assert_near(run.body(name).unwrap().spin(), spin, 0.01);
    }
    let sag = 10.0 / (2.0 * PI).powi(2);
    for (name, y) in [("lift", 4.0), ("wheel", 2.0 - sag), ("drone", 6.0), ("heavy", 0.6), ("light", 5.4)] {
        assert_near(at(&run, name)[1], y, 0.02);
    }
    let [x, y] = at(&run, "bob");
    assert_near((x + 4.0).hypot(y - 8.0), 3.0, 0.01);
}

#[test]
fn the_car_goes_as_far_as_its_wheels_roll_and_stops_upright() {
    let mut run = start("car");
    run.run_to(300).unwrap();
    // The hills make the road about 2% longer than the ground that it covers. Under the brakes the wheels skid.
    assert_near(at(&run, "car")[0], -0.4 * run.body("rear").unwrap().angle() / 1.02, 0.3);
    run.run_to(400).unwrap();
    let car = run.body("car").unwrap();
    assert_near(car.position().x, 20.0, 2.0);
    assert_near(car.velocity().length(), 0.0, 0.1);
    assert_near(car.angle(), 0.0, 0.35);
}

#[test]
fn bullets_stop_at_what_they_meet_and_at_nothing_else() {
    let (mut run, mut trips) = (start("bullets"), 0);
    for _ in 0..40 {
        run.step().unwrap();
        trips += run.world().events().sensor_begins().len();
    }
    assert_eq!(trips, 1);
    for (name, x) in [("at wall", -0.14), ("at sensor", 7.88), ("near miss", 7.88)] {
        assert_near(at(&run, name)[0], x, 0.03);
    }
    assert!(at(&run, "from left")[0] < at(&run, "from right")[0] && at(&run, "at plank")[0] < at(&run, "plank")[0]);
    let (shot, plank) = (PI * 0.12 * 0.12, 0.08 * 1.6 * 10.0);
    assert_near(run.body("plank").unwrap().velocity().x, 150.0 * shot / (shot + plank), 0.1);
}

#[test]
fn each_kind_of_terrain_does_its_job() {
    let run = finish("terrain");
    // The crate slips for v / (mu g) seconds, and the resistance slows a rolling disc at 2/3 of its share of g.
    for (name, x) in [("puck", 1.0), ("crate", -5.0 - 1.0 / 3.0), ("free", -3.0), ("slowed", -9.5)] {
        assert_near(at(&run, name)[0], x, 0.1);
    }
    assert_near(at(&run, "jumper")[1], 3.4, 0.02);
    assert_near(at(&run, "dropper")[1], 0.4, 0.02);
    for pebble in 0..12 {
        assert_near(at(&run, &format!("pebble {pebble}"))[1], 7.05, 0.6);
    }
}

#[test]
fn every_ball_trips_every_sensor_and_each_begin_has_one_end() {
    let (mut run, mut open, mut met) = (start("sensors"), HashSet::new(), HashSet::new());
    for step in 0..=360 {
        if step == 360 {
            let goal = run.body("goal").unwrap().shapes().next().unwrap();
            let inside = run.world().sensor_overlaps(goal).unwrap();
            for ball in (0..5).map(|i| run.body(&format!("ball {i}")).unwrap().id()).collect::<Vec<_>>() {
                assert!(inside.iter().any(|tag| tag.body == ball));
                for name in ["track", "gate", "tripwire", "goal"] {
                    assert!(met.contains(&(run.body(name).unwrap().id(), ball)), "{name}");
                }
                run.world_mut().remove(ball).unwrap();
            }
            // The gate and the tripwire sense the track too.
            let track = run.body("track").unwrap().id();
            run.world_mut().remove(track).unwrap();
        }
        run.step().unwrap();
        let events = run.world().events();
        for pair in events.contact_begins().iter().chain(events.sensor_begins()) {
            assert!(open.insert(*pair));
            met.insert((pair.a.body, pair.b.body));
        }
        assert!(events.contact_ends().iter().chain(events.sensor_ends()).all(|pair| open.remove(pair)));
    }
    assert!(open.is_empty(), "{open:?}");
}

#[test]
fn the_character_reaches_each_stage_of_its_level() {
    let mut run = start("character");
    for (step, x, y) in [(250, 13.1, 2.0), (370, 13.1, 5.0), (430, 16.1, 5.0), (490, 16.1, 2.0), (580, 20.0, 2.0)] {
        run.run_to(step).unwrap();
        assert_near(at(&run, "hero")[0], x, 0.6);
        assert_near(at(&run, "hero")[1], y, 0.03);
    }
    assert!(at(&run, "crate")[0] > at(&run, "hero")[0] + 0.75);
}

#[test]
fn a_blast_throws_what_is_in_reach_away_from_it() {
    let mut run = start("explosion");
    run.run_to(30).unwrap();
    run.act().unwrap();
    let boxes = || run.world().bodies().filter(|body| body.kind() == BodyKind::Dynamic);
    assert_eq!(boxes().filter(|body| f64::from(body.velocity().x) * body.position().x.signum() > 1.0).count(), 30);
    assert_eq!(boxes().filter(|body| body.position().x > 10.0 && body.velocity().length() < 0.05).count(), 6);
}

#[test]
fn bodies_float_as_deep_as_they_are_dense() {
    let run = finish("buoyancy");
    for (name, y) in [("raft 1", 0.2), ("raft 2", 0.0), ("raft 3", -0.2), ("ball", 0.0), ("stone", -3.5)] {
        assert_near(at(&run, name)[1], y, 0.03);
    }
}

#[test]
fn each_edit_has_its_effect() {
    let run = finish("editing");
    for (name, y) in [("frozen", 2.75), ("rider", 3.4), ("grown", 1.0), ("victim", 0.4), ("loosed", 0.5), ("late", 0.5)]
    {
        assert_near(at(&run, name)[1], y, 0.04);
    }
    assert_near(run.body("flap").unwrap().angle(), -PI / 4.0, 0.02);
    let solid = |point: [f64; 2]| !run.world().overlap_point(point, QueryFilter::new()).unwrap().is_empty();
    assert_eq!([[-3.8, 1.5], [-1.8, 1.5], [-0.3, 2.9], [0.8, 2.9]].map(solid), [true, false, true, false]);
}

/// The name `p` passes to a new body while a force on the old one has steps to go.
const LASTING: &str = r#""bodies": [{"name": "p"}, {"name": "q"}, {"name": "k", "kind": "kinematic"}], "actions": [
    {"after": 0, "do": "force", "name": "q", "force": [4, 0], "steps": 30},
    {"after": 0, "do": "force", "name": "p", "force": [4, 0], "steps": 99},
    {"after": 5, "do": "remove", "name": "p"}, {"after": 5, "do": "add", "bodies": [{"name": "p"}]},
    {"after": 0, "do": "target", "name": "k", "position": [8, 0], "angle": 8, "steps": 40},
    {"after": 20, "do": "walk", "name": "k", "velocity": [0, 6], "steps": 99},
    {"after": 50, "do": "set", "name": "k", "kind": "static"}]"#;

#[test]
fn an_action_lasts_its_steps_unless_another_ends_it() {
    let mut run = Run::new(&read(LASTING).unwrap()).unwrap();
    run.act().unwrap();
    run.run_to(60).unwrap();
    assert_near(run.body("q").unwrap().velocity().x, 2.0, 1e-3);
    assert_eq!(at(&run, "p"), [0.0; 2]);
    assert_near(at(&run, "k")[0], 4.0, 1e-3);
    assert_near(at(&run, "k")[1], 3.0, 1e-3);
    assert_near(run.body("k").unwrap().angle(), 4.0, 1e-3);
}

#[test]
fn a_run_resumed_in_the_middle_of_an_action_goes_on_identically() {
    let features = builtin::ALL.iter().filter(|entry| entry.group == Group::Feature).map(|entry| (entry.build)());
    for scene in features.chain([read(LASTING).unwrap()]) {
        let mut whole = Run::new(&scene).unwrap();
        let mut resumed = whole.clone();
        for step in 1..=scene.steps {
            whole.step().unwrap();
            resumed.step().unwrap();
            assert_eq!(resumed.world().hash(), whole.world().hash(), "step {step}");
            if step % 10 == 0 {
                let roster = resumed.roster([0; 2]);
                resumed = Run::resume(&scene, resumed.into_world(), &roster).unwrap();
            }
        }
    }
}

#[test]
fn an_action_that_does_not_suit_its_subject_is_refused_before_the_first_step() {
    for (action, cause) in [
        (r#""walk", "name": "p", "velocity": [1, 0]"#, "not kinematic"),
        (r#""target", "name": "p", "angle": 1"#, "not kinematic"),
        (r#""target", "name": "k", "position": [5e18, 0], "steps": 1e18"#, "position"),
        (r#""walk", "name": "k", "velocity": [1, 0], "max_slope": 45"#, "max_slope"),
        (r#""force", "name": "p", "steps": 0"#, "a whole number from 1"),
        (r#""shape", "name": "p", "index": 0"#, "no shape at that index"),
        (r#""set", "name": "p", "limits": [0, 1]"#, "only a joint"),
        (r#""set", "name": "weld", "limits": [0, 1]"#, "limit"),
        (r#""drop", "name": "weld""#, "is a joint"),
    ] {
        let keys = format!(
            r#""bodies": [{{"name": "p"}}, {{"name": "k", "kind": "kinematic"}}],
               "joints": [{{"kind": "weld", "name": "weld", "a": "p", "b": "k"}}], "actions": [{{"after": 50, "do": {action}}}]"#
        );
        let error = read(&keys).and_then(|scene| Run::new(&scene)).err().expect(action);
        assert!(error.path.starts_with("actions[0]") && error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn craters_drop_a_crate_and_an_overhang_and_wake_nothing_on_the_left() {
    let mut run = Run::new(&builtin::craters()).unwrap();
    run.run_to(89).unwrap();
    for _ in 89..420 {
        run.step().unwrap();
        assert!(run.bodies().filter(|(_, body)| body.position().x < -8.0).all(|(_, body)| body.is_asleep()));
    }
    assert!(run.body("crate").unwrap().position().y < -1.0);
    let (_, overhang) = run.bodies().last().unwrap();
    assert!(overhang.mass() > 2.0 && overhang.position().y < 4.0, "{overhang:?}");
}

#[test]
fn the_shards_scene_ends_with_all_its_mass_in_45_pieces() {
    let mut run = Run::new(&builtin::shards()).unwrap();
    let mass = |run: &Run| run.bodies().map(|(_, body)| body.mass()).sum::<f32>();
    let before = mass(&run);
    run.run_to(300).unwrap();
    assert_eq!(run.bodies().filter(|(_, body)| body.mass() > 0.0).count(), 3 + 2 + 40);
    assert!((mass(&run) - before).abs() < 1e-4 * before);
}

#[test]
fn a_field_on_a_shape_of_many_pieces_pulls_towards_the_centre_of_the_whole() {
    let frame =
        r#""kind": "region", "outlines": [[[-9, -9], [9, -9], [9, 9], [-9, 9]], [[-1, -1], [1, -1], [1, 1], [-1, 1]]]"#;
    // Three squares, whose centres are at (3, 3), (9, 3) and (3, 9).
    let corner = r#""kind": "concave", "points": [[0, 0], [12, 0], [12, 6], [6, 6], [6, 12], [0, 12]]"#;
    for (outline, center, [x, y]) in
        [(frame, "null", [0.0, 0.0]), (corner, "null", [5.0, 5.0]), (frame, "[2, 7]", [2.0, 7.0])]
    {
        let scene = read(&format!(
            r#""bodies": [
                {{"kind": "static", "shapes": [{{{outline}, "sensor": true, "gravity": {{"pull": 60, "power": 0, "center": {center}}}}}]}},
                {{"position": [8, 1], "shapes": [{{"kind": "circle", "radius": 0.1}}]}},
                {{"position": [1, 8], "shapes": [{{"kind": "circle", "radius": 0.1}}]}}]"#
        ));
        let written = Run::new(&scene.unwrap()).unwrap();
        for mut run in [Run::new(&written.to_scene().unwrap()).unwrap(), written] {
            run.step().unwrap();
            for (body, start) in run.world().bodies().skip(1).zip([[8.0, 1.0], [1.0, 8.0]]) {
                let inwards: [f64; 2] = [x - start[0], y - start[1]];
                assert_near(body.velocity().x, inwards[0] / inwards[0].hypot(inwards[1]), 1e-4);
                assert_near(body.velocity().y, inwards[1] / inwards[0].hypot(inwards[1]), 1e-4);
            }
        }
    }
}

#[test]
fn set_changes_a_bodys_gravity_and_its_locks() {
    let scene = read(
        r#""bodies": [{"name": "b", "shapes": [{"kind": "circle", "radius": 1}]}], "actions": [
            {"after": 0, "do": "set", "name": "b", "gravity": [3, 6], "lock_x": true},
            {"after": 20, "do": "set", "name": "b", "lock_x": false, "lock_y": true},
            {"after": 40, "do": "set", "name": "b", "gravity": false}]"#,
    );
    let mut run = Run::new(&scene.unwrap()).unwrap();
    for (step, [x, y]) in [(19, [0.0, 1.9]), (40, [1.0, 0.0]), (60, [1.0, 0.0])] {
        run.run_to(step).unwrap();
        assert_near(run.body("b").unwrap().velocity().x, x, 1e-4);
        assert_near(run.body("b").unwrap().velocity().y, y, 1e-4);
    }
}
