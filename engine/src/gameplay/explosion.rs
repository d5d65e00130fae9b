//! Explosions.

use crate::definition::limits::MAX_SIZE;
use crate::definition::{BodyId, BodyKind, Result, check, setters};
use crate::math::{CompactSort, Position, Vec2, clamp, inverse};
use crate::query::{PointProximity, QueryFilter, QueryHit};
use crate::world::World;

/// A blast, for [`World::explode`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Explosion {
    /// Where it goes off.
    pub center: Position,
    /// How far it reaches at full strength, in world units.
    pub radius: f32,
    /// The impulse on a shape for each world unit of the shape's width as seen from the blast. A negative strength
    /// pulls.
    pub strength: f32,
    /// How far beyond the radius it fades to nothing, in world units; 0 by default.
    #[cfg_attr(feature = "serde", serde(default))]
    pub falloff: f32,
    /// The categories that it moves; all by default.
    #[cfg_attr(feature = "serde", serde(default = "Explosion::default_mask"))]
    pub mask: u64,
}

impl Explosion {
    /// A blast with no falloff.
    pub fn new(center: impl Into<Position>, radius: f32, strength: f32) -> Self {
        Self { center: center.into(), radius, strength, falloff: 0.0, mask: Self::default_mask() }
    }

    fn default_mask() -> u64 {
        u64::MAX
    }

    setters! {
        falloff(distance: f32) = distance;
        mask(bits: u64) = bits;
    }
}

impl World {
    /// Gives each solid dynamic shape in reach an impulse away from the blast, at its nearest point. Returns the bodies
    /// that it moved, in key order. Shapes do not shield each other.
    ///
    /// # Errors
    /// If a number is not finite or is out of range, or a body's velocity would be.
    pub fn explode(&mut self, explosion: Explosion) -> Result<Vec<BodyId>> {
        let Explosion { center, radius, strength, falloff, mask } = explosion;
        check::position("center", center)?;
        check::range("radius", radius, 0.0, MAX_SIZE).and(check::range("falloff", falloff, 0.0, MAX_SIZE))?;
        check::number("strength", strength)?;
        let mut hits = Vec::new();
        self.view().all(
            &PointProximity { point: center, max_distance: radius + falloff },
            &QueryFilter::new().mask(mask).kinds(&[BodyKind::Dynamic]),
            &mut hits,
        );
        hits.compact_sort_by_key(|hit| hit.target.sort_key());

        // Every body's impulse is checked before any is applied, so that an error changes nothing.
        let mut impulses = Vec::new();
        for hits in hits.chunk_by(|a, b| a.target.key == b.target.key) {
            let body = self.body(hits[0].target.body)?;
            let (impulse, angular) = hits.iter().fold((Vec2::ZERO, 0.0), |(sum, angular), hit| {
                let impulse = self.blast_impulse(&explosion, hit);
                (sum + impulse, angular + (hit.point - body.center_of_mass()).cross(impulse))
            });
            if !body.is_frozen() && (impulse, angular) != (Vec2::ZERO, 0.0) {
                check::vector("the blast's impulse", impulse)
                    .and(check::number("the blast's angular impulse", angular))?;
                check::vector("the velocity after the blast", body.velocity() + impulse * inverse(body.mass()))?;
                check::number("the spin after the blast", body.spin() + angular * inverse(body.inertia()))?;
                impulses.push((body.id(), impulse, angular));
            }
        }
        for &(id, impulse, angular) in &impulses {
            let mut body = self.body_mut(id)?;
            body.apply_impulse(impulse).and(body.apply_angular_impulse(angular))?;
        }
        Ok(impulses.into_iter().map(|(id, ..)| id).collect())
    }

    /// The impulse on one shape: along the line from the blast, and in proportion to the shape's width across that line.
    fn blast_impulse(&self, explosion: &Explosion, hit: &QueryHit) -> Vec2 {
        let shape = self.state().placed(hit.target.shape.0.slot);
        let away = if hit.distance > 0.0 {
            -hit.normal
        } else {
            (shape.center - explosion.center).normalized().unwrap_or_default()
        };
        let across = shape.rotation.apply_inverse(away.perp());
        let width =
            across.dot(shape.convex.support(across) - shape.convex.support(-across)) + 2.0 * shape.convex.radius;
        let fade = clamp(1.0 - (hit.distance - explosion.radius) * inverse(explosion.falloff), 0.0, 1.0);
        away * (explosion.strength * width * fade)
    }
}
