//! The buoyancy and drag of fluids on one body.

use crate::definition::Fluid;
use crate::geometry::{MassMoments, Placed, intersection_moments};
use crate::math::{Position, Vec2, max};
use crate::storage::Bodies;

/// A shape is at the surface while less than this share of its area is submerged.
const FULLY_SUBMERGED: f64 = 0.999;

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
    /// An upper bound on how fast the buoyant torque grows with the angle.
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
            roll_stiffness: 0.0,
        }
    }

    /// Adds the part of one of the body's shapes that lies in a region of fluid.
    pub fn add(&mut self, shape: &Placed, region: &Placed, fluid: Fluid) {
        let submerged = intersection_moments(shape, region);
        if submerged.area <= 0.0 {
            return;
        }
        let arm = shape.center - self.center_of_mass;
        let mut mass = MassMoments::default();
        mass.add(&submerged, [arm.x.into(), arm.y.into()], fluid.density.into());
        self.displaced.add_scaled(&mass, 1.0);
        self.drag.add_scaled(&mass, fluid.drag.into());
        let [pull_x, pull_y] = [fluid.flow.x, fluid.flow.y].map(|flow| f64::from(flow) * f64::from(fluid.drag));
        self.flow_force[0] += mass.mass() * pull_x;
        self.flow_force[1] += mass.mass() * pull_y;
        self.flow_torque += mass.first_moment()[0] * pull_y - mass.first_moment()[1] * pull_x;

        if submerged.area < FULLY_SUBMERGED * shape.convex.moments().area {
            // Buoyancy grows with depth in proportion to the length of the waterline, which is at most the shape's
            // width.
            let horizontal = shape.rotation.apply_inverse(self.gravity.normalized().unwrap_or_default().perp());
            let core_width = horizontal.dot(shape.convex.support(horizontal) - shape.convex.support(-horizontal));
            let width = f64::from(core_width + 2.0 * shape.convex.radius);
            let lever = f64::from(shape.rotation.apply_inverse(arm).dot(horizontal));
            let stiffness = f64::from(fluid.density) * f64::from(self.gravity.length()) * width;
            self.heave_stiffness += stiffness;
            self.roll_stiffness += stiffness * (lever * lever + width * width / 12.0);
        }
    }

    /// The force and torque that take the body to the velocity of a backward Euler step, which is stable for any drag
    /// and however light the body is. There are none if the body displaces nothing.
    ///
    /// With D, c and J the zeroth, first and second moments in `drag`, p = perp(c), and u and s the velocity and spin
    /// that the body would reach with buoyancy but no drag, the new velocity v and spin w solve
    ///
    /// ```text
    /// (m + dt D) v + dt p w     = m u + dt flow_force
    /// dt p . v + (I + dt J) w   = I s + dt flow_torque
    /// ```
    pub fn load(&self, bodies: &Bodies, row: usize, dt: f64) -> Option<(Vec2, f32)> {
        let Self { displaced, drag, .. } = self;
        if displaced.mass() <= 0.0 {
            return None;
        }
        let (velocity, load, response) = (bodies.velocity[row], bodies.load[row], bodies.response[row]);
        let dt_per_mass = f64::from(response.inverse_mass) * dt;
        let dt_per_inertia = f64::from(response.inverse_inertia) * dt;
        let [gravity_x, gravity_y] = widen(self.gravity);

        // The velocity after a step with no fluid.
        let ([velocity_x, velocity_y], [force_x, force_y]) = (widen(velocity.linear), widen(load.force));
        let dry_x = velocity_x + dt_per_mass * force_x + dt * gravity_x;
        let dry_y = velocity_y + dt_per_mass * force_y + dt * gravity_y;
        let dry_spin = f64::from(velocity.angular) + dt_per_inertia * f64::from(load.torque);

        // The right-hand sides, divided by m and by I.
        let x = dry_x + dt_per_mass * (self.flow_force[0] - displaced.mass() * gravity_x);
        let y = dry_y + dt_per_mass * (self.flow_force[1] - displaced.mass() * gravity_y);
        let weight_torque = displaced.first_moment()[0] * gravity_y - displaced.first_moment()[1] * gravity_x;
        let spin = dry_spin + dt_per_inertia * (self.flow_torque - weight_torque);

        // Eliminate v, solve for w, and substitute back. The change of the buoyant torque over the step is implicit
        // too.
        let [px, py] = [-drag.first_moment()[1], drag.first_moment()[0]];
        let decay = 1.0 / (1.0 + dt_per_mass * drag.mass());
        let spin_drag = max(drag.inertia() - dt_per_mass * decay * (px * px + py * py), 0.0) + dt * self.roll_stiffness;
        let spin = (spin - dt_per_inertia * decay * (px * x + py * y)) / (1.0 + dt_per_inertia * spin_drag);
        let x = decay * (x - dt_per_mass * px * spin);
        let y = decay * (y - dt_per_mass * py * spin);

        // The change of the buoyant force over the step is also implicit. It takes a share off the vertical speed.
        let [down_x, down_y] = widen(self.gravity.normalized().unwrap_or_default());
        let heave = decay * dt_per_mass * dt * self.heave_stiffness;
        let excess = (x * down_x + y * down_y) * heave / (1.0 + heave);
        let (x, y) = (x - excess * down_x, y - excess * down_y);

        let load_for = |change: f64, response: f64| if response > 0.0 { (change / response) as f32 } else { 0.0 };
        let force = Vec2::new(load_for(x - dry_x, dt_per_mass), load_for(y - dry_y, dt_per_mass));
        Some((force, load_for(spin - dry_spin, dt_per_inertia)))
    }
}

fn widen(v: Vec2) -> [f64; 2] {
    [v.x.into(), v.y.into()]
}
