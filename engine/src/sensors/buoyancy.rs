//! The buoyancy and drag of fluids on one body.
//!
//! With D, c and J the zeroth, first and second moments of the displaced mass times its drag, and p = perp(c), a body
//! with velocity v and spin w feels
//!
//! ```text
//! force  = buoyant force  + flow force  - D v - p w
//! torque = buoyant torque + flow torque - p . v - J w
//! ```
//!
//! Buoyancy is taken where v and w will bring the body by the end of the step, which acts like more drag along the
//! vertical. The force assumes nothing about what else acts on the body, so it is exact in steady motion.
//!
//! A force that is held for a step overshoots if dt D is more than the mass m. The excess E = D - m / dt is therefore
//! left to the solver, as the force -E (v' - v) at each substep's new velocity v'. That force vanishes in steady motion.
//! It gives the body a mass of m + h E for a substep of h, which contacts and joints push against like any other.

use super::form_drag::FormDrag;
use crate::definition::{Fluid, StepParams};
use crate::geometry::{MassMoments, Moments, Placed, intersection_moments};
use crate::math::{Position, Vec2, max, min};
use crate::storage::{Bodies, Load, Response};

/// A shape is at the surface while less than this share of its area is submerged.
const FULLY_SUBMERGED: f64 = 0.999;

/// What the fluids make of a body in one step.
#[derive(Clone, Copy)]
pub(super) struct Immersed {
    pub while_solving: (Load, Response),
    /// The body's own response, and its load with the buoyancy but no drag. Continuous collision needs the forces that
    /// have a potential.
    pub after_solving: (Load, Response),
}

/// Sums over the submerged parts of one body, about its centre of mass.
pub(super) struct Immersion {
    center_of_mass: Position,
    gravity: Vec2,
    /// The moments of the mass of fluid that the body displaces.
    displaced: MassMoments,
    /// Those moments, with each part weighted by its fluid's drag.
    drag: MassMoments,
    /// The force with which the flow would drag the body if the body were at rest.
    flow_force: [f64; 2],
    flow_torque: f64,
    /// An upper bound on how fast the buoyant force grows with depth.
    heave_stiffness: f64,
    /// The same for the buoyant force and the angle, and for the buoyant torque and depth.
    coupled_stiffness: f64,
    /// The same for the buoyant torque and the angle.
    roll_stiffness: f64,
}

impl Immersion {
    pub fn new(center_of_mass: Position, gravity: Vec2) -> Self {
        Self {
            center_of_mass,
            gravity,
            displaced: MassMoments::default(),
            drag: MassMoments::default(),
            flow_force: [0.0; 2],
            flow_torque: 0.0,
            heave_stiffness: 0.0,
            coupled_stiffness: 0.0,
            roll_stiffness: 0.0,
        }
    }

