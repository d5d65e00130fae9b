//! Decides which impacts count, given filters, one-way shapes and hooks, and picks the first for each body.

use super::impact::{Impact, ImpactKind, core_circle_impact, time_of_impact};
use super::input::ContinuousInput;
use super::sweep::ShapeSweep;
use crate::definition::Hooks;
use crate::math::{CompactSort, Vec2};
use crate::narrowphase::{SolidSides, SupportingContact};
use crate::storage::{Bodies, BodySet, Registry, ShapeRecord};

/// An obstacle is light if it has at most this many times the mover's mass.
const LIGHT_MASS_RATIO: f32 = 2.0;

/// A mover and an obstacle to test.
#[derive(Clone, Copy)]
pub(super) struct SweepPair<'a> {
    /// The row of the mover's body.
    pub row: u32,
    /// The slots of the mover and of the obstacle.
    pub shapes: [u32; 2],
    pub mover: &'a ShapeSweep<'a>,
    pub obstacle: &'a ShapeSweep<'a>,
}

/// A mover that would hit an obstacle.
#[derive(Clone, Copy)]
pub(super) struct SweepHit {
    /// The row of the mover's body.
    pub row: u32,
    pub time: f32,
    /// The slots of the mover and of the obstacle.
    pub shapes: [u32; 2],
    /// Whether the hooks have to allow the hit.
    pub has_hooks: bool,
    /// The obstacle's normal, if it is the mover's core circle that hits.
    pub core_circle_normal: Option<Vec2>,
}

impl SweepHit {
    /// The row of the obstacle's body, if that body is awake.
    pub fn obstacle_row(&self, registry: &Registry) -> Option<usize> {
        match registry.bodies[registry.shapes[self.shapes[1]].body].set {
            BodySet::Awake(row) => Some(row as usize),
            _ => None,
        }
    }
}

/// The hit of a pair, if it has one. See [`time_of_impact`] for the last two arguments.
pub(super) fn find_hit(
    input: &ContinuousInput,
    pair: SweepPair,
    in_deep_overlap: bool,
    support: Option<SupportingContact>,
) -> Option<SweepHit> {
    let SweepPair { row, shapes, mover, obstacle } = pair;
    if !input.registry.may_collide(shapes[0], shapes[1]) {
        return None;
    }
    let records = shapes.map(|shape| &input.registry.shapes[shape]);
    let [a, b] = records.map(|record| record.def());
    let bouncy = is_bouncy(input, records);
    let counts = |impact: &Impact| {
        !is_left_to_contact(input.registry, shapes, records, impact)
            && is_on_solid_side([mover, obstacle], records, impact)
    };

    let mut impact = time_of_impact(obstacle, mover, bouncy, in_deep_overlap, support, input.params)?;
    if !counts(&impact) {
        // A body that is sunk in one segment of a chain first meets the next from behind. Its core circle still counts.
        impact = core_circle_impact(obstacle, mover).filter(counts)?;
    }
    Some(SweepHit {
        row,
        time: impact.time,
        shapes,
        has_hooks: a.hooks || b.hooks,
        core_circle_normal: (impact.kind == ImpactKind::CoreCircle).then_some(impact.normal),
    })
}

#[inline(always)]
pub(super) fn is_bouncy(input: &ContinuousInput, [a, b]: [&ShapeRecord; 2]) -> bool {
    input.params.settings.restitution_mixing.mix(a.def().restitution, b.def().restitution) > 0.0
}

/// Whether an impact is ignored because the pair's existing contact should decide alone.
fn is_left_to_contact(registry: &Registry, shapes: [u32; 2], records: [&ShapeRecord; 2], impact: &Impact) -> bool {
    if !impact.had_contact() {
        return false;
    }
    // A hook or a platform may have disabled the contact, and then the body must pass.
    if records.iter().any(|record| record.def().hooks || record.def().one_way.is_some()) {
        return true;
    }
    // Two bullets, or a bullet and a light obstacle, are both stopped by a hit. While they stayed in contact, they
    // would be stopped again in every step.
    let both_are_bullets = records.iter().all(|record| {
        let options = &registry.bodies[record.body].options;
        options.bullet && options.is_dynamic()
    });
    both_are_bullets || (impact.kind != ImpactKind::CoreCircle && is_obstacle_light(registry, shapes))
}

/// Whether an impact is on the solid side of each shape that is one-way.
pub(super) fn is_on_solid_side(
    [mover, obstacle]: [&ShapeSweep; 2],
    [mover_shape, obstacle_shape]: [&ShapeRecord; 2],
    impact: &Impact,
) -> bool {
    if !mover_shape.shared().is_one_way() && !obstacle_shape.shared().is_one_way() {
        return true;
    }
    let mover = mover.at(if impact.had_contact() { 0.0 } else { impact.time });
    let obstacle = obstacle.at(impact.time);
    let offset = mover.center - obstacle.center;
    SolidSides::of(obstacle_shape, obstacle.rotation).block(impact.normal, offset)
        && SolidSides::of(mover_shape, mover.rotation).block(-impact.normal, -offset)
}

/// Whether the collision will knock the obstacle off its path. Such an obstacle stops with the mover: if it went on, it
/// would carry the mover far from where the mover belongs.
pub(super) fn is_obstacle_light(registry: &Registry, shapes: [u32; 2]) -> bool {
    let [mover, obstacle] = shapes.map(|shape| &registry.bodies[registry.shapes[shape].body]);
    obstacle.options.moves_freely() && obstacle.mass.mass <= LIGHT_MASS_RATIO * mover.mass.mass
}

/// Keeps only each body's earliest hit that the hooks allow, and leaves those hits in key order.
pub(super) fn keep_earliest_hits(
    registry: &Registry,
    bodies: &Bodies,
    hits: &mut Vec<SweepHit>,
    hooks: &mut dyn Hooks,
) {
    let shape_keys = |hit: &SweepHit| hit.shapes.map(|shape| registry.tag(shape).sort_key());
    hits.compact_sort_by(|a, b| {
        let by_body = bodies.key[a.row as usize].cmp(&bodies.key[b.row as usize]);
        by_body.then(a.time.total_cmp(&b.time)).then_with(|| shape_keys(a).cmp(&shape_keys(b)))
    });
    let mut last_kept_row = None;
    hits.retain(|hit| {
        if last_kept_row == Some(hit.row) {
            return false;
        }
        if hit.has_hooks {
            let ([a, b], _) = registry.tags(hit.shapes);
            if !hooks.filter(a, b) {
                return false;
            }
        }
        last_kept_row = Some(hit.row);
        true
    });
}
