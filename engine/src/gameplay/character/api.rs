//! `World::move_character`: runs the controller among the nearby shapes, and turns its answer into edits.

use super::controller::{Carry, move_and_slide};
use super::gather::{ObstaclePoses, gather_obstacles, is_crowded, solid_shapes};
use super::prediction::ground_motion;
use super::settings::{Character, CharacterParams, Movement};
use super::touched::touched_obstacles;
use crate::definition::{BodyId, BodyKind, Error, Result, ShapeId, check};
use crate::math::{CompactSort, Pose, Vec2, clamp, inverse, max};
use crate::query::QueryHit;
use crate::state::Edit;
use crate::storage::{MassData, Registry, ShapeRecord};
use crate::world::World;

/// The default push force divided by the character's mass, in metres a second squared. That force is about three times
/// its weight on Earth.
const PUSH_ACCELERATION: f32 = 30.0;

/// How far beyond the character's reach a moving body is looked for, in metres. At 60 steps a second, that finds a body
/// that approaches at up to 30 metres a second.
const MOVING_BODY_RANGE: f32 = 0.5;

/// How far the ground is looked for before a move, in skins. It is twice the distance at which ground is touched.
const GROUND_RANGE_SKINS: f32 = 3.0;

/// What the search for obstacles adds to the length of a move, in skins, for the small distances that the controller
/// adds.
const SPARE_RANGE_SKINS: f32 = 4.0;

/// The least that a character moves down to drop through a platform, in skins. It is then inside the platform, which
/// therefore does not hold it in later moves.
const DROP_SKINS: f32 = 3.0;

/// What a move does with an earlier one in the same step.
#[derive(Clone, Copy, PartialEq)]
enum EarlierMove {
    Discard,
    Extend,
}

impl World {
    /// Moves a kinematic body as a character, by as much of `desired`, in world units, as there is room for.
    ///
    /// The body is given a [target](crate::BodyMut::set_target), and gets there in the next step. Call this once
    /// before each step, after setting the motion of any platforms. Gravity is the caller's to add to `desired`.
    ///
    /// A second call before the step starts from the same place, and so discards the first move, though not its pushes
    /// on other bodies. To add to a move, use [`extend_character_move`](Self::extend_character_move).
    ///
    /// # Errors
    /// If the body is not in the world or is not kinematic, or a number is not finite or is out of range.
    pub fn move_character(
        &mut self,
        body: BodyId,
        character: &Character,
        desired: impl Into<Vec2>,
    ) -> Result<Movement> {
        self.run_controller(body, character, desired.into(), EarlierMove::Discard, None)
    }

    /// Does [`move_character`](Self::move_character), and replaces `touched` with every shape that the character met on
    /// its way or touches at its end, once each and in key order.
    ///
    /// # Errors
    /// Those of `move_character`, which leave the list as it was.
    pub fn move_character_into(
        &mut self,
        body: BodyId,
        character: &Character,
        desired: impl Into<Vec2>,
        touched: &mut Vec<QueryHit>,
    ) -> Result<Movement> {
        self.run_controller(body, character, desired.into(), EarlierMove::Discard, Some(touched))
    }

    /// Moves a character on from where [`move_character`](Self::move_character) has sent it in this step, as for a
    /// knock-back after its walk.
    ///
    /// The result's `translation` is that of the moves together, and the rest is of this one. The ground does not carry
    /// the character or bear its weight in this call, so a step's first move must be `move_character`.
    ///
    /// # Errors
    /// Those of `move_character`.
    pub fn extend_character_move(
        &mut self,
        body: BodyId,
        character: &Character,
        desired: impl Into<Vec2>,
    ) -> Result<Movement> {
        self.run_controller(body, character, desired.into(), EarlierMove::Extend, None)
    }