    /// Adds the parts of one of the body's shapes that lie in these regions of fluid.
    pub fn add<'a>(&mut self, shape: &Placed, regions: impl Iterator<Item = (Placed<'a>, Fluid)>) {
        let arm = shape.center - self.center_of_mass;
        let whole_area = FULLY_SUBMERGED * shape.convex.moments().area;
        // These three are over the regions whose boundary crosses the shape.
        let (mut area, mut least_density, mut greatest_density) = (0.0, f32::MAX, 0.0);
        for (region, fluid) in regions {
            let submerged = intersection_moments(shape, &region);
            if submerged.area <= 0.0 {
                continue;
            }
            self.add_part(&submerged, arm, fluid);
            if submerged.area < whole_area {
                area += submerged.area;
                least_density = min(least_density, fluid.density);
                greatest_density = max(greatest_density, fluid.density);
            }
        }
        // Flush regions that cover the shape between them have a surface only where their densities differ.
        let is_covered = area >= whole_area && area * FULLY_SUBMERGED * FULLY_SUBMERGED <= whole_area;
        let density_step = if is_covered { greatest_density - least_density } else { greatest_density };
        if density_step > 0.0 {
            self.add_waterline(shape, arm, density_step);
        }
    }

    fn add_part(&mut self, submerged: &Moments, arm: Vec2, fluid: Fluid) {
        let mut mass = MassMoments::default();
        mass.add(submerged, widen(arm), fluid.density.into());
        self.displaced.add_scaled(&mass, 1.0);
        self.drag.add_scaled(&mass, fluid.drag.into());
        let pull = widen(fluid.flow).map(|flow| flow * f64::from(fluid.drag));
        self.flow_force[0] += mass.mass() * pull[0];
        self.flow_force[1] += mass.mass() * pull[1];
        self.flow_torque += cross(mass.first_moment(), pull);
    }

    /// Buoyancy grows with depth in proportion to the length of the waterline, which is at most the shape's width.
    fn add_waterline(&mut self, shape: &Placed, arm: Vec2, density_step: f32) {
        let down = self.gravity.normalized().unwrap_or_default();
        let horizontal = shape.rotation.apply_inverse(down.perp());
        let core_width = horizontal.dot(shape.convex.support(horizontal) - shape.convex.support(-horizontal));
        let width = f64::from(core_width + 2.0 * shape.convex.radius);
        let lever = f64::from(arm.cross(down));
        let stiffness = f64::from(density_step) * f64::from(self.gravity.length()) * width;
        self.heave_stiffness += stiffness;
        self.coupled_stiffness += stiffness * lever;
        self.roll_stiffness += stiffness * (lever * lever + width * width / 12.0);
    }

    /// There is no effect if the body displaces nothing and has no form drag.
    pub fn effect(&self, form: &FormDrag, bodies: &Bodies, row: usize, params: &StepParams) -> Option<Immersed> {
        let Self { displaced, drag, .. } = self;
        if displaced.mass() <= 0.0 && form.exposure <= 0.0 {
            return None;
        }
        let (dt, load, response) = (f64::from(params.dt), bodies.load[row], bodies.response[row]);
        let (velocity, spin) = (widen(bodies.velocity[row].linear), f64::from(bodies.velocity[row].angular));
        let (gravity, down) = (widen(self.gravity), widen(self.gravity.normalized().unwrap_or_default()));

        // The resistance to each motion, from drag and from the change of buoyancy over the step.
        let heave_resistance = dt * self.heave_stiffness;
        let spin_resistance = drag.inertia() + dt * self.roll_stiffness;
        let drag_coupling = [-drag.first_moment()[1], drag.first_moment()[0]];
        let coupling = [0, 1].map(|axis| drag_coupling[axis] + dt * self.coupled_stiffness * down[axis]);

        // The solver takes velocity and spin separately. Raising both resistances by this factor covers their coupling.
        let linear_resistance = drag.mass() + heave_resistance;
        let product = linear_resistance * spin_resistance;
        let is_coupled = response.inverse_inertia > 0.0 && product > 0.0;
        let factor = 1.0 + if is_coupled { min(dot(coupling, coupling) / product, 1.0).sqrt() } else { 0.0 };
        let undragged = [0, 1].map(|axis| widen(load.force)[axis] - displaced.mass() * gravity[axis]);

        // Form drag has no slope at rest. Its slope at the terminal speed keeps a light body from shooting past that speed.
        let weight = widen(params.gravity * load.gravity_scale).map(|g| g / f64::from(response.inverse_mass));
        let driving = [undragged[0] + weight[0], undragged[1] + weight[1]];
        let form_resistance = max(form.linear_resistance, (dot(driving, driving).sqrt() * form.exposure).sqrt());
        let linear = Excess::new(factor * linear_resistance + form_resistance, response.inverse_mass, params);
        let angular = Excess::new(factor * spin_resistance + form.spin_resistance, response.inverse_inertia, params);

        let force = [0, 1].map(|axis| {
            let resisted = (drag.mass() - linear.resistance) * velocity[axis]
                + heave_resistance * dot(velocity, down) * down[axis]
                + coupling[axis] * spin;
            undragged[axis] + self.flow_force[axis] - resisted + form.force[axis]
        });
        let resisted = dot(coupling, velocity) + (spin_resistance - angular.resistance) * spin;
        let torque = f64::from(load.torque) - cross(displaced.first_moment(), gravity) + self.flow_torque - resisted
            + form.torque;

        let immersed_load =
            Load { force: narrow(force), torque: torque as f32, gravity_scale: load.gravity_scale * linear.own_share };
        let immersed_response = Response {
            inverse_mass: response.inverse_mass * linear.own_share,
            inverse_inertia: response.inverse_inertia * angular.own_share,
            linear_damping: linear.added_to(response.linear_damping, params.h),
            angular_damping: angular.added_to(response.angular_damping, params.h),
        };
        Some(Immersed {
            while_solving: (immersed_load, immersed_response),
            after_solving: (Load { force: narrow(undragged), ..load }, response),
        })
    }
}

/// The part of the resistance to velocity, or to spin, that is left to the solver.
struct Excess {
    /// E.
    resistance: f64,
    /// E / m.
    rate: f32,
    /// m / (m + h E).
    own_share: f32,
}

impl Excess {
    fn new(resistance: f64, inverse_mass: f32, params: &StepParams) -> Self {
        let inverse_mass = f64::from(inverse_mass);
        let rate = max(resistance * inverse_mass - 1.0 / f64::from(params.dt), 0.0);
        Self {
            resistance: if rate > 0.0 { rate / inverse_mass } else { 0.0 },
            rate: rate as f32,
            own_share: (1.0 / (1.0 + f64::from(params.h) * rate)) as f32,
        }
    }

    /// The damping that slows a body in a substep as much as this and the body's own damping do in turn.
    fn added_to(&self, damping: f32, h: f32) -> f32 {
        damping + self.rate * (1.0 + h * damping)
    }
}

fn widen(v: Vec2) -> [f64; 2] {
    [v.x.into(), v.y.into()]
}

fn narrow([x, y]: [f64; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
