//! Shortens the travel of fast bodies to what they would hit.
//!
//! Every fast body is swept against the fixed shapes. Bullets are then swept against everything else. A body that is
//! stopped keeps its speed, and the contact of the next step deals with it.

mod bullets;
mod deep_overlap;
mod footing;
mod heart;
mod impact;
mod travel;

use std::cell::LazyCell;

use bullets::Bullets;
pub(crate) use deep_overlap::flag_deep_overlaps;
use footing::Footing;
pub(crate) use impact::Sweep;
use travel::{cut, shift};

use crate::broadphase::RestingTrees;
use crate::definition::{Hooks, StepParams};
use crate::math::{Bounds, Vec2, max, min};
use crate::narrowphase::lands;
use crate::parallel::Team;
use crate::storage::{Awake, Bodies, BodyFlags, Registry, ShapeRecord, Travel, grow};

/// Bodies that are worth a task.
const GRAIN: usize = 256;

/// The most times in a step that a body is led aside.
const SLIDES: usize = 3;

/// An obstacle of up to this many times a bullet's mass stops with it.
const LIGHT: f32 = 2.0;

/// What the sweeps read, beside the awake bodies.
#[derive(Clone, Copy)]
pub(crate) struct ContinuousInput<'a> {
    pub registry: &'a Registry,
    pub resting: &'a RestingTrees,
    pub params: &'a StepParams,
}

/// A shape that would hit another.
#[derive(Clone, Copy)]
struct Stop {
    /// The mover's body.
    row: u32,
    time: f32,
    /// The slots of the mover and the obstacle.
    shapes: [u32; 2],
    hooked: bool,
    /// The obstacle's normal, if it is the mover's centre that would hit.
    heart: Option<Vec2>,
}

/// The continuous stage's memory.
#[derive(Default)]
pub(crate) struct Continuous {
    found: Vec<Found>,
    /// Made on first use.
    bullets: Option<Box<Bullets>>,
}

#[derive(Default)]
struct Found {
    stops: Vec<Stop>,
    bullets: Vec<u32>,
}

impl Continuous {
    pub fn stop_fast_bodies(
        &mut self,
        team: Team,
        obstacles: ContinuousInput,
        awake: &mut Awake,
        hooks: &mut dyn Hooks,
    ) {
        let Self { found, bullets } = self;
        let bodies = &awake.bodies;
        let found = team.collect(bodies.len(), GRAIN, found, |rows, found| {
            found.stops.clear();
            found.bullets.clear();
            for row in rows.filter(|&row| bodies.is_dynamic(row)) {
                obstacles.sweep_fixed(bodies, row, &mut found.stops);
                if bodies.flags[row].contains(BodyFlags::BULLET) {
                    grow(&mut found.bullets).push(row as u32);
                }
            }
        });
        let [Found { stops, bullets: rows }, others @ ..] = found else { return };
        for other in others {
            stops.append(&mut other.stops);
            rows.append(&mut other.bullets);
        }
        obstacles.cut_short(&mut awake.bodies, stops, hooks);
        if !rows.is_empty() {
            let bullets = bullets.get_or_insert_default();
            bullets.rows.clone_from(rows);
            bullets.stop(team, obstacles, awake, stops, hooks);
        }
    }
}

