//! Moves a character: gathers its surroundings, and turns the controller's answer into edits.

use super::{Character, CharacterParams, Movement, Mover, Obstacle, Surroundings};
use crate::definition::{BodyId, BodyKind, Error, Result, check};
use crate::geometry::{Placed, separation};
use crate::math::{Bounds, Pose, Position, Vec2, clamp, inverse, max};
use crate::narrowphase::PLATFORM_COSINE;
use crate::query::QueryHit;
use crate::storage::{BodySet, ShapeRecord};
use crate::world::World;

/// The default push, in metres a second squared of the character's own mass: three times its weight on Earth.
const PUSH: f32 = 30.0;

/// How far off a moving body is looked for, in metres. At 60 steps a second it is found up to 30 metres a second.
const LOOKOUT: f32 = 0.5;

impl World {
    /// Moves a kinematic body as a character, by as much of `desired`, in world units, as there is room for.
    ///
    /// The body is given a [target](crate::BodyMut::set_target), and gets there in the next step. Call this once
    /// before each step, after setting the motion of any platforms. Gravity is the caller's to add to `desired`.
    ///
    /// # Errors
    /// If the body is not in the world or is not kinematic, or a number is not finite or is out of range.
    pub fn move_character(
        &mut self,
        body: BodyId,
        character: &Character,
        desired: impl Into<Vec2>,
    ) -> Result<Movement> {
        let (state, desired) = (self.state(), desired.into());
        let (slot, unit) = (state.registry.body_slot(body)?, state.settings.length_unit);
        let (rules, options, pose) =
            (character.rules(unit)?, state.registry.bodies[slot].options, state.motion(slot).pose);
        check::offset("the desired move", desired)?;
        if options.kind != BodyKind::Kinematic {
            return Err(Error::NotApplicable { what: "a character's move", to: "a body that is not kinematic" });
        }
        if options.frozen || !options.enabled {
            return Ok(Movement::default());
        }

        let ground = self
            .surroundings(slot, CharacterParams { drop_through: false, ..rules }, 3.0 * rules.skin, None)
            .ground(Vec2::ZERO);
        let carry = ground.map(|ground| (ground.target.body, self.carry(&ground)));
        let is_dropping =
            rules.drop_through && ground.is_some_and(|ground| self.record_of(&ground).def().one_way.is_some());
        // Once it is in a platform, that platform no longer holds it.
        let desired =
            if is_dropping { desired - rules.up * max(desired.dot(rules.up) + 3.0 * rules.skin, 0.0) } else { desired };
        let carried = carry.map_or(0.0, |(_, by)| by.length());
        let reach = desired.length() + carried + rules.step + rules.snap + 4.0 * rules.skin + LOOKOUT * unit;
        let around = self.surroundings(slot, rules, reach, Some(carry.map(|(platform, _)| platform)));
        let (movement, blockers) = Mover::run(&around, carry, desired);

        let weight = |shape: u32| {
            let spec = state.registry.shapes[shape].shared();
            spec.convex.moments().area as f32 * spec.def.density
        };
        let own_mass = options.mass.unwrap_or_else(|| self.solid_shapes(slot).map(weight).sum());
        let (dt, force) = (state.settings.dt as f32, character.push_force.unwrap_or(own_mass * PUSH * unit));
        self.body_mut(body)?.set_target(Pose { position: pose.position + movement.translation, ..pose })?;
        let mut budget = force * dt;
        for hit in blockers {
            budget -= self.push(&hit, (desired + movement.carried) / dt, budget);
        }
        if let Some(ground) = movement.ground {
            // Beyond the limits a push is left out, since the move itself has been made.
            self.body_mut(ground.target.body)?.apply_force_at(rules.up * -character.weight, ground.point).ok();
        }
        Ok(movement)
    }

    fn record_of(&self, hit: &QueryHit) -> &ShapeRecord {
        &self.state().registry.shapes[hit.target.shape.0.slot]
    }

    fn solid_shapes(&self, body: u32) -> impl Iterator<Item = u32> {
        let registry = &self.state().registry;
        registry.shapes_of(body).filter(|&shape| {
            let shape = registry.shapes[shape].def();
            shape.enabled && !shape.sensor
        })
    }

    /// Where a body will be after the next step, if nothing gets in its way.
    fn next_pose(&self, body: u32) -> Pose {
        let (state, record) = (self.state(), &self.state().registry.bodies[body]);
        let now = state.motion(body);
        match state.pending.targets.get(&state.registry, body) {
            Some(target) if !record.options.frozen => target,
            _ if !matches!(record.set, BodySet::Awake(_)) => now.pose,
            _ => {
                let center = state.center_of_mass(body) + now.velocity * state.settings.dt as f32;
                let angle = now.pose.angle + f64::from(now.spin) * state.settings.dt;
                Pose::new(Pose::new(center, angle).to_world(-record.mass.center), angle)
            }
        }
    }

