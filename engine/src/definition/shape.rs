//! The definition of a shape.

use std::sync::Arc;

use super::check;
use super::error::{Error, Result};
use super::setters::setters;
use crate::math::{Rotation, Transform, Vec2};

/// The outline of a shape, in its own frame and in world units.
///
/// Each variant keeps its fields for good. A later release adds variants, or fields to [`Shape`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum Geometry {
    /// A disc about the origin.
    Circle {
        /// Its radius.
        radius: f32,
    },
    /// Everything within a radius of a line.
    Capsule {
        /// The centres of its two ends.
        points: [Vec2; 2],
        /// Its radius.
        radius: f32,
    },
    /// A line with no thickness.
    Segment {
        /// Its two ends.
        points: [Vec2; 2],
        /// Whether it is solid only for bodies on its right, walking from the first point to the second with y up. On a
        /// screen whose y points down, that side is its left.
        #[cfg_attr(feature = "serde", serde(default))]
        one_sided: bool,
    },
    /// A rectangle about the origin.
    Rectangle {
        /// Its full width and height, before rounding.
        size: Vec2,
        /// How far it is rounded outwards.
        #[cfg_attr(feature = "serde", serde(default))]
        radius: f32,
    },
    /// The convex hull of some points, which can have up to [`MAX_VERTICES`](crate::limits::MAX_VERTICES) corners.
    Polygon {
        /// The points, in any order. Repeated and inner ones are ignored.
        points: Arc<[Vec2]>,
        /// How far it is rounded outwards.
        #[cfg_attr(feature = "serde", serde(default))]
        radius: f32,
    },
}

/// Decides which shapes meet. Two shapes meet when each one's category has a bit in the other's mask, unless they share
/// a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Filter {
    /// What this shape is, as bits.
    pub category: u64,
    /// The categories that it meets.
    pub mask: u64,
    /// Shapes that share a positive group always meet, and those that share a negative one never do.
    pub group: i32,
}

impl Default for Filter {
    /// Category 1, meeting everything, in no group.
    fn default() -> Self {
        Self { category: 1, mask: u64::MAX, group: 0 }
    }
}

impl Filter {
    setters! {
        category(bits: u64) = bits;
        mask(bits: u64) = bits;
        group(group: i32) = group;
    }

    /// Whether shapes with these two filters meet.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        if self.group != 0 && self.group == other.group {
            return self.group > 0;
        }
        self.category & other.mask != 0 && other.category & self.mask != 0
    }
}

/// What fills a sensor, to float and slow the dynamic bodies in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Fluid {
    /// Mass per square unit. Bodies of lower density float.
    pub density: f32,
    /// The rate, per second, at which a submerged body of the fluid's own density takes on the flow.
    #[cfg_attr(feature = "serde", serde(default = "defaults::drag"))]
    pub drag: f32,
    /// The velocity of the fluid, in units a second.
    #[cfg_attr(feature = "serde", serde(default))]
    pub flow: Vec2,
    /// The coefficient C of the pressure on faces. A wet face that meets the flow at a speed v along its normal is
    /// pushed along that normal by density times C v^2 / 2 for each unit of its length. A flat plate has about 2.
    #[cfg_attr(feature = "serde", serde(default))]
    pub form_drag: f32,
}

impl Fluid {
    /// A still fluid of this density, with a drag of 1 and no form drag.
    pub fn new(density: f32) -> Self {
        Self { density, drag: 1.0, flow: Vec2::ZERO, form_drag: 0.0 }
    }

    setters! {
        drag(rate: f32) = rate;
        flow(velocity: impl Into<Vec2>) = velocity.into();
        form_drag(coefficient: f32) = coefficient;
    }
}

/// The gravity that a sensor adds for the dynamic bodies that it senses, while their centres of mass are inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub enum GravityField {
    /// The same throughout the sensor.
    #[non_exhaustive]
    Uniform {
        /// In units a second squared, in the world's frame.
        acceleration: Vec2,
    },
    /// An acceleration of `pull / r^power` towards a centre, at a distance r from it. If the sensor is on a dynamic body,
    /// that body gets the equal and opposite force.
    #[non_exhaustive]
    Radial {
        /// The acceleration at a distance of one unit. A negative pull repels.
        pull: f32,
        /// From -8 to 8. It is 2 for Newton's law, and 0 for a pull that does not fade.
        power: f32,
        /// In the shape's own frame, as the points of its outline are. By default, the centre of the shape.
        center: Option<Vec2>,
    },
}

