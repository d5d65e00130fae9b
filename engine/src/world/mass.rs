//! A body's mass and size, from its shapes.

use crate::definition::BodyKind;
use crate::geometry::Moments;
use crate::math::{Vec2, clamp, max, min};
use crate::storage::{Extent, MassData, Registry};

pub(crate) fn compute_mass(registry: &Registry, body: u32) -> MassData {
    let options = &registry.bodies[body].options;
    if options.kind != BodyKind::Dynamic {
        return MassData::default();
    }
    let shapes = registry.shapes_of(body).map(|shape| &registry.shapes[shape]).filter(|shape| shape.def().enabled);
    // Moments are taken about the first shape, which is near the others even if the body's origin is not.
    let base = shapes.clone().next().map_or(Vec2::ZERO, |shape| shape.local.offset);
    let total = |density: Option<f32>| {
        shapes.clone().fold(Moments::default(), |mut sum, shape| {
            let (spec, at, turn) = (shape.shared(), shape.local.offset - base, shape.local.rotation);
            let density = density.unwrap_or(spec.def.density);
            sum.add(&spec.convex.moments().rotated(turn.cos, turn.sin), [at.x.into(), at.y.into()], density.into());
            sum
        })
    };
    let weight = Some(total(None)).filter(|weight| weight.area > 0.0).unwrap_or_else(|| total(Some(1.0)));
    let (mut mass, mut center, mut gyration) = (1.0, Vec2::ZERO, 0.0);
    if weight.area > 0.0 {
        let [x, y] = weight.first.map(|moment| moment / weight.area);
        (mass, center, gyration) =
            (weight.area, base + Vec2::new(x as f32, y as f32), weight.second / weight.area - (x * x + y * y));
    }
    let (mass, center) =
        (options.mass.unwrap_or(clamp(mass, 1e-12, 1e18) as f32), options.center_of_mass.unwrap_or(center));

    let (mut extent, mut bouncy) = (Extent { min_extent: f32::MAX, ..Extent::default() }, false);
    for shape in shapes {
        let (spec, swing) = (shape.shared(), (shape.local.offset - center).length() + shape.convex().core_extent);
        (extent.core_extent, extent.max_extent) =
            (max(extent.core_extent, swing), max(extent.max_extent, swing + spec.convex.radius));
        if !spec.def.sensor {
            extent.min_extent = min(extent.min_extent, spec.convex.min_extent);
            bouncy |= spec.def.restitution > 0.0;
        }
    }
    let inertia = options.inertia.map_or(f64::from(mass) * gyration, f64::from);
    // An inertia far below what its size implies would overflow the solver.
    let least = max(1e-8 * f64::from(mass) * f64::from(extent.max_extent) * f64::from(extent.max_extent), 1e-18);
    MassData {
        mass,
        inertia: if inertia > 0.0 { clamp(inertia, least, 1e30) as f32 } else { 0.0 },
        center,
        extent,
        bouncy,
    }
}
