//! Scene files as people save them read as a clean one does, and anything else is refused with where and why.

use sweep2d_scenes::build::*;
use sweep2d_scenes::{Geometry, MAX_NESTING, Problem, Scene};

const CLEAN: &str = r#"{
  "bodies": [
    {"name": "地面 // 🌍", "kind": "static", "shapes": [{"kind": "box", "size": [20, 1]}]},
    {"name": "мяч /* \" ,]", "position": [0, 4], "shapes": [{"kind": "circle", "radius": 0.5}]}
  ],
  "steps": 30
}"#;

const EVERY_KEY: &str = include_str!("every_key.json");

fn clean() -> Scene {
    let ground = fixed(0.0, 0.0, [rectangle(20.0, 1.0)]).named("地面 // 🌍");
    scene(30, [ground, body(0.0, 4.0, [circle(0.5)]).named("мяч /* \" ,]")])
}

#[track_caller]
fn refusal(file: impl AsRef<[u8]>) -> String {
    Scene::read(file).expect_err("it should be refused").to_string()
}

#[track_caller]
fn assert_refused(file: &str, ending: &str) {
    let message = refusal(file);
    assert!(message.ends_with(ending), "{file}\ngave: {message}\nwant: {ending}");
}

fn with_shape(keys: &str) -> String {
    format!(r#"{{"bodies": [{{"shapes": [{{{keys}}}]}}]}}"#)
}

fn with_actions(actions: &str) -> String {
    let hinge = r#"{"kind": "revolute", "name": "pin", "a": "post", "b": "door"}"#;
    format!(
        r#"{{"bodies": [{{"name": "post", "key": 7}}, {{"name": "door"}}], "joints": [{hinge}], "actions": [{actions}]}}"#
    )
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_scene() {
    for mark in ["", "\u{FEFF}"] {
        for ending in ["\n", "\r\n", "\r"] {
            let text = format!("{mark}// a scene\n{CLEAN}\n").replace('\n', ending);
            let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [little, big, text.into_bytes()] {
                assert_eq!(Scene::read(bytes), Ok(clean()));
            }
        }
    }
}

#[test]
fn comments_commas_case_and_number_forms_change_nothing() {
    for (from, to) in [
        ("30", "30.0"),
        ("30", "3e1"),
        ("30", "300.00E-1"),
        ("30", "30, // the \"last\" one, é\n"),
        ("30", "/* { [ \n */ 30 # note\n"),
        ("[20, 1]", "[20, 1, /* , */ ]"),
        ("]}]}", "],},],}"),
        ("circle", "Circle"),
        ("static", "STATIC"),
        ("\"steps\": ", "\"version\": 1.0, \"st\\u0065ps\":\u{A0}"),
    ] {
        assert!(CLEAN.contains(from));
        assert_eq!(Scene::read(CLEAN.replace(from, to)), Ok(clean()), "{to}");
    }
}

#[test]
fn masks_and_keys_keep_all_64_bits() {
    let file =
        with_shape(r#""kind": "circle", "radius": 1, "mask": 18446744073709551613, "category": 9007199254740993.0"#);
    let scene = Scene::read(file.replace(r#""shapes""#, r#""key": 9.007199254740995e15, "shapes""#)).unwrap();
    let (body, shape) = (&scene.bodies[0], &scene.bodies[0].shapes[0]);
    assert_eq!((shape.mask, shape.category, body.key), (u64::MAX - 2, (1 << 53) + 1, Some((1 << 53) + 3)));
}

#[test]
fn numbers_are_correctly_rounded() {
    // Exactly halfway between 1 and the next double, and then a hair above.
    let half = "1.00000000000000011102230246251565404236316680908203125";
    for (text, radius) in [(half.to_owned(), 1.0), (format!("{half}1"), 1.0 + f64::EPSILON)] {
        let scene = Scene::read(with_shape(&format!(r#""kind": "circle", "radius": {text}"#))).unwrap();
        assert_eq!(scene.bodies[0].shapes[0].geometry, Geometry::Circle { radius });
    }
}

#[test]
fn a_written_scene_reads_back_bit_for_bit() {
    let mut scene = Scene::read(EVERY_KEY).unwrap();
    let mut random = Random::new(1);
    for exponent in -300..38 {
        let x = random.uniform(-1.0, 1.0) * libm::pow(10.0, exponent.into());
        scene.bodies.push(body(x, 0.0, []).spin(-0.0).named(format!("\"\\\n\u{7}{exponent}")));
    }
    assert_eq!(format!("{:?}", Scene::read(scene.to_json()).unwrap()), format!("{scene:?}"));
}

#[test]
fn a_misspelt_word_is_shown_with_its_line_its_path_and_the_nearest_right_one() {
    let misspelt = CLEAN.replace("radius", "raduis");
    for file in [misspelt.replace('\n', "\r\n"), misspelt.replace('\n', "\r"), misspelt] {
        let message = r#"line 4, column 80: bodies[1].shapes[0]: unknown key "raduis"; did you mean "radius"?"#;
        assert_eq!(refusal(file), message);
    }
    assert_refused(&with_shape(r#""kind": "cirlce""#), r#".kind: unknown shape kind "cirlce"; did you mean "circle"?"#);
    assert_refused(&with_shape(r#""Kind": "circle", "radius": 1"#), r#"unknown key "Kind"; did you mean "kind"?"#);
    assert_refused(r#"{"bodies": [{"kind": "fixed"}]}"#, "expected one of dynamic, static, kinematic");
    assert_refused(r#"{"bodies": [{"pos": [0, 0]}]}"#, r#"did you mean "position"?"#);
}

#[test]
fn an_impossible_value_is_quoted() {
    for (keys, ending) in [
        (r#""radius": -1"#, ".radius: expected a number above 0, found -1"),
        (r#""radius": 1e-60"#, ".radius: expected a number above 0, found 1e-60"),
        (r#""radius": 1e999"#, ".radius: expected a number from -3.4e38 to 3.4e38, found 1e999"),
        (r#""radius": "1""#, r#".radius: expected a number, found "1""#),
        (r#""radius": NaN"#, "expected value, found `NaN}]}]}`"),
        (r#""radius": -Infinity"#, "found `-Infinity}]}]}`"),
        (r#""radius": 1, "friction": null"#, ".friction: expected a number, found null"),
        (r#""radius": 1, "offset": [1, 2, 3]"#, ".offset: expected two numbers, [x, y], found [1, 2, 3]"),
        (r#""radius": 1, "offset": [1, true]"#, ".offset[1]: expected a number, found true"),
        (r#""radius": 1, "sensor": 1"#, ".sensor: expected true or false, found 1"),
        (r#""radius": 1, "one_way": [0, 0]"#, ".one_way: expected a direction that is not zero, found [0, 0]"),
        (r#""radius": 1, "mask": 18446744073709551616"#, "to 18446744073709551615, found 18446744073709551616"),
        (r#""radius": 1, "group": 1.5"#, "found 1.5"),
        (r#""radius": 1, "group": 1e99999999999"#, "found 1e99999999999"),
        (r#""radius": 1, "group": """#, r#"found """#),
        (r#""radius": 1, "radius": 2"#, r#"shapes[0]: the key "radius" is repeated"#),
        (r#""density": 1"#, r#"shapes[0]: the key "radius" is missing"#),
    ] {
        assert_refused(&with_shape(&format!(r#""kind": "circle", {keys}"#)), ending);
    }
    assert_refused(r#"{"version": 2, "new": 1}"#, "the only version that this release reads, found 2");
    assert_refused("[]", "expected an object in { }, found []");
    assert_refused("{}", r#"the key "bodies" is missing"#);
    assert_refused(r#"{"bodies": [,]}"#, "found `,]}`");
    assert_refused(r#"{"bodies": []} x"#, "trailing characters, found `x`");
}

#[test]
fn names_are_checked_in_the_order_that_actions_run() {
    let act = |after: u32, keys: &str| format!(r#"{{"after": {after}, "do": {keys}}}"#);
    let remove = |after, name: &str| act(after, &format!(r#""remove", "name": "{name}""#));
    let add = |after, keys: &str| act(after, &format!(r#""add", "bodies": [{{{keys}}}]"#));
    let join = |b: &str| act(0, &format!(r#""add", "joints": [{{"kind": "weld", "a": "post", "b": "{b}"}}]"#));
    for (actions, ending) in [
        (vec![remove(1, "dor")], r#"actions[0].name: unknown name "dor"; did you mean "door"?"#),
        (vec![remove(9, "pin"), remove(1, "door")], r#"actions[0].name: "pin" is gone by then: actions[1] removes it"#),
        (vec![add(2, r#""name": "late""#), remove(1, "late")], r#"actions[1].name: unknown name "late""#),
        (
            vec![add(1, r#""name": "pin""#)],
            r#"actions[0].bodies[0].name: repeated name "pin": joints[0] already has it"#,
        ),
        (vec![add(1, r#""key": 7"#)], "actions[0].bodies[0].key: repeated key 7: bodies[0] already has it"),
        (vec![join("post")], r#"actions[0].joints[0]: "post" cannot be joined to itself"#),
        (vec![join("pin")], r#"actions[0].joints[0].b: "pin" is a joint, where a body is needed"#),
        (vec![act(1, r#""impulse", "name": "pin", "impulse": [1, 0]"#)], "is a joint, where a body is needed"),
        (
            vec![act(1, r#""set", "name": "pin", "spin": 1"#)],
            "is a joint, of which only motor_speed, limits and spring can be set",
        ),
        (vec![act(1, r#""set", "name": "pin", "motor_speed": 1"#)], r#""pin" has no motor"#),
        (vec![act(1, r#""set", "name": "door", "motor_speed": 1"#)], "only a joint has a motor_speed"),
    ] {
        assert_refused(&with_actions(&actions.join(",")), ending);
    }
    let reuse = [add(5, r#""name": "pin", "key": 7"#), remove(4, "post")];
    assert!(Scene::read(with_actions(&reuse.join(","))).is_ok());
}

#[test]
fn a_file_cut_anywhere_is_called_cut_off() {
    for length in 1..CLEAN.len() {
        let message = refusal(&CLEAN.as_bytes()[..length]);
        assert!(message.starts_with("line ") && message.ends_with("is it cut off?"), "{length}: {message}");
    }
}

#[test]
fn what_is_not_a_scene_at_all_is_named_for_what_it_is() {
    let problem = |file: &[u8]| *Scene::read(file).unwrap_err().problem;
    for empty in ["", " \r\n", "\u{FEFF}// nothing"] {
        assert_eq!(problem(empty.as_bytes()), Problem::Empty);
    }
    assert!(matches!(
        problem(&[b'['; 1_000_000]),
        Problem::Limit { what: "levels of nesting", limit: MAX_NESTING, .. }
    ));
    assert_eq!(problem(b"{\"bodies\": [{\"name\": \"caf\xE9\"}]}"), Problem::Encoding);
    assert_eq!(problem(b"\xFF\xFE{\0\0\xD8}\0"), Problem::Encoding);
    assert_eq!(problem(b"{} /*/"), Problem::CutOff("this comment"));
}

#[test]
fn bytes_that_are_not_text_are_located_and_never_replaced() {
    let start = "\u{FEFF}// \u{FFFD}\n[\"é";
    let utf8 = start.as_bytes().to_vec();
    let little: Vec<u8> = start.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = start.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let cut_off = Problem::CutOff("a character");
    for (start, end, problem) in [
        (&utf8, &b"\xE9\"]"[..], &Problem::Encoding),
        (&utf8, b"\xFF", &Problem::Encoding),
        (&utf8, b"\xE5\x9C", &cut_off),
        (&little, b"\0\xD8]\0", &Problem::Encoding),
        (&little, b"]", &cut_off),
        (&big, b"\xDC\0\0]", &Problem::Encoding),
        (&big, b"\xD8\0", &cut_off),
    ] {
        let error = Scene::read([start, end].concat()).unwrap_err();
        assert_eq!((error.position, &*error.problem), (Some((2, 4)), problem), "{end:?}");
    }
}

#[test]
fn a_message_is_one_short_line_whatever_the_file_holds() {
    let message = refusal(format!(r#"{{"\u001b[2J\n{}": 1}}"#, "x".repeat(100_000)));
    assert!(message.len() < 300 && !message.contains(char::is_control), "{message}");
}

#[test]
fn a_damaged_file_is_refused_or_survives_a_round_trip() {
    let mut random = Random::new(2);
    let mut pick = |length: usize| random.uniform(0.0, length as f64) as usize;
    let (noise, mut accepted) = (b"{}[],:\"\\/*#-+.e019 \n\0\xC3\xFF", 0);
    for _ in 0..3000 {
        let mut bytes = EVERY_KEY.as_bytes().to_vec();
        let at = pick(bytes.len() - 3);
        bytes.splice(at..at + pick(3), [noise[pick(noise.len())]]);
        match Scene::read(&bytes) {
            Ok(scene) => {
                assert_eq!(Scene::read(scene.to_json()), Ok(scene));
                accepted += 1;
            }
            Err(error) => assert!(error.position.is_some() || !error.path.is_empty(), "{error}"),
        }
    }
    assert!((100..2900).contains(&accepted), "both outcomes should be common, but {accepted} were accepted");
}
