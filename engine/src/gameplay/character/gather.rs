//! Collects the shapes near a character that can block it.

use std::ops::ControlFlow;

use super::obstacles::{Obstacle, Obstacles};
use super::prediction::next_pose;
use super::settings::CharacterParams;
use crate::definition::limits::MAX_CHARACTER_OVERLAPS;
use crate::definition::{BodyId, BodyKind};
use crate::geometry::{Placed, separation};
use crate::math::{CompactSort, Vec2, max};
use crate::narrowphase::{SolidSide, SolidSides};
use crate::state::State;
use crate::storage::{Registry, ShapeRecord};
use crate::world::World;

/// A character that overlaps a one-sided segment is blocked only if the cosine between their separation's normal and
/// the segment's solid side is above this, which is about 26 degrees.
const SEGMENT_EXIT_COSINE: f32 = 0.9;

/// The character's overlap with such a segment must also be less than its step height or, if that is more, this many
/// skins.
const SEGMENT_DEPTH_SKINS: f32 = 4.0;

/// A character that is deeper than this in a one-way platform, in skins, is passing through it.
const PLATFORM_DEPTH_SKINS: f32 = 0.5;

/// Where the obstacles are taken to be.
#[derive(Clone, Copy)]
pub(super) enum ObstaclePoses {
    Now,
    /// Where they will be after the next step. Of the dynamic bodies, only the `platform` that the character stands on
    /// is moved, since the character will stop the others.
    AfterStep {
        platform: Option<BodyId>,
        /// Whether an earlier move has already taken the character into that step.
        has_moved: bool,
    },
}

/// The slots of a body's shapes that are enabled and are not sensors.
pub(super) fn solid_shapes(registry: &Registry, body: u32) -> impl Iterator<Item = u32> {
    registry.shapes_of(body).filter(|&shape| registry.shapes[shape].is_solid())
}

/// A kinematic shape of up to this extent may be another character's. A larger one is a platform or a door.
fn max_peer_extent(character: &Placed) -> f32 {
    4.0 * character.convex.max_extent()
}

/// A shape's extent, if its body is kinematic.
fn kinematic_extent(registry: &Registry, shape: &ShapeRecord) -> Option<f32> {
    (registry.bodies[shape.body].options.kind == BodyKind::Kinematic).then(|| shape.convex().max_extent())
}

/// Whether a shape of a character overlaps [`MAX_CHARACTER_OVERLAPS`] of other characters, as on a spawn point.
pub(super) fn is_crowded(world: &World, body: u32) -> bool {
    let (state, registry) = (world.state(), &world.state().registry);
    solid_shapes(registry, body).any(|shape| {
        let (character, filter) = (state.placed(shape), &registry.shapes[shape].def().filter);
        let classes = registry.classes.matching(|class| class.filter.meets(filter) && class.kinematic_extent.is_some());
        let mut count = 0;
        let search = world.view().try_near(character.bounds(&registry.box_space, 0.0), classes, |other| {
            let overlaps = registry.may_collide(shape, other.slot)
                && kinematic_extent(registry, other.record).is_some_and(|extent| extent <= max_peer_extent(&character))
                && separation(&character, &state.placed(other.slot)).distance < 0.0;
            count += usize::from(overlaps);
            if count < MAX_CHARACTER_OVERLAPS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        search.is_break()
    })
}

/// The obstacles within `range` of the shapes of a character's body, once that has moved by `start`. A `crowded` one
/// has no other characters among them.
pub(super) fn gather_obstacles(
    world: &World,
    body: u32,
    start: Vec2,
    params: CharacterParams,
    range: f32,
    poses: ObstaclePoses,
    crowded: bool,
) -> Obstacles<'_> {
    let state = world.state();
    let origin = state.motion(body).pose.position + start;
    let mut list: Vec<Obstacle> = Vec::new();
    let mut origin_height = f32::MIN;
    for shape in solid_shapes(&state.registry, body) {
        let mut character = state.placed(shape);
        character.center += start;
        let local_down = character.rotation.apply_inverse(-params.up);
        let lowest_corner = character.center + character.rotation.apply(character.convex.support(local_down));
        origin_height = max(origin_height, character.convex.radius + (origin - lowest_corner).dot(params.up));

        let first = list.len();
        let (filter, max_peer_extent) = (&state.registry.shapes[shape].def().filter, max_peer_extent(&character));
        let is_passed = |extent: Option<f32>| crowded && extent.is_some_and(|extent| extent <= max_peer_extent);
        let classes =
            state.registry.classes.matching(|class| class.filter.meets(filter) && !is_passed(class.kinematic_extent));
        world.view().near(character.bounds(&state.registry.box_space, range), classes, |other| {
            // The search goes by fat boxes, which must not affect a result, so the shapes' own are tested too.
            if state.registry.may_collide(shape, other.slot)
                && !is_passed(kinematic_extent(&state.registry, other.record))
                && character.is_box_within(range, &state.placed(other.slot))
            {
                list.extend(as_obstacle(state, (shape, character), other.slot, &params, poses));
            }
        });
        list[first..].compact_sort_by_key(|obstacle| obstacle.tag.sort_key());
    }
    let feet = if list.is_empty() { origin } else { origin - params.up * origin_height };
    Obstacles { list, params, feet }
}

/// A shape as an obstacle to one shape of the character, unless the character is passing through it.
fn as_obstacle<'a>(
    state: &'a State,
    (character_slot, character): (u32, Placed<'a>),
    slot: u32,
    params: &CharacterParams,
    poses: ObstaclePoses,
) -> Option<Obstacle<'a>> {
    let record = &state.registry.shapes[slot];
    let mut shape = state.placed(slot);
    // The shape at the moment at which the character starts. That decides whether it is passing through.
    let mut at_start = shape;
    let tag = state.registry.tag(slot);
    let is_dynamic = state.registry.bodies[record.body].options.is_dynamic();
    if let ObstaclePoses::AfterStep { platform, has_moved } = poses
        && (!is_dynamic || platform == Some(tag.body))
    {
        let pose = next_pose(state, record.body);
        shape = Placed::on_body(shape.convex, record.local, pose.position, pose.rotation());
        if has_moved {
            at_start = shape;
        }
    }

    let sides = SolidSides::of(record, at_start.rotation);
    if sides.segment.is_some_and(|side| is_passing_segment(&character, &at_start, side, params))
        || (sides.platform.is_some() && is_passing_platform(&character, &at_start, params))
    {
        return None;
    }
    Some(Obstacle { character, character_slot, shape, tag, solid_side: sides.platform.or(sides.segment), is_dynamic })
}

/// A character that comes through a one-sided segment from behind is blocked only once it is within its step height of
/// being clear.
fn is_passing_segment(character: &Placed, segment: &Placed, side: SolidSide, params: &CharacterParams) -> bool {
    if !side.faces(character.center - segment.center) {
        return true;
    }
    let separation = separation(segment, character);
    let is_nearly_clear = separation.normal.dot(side.direction) > SEGMENT_EXIT_COSINE
        && separation.distance > -max(params.step_height, SEGMENT_DEPTH_SKINS * params.skin);
    separation.distance < 0.0 && !is_nearly_clear
}

fn is_passing_platform(character: &Placed, platform: &Placed, params: &CharacterParams) -> bool {
    params.drop_through || separation(platform, character).distance < -PLATFORM_DEPTH_SKINS * params.skin
}
