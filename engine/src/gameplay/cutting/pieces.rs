//! Makes the parts of a cut body into bodies.
//!
//! Each bit of matter keeps its velocity, so the pieces together keep the body's momentum and angular momentum.

use std::collections::BTreeSet;

use super::parts::{BodyShapes, Part, Parts, Reach, adopt};
use crate::definition::limits::{
    MAX_COORDINATE, MAX_KEY, MAX_MAGNITUDE, MAX_MASS, MAX_SIZE, MIN_INERTIA, MIN_MASS, MIN_PIECE_KEY,
};
use crate::definition::{Body, BodyId, BodyKind, Result, Shape, ShapeId, check};
use crate::math::{Vec2, clamp, mix};
use crate::state::{BodyEdit, BodyMotion, Distribution, Edit, Grab, check_count};
use crate::storage::BodyOptions;
use crate::world::World;

/// Some shapes of a body, by slot, and what is to take their place.
pub(super) struct Replacement {
    pub old: Vec<u32>,
    pub new: Vec<Shape>,
}

/// A cut in progress, with what the body was before it.
pub(super) struct Cut {
    pub id: BodyId,
    motion: BodyMotion,
    /// It has no shapes.
    options: Body,
    /// Only a dynamic body has one.
    mass: Option<Distribution>,
}

impl Cut {
    /// Replaces the shapes, and returns the slots of the new ones in order. After this, no phase of the cut can fail.
    pub fn begin(world: &mut World, id: BodyId, replacements: Vec<Replacement>) -> Result<(Self, Vec<u32>)> {
        let (state, body) = (world.state(), id.0.slot);
        let (shapes, record) = (BodyShapes { world, body }, &state.registry.bodies[body]);
        // Each shape may become a piece, and is in the world twice while it moves there.
        let count = replacements.iter().map(|replacement| replacement.new.len()).sum::<usize>();
        let most = record.shape_count as usize + count;
        check_count("shapes", state.registry.shapes.len() + count + most)?;
        check_count("bodies", state.registry.bodies.len() + most)?;
        let mass = (record.options.kind == BodyKind::Dynamic).then(|| distribution(shapes, shapes.all()));
        let cut = Self { id, motion: state.motion(body), options: record.options.body(), mass };

        for Replacement { old, new } in replacements {
            let old = old.into_iter().map(|shape| ShapeId(world.state().registry.shapes.handle(shape))).collect();
            world.apply(Edit::Recut(old, new))?;
        }
        let registry = &world.state().registry;
        let backwards = std::iter::successors(registry.next_shape(body, None), |&shape| {
            Some(registry.shapes[shape].links.previous)
        });
        let mut new: Vec<u32> = backwards.skip(1).take(count).collect();
        new.reverse();
        Ok((cut, new))
    }