impl GravityField {
    /// A [uniform](Self::Uniform) field.
    pub fn uniform(acceleration: impl Into<Vec2>) -> Self {
        Self::Uniform { acceleration: acceleration.into() }
    }

    /// A [radial](Self::Radial) field that pulls towards the centre of its shape.
    pub fn radial(pull: f32, power: f32) -> Self {
        Self::Radial { pull, power, center: None }
    }

    /// A [radial](Self::Radial) field that pulls towards a point in its shape's frame. Give the same one to all the pieces
    /// of a concave outline or a region. Pieces of one body with the same field, offset and angle pull a body once.
    pub fn radial_about(center: impl Into<Vec2>, pull: f32, power: f32) -> Self {
        Self::Radial { pull, power, center: Some(center.into()) }
    }

    fn check(self) -> Result<()> {
        match self {
            Self::Uniform { acceleration } => check::offset("gravity acceleration", acceleration),
            Self::Radial { pull, power, center } => {
                check::offset("gravity center", center.unwrap_or_default())?;
                check::number("gravity pull", pull).and(check::range("gravity power", power, -8.0, 8.0))
            }
        }
    }
}

/// The definition of a shape: its outline, its place on its body, its material and what it reports.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Shape {
    /// Its outline.
    pub geometry: Geometry,
    /// Where the outline's origin is in the body's frame.
    #[cfg_attr(feature = "serde", serde(default))]
    pub offset: Vec2,
    /// How far the outline is turned in the body's frame, in radians.
    #[cfg_attr(feature = "serde", serde(default))]
    pub angle: f32,
    /// Mass per square unit; 1 by default. A sensor also adds mass, unless this is 0.
    #[cfg_attr(feature = "serde", serde(default = "defaults::density"))]
    pub density: f32,
    /// The coefficient of friction; 0.6 by default.
    #[cfg_attr(feature = "serde", serde(default = "defaults::friction"))]
    pub friction: f32,
    /// The share of its approach speed that a body keeps in a bounce; 0 by default.
    #[cfg_attr(feature = "serde", serde(default))]
    pub restitution: f32,
    /// The torque that resists rolling, as a share of the normal force times the larger of the two shapes' radii.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rolling_resistance: f32,
    /// The speed of its surface, in units a second. Positive is clockwise with y up, so the top moves along +x.
    #[cfg_attr(feature = "serde", serde(default))]
    pub surface_speed: f32,
    /// Which shapes it meets.
    #[cfg_attr(feature = "serde", serde(default))]
    pub filter: Filter,
    /// Makes it a one-way platform: the direction, in the body's frame, from which it is solid.
    pub one_way: Option<Vec2>,
    /// Whether it only reports overlaps, and stops nothing.
    #[cfg_attr(feature = "serde", serde(default))]
    pub sensor: bool,
    /// What fills it. Only a sensor can hold a fluid.
    pub fluid: Option<Fluid>,
    /// The gravity that it adds. Only a sensor can hold a field.
    pub gravity: Option<GravityField>,
    /// Whether its contacts report begins, ends and hits.
    #[cfg_attr(feature = "serde", serde(default))]
    pub events: bool,
    /// Whether its contacts are passed to the [`Hooks`](crate::Hooks) of a step.
    #[cfg_attr(feature = "serde", serde(default))]
    pub hooks: bool,
    /// Whether it takes part. A disabled shape weighs nothing, and is seen by no contact, sensor or query.
    #[cfg_attr(feature = "serde", serde(default = "defaults::enabled"))]
    pub enabled: bool,
    /// A number of the caller's, which the engine only keeps.
    #[cfg_attr(feature = "serde", serde(default))]
    pub user_data: u64,
}

impl Shape {
    // The limits of a material, which also hold for the values that a hook gives a contact.
    pub(crate) const MAX_FRICTION: f32 = 1e6;
    pub(crate) const MAX_RESTITUTION: f32 = 10.0;
    /// In either direction, in units a second.
    pub(crate) const MAX_SURFACE_SPEED: f32 = 1e9;

