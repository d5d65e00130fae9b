//! A body's mass and size, from its shapes.

use crate::definition::BodyKind;
use crate::definition::limits::{MAX_MASS, MIN_INERTIA, MIN_MASS};
use crate::geometry::MassMoments;
use crate::math::{Vec2, clamp, max, min};
use crate::storage::{Extent, MassData, Registry, ShapeRecord};

/// The least inertia of a body that can turn, as a share of its mass times the square of its extent. Less would
/// overflow the solver.
const MIN_INERTIA_SHARE: f64 = 1e-8;

/// The maximum inertia that shapes can add up to, so that it stays finite in single precision.
const MAX_COMPUTED_INERTIA: f64 = 1e30;

/// All that [`compute_mass`] reads of a shape.
pub(crate) fn mass_inputs(shape: &ShapeRecord) -> impl PartialEq {
    let def = shape.def();
    (&def.geometry, shape.offset, shape.angle, def.density, def.enabled, def.sensor, def.restitution > 0.0)
}

pub(crate) fn compute_mass(registry: &Registry, body: u32) -> MassData {
    let options = &registry.bodies[body].options;
    let shapes = registry.shapes_of(body).map(|shape| &registry.shapes[shape]).filter(|shape| shape.def().enabled);
    match options.kind {
        BodyKind::Dynamic => {}
        // Continuous collision needs the size of whatever moves.
        BodyKind::Kinematic => return MassData { extent: extent(shapes, Vec2::ZERO), ..MassData::default() },
        BodyKind::Static => return MassData::default(),
    }
    let from_shapes = Distribution::of(shapes.clone());
    let mass = options.mass.get().unwrap_or(clamp(from_shapes.mass, MIN_MASS, MAX_MASS) as f32);
    let center = options.center_of_mass.get().unwrap_or(from_shapes.center);
    let extent = extent(shapes.clone(), center);

    let inertia = options.inertia.get().map_or(f64::from(mass) * from_shapes.inertia_per_mass, f64::from);
    let size = f64::from(extent.max_extent);
    let min_inertia = max(MIN_INERTIA_SHARE * f64::from(mass) * size * size, MIN_INERTIA);
    MassData {
        mass,
        inertia: if inertia > 0.0 { clamp(inertia, min_inertia, MAX_COMPUTED_INERTIA) as f32 } else { 0.0 },
        center,
        extent,
        bouncy: shapes.filter(|shape| shape.is_solid()).any(|shape| shape.def().restitution > 0.0),
    }
}

/// How the mass of some shapes is spread.
pub(crate) struct Distribution {
    pub mass: f64,
    pub center: Vec2,
    /// The square of the radius of gyration about `center`.
    pub inertia_per_mass: f64,
}

impl Distribution {
    /// If the shapes have no mass, each counts as having a density of 1. If they have no area either, the mass is 1 and
    /// there is no inertia.
    pub fn of<'a>(shapes: impl Iterator<Item = &'a ShapeRecord> + Clone) -> Self {
        // Moments are taken about the first shape, which is near the others even if the body's origin is not.
        let base = shapes.clone().next().map_or(Vec2::ZERO, |shape| shape.local.offset);
        let sum_with = |density_of: fn(&ShapeRecord) -> f32| {
            let mut sum = MassMoments::default();
            for shape in shapes.clone() {
                let (at, rotation) = (shape.local.offset - base, shape.local.rotation);
                let moments = shape.convex().moments().rotated(rotation.cos, rotation.sin);
                sum.add(&moments, [at.x.into(), at.y.into()], density_of(shape).into());
            }
            sum
        };
        let mut sum = sum_with(|shape| shape.def().density);
        if sum.mass() <= 0.0 {
            sum = sum_with(|_| 1.0);
        }
        if sum.mass() <= 0.0 {
            return Self { mass: 1.0, center: Vec2::ZERO, inertia_per_mass: 0.0 };
        }
        let [x, y] = sum.first_moment().map(|moment| moment / sum.mass());
        Self {
            mass: sum.mass(),
            center: base + Vec2::new(x as f32, y as f32),
            inertia_per_mass: sum.inertia() / sum.mass() - (x * x + y * y),
        }
    }
}

fn extent<'a>(shapes: impl Iterator<Item = &'a ShapeRecord>, center: Vec2) -> Extent {
    let mut extent = Extent { min_extent: f32::MAX, ..Extent::default() };
    for shape in shapes {
        let convex = shape.convex();
        let core_extent = (shape.local.offset - center).length() + convex.core_extent;
        extent.core_extent = max(extent.core_extent, core_extent);
        extent.max_extent = max(extent.max_extent, core_extent + convex.radius);
        if shape.is_solid() {
            extent.min_extent = min(extent.min_extent, convex.min_extent);
        }
    }
    extent
}