    /// Does [`extend_character_move`](Self::extend_character_move), and replaces `touched` with what this part of the move
    /// touched, as [`move_character_into`](Self::move_character_into) does.
    ///
    /// # Errors
    /// Those of `move_character`, which leave the list as it was.
    pub fn extend_character_move_into(
        &mut self,
        body: BodyId,
        character: &Character,
        desired: impl Into<Vec2>,
        touched: &mut Vec<QueryHit>,
    ) -> Result<Movement> {
        self.run_controller(body, character, desired.into(), EarlierMove::Extend, Some(touched))
    }

    fn run_controller(
        &mut self,
        body: BodyId,
        character: &Character,
        mut desired: Vec2,
        earlier: EarlierMove,
        touched: Option<&mut Vec<QueryHit>>,
    ) -> Result<Movement> {
        let state = self.state();
        let slot = state.registry.body_slot(body)?;
        let unit = state.settings.length_unit;
        let params = character.params(unit)?;
        check::offset("the desired move", desired)?;
        let options = state.registry.bodies[slot].options;
        if options.kind != BodyKind::Kinematic {
            return Err(Error::NotApplicable { what: "a character's move", to: "a body that is not kinematic" });
        }
        if options.frozen || !options.enabled {
            touched.into_iter().for_each(Vec::clear);
            return Ok(Movement::default());
        }
        let pose = state.motion(slot).pose;
        let extends = earlier == EarlierMove::Extend;
        let earlier_target = state.pending.targets.get(&state.registry, slot).filter(|_| extends);
        let start = earlier_target.map_or(Vec2::ZERO, |target| target.position - pose.position);

        let crowded = is_crowded(self, slot);
        let ground = current_ground(self, slot, params, crowded);
        let carry = ground.filter(|_| !extends).map(|ground| Carry {
            platform: ground.target.body,
            translation: ground_motion(state, hit_shape(&state.registry, &ground), &ground),
        });
        let is_on_one_way = ground.is_some_and(|ground| hit_shape(&state.registry, &ground).def().one_way.is_some());
        if params.drop_through && is_on_one_way {
            desired -= params.up * max(desired.dot(params.up) + DROP_SKINS * params.skin, 0.0);
        }

        let range = desired.length()
            + carry.map_or(0.0, |carry| carry.translation.length())
            + params.step_height
            + params.snap_distance
            + SPARE_RANGE_SKINS * params.skin
            + MOVING_BODY_RANGE * unit;
        let platform = ground.map(|ground| ground.target.body);
        let poses = ObstaclePoses::AfterStep { platform, has_moved: start != Vec2::ZERO };
        let obstacles = gather_obstacles(self, slot, start, params, range, poses, crowded);
        let mut path = (character.events || touched.is_some()).then(Vec::new);
        let (movement, blockers) = move_and_slide(&obstacles, carry, desired, path.as_mut());
        let touches = path.map_or(Vec::new(), |path| touched_obstacles(&obstacles, &path));
        let translation = start + movement.translation;

        let mass = options.mass.get().unwrap_or_else(|| mass_of_shapes(&state.registry, slot));
        let push_force = character.push_force.unwrap_or(mass * PUSH_ACCELERATION * unit);
        let dt = state.settings.dt as f32;
        self.body_mut(body)?.set_target(Pose { position: pose.position + translation, ..pose })?;
        self.queue_touches(body, if character.events { &touches } else { &[] }, earlier_target.is_some())?;
        if let Some(touched) = touched {
            list_shapes_once(&touches, touched);
        }

        let mut impulse_left = push_force * dt;
        for hit in blockers {
            impulse_left -= push_body(self, &hit, (start + desired + movement.carried) / dt, impulse_left);
        }
        if let Some(ground) = movement.ground.filter(|_| !extends) {
            // A force beyond the engine's limits is left out and is not an error, since the move has already been made.
            self.body_mut(ground.target.body)?.apply_force_at(params.up * -character.weight, ground.point).ok();
        }
        Ok(Movement { translation, crowded, ..movement })
    }