    /// A shape with this outline and the default material.
    pub fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            offset: Vec2::ZERO,
            angle: 0.0,
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            rolling_resistance: 0.0,
            surface_speed: 0.0,
            filter: Filter::default(),
            one_way: None,
            sensor: false,
            fluid: None,
            gravity: None,
            events: false,
            hooks: false,
            enabled: true,
            user_data: 0,
        }
    }

    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::new(Geometry::Circle { radius })
    }

    /// A rectangle of this full width and height.
    pub fn rectangle(width: f32, height: f32) -> Self {
        Self::rounded_rectangle(width, height, 0.0)
    }

    /// A rectangle grown by `radius` on every side.
    pub fn rounded_rectangle(width: f32, height: f32, radius: f32) -> Self {
        Self::new(Geometry::Rectangle { size: Vec2::new(width, height), radius })
    }

    /// A capsule whose ends are centred on `a` and `b`.
    pub fn capsule(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(Geometry::Capsule { points: [a.into(), b.into()], radius })
    }

    /// A line from `a` to `b`, solid from both sides.
    pub fn segment(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        Self::new(Geometry::Segment { points: [a.into(), b.into()], one_sided: false })
    }

    /// The convex hull of some points.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::rounded_polygon(points, 0.0)
    }

    /// The convex hull of some points, grown by `radius`.
    pub fn rounded_polygon(points: impl IntoIterator<Item = impl Into<Vec2>>, radius: f32) -> Self {
        Self::new(Geometry::Polygon { points: points.into_iter().map(Into::into).collect(), radius })
    }

    setters! {
        offset(offset: impl Into<Vec2>) = offset.into();
        angle(radians: f32) = radians;
        density(density: f32) = density;
        friction(coefficient: f32) = coefficient;
        restitution(share: f32) = share;
        rolling_resistance(share: f32) = share;
        surface_speed(speed: f32) = speed;
        filter(filter: Filter) = filter;
        one_way(solid_from: impl Into<Vec2>) = Some(solid_from.into());
        sensor(on: bool) = on;
        events(on: bool) = on;
        hooks(on: bool) = on;
        enabled(on: bool) = on;
        user_data(data: u64) = data;
    }

    /// Makes it a weightless sensor filled with this fluid.
    #[must_use]
    pub fn fluid(self, fluid: Fluid) -> Self {
        Self { fluid: Some(fluid), sensor: true, density: 0.0, ..self }
    }

    /// Makes it a weightless sensor that holds this field.
    #[must_use]
    pub fn gravity(self, field: GravityField) -> Self {
        Self { gravity: Some(field), sensor: true, density: 0.0, ..self }
    }

    /// Whether it holds a fluid or a field, and so acts on the bodies in it.
    pub(crate) fn is_medium(&self) -> bool {
        self.fluid.is_some() || self.gravity.is_some()
    }

    /// The outline's frame in the body's frame.
    pub(crate) fn transform(&self) -> Transform {
        Transform { offset: self.offset, rotation: Rotation::new(self.angle.into()) }
    }

    /// Whether its contacts need more from the solver than friction and restitution.
    pub(crate) fn has_surface_effects(&self) -> bool {
        self.surface_speed != 0.0 || self.rolling_resistance > 0.0
    }

    /// Checks everything but the outline.
    pub(crate) fn check(&self) -> Result<()> {
        check::offset("offset", self.offset)?;
        check::number("angle", self.angle)?;
        check::amount("density", self.density)?;
        check::range("friction", self.friction, 0.0, Self::MAX_FRICTION)?;
        check::range("restitution", self.restitution, 0.0, Self::MAX_RESTITUTION)?;
        check::range("rolling_resistance", self.rolling_resistance, 0.0, 1e6)?;
        check::range("surface_speed", self.surface_speed, -Self::MAX_SURFACE_SPEED, Self::MAX_SURFACE_SPEED)?;
        self.one_way.map(|direction| check::direction("one_way", direction)).transpose()?;
        if self.gravity.is_some() && !self.sensor {
            return Err(Error::NotApplicable { what: "a gravity field", to: "a shape that is not a sensor" });
        }
        self.gravity.map_or(Ok(()), GravityField::check)?;
        let Some(fluid) = self.fluid else { return Ok(()) };
        if !self.sensor {
            return Err(Error::NotApplicable { what: "a fluid", to: "a shape that is not a sensor" });
        }
        check::amount("fluid density", fluid.density)?;
        check::range("fluid drag", fluid.drag, 0.0, 1e6)?;
        check::range("fluid form_drag", fluid.form_drag, 0.0, 1e6)?;
        check::offset("fluid flow", fluid.flow)
    }
}

/// The defaults that are not zero, for the fields that text can leave out. Each is read from its type's constructor.
#[cfg(feature = "serde")]
mod defaults {
    use super::{Fluid, Shape};

    pub fn density() -> f32 {
        Shape::circle(1.0).density
    }

    pub fn friction() -> f32 {
        Shape::circle(1.0).friction
    }

    pub fn enabled() -> bool {
        Shape::circle(1.0).enabled
    }

    pub fn drag() -> f32 {
        Fluid::new(1.0).drag
    }
}
