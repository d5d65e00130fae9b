//! `sweep2d render`, judged by the files that it writes.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use sweep2d::Color;
use tiny_skia::Pixmap;

/// The output file, or the error message. A failure must keep the old file, and no run may leave a temporary one.
fn render(scene: &Value, name: &str, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("scene.json"), scene.to_string()).unwrap();
    let existed = fs::write(folder.path().join(name), "old").is_ok();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sweep2d"));
    command.current_dir(&folder).args(["render", "scene.json", "--output", name]).args(arguments);
    let output = command.output().unwrap();
    let bytes = fs::read(folder.path().join(name)).unwrap_or_default();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1 + usize::from(existed));
    if output.status.success() {
        return Ok(bytes);
    }
    assert_eq!((output.status.code(), bytes == b"old"), (Some(2), existed));
    Err(String::from_utf8(output.stderr).unwrap())
}

fn ball_over_floor(name: &str, x: f64) -> Value {
    json!({"bodies": [
        {"kind": "static", "position": [x, -0.5], "shapes": [{"kind": "box", "size": [2000, 1]}]},
        {"name": name, "position": [x, 4], "shapes": [{"kind": "circle", "radius": 0.5}]},
    ]})
}

fn is_ball(rgba: &[u8]) -> bool {
    rgba[0] > 100 && rgba[0] > rgba[2]
}

#[test]
fn a_ball_covers_its_area_where_the_view_puts_it() {
    let arguments = ["--steps", "0", "--size", "200x200", "--view", "-1,1,3,5"];
    let pixmap = Pixmap::decode_png(&render(&ball_over_floor("ball", 0.0), "out.png", &arguments).unwrap()).unwrap();
    let covered: Vec<usize> = (0..200 * 200).filter(|index| is_ball(&pixmap.data()[4 * index..])).collect();
    assert!((covered.len() as f64 / (std::f64::consts::PI * 25.0 * 25.0) - 1.0).abs() < 0.1);
    assert!(covered.iter().all(|index| ((index % 200) as f64 - 49.5).hypot((index / 200) as f64 - 49.5) < 26.5));
}

#[test]
fn framing_follows_the_action_and_not_a_long_floor_or_a_lost_body_even_far_away() {
    let mut scene = ball_over_floor("ball", 1e6);
    let lost = json!({"position": [1e6 + 3.0, -5], "velocity": [0, -900], "shapes": [{"kind": "circle", "radius": 1}]});
    scene["bodies"].as_array_mut().unwrap().push(lost);
    scene["world"] = json!({"sleep": false});
    let pixmap = Pixmap::decode_png(&render(&scene, "out.png", &["--size", "100x100"]).unwrap()).unwrap();
    assert!(pixmap.data().chunks(4).filter(|pixel| is_ball(pixel)).count() > 500);
}

#[test]
fn an_empty_scene_is_a_blank_picture() {
    let pixmap = Pixmap::decode_png(&render(&json!({"bodies": []}), "out.png", &[]).unwrap()).unwrap();
    let Color { r, g, b } = Color::BACKGROUND;
    assert!(pixmap.data().chunks(4).all(|pixel| pixel == [r, g, b, 255]));
}

#[test]
fn names_stay_text_in_svg() {
    let svg = render(&ball_over_floor("</title><b>é & \u{1}", 0.0), "out.svg", &["--layers", "shapes,names"]).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert_eq!(svg.matches(">&lt;/title&gt;&lt;b&gt;é &amp; \u{fffd}</t").count(), 2, "{svg}");
    assert!(!svg.contains("<b>"));
}

#[test]
fn an_animation_plays_in_real_time_and_leaves_no_trail() {
    let (scene, framing) = (ball_over_floor("ball", 0.0), ["--steps", "60", "--size", "80x80", "--view", "-3,-1,3,5"]);
    let bytes = render(&scene, "out.gif", &framing).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut decoder, mut screen, mut delays) = (options.read_info(&bytes[..]).unwrap(), vec![0; 4 * 80 * 80], vec![]);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let opaque = screen.chunks_mut(4).zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
        opaque.for_each(|(old, new)| old.copy_from_slice(new));
        delays.push(frame.delay);
    }
    assert_eq!((delays.len(), delays[..30].iter().sum::<u16>()), (31, 100));
    let last = Pixmap::decode_png(&render(&scene, "out.png", &framing).unwrap()).unwrap();
    assert!(screen.iter().zip(last.data()).all(|(a, b)| a.abs_diff(*b) < 24));
}

#[test]
fn an_animation_of_very_short_frames_still_rests_for_a_second() {
    let arguments = ["--steps", "400", "--every", "1", "--size", "8x8"];
    let bytes = render(&ball_over_floor("ball", 0.0), "out.gif", &arguments).unwrap();
    let frames = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap().into_iter();
    let delays: Vec<u16> = frames.map(|frame| frame.unwrap().delay).collect();
    assert_eq!(delays, [&[2; 400][..], &[100]].concat());
}

#[test]
fn bad_requests_name_their_cause_and_spoil_nothing() {
    let scene = ball_over_floor("ball", 0.0);
    for (name, arguments, cause) in [
        ("out.jpg", &[][..], ".png, .svg or .gif"),
        ("missing/out.png", &[], "cannot write missing/out.png"),
        ("out.png", &["--size", "0x10"], "from 1 to 8192"),
        ("out.png", &["--view", "1,0,NaN,1"], "edges of a box"),
        ("out.png", &["--every", "2"], "only for .gif"),
        ("out.gif", &["--layers", "names"], "only for .svg"),
    ] {
        let message = render(&scene, name, arguments).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_link_and_its_permissions_and_a_new_one_gets_the_usual_ones() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let mode = |name: &str| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
    fs::write(path("scene.json"), ball_over_floor("ball", 0.0).to_string()).unwrap();
    fs::write(path("target"), "old").unwrap();
    fs::set_permissions(path("target"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("target", path("link.svg")).unwrap();
    symlink("/dev/stdout", path("pipe.svg")).unwrap();

    let [_, _, piped] = ["new.svg", "link.svg", "pipe.svg"].map(|name| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sweep2d"));
        let output = command.current_dir(&folder).args(["render", "scene.json", "--output", name]).output().unwrap();
        assert!(output.status.success(), "{name}: {output:?}");
        output.stdout
    });
    let picture = fs::read(path("new.svg")).unwrap();
    assert_eq!(mode("new.svg"), mode("scene.json"));
    assert!(path("link.svg").is_symlink());
    assert_eq!(fs::read(path("target")).unwrap(), picture);
    assert_eq!(mode("target"), 0o640);
    assert_eq!(piped, picture);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 5, "no temporary file is left behind");
}