    pub fn shapes<'a>(&self, world: &'a World) -> BodyShapes<'a> {
        BodyShapes { world, body: self.id.0.slot }
    }

    pub fn is_dynamic(&self) -> bool {
        self.mass.is_some()
    }

    /// The parts that hold the `touched` shapes: first those that can be bodies, and then the slivers. The largest part
    /// never counts as a sliver, and is left out unless the body is dynamic.
    pub fn parts(&self, world: &World, touched: &[u32], is_cut: impl Fn(u32, u32) -> bool) -> (Vec<Part>, Vec<Part>) {
        let reach = if self.is_dynamic() { Reach::Complete } else { Reach::AllButLargest };
        let Parts { mut found, has_larger } = Parts::find(self.shapes(world), touched, reach, is_cut);
        let largest = if has_larger || found.is_empty() { None } else { Some(found.remove(0)) };
        let (slivers, sound): (Vec<_>, _) = found.into_iter().partition(|part| part.is_sliver(self.shapes(world)));
        (largest.into_iter().filter(|_| self.is_dynamic()).chain(sound).collect(), slivers)
    }

    /// Shares out all of the body's shapes among some parts. Returns those that are to leave: all but the largest.
    pub fn share_out(&self, world: &World, mut parts: Vec<Part>, is_cut: impl Fn(u32, u32) -> bool) -> Vec<Part> {
        if parts.len() < 2 {
            return Vec::new();
        }
        let body = self.shapes(world);
        let owned: BTreeSet<u32> = parts.iter().flat_map(|part| part.shapes.iter().copied()).collect();
        let (bulk, others): (Vec<u32>, _) =
            body.all().filter(|shape| !owned.contains(shape)).partition(|&shape| body.is_bulk(shape));
        let islands = Parts::find(body, &bulk, Reach::Complete, is_cut).found.into_iter().map(|part| part.shapes);
        adopt(body, &mut parts, islands.chain(others.into_iter().map(|shape| vec![shape])).collect());
        parts.sort_by(|a, b| b.area.total_cmp(&a.area));
        parts.split_off(1)
    }

    /// Makes each part a body of this kind, and brings the rest of the body up to date.
    pub fn finish(&self, world: &mut World, parts: &[Part], kind: BodyKind) -> Result<Vec<BodyId>> {
        let mut pieces = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let (piece, origin) = self.piece(self.shapes(world), part, kind);
            pieces.push((world.insert(piece.key(self.piece_key(world, index)))?, origin));
        }
        if !parts.is_empty() {
            self.move_anchors(world, parts, &pieces)?;
        }
        for &shape in parts.iter().flat_map(|part| &part.shapes) {
            world.remove_shape(ShapeId(world.state().registry.shapes.handle(shape)))?;
        }
        if let Some(whole) = &self.mass {
            let rest = distribution(self.shapes(world), self.shapes(world).all());
            let center_of_mass =
                self.options.center_of_mass.map(|center| limited(center + (rest.center - whole.center), MAX_SIZE));
            let options = Body { center_of_mass, ..self.scaled_options(&rest) };
            world.apply(Edit::Body(self.id, BodyEdit::Options(BodyOptions::of(&options))))?;
            world.body_mut(self.id)?.set_velocity(self.velocity_at(rest.center))?;
        }
        Ok(pieces.into_iter().map(|(id, _)| id).collect())
    }

    /// A piece's definition, and its origin in the body's frame, which is its centre of mass.
    fn piece(&self, body: BodyShapes, part: &Part, kind: BodyKind) -> (Body, Vec2) {
        let (mass, pose) = (distribution(body, part.shapes.iter().copied()), self.motion.pose);
        let fits = |&origin: &Vec2| {
            let position = pose.to_world(origin);
            let anchors = body.world.state().registry.joints_of(body.body).flat_map(|joint| {
                let joint = body.world.state().registry.joints[joint].def();
                [joint.anchor_a, joint.anchor_b]
            });
            let mut offsets = part.shapes.iter().map(|&shape| body.record(shape).offset).chain(anchors);
            position.x.abs() <= MAX_COORDINATE
                && position.y.abs() <= MAX_COORDINATE
                && offsets.all(|offset| check::offset("offset", offset - origin).is_ok())
        };
        let origin = Some(mass.center).filter(fits).unwrap_or_default();
        let options = Body { kind, center_of_mass: None, ..self.scaled_options(&mass) };
        let shapes = part.shapes.iter().map(|&shape| body.record(shape).definition());
        let piece = (options.at(pose.to_world(origin)).angle(pose.angle))
            .velocity(self.velocity_at(if kind == BodyKind::Dynamic { mass.center } else { origin }))
            .spin(self.motion.spin)
            .shapes(shapes.map(|shape| Shape { offset: shape.offset - origin, ..shape }));
        (piece, origin)
    }

    /// The body's options, with a mass or an inertia of its own scaled down to that of a part.
    fn scaled_options(&self, part: &Distribution) -> Body {
        let Some(whole) = &self.mass else { return Body { mass: None, inertia: None, ..self.options.clone() } };
        let share = part.mass / whole.mass;
        let scale = |value: f32, factor: f64, least: f64| clamp(f64::from(value) * factor, least, MAX_MASS) as f32;
        let inertia_share =
            if whole.inertia_per_mass > 0.0 { share * part.inertia_per_mass / whole.inertia_per_mass } else { share };
        Body {
            mass: self.options.mass.map(|mass| scale(mass, share, MIN_MASS)),
            inertia: self.options.inertia.map(|inertia| scale(inertia, inertia_share, MIN_INERTIA)),
            ..self.options.clone()
        }
    }

    /// The velocity that the body had at a point of its frame.
    fn velocity_at(&self, point: Vec2) -> Vec2 {
        let BodyMotion { pose, velocity, spin } = self.motion;
        let arm = pose.rotation().apply(point - self.mass.as_ref().map_or(Vec2::ZERO, |mass| mass.center));
        limited(velocity + arm.perp() * spin, MAX_MAGNITUDE)
    }

    /// A free key that depends only on the body's key, the step and the piece's rank by size.
    fn piece_key(&self, world: &World, index: usize) -> u64 {
        let state = world.state();
        let mut hash = [state.registry.bodies[self.id.0.slot].key, state.steps, index as u64].into_iter().fold(0, mix);
        loop {
            let key = MIN_PIECE_KEY + hash % (MAX_KEY - MIN_PIECE_KEY + 1);
            if world.find_body(key).is_none() {
                return key;
            }
            hash = mix(hash, 1);
        }
    }

    /// Moves each joint, and the grab, to the piece that is nearest to its anchor, unless the rest of the body is as near.
    fn move_anchors(&self, world: &mut World, parts: &[Part], pieces: &[(BodyId, Vec2)]) -> Result<()> {
        let leaving: BTreeSet<u32> = parts.iter().flat_map(|part| part.shapes.iter().copied()).collect();
        let holder = |world: &World, anchor: Vec2| {
            let body = self.shapes(world);
            let distances = parts.iter().zip(pieces).flat_map(|(part, &piece)| {
                let solid = part.shapes.iter().filter(move |&&shape| body.record(shape).is_solid());
                solid.map(move |&shape| (body.placed(shape).distance_to(anchor.into()).0, piece))
            });
            let (distance, (id, origin)) = distances.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
            (!body.any_within(anchor, distance, |shape| !leaving.contains(&shape))).then_some((id, anchor - origin))
        };
        for id in world.body(self.id)?.joints().collect::<Vec<_>>() {
            let mut joint = world.joint(id)?.definition();
            let (body, anchor) = if joint.a == self.id {
                (&mut joint.a, &mut joint.anchor_a)
            } else {
                (&mut joint.b, &mut joint.anchor_b)
            };
            if let Some(moved) = holder(world, *anchor) {
                (*body, *anchor) = moved;
                world.apply(Edit::MoveJoint(id, joint))?;
            }
        }
        if let Some(grab) = world.grab_of(self.id)
            && let Some((piece, anchor)) = holder(world, grab.anchor)
        {
            world.release(self.id);
            world.apply(Edit::Body(piece, BodyEdit::Grab(Grab { anchor: limited(anchor, MAX_SIZE), ..grab })))?;
        }
        Ok(())
    }
}

fn distribution(body: BodyShapes, shapes: impl Iterator<Item = u32> + Clone) -> Distribution {
    Distribution::of(shapes.map(|shape| body.record(shape)).filter(|record| record.def().enabled))
}

fn limited(vector: Vec2, limit: f32) -> Vec2 {
    Vec2::new(clamp(vector.x, -limit, limit), clamp(vector.y, -limit, limit))
}
