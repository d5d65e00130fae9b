//! Buoyancy and drag.

use super::{Overlaps, find};
use crate::definition::{Fluid, StepParams};
use crate::geometry::{Moments, Placed, overlap};
use crate::math::{Position, Vec2};
use crate::query::{QueryView, ShapeEntry};
use crate::storage::{Bodies, BodySet, NONE, ProxyFlags};

/// An awake dynamic shape near a fluid.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Dip {
    /// The body's row, the shape's number, and the fluid's key and number, which is the order of the sums.
    order: (u32, u32, u64, u32),
    row: u32,
    fluid: u32,
}

/// Memory for the fluid pass.
#[derive(Default)]
pub(crate) struct Buoyancy {
    dips: Vec<Dip>,
    loads: Vec<(u32, Vec2, f32)>,
}

impl Buoyancy {
    /// The slots of the sleeping bodies that were or are in a fluid that was edited or is moving, in key order.
    pub fn bodies_to_wake(view: QueryView, overlaps: &mut Overlaps) -> Vec<u32> {
        let (registry, mut bodies) = (view.registry, Vec::new());
        let mut stirred = overlaps.take_stirred();
        if overlaps.any_fluid() {
            let moving = |row: u32| {
                let body = view.awake.proxies.header[row as usize].body as usize;
                !view.awake.bodies.is_dynamic(body) || view.awake.bodies.sleep_timer[body] == 0.0
            };
            let sensors =
                find::awake_rows(view).filter(|&(row, flags)| flags.contains(ProxyFlags::SENSOR) && moving(row));
            stirred.extend(
                sensors
                    .map(|(row, _)| view.at_row(row))
                    .filter(|&found| fluid_of(found).is_some())
                    .map(|found| found.slot),
            );
        }
        for slot in stirred {
            bodies
                .extend(overlaps.partners(slot).filter_map(|other| view.at_slot(other)).map(|other| other.record.body));
            let Some(fluid) = view.at_slot(slot).filter(|&found| fluid_of(found).is_some()) else { continue };
            let region = view.placed(fluid);
            view.near(region.bounds(0.0), |other| {
                let is_old = registry.bodies[other.record.body].created_epoch != registry.epoch;
                if other.row == NONE
                    && is_old
                    && find::may_sense(fluid, other)
                    && overlap(&view.placed(other), &region).area > 0.0
                {
                    bodies.push(other.record.body);
                }
            });
        }
        bodies.retain(|&body| matches!(registry.bodies[body].set, BodySet::Asleep(_)));
        bodies.sort_unstable_by_key(|&body| registry.bodies[body].key);
        bodies.dedup();
        bodies
    }

    /// The force and torque that fluids put on each row of the awake bodies in the coming step.
    pub fn loads(&mut self, view: QueryView, params: &StepParams) -> &[(u32, Vec2, f32)] {
        sweep2d_profiling::zone!("fluids");
        self.find_dips(view);
        self.loads.clear();
        let bodies = &view.awake.bodies;
        for dips in self.dips.chunk_by(|a, b| a.order.0 == b.order.0) {
            let (row, mut soak) = (dips[0].order.0 as usize, Soak::default());
            let gravity = params.gravity * bodies.load[row].gravity_scale;
            for dip in dips {
                let Some((region, fluid)) = view.at_slot(dip.fluid).and_then(|found| Some((found, fluid_of(found)?)))
                else {
                    continue;
                };
                soak.add(
                    &view.placed(view.at_row(dip.row)),
                    &view.placed(region),
                    fluid,
                    bodies.center_of_mass(row),
                    gravity,
                );
            }
            if soak.displaced.area > 0.0 {
                let [x, y, torque] = soak.load(bodies, row, gravity, params.dt.into());
                self.loads.push((row as u32, Vec2::new(x, y), torque));
            }
        }
        &self.loads
    }

    fn find_dips(&mut self, view: QueryView) {
        let proxies = &view.awake.proxies;
        let floats = |flags: ProxyFlags| flags & (ProxyFlags::DYNAMIC | ProxyFlags::SENSOR) == ProxyFlags::DYNAMIC;
        self.dips.clear();
        let mut add = |shape: ShapeEntry, fluid: ShapeEntry| {
            if fluid_of(fluid).is_some() && find::may_sense(shape, fluid) {
                let (body, key) =
                    (proxies.header[shape.row as usize].body, view.registry.bodies[fluid.record.body].key);
                let order = (body, shape.record.number, key, fluid.record.number);
                self.dips.push(Dip { order, row: shape.row, fluid: fluid.slot });
            }
        };
        for (row, flags) in find::awake_rows(view) {
            let bounds = &proxies.bounds[row as usize];
            if floats(flags) {
                find::resting_sensors(view, bounds, |fluid| add(view.at_row(row), fluid));
            } else if flags.contains(ProxyFlags::SENSOR) && fluid_of(view.at_row(row)).is_some() {
                view.near(*bounds, |shape| {
                    if proxies.header.get(shape.row as usize).is_some_and(|link| floats(link.flags)) {
                        add(shape, view.at_row(row));
                    }
                });
            }
        }
        self.dips.sort_unstable();
    }
}