    /// Has the next step report a move's touches as contact events, with or without those of its earlier moves.
    fn queue_touches(&mut self, body: BodyId, touches: &[(u32, QueryHit)], keep_earlier: bool) -> Result<()> {
        let state = self.state();
        let (shapes, queued) = (&state.registry.shapes, state.touches.pending_of(body.0.slot));
        if touches.is_empty() && queued.is_empty() {
            return Ok(());
        }
        let kept = queued.iter().map(|touch| touch.shapes).filter(|_| keep_earlier);
        let kept = kept.filter(|pair| pair.iter().all(|&shape| shapes.is_live(shape)));
        let all = kept.chain(touches.iter().map(|&(own, hit)| [own, hit.target.shape.0.slot]));
        let mut pairs: Vec<_> = all.map(|pair| pair.map(|shape| ShapeId(shapes.handle(shape)))).collect();
        pairs.compact_sort_by_key(|pair| pair.map(|shape| state.registry.tag(shape.0.slot).sort_key()));
        pairs.dedup();
        self.apply(Edit::Touches(body, pairs))
    }
}

/// Replaces `touched` with one hit on each shape, in key order. Of the character's own shapes, the nearest counts.
fn list_shapes_once(touches: &[(u32, QueryHit)], touched: &mut Vec<QueryHit>) {
    touched.clear();
    touched.extend(touches.iter().map(|&(_, hit)| hit));
    // Adding zero turns -0 into 0.
    let nearer = |a: &QueryHit, b: &QueryHit| (a.distance + 0.0).total_cmp(&(b.distance + 0.0));
    touched.compact_stable_sort_by(|a, b| a.target.sort_key().cmp(&b.target.sort_key()).then(nearer(a, b)));
    touched.dedup_by_key(|hit| hit.target);
}

fn hit_shape<'a>(registry: &'a Registry, hit: &QueryHit) -> &'a ShapeRecord {
    &registry.shapes[hit.target.shape.0.slot]
}

/// What a character stands on before its move. That includes a platform that it is about to drop through.
fn current_ground(world: &World, body: u32, params: CharacterParams, crowded: bool) -> Option<QueryHit> {
    let params = CharacterParams { drop_through: false, ..params };
    gather_obstacles(world, body, Vec2::ZERO, params, GROUND_RANGE_SKINS * params.skin, ObstaclePoses::Now, crowded)
        .ground(Vec2::ZERO)
}

/// The mass that a kinematic body's solid shapes would give it.
fn mass_of_shapes(registry: &Registry, body: u32) -> f32 {
    let shapes = solid_shapes(registry, body).map(|shape| registry.shapes[shape].shared());
    shapes.map(|shape| shape.convex.moments().area as f32 * shape.def.density).sum()
}

/// Brings a dynamic body in a character's way up to the character's `velocity` along the normal. Returns the impulse
/// that it used, which is at most `max_impulse`.
fn push_body(world: &mut World, hit: &QueryHit, velocity: Vec2, max_impulse: f32) -> f32 {
    let state = world.state();
    let slot = hit_shape(&state.registry, hit).body;
    let record = &state.registry.bodies[slot];
    if !record.options.is_dynamic() {
        return 0.0;
    }
    let motion = state.motion(slot);
    let arm = hit.point - state.center_of_mass(slot);
    let lever = if record.options.lock_rotation { 0.0 } else { arm.cross(hit.normal) };
    let MassData { mass, inertia, .. } = state.mass(slot);
    let effective_mass = inverse(inverse(mass) + lever * lever * inverse(inertia));
    let approach_speed = (motion.velocity + arm.perp() * motion.spin - velocity).dot(hit.normal);
    let impulse = clamp(effective_mass * approach_speed, 0.0, max_impulse);
    let pushed =
        world.body_mut(hit.target.body).and_then(|mut body| body.apply_impulse_at(hit.normal * -impulse, hit.point));
    pushed.map_or(0.0, |()| impulse)
}