impl ContinuousInput<'_> {
    /// Lists the fixed shapes that a body would hit.
    #[inline(always)]
    fn sweep_fixed(&self, bodies: &Bodies, row: usize, stops: &mut Vec<Stop>) {
        let (Travel { linear: Vec2 { x, y }, angular: turn, .. }, extent) = (bodies.travel[row], bodies.extent[row]);
        let may_bounce = self.resting.any_bouncy || bodies.flags[row].contains(BodyFlags::BOUNCY);
        let slow = if may_bounce { min(0.5 * extent.min_extent, self.params.margin) } else { 0.5 * extent.min_extent };
        // It errs towards sweeping, so that the test of each pair alone decides.
        let (room, pressed) =
            (0.99 * slow - turn.abs() * extent.core_extent, bodies.flags[row].contains(BodyFlags::DEEP_OVERLAP));
        if self.resting.fixed.is_empty()
            || bodies.flags[row].contains(BodyFlags::CROWDED_BY_FIXED)
            || (x * x + y * y < room * room.abs() && !pressed)
        {
            return;
        }
        let reach = extent.max_extent + self.params.slop;
        let (low, high) =
            (Vec2::new(min(x, 0.0) - reach, min(y, 0.0) - reach), Vec2::new(max(x, 0.0) + reach, max(y, 0.0) + reach));
        let mut near = false;
        self.resting.fixed.overlapping(&Bounds::around(bodies.center_of_mass(row), low, high), |_, _| near = true);
        if near {
            self.sweep_shapes(bodies, row, stops);
        }
    }

    fn sweep_shapes(&self, bodies: &Bodies, row: usize, stops: &mut Vec<Stop>) {
        let pressed = bodies.flags[row].contains(BodyFlags::DEEP_OVERLAP);
        for shape in self.registry.shapes_of(bodies.slot[row]) {
            let mover = Sweep::ahead(&self.registry.shapes[shape], bodies, row);
            let footing = LazyCell::new(|| Footing::of(self, shape, &mover.at(0.0)));
            self.resting.fixed.overlapping(&mover.bounds(), |node, lane| {
                let obstacle = Sweep::resting(&self.registry.shapes[node.item(lane)], self.registry);
                if let Some(stop) =
                    self.stop(row as u32, [shape, node.item(lane)], [&mover, &obstacle], pressed, || *footing)
                {
                    grow(stops).push(stop);
                }
            });
        }
    }

    fn stop(
        &self,
        row: u32,
        shapes: [u32; 2],
        [mover, obstacle]: [&Sweep; 2],
        pressed: bool,
        footing: impl FnOnce() -> Option<Footing>,
    ) -> Option<Stop> {
        if !self.registry.may_collide(shapes[0], shapes[1]) {
            return None;
        }
        let records = shapes.map(|shape| &self.registry.shapes[shape]);
        let [a, b] = records.map(|record| record.def());
        let bouncy = self.params.settings.restitution_mixing.mix(a.restitution, b.restitution) > 0.0;
        let hooked = a.hooks || b.hooks;
        let counts = |hit: &impact::Impact| {
            // Whether such a pair holds is up to its contact, once it has one. Two that both stop would stay stopped.
            let is_bullet = |record: &&ShapeRecord| {
                let options = &self.registry.bodies[record.body].options;
                options.bullet && options.is_dynamic()
            };
            let both_stop = || records.iter().all(is_bullet) || (!hit.at_heart && self.gives_way(shapes));
            if hit.had_contact && (hooked || a.one_way.is_some() || b.one_way.is_some() || both_stop()) {
                return false;
            }
            records.iter().all(|record| !record.shared().is_one_way()) || {
                let (own, other) = (mover.at(if hit.had_contact { 0.0 } else { hit.time }), obstacle.at(hit.time));
                let apart = own.center - other.center;
                lands(records[1], other.rotation, hit.normal, apart)
                    && lands(records[0], own.rotation, -hit.normal, -apart)
            }
        };
        let hit = impact::impact([obstacle, mover], bouncy, pressed, footing, self.params)?;
        // A body that is sunk in one line of a chain first meets the next from behind.
        let hit = Some(hit).filter(counts).or_else(|| impact::heart_stop(obstacle, mover).filter(counts))?;
        Some(Stop { row, time: hit.time, shapes, hooked, heart: hit.at_heart.then_some(hit.normal) })
    }

    /// Whether an obstacle is so light that the blow will turn it from its path. If it went on, it would drag the mover
    /// far from where that belongs.
    fn gives_way(&self, shapes: [u32; 2]) -> bool {
        let [own, other] = shapes.map(|shape| &self.registry.bodies[self.registry.shapes[shape].body]);
        other.options.is_dynamic() && other.mass.mass <= LIGHT * own.mass.mass
    }

    /// Keeps each body's first stop that the hooks allow, in key order.
    fn keep_first(&self, bodies: &Bodies, stops: &mut Vec<Stop>, hooks: &mut dyn Hooks) {
        let tags = |stop: &Stop| stop.shapes.map(|shape| self.registry.tag(shape).sort_key());
        stops.sort_unstable_by(|a, b| {
            let by_body = bodies.key[a.row as usize].cmp(&bodies.key[b.row as usize]);
            by_body.then(a.time.total_cmp(&b.time)).then_with(|| tags(a).cmp(&tags(b)))
        });
        let mut stopped = None;
        stops.retain(|stop| {
            let mut allowed = || {
                let ([a, b], _) = self.registry.tags(stop.shapes);
                hooks.filter(a, b)
            };
            let first = stopped != Some(stop.row) && (!stop.hooked || allowed());
            stopped = if first { Some(stop.row) } else { stopped };
            first
        });
    }

    /// Carries out the stops at fixed shapes. A body that is led aside is swept again.
    fn cut_short(&self, bodies: &mut Bodies, stops: &mut Vec<Stop>, hooks: &mut dyn Hooks) {
        for round in 0..=SLIDES {
            if stops.is_empty() {
                break;
            }
            self.keep_first(bodies, stops, hooks);
            let count = stops.len();
            for index in 0..count {
                let stop = stops[index];
                if let Some(normal) = stop.heart {
                    self.deflect(bodies, &stop, normal);
                }
                if let Some(normal) = stop.heart.filter(|_| round < SLIDES) {
                    self.lead_aside(bodies, &stop, normal);
                    self.sweep_fixed(bodies, stop.row as usize, stops);
                } else {
                    cut(bodies, stop.row as usize, stop.time, self.params);
                }
            }
            stops.drain(..count);
        }
    }
}
