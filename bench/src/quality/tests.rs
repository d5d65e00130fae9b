use super::*;
use crate::plan::{Action, Body, Geometry, Shape};
use std::f64::consts::SQRT_2;

const SQUARE: Geometry = Geometry::Box { half_size: [0.5; 2], radius: 0.0 };
const DISC: Geometry = Geometry::Circle { radius: 0.5 };

/// One body at the origin and another at `position` and `angle`.
fn pair(first: Geometry, second: Geometry, position: [f64; 2], angle: f32) -> Plan {
    let body = |geometry, pose| {
        let filter = Filter { category: 1, mask: 1, group: 0 };
        let (density, friction, restitution) = (1.0, 0.0, 0.0);
        let shape = Shape { geometry, pose: Pose::default(), density, friction, restitution, filter, sensor: false };
        Body { pose, shapes: vec![shape], ..Default::default() }
    };
    Plan { bodies: vec![body(first, Pose::default()), body(second, Pose { position, angle })], ..Default::default() }
}

fn at_start(plan: &Plan) -> Quality {
    judge(plan, &plan.survivors().0.iter().map(|&body| plan.bodies[body].pose).collect::<Vec<_>>()).unwrap()
}

fn joined(kind: JointKind, limits: Option<[f32; 2]>) -> Plan {
    let anchors = [[0.0; 2]; 2];
    let joint = Joint { kind, bodies: [1, 0], anchors, collide: false, limits, motor: None, spring: None };
    Plan { joints: vec![joint], ..pair(DISC, DISC, [0.3, 0.4], 0.0) }
}

#[track_caller]
fn assert_near(got: Option<f64>, want: f64) {
    assert!(got.is_some_and(|got| (got - want).abs() < 1e-6), "{got:?} is not {want}");
}

#[test]
fn penetration_is_the_shortest_move_that_parts_two_shapes() {
    let depth = |a, b, position, angle| at_start(&pair(a, b, position, angle)).worst_penetration;
    assert_near(depth(SQUARE, SQUARE, [0.3, 0.9], 0.0), 0.1);
    assert_near(depth(SQUARE, SQUARE, [0.0, 1.0], std::f32::consts::FRAC_PI_4), SQRT_2 / 2.0 - 0.5);
    assert_near(depth(SQUARE, DISC, [0.7, 0.7], 0.0), 0.5 - 0.2 * SQRT_2);
    assert_near(depth(DISC, DISC, [0.0, 0.0], 0.0), 1.0);
    assert_near(depth(Geometry::Segment { points: [[-9.0, 0.0], [9.0, 0.0]] }, SQUARE, [4.0, 0.45], 0.0), 0.05);
    assert_eq!(depth(SQUARE, DISC, [0.9, 0.9], 0.0), None);
}

#[test]
fn shapes_that_may_not_collide_do_not_penetrate() {
    let mut masked = pair(DISC, DISC, [0.5, 0.0], 0.0);
    masked.bodies[0].shapes[0].filter.mask = 2;
    assert_eq!(at_start(&masked).worst_penetration, None);
    assert_eq!(at_start(&joined(JointKind::Revolute, None)).worst_penetration, None);
}

#[test]
fn a_gap_is_measured_only_where_the_joint_holds() {
    let gap = |kind, limits| at_start(&joined(kind, limits)).mean_joint_gap;
    assert_near(gap(JointKind::Revolute, None), 0.5);
    assert_near(gap(JointKind::Prismatic { axis: [2.0, 0.0] }, None), 0.4);
    assert_near(gap(JointKind::Distance { length: Some(0.7) }, None), 0.2);
    assert_near(gap(JointKind::Distance { length: None }, Some([0.0, 0.7])), 0.0);
}

#[test]
fn a_joint_goes_with_its_body() {
    let plan = Plan { actions: vec![(0, Action::RemoveBody(0))], ..joined(JointKind::Revolute, None) };
    assert_eq!(at_start(&plan).mean_joint_gap, None);
}

#[test]
fn drift_is_measured_from_the_start_and_a_lost_body_is_an_error() {
    let plan = pair(DISC, DISC, [3.0, 4.0], 0.0);
    let quality = judge(&plan, &[Pose::default(); 2]).unwrap();
    assert_near(quality.mean_drift, 2.5);
    assert_near(quality.worst_drift, 5.0);
    assert!(judge(&plan, &[Pose::default()]).is_err());
    assert!(judge(&plan, &[Pose { angle: f32::NAN, ..Pose::default() }; 2]).is_err());
}
