//! Measures the errors in any engine's last poses, by one routine.

mod convex;
#[cfg(test)]
mod tests;

use crate::math::Pose;
use crate::protocol::Quality;
use crate::timeline::Timeline;
use anyhow::{Result, ensure};
use convex::{Convex, cross, length, rounded, sub};
use std::collections::HashSet;
use sweep2d_scenes::{BodyKind, Joint, JointKind, Shape};

/// Measures `last_poses`, which are those of the bodies that are left at the end of a run, in order of creation.
pub fn evaluate(timeline: &Timeline, last_poses: &[Pose]) -> Result<Quality> {
    let (bodies, joints) = timeline.remaining();
    ensure!(bodies.len() == last_poses.len(), "the run ended with {} bodies, not {}", last_poses.len(), bodies.len());
    let mut poses = vec![Pose::default(); timeline.bodies.len()];
    let mut drifts = Vec::new();
    for (&body, pose) in bodies.iter().zip(last_poses) {
        ensure!(pose.transform([1.0; 2]).iter().all(|c| c.is_finite()), "body {body} ended at {pose:?}");
        poses[body] = *pose;
        let definition = timeline.bodies[body];
        if definition.kind == BodyKind::Dynamic {
            drifts.push(length(sub(pose.position, definition.position)));
        }
    }
    let mut gaps = Vec::new();
    let mut non_colliding = HashSet::new();
    for index in joints {
        let (joint, [a, b]) = timeline.joints[index];
        gaps.extend(joint_gap(joint, &poses[a], &poses[b]));
        if !joint.collide {
            non_colliding.extend([[a, b], [b, a]]);
        }
    }
    let depths = penetrations(timeline, &poses, &bodies, &non_colliding)?;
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
fn joint_gap(joint: &Joint, a: &Pose, b: &Pose) -> Option<f64> {
    let separation = sub(b.transform(joint.anchor_b.map(rounded)), a.transform(joint.anchor_a.map(rounded)));
    match joint.kind {
        JointKind::Revolute { .. } | JointKind::Weld { .. } => Some(length(separation)),
        JointKind::Prismatic { axis, .. } | JointKind::Wheel { axis, .. } => {
            let axis = Pose { position: [0.0; 2], ..*a }.transform(axis.map(rounded));
            Some(cross(axis, separation).abs() / length(axis))
        }
        JointKind::Distance { length: rest, limits, spring, .. } => {
            let rigid = rest.filter(|_| spring.is_none()).map(|rest| [rest; 2]);
            let [low, high] = rigid.or(limits)?.map(rounded);
            Some((low - length(separation)).max(length(separation) - high).max(0.0))
        }
        // A timeline has no other kinds.
        _ => None,
    }
}

/// A convex part of a shape, in the world.
struct Piece<'a> {
    body: usize,
    shape: &'a Shape,
    convex: Convex,
    /// The extents along x and y.
    bounds: [[f64; 2]; 2],
}

/// The depth of every pair of shapes that overlap though they should collide.
/// `non_colliding` has the pairs of bodies that a joint stops from colliding, in both orders.
fn penetrations(
    timeline: &Timeline,
    poses: &[Pose],
    bodies: &[usize],
    non_colliding: &HashSet<[usize; 2]>,
) -> Result<Vec<f64>> {
    let mut pieces = Vec::new();
    for &body in bodies {
        for shape in timeline.bodies[body].shapes.iter().filter(|shape| !shape.sensor) {
            for convex in Convex::pieces(shape, &poses[body])? {
                let bounds = [[1.0, 0.0], [0.0, 1.0]].map(|axis| convex.extent(axis));
                pieces.push(Piece { body, shape, convex, bounds });
            }
        }
    }
    let collide = |a: &Piece, b: &Piece| {
        a.body != b.body
            && [a, b].iter().any(|piece| timeline.bodies[piece.body].kind == BodyKind::Dynamic)
            && filters_allow_collision(a.shape, b.shape)
            && !non_colliding.contains(&[a.body, b.body])
    };

    // Sort and sweep along x.
    pieces.sort_by(|a, b| a.bounds[0][0].total_cmp(&b.bounds[0][0]));
    let mut depths = Vec::new();
    for (i, a) in pieces.iter().enumerate() {
        let [[_, right], [bottom, top]] = a.bounds;
        let near = pieces[i + 1..].iter().take_while(|b| b.bounds[0][0] < right);
        let touching = near.filter(|b| b.bounds[1][0] < top && bottom < b.bounds[1][1] && collide(a, b));
        depths.extend(touching.map(|b| a.convex.penetration(&b.convex)).filter(|&depth| depth > 0.0));
    }
    Ok(depths)
}

fn filters_allow_collision(a: &Shape, b: &Shape) -> bool {
    if a.group == b.group && a.group != 0 { a.group > 0 } else { a.category & b.mask != 0 && b.category & a.mask != 0 }
}