    /// How far the ground under a character moves in the next step.
    fn carry(&self, ground: &QueryHit) -> Vec2 {
        let (state, record) = (self.state(), self.record_of(ground));
        let (now, next) = (state.motion(record.body).pose, self.next_pose(record.body));
        let arm = now.to_local(ground.point);
        let belt = ground.normal.perp() * (-record.def().surface_speed * state.settings.dt as f32);
        (next.to_world(arm) - now.to_world(arm)) + belt
    }

    /// What lies within `reach` of a character: where it is now, or with `ahead`, where it will be after the step.
    ///
    /// Of dynamic bodies, only the platform in `ahead` is moved on. The others will be stopped by the character.
    fn surroundings(
        &self,
        body: u32,
        rules: CharacterParams,
        reach: f32,
        ahead: Option<Option<BodyId>>,
    ) -> Surroundings<'_> {
        let (state, mut obstacles) = (self.state(), Vec::new());
        let (origin, mut depth) = (state.motion(body).pose.position, f32::MIN);
        for shape in self.solid_shapes(body) {
            let (own, first) = (state.placed(shape), obstacles.len());
            let lowest = own.center + own.rotation.apply(own.convex.support(own.rotation.apply_inverse(-rules.up)));
            depth = max(depth, own.convex.radius + (origin - lowest).dot(rules.up));
            self.view().near(own.bounds(reach), |found| {
                if state.registry.may_collide(shape, found.slot)
                    && own.bounds(reach).overlaps(&self.bounds_of(found.slot))
                {
                    obstacles.extend(self.obstacle(own, found.slot, &rules, ahead));
                }
            });
            obstacles[first..].sort_unstable_by_key(|obstacle: &Obstacle| obstacle.tag.sort_key());
        }
        let feet: Position = if obstacles.is_empty() { origin } else { origin - rules.up * depth };
        Surroundings { obstacles, rules, feet }
    }

    /// Its tight box. The loose ones that a search goes by must not reach a result.
    fn bounds_of(&self, shape: u32) -> Bounds {
        self.state().placed(shape).bounds(0.0)
    }

    /// A shape as an obstacle, unless the character is passing through it.
    fn obstacle<'a>(
        &'a self,
        own: Placed<'a>,
        shape: u32,
        rules: &CharacterParams,
        ahead: Option<Option<BodyId>>,
    ) -> Option<Obstacle<'a>> {
        let (state, record) = (self.state(), &self.state().registry.shapes[shape]);
        let (now, tag, spec) = (state.placed(shape), state.registry.tag(shape), record.shared());
        let mut solid_side = None;
        if spec.is_one_sided() {
            let right = now.rotation.apply(-Vec2::Y);
            // One that it is coming through from behind takes hold only when it is within a step of being clear.
            let apart = separation(&now, &own);
            let is_nearly_out = apart.normal.dot(right) > 0.9 && apart.distance > -max(rules.step, 4.0 * rules.skin);
            if right.dot(own.center - now.center) < 0.0 || (apart.distance < 0.0 && !is_nearly_out) {
                return None;
            }
            solid_side = Some((right, -0.01));
        }
        if let Some(side) = spec.def.one_way.and_then(Vec2::normalized) {
            if rules.drop_through || separation(&now, &own).distance < -0.5 * rules.skin {
                return None;
            }
            solid_side = Some((now.rotation.apply(record.local.rotation.apply_inverse(side)), PLATFORM_COSINE));
        }
        let yields = state.registry.bodies[record.body].options.is_dynamic();
        let moves = ahead.is_some_and(|platform| !yields || platform == Some(tag.body));
        let next = moves.then(|| self.next_pose(record.body));
        let other = next.map_or(now, |pose| Placed::on_body(now.convex, record.local, pose.position, pose.rotation()));
        Some(Obstacle { own, other, tag, solid_side, yields })
    }

    /// Brings a dynamic body in a character's way up to its speed, with an impulse of at most `most`, which it returns.
    fn push(&mut self, hit: &QueryHit, velocity: Vec2, most: f32) -> f32 {
        let (state, body) = (self.state(), self.record_of(hit).body);
        let (record, now, arm) =
            (&state.registry.bodies[body], state.motion(body), hit.point - state.center_of_mass(body));
        if !record.options.is_dynamic() {
            return 0.0;
        }
        let lever = if record.options.lock_rotation { 0.0 } else { arm.cross(hit.normal) };
        let mass = inverse(inverse(record.mass.mass) + lever * lever * inverse(record.mass.inertia));
        let impulse = clamp(mass * (now.velocity + arm.perp() * now.spin - velocity).dot(hit.normal), 0.0, most);
        let pushed =
            self.body_mut(hit.target.body).and_then(|mut body| body.apply_impulse_at(hit.normal * -impulse, hit.point));
        pushed.map_or(0.0, |()| impulse)
    }
}
