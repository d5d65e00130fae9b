use super::*;
use std::f64::consts::SQRT_2;
use sweep2d_scenes::build::{act, body, scene};
use sweep2d_scenes::{Geometry, Scene, Verb};

const SQUARE: Geometry = Geometry::Box { size: [1.0; 2], radius: 0.0 };
const DISC: Geometry = Geometry::Circle { radius: 0.5 };
const REVOLUTE: JointKind = JointKind::Revolute { limits: None, motor: None, spring: None };

/// One body at the origin and another at the given position and angle.
fn pair(first: Geometry, second: Geometry, [x, y]: [f64; 2], angle: f64) -> Scene {
    let first = body(0.0, 0.0, [Shape::new(first)]).named("first");
    let second = body(x, y, [Shape::new(second)]).angle(angle).named("second");
    scene(1, [first, second])
}

fn at_start(scene: &Scene) -> Quality {
    let timeline = Timeline::new(scene).unwrap();
    let (bodies, _) = timeline.remaining();
    let pose = |body: usize| Pose::new(timeline.bodies[body].position, timeline.bodies[body].angle);
    evaluate(&timeline, &bodies.into_iter().map(pose).collect::<Vec<_>>()).unwrap()
}

fn joined(kind: JointKind) -> Scene {
    pair(DISC, DISC, [0.3, 0.4], 0.0).joints(vec![Joint::new(kind, "second", "first")])
}

#[track_caller]
fn assert_near(got: Option<f64>, want: f64) {
    assert!(got.is_some_and(|got| (got - want).abs() < 1e-6), "{got:?} is not {want}");
}

#[test]
fn penetration_is_the_shortest_translation_that_separates_two_shapes() {
    let depth = |a, b, position, angle| at_start(&pair(a, b, position, angle)).worst_penetration;
    assert_near(depth(SQUARE, SQUARE, [0.3, 0.9], 0.0), 0.1);
    assert_near(depth(SQUARE, SQUARE, [0.0, 1.0], std::f64::consts::FRAC_PI_4), SQRT_2 / 2.0 - 0.5);
    assert_near(depth(SQUARE, DISC, [0.7, 0.7], 0.0), 0.5 - 0.2 * SQRT_2);
    assert_near(depth(DISC, DISC, [0.0, 0.0], 0.0), 1.0);
    let floor = Geometry::Segment { points: [[-9.0, 0.0], [9.0, 0.0]], one_sided: false };
    assert_near(depth(floor, SQUARE, [4.0, 0.45], 0.0), 0.05);
    assert_eq!(depth(SQUARE, DISC, [0.9, 0.9], 0.0), None);
}

#[test]
fn shapes_that_may_not_collide_do_not_penetrate() {
    let mut masked = pair(DISC, DISC, [0.5, 0.0], 0.0);
    masked.bodies[0].shapes[0].mask = 2;
    assert_eq!(at_start(&masked).worst_penetration, None);
    assert_eq!(at_start(&joined(REVOLUTE)).worst_penetration, None);
}

#[test]
fn a_gap_is_measured_only_where_the_joint_holds() {
    let gap = |kind| at_start(&joined(kind)).mean_joint_gap;
    let prismatic = JointKind::Prismatic { axis: [2.0, 0.0], limits: None, motor: None, spring: None, angle: None };
    let distance = |length, limits| JointKind::Distance { length, limits, motor: None, spring: None };
    assert_near(gap(REVOLUTE), 0.5);
    assert_near(gap(prismatic), 0.4);
    assert_near(gap(distance(Some(0.7), None)), 0.2);
    assert_near(gap(distance(None, Some([0.0, 0.7]))), 0.0);
}

#[test]
fn a_joint_is_removed_with_its_body() {
    let scene = joined(REVOLUTE).actions(vec![act(0, Verb::Remove { name: "first".into() })]);
    assert_eq!(at_start(&scene).mean_joint_gap, None);
}

#[test]
fn drift_is_measured_from_the_start_and_a_lost_body_is_an_error() {
    let scene = pair(DISC, DISC, [3.0, 4.0], 0.0);
    let timeline = Timeline::new(&scene).unwrap();
    let quality = evaluate(&timeline, &[Pose::default(); 2]).unwrap();
    assert_near(quality.mean_drift, 2.5);
    assert_near(quality.worst_drift, 5.0);
    assert!(evaluate(&timeline, &[Pose::default()]).is_err());
    assert!(evaluate(&timeline, &[Pose { angle: f32::NAN, ..Pose::default() }; 2]).is_err());
}
