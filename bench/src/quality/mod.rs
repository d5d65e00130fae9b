//! Judges any engine's last poses by one routine.

mod convex;
#[cfg(test)]
mod tests;

use crate::plan::{BodyKind, Filter, Joint, JointKind, Plan, Pose};
use crate::protocol::Quality;
use anyhow::{Result, ensure};
use convex::{Convex, cross, length, minus, wide};
use std::collections::HashSet;

/// Measures `living`, the poses of the bodies that are left at the end of `plan`, in order of creation.
pub fn judge(plan: &Plan, living: &[Pose]) -> Result<Quality> {
    let (bodies, joints) = plan.survivors();
    ensure!(bodies.len() == living.len(), "the run ended with {} bodies, not {}", living.len(), bodies.len());
    let mut poses = vec![Pose::default(); plan.bodies.len()];
    for (&body, pose) in bodies.iter().zip(living) {
        ensure!(pose.apply([1.0; 2]).iter().all(|c| c.is_finite()), "body {body} ended at {pose:?}");
        poses[body] = *pose;
    }
    let joints: Vec<&Joint> = joints.into_iter().map(|joint| &plan.joints[joint]).collect();
    let depths = penetrations(plan, &poses, &bodies, &joints);
    let gaps: Vec<f64> = joints.iter().filter_map(|joint| gap(joint, &poses)).collect();
    let dynamic = bodies.iter().filter(|&&body| plan.bodies[body].kind == BodyKind::Dynamic);
    let drifts: Vec<f64> = dynamic.map(|&i| length(minus(poses[i].position, plan.bodies[i].pose.position))).collect();
    Ok(Quality {
        mean_penetration: mean(&depths),
        worst_penetration: depths.into_iter().reduce(f64::max),
        mean_joint_gap: mean(&gaps),
        mean_drift: mean(&drifts),
        worst_drift: drifts.into_iter().reduce(f64::max),
    })
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

/// How far a joint's anchors are from where it allows them, or `None` for a spring, which allows them anywhere.
fn gap(joint: &Joint, poses: &[Pose]) -> Option<f64> {
    let [a, b] = [0, 1].map(|end| poses[joint.bodies[end]].apply(wide(joint.anchors[end])));
    let apart = minus(b, a);
    match joint.kind {
        JointKind::Revolute | JointKind::Weld { .. } => Some(length(apart)),
        JointKind::Prismatic { axis } | JointKind::Wheel { axis } => {
            let axis = Pose { position: [0.0; 2], ..poses[joint.bodies[0]] }.apply(wide(axis));
            Some(cross(axis, apart).abs() / length(axis))
        }
        JointKind::Distance { length: rest } => {
            let rigid = rest.filter(|_| joint.spring.is_none()).map(|rest| [rest; 2]);
            let [low, high] = wide(rigid.or(joint.limits)?);
            Some((low - length(apart)).max(length(apart) - high).max(0.0))
        }
    }
}

struct Piece {
    body: usize,
    filter: Filter,
    convex: Convex,
    /// The extents along x and y.
    bounds: [[f64; 2]; 2],
}

/// The depth of every pair of shapes that overlap though they should collide.
fn penetrations(plan: &Plan, poses: &[Pose], bodies: &[usize], joints: &[&Joint]) -> Vec<f64> {
    let mut pieces = Vec::new();
    for &body in bodies {
        for shape in plan.bodies[body].shapes.iter().filter(|shape| !shape.sensor) {
            for convex in Convex::pieces(shape, &poses[body]) {
                let bounds = [[1.0, 0.0], [0.0, 1.0]].map(|axis| convex.extent(axis));
                pieces.push(Piece { body, filter: shape.filter, convex, bounds });
            }
        }
    }
    let joined: HashSet<[usize; 2]> = joints.iter().filter(|joint| !joint.collide).map(|joint| joint.bodies).collect();
    let collide = |a: &Piece, b: &Piece| {
        a.body != b.body
            && [a, b].iter().any(|piece| plan.bodies[piece.body].kind == BodyKind::Dynamic)
            && filters_meet(a.filter, b.filter)
            && !joined.contains(&[a.body, b.body])
            && !joined.contains(&[b.body, a.body])
    };

    pieces.sort_by(|a, b| a.bounds[0][0].total_cmp(&b.bounds[0][0]));
    let mut depths = Vec::new();
    for (i, a) in pieces.iter().enumerate() {
        let [[_, right], [bottom, top]] = a.bounds;
        let near = pieces[i + 1..].iter().take_while(|b| b.bounds[0][0] < right);
        let touching = near.filter(|b| b.bounds[1][0] < top && bottom < b.bounds[1][1] && collide(a, b));
        depths.extend(touching.map(|b| a.convex.penetration(&b.convex)).filter(|&depth| depth > 0.0));
    }
    depths
}

fn filters_meet(a: Filter, b: Filter) -> bool {
    if a.group == b.group && a.group != 0 { a.group > 0 } else { a.category & b.mask != 0 && b.category & a.mask != 0 }
}