fn fluid_of(shape: ShapeEntry) -> Option<Fluid> {
    shape.record.def().fluid
}

/// Sums over the wet parts of one body, about its centre of mass.
#[derive(Default)]
struct Soak {
    /// The moments of the mass of fluid that it displaces.
    displaced: Moments,
    /// Those moments times the drag.
    dragging: Moments,
    /// The force and torque with which the flow would drag it at rest.
    current: [f64; 3],
    /// The most by which lift can change with depth, and its torque with angle.
    stiffness: [f64; 2],
}

impl Soak {
    fn add(&mut self, shape: &Placed, region: &Placed, fluid: Fluid, center: Position, gravity: Vec2) {
        let (wet, arm, mut mass) = (overlap(shape, region), shape.center - center, Moments::default());
        if wet.area <= 0.0 {
            return;
        }
        mass.add(&wet, [arm.x.into(), arm.y.into()], fluid.density.into());
        self.displaced.add(&mass, [0.0; 2], 1.0);
        self.dragging.add(&mass, [0.0; 2], fluid.drag.into());
        let [x, y] = [fluid.flow.x, fluid.flow.y].map(|flow| f64::from(flow) * f64::from(fluid.drag));
        let pull = [mass.area * x, mass.area * y, mass.first[0] * y - mass.first[1] * x];
        self.current = [0, 1, 2].map(|part| self.current[part] + pull[part]);

        if wet.area < 0.999 * shape.convex.moments().area {
            // The waterline is no wider than the shape.
            let level = shape.rotation.apply_inverse(gravity.normalized().unwrap_or_default().perp());
            let span = level.dot(shape.convex.support(level) - shape.convex.support(-level));
            let (width, lever) =
                (f64::from(span + 2.0 * shape.convex.radius), f64::from(shape.rotation.apply_inverse(arm).dot(level)));
            let spring = f64::from(fluid.density) * f64::from(gravity.length()) * width;
            self.stiffness[0] += spring;
            self.stiffness[1] += spring * (lever * lever + width * width / 12.0);
        }
    }

    /// The load that takes the body to the velocity of a backward Euler step, so that no drag or lightness is unstable.
    ///
    /// With D, c and J the moments in `dragging`, p = perp(c), and u and s the velocity and spin without drag:
    /// (m + dt D) v + dt p w = m u + dt current, and dt p.v + (I + dt J) w = I s + dt current.
    fn load(&self, bodies: &Bodies, row: usize, gravity: Vec2, dt: f64) -> [f32; 3] {
        let (velocity, load, response) = (bodies.velocity[row], bodies.load[row], bodies.response[row]);
        let [vx, vy, spin] = [velocity.linear.x, velocity.linear.y, velocity.angular].map(f64::from);
        let [fx, fy, torque] = [load.force.x, load.force.y, load.torque].map(f64::from);
        let [ease, turn_ease] =
            [response.inverse_mass, response.inverse_inertia].map(|inverse| f64::from(inverse) * dt);
        let [gx, gy] = [gravity.x, gravity.y].map(f64::from);
        let dry = [vx + ease * fx + dt * gx, vy + ease * fy + dt * gy, spin + turn_ease * torque];

        let Self { displaced, dragging, current, stiffness } = self;
        let x = dry[0] + ease * (current[0] - displaced.area * gx);
        let y = dry[1] + ease * (current[1] - displaced.area * gy);
        let w = dry[2] + turn_ease * (current[2] - (displaced.first[0] * gy - displaced.first[1] * gx));
        let ([px, py], keep) = ([-dragging.first[1], dragging.first[0]], 1.0 / (1.0 + ease * dragging.area));
        let resistance = crate::math::max(dragging.second - ease * keep * (px * px + py * py), 0.0) + dt * stiffness[1];
        let w = (w - turn_ease * keep * (px * x + py * y)) / (1.0 + turn_ease * resistance);
        let (x, y) = (keep * (x - ease * px * w), keep * (y - ease * py * w));

        let down = gravity.normalized().unwrap_or_default();
        let (down, spring) = ([down.x, down.y].map(f64::from), keep * ease * dt * stiffness[0]);
        let excess = (x * down[0] + y * down[1]) * spring / (1.0 + spring);
        let wet = [x - excess * down[0], y - excess * down[1], w];
        let eases = [ease, ease, turn_ease];
        [0, 1, 2].map(|part| if eases[part] > 0.0 { ((wet[part] - dry[part]) / eases[part]) as f32 } else { 0.0 })
    }
}
