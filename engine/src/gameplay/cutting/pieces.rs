//! Makes the parts of a cut body into bodies.
//!
//! Each bit of matter keeps its velocity, so the pieces together keep the body's momentum and angular momentum.

use std::collections::BTreeSet;

use super::attachments::{Acceleration, Piece, limited, move_anchors, share_target};
use super::body_shapes::BodyShapes;
use super::parts::{Part, Parts, Reach, adopt};
use super::report::CutReport;
use crate::definition::limits::{MAX_KEY, MAX_MAGNITUDE, MAX_MASS, MAX_SIZE, MIN_INERTIA, MIN_MASS, MIN_PIECE_KEY};
use crate::definition::{Body, BodyId, BodyKind, Result, Shape, check};
use crate::math::{CompactSort, Vec2, clamp, mix};
use crate::state::{BodyEdit, BodyMotion, Distribution, Edit, check_count};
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
    /// Whether it is dynamic and its shapes have mass.
    has_weight: bool,
    /// Its inertia as a share of what its shapes would give it.
    inertia_share: f32,
    acceleration: Option<Acceleration>,
    first_new_number: u32,
    pub report: CutReport,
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
        let options = record.options.body();
        let inertia_share = options.inertia.zip(mass.as_ref()).map_or(1.0, |(inertia, mass)| {
            let of_shapes = state.mass(body).mass * mass.inertia_per_mass as f32;
            if of_shapes > 0.0 { inertia / of_shapes } else { 1.0 }
        });
        let mut cut = Self {
            id,
            motion: state.motion(body),
            options,
            has_weight: mass.is_some() && shapes.all().any(|shape| shapes.has_weight(shape)),
            mass,
            inertia_share,
            acceleration: Acceleration::of(world, id),
            first_new_number: state.registry.next_shape_number(body),
            report: CutReport::default(),
        };

        for Replacement { old, new } in replacements {
            let old: Vec<_> = old.into_iter().map(|shape| cut.shapes(world).id(shape)).collect();
            cut.report.removed_shapes.extend(&old);
            world.apply(Edit::Recut(old, new))?;
        }
        let registry = &world.state().registry;
        let backwards = std::iter::successors(registry.next_shape(body, None), |&shape| {
            Some(registry.shapes[shape].links.previous)
        });
        let mut new: Vec<u32> = backwards.skip(1).take(count).collect();
        new.reverse();
        cut.report.added_shapes = new.iter().map(|&shape| cut.shapes(world).id(shape)).collect();
        Ok((cut, new))
    }

    pub fn shapes<'a>(&self, world: &'a World) -> BodyShapes<'a> {
        BodyShapes { world, body: self.id.0.slot }
    }

    pub fn is_dynamic(&self) -> bool {
        self.mass.is_some()
    }

    /// Whether a part would bring some of the body's mass with it. One that does not cannot be a body, since a body
    /// with no weight is given some.
    pub fn has_weight(&self, body: BodyShapes, shapes: &[u32]) -> bool {
        !self.has_weight || shapes.iter().any(|&shape| body.has_weight(shape))
    }

    /// The parts that hold the `touched` shapes and have weight: first those that can be bodies, and then the slivers.
    /// The largest part never counts as a sliver, and is left out unless the body is dynamic.
    pub fn parts(&self, world: &World, touched: &[u32], is_cut: impl Fn(u32, u32) -> bool) -> (Vec<Part>, Vec<Part>) {
        let (body, reach) =
            (self.shapes(world), if self.is_dynamic() { Reach::Complete } else { Reach::AllButLargest });
        let Parts { mut found, has_larger } = Parts::find(body, touched, reach, is_cut);
        found.retain(|part| self.has_weight(body, &part.shapes));
        let largest = if has_larger || found.is_empty() { None } else { Some(found.remove(0)) };
        let (slivers, sound): (Vec<_>, _) = found.into_iter().partition(|part| part.is_sliver(body));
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
        parts.compact_stable_sort_by(|a, b| b.area.total_cmp(&a.area));
        parts.split_off(1)
    }

    /// Takes shapes off the body.
    pub fn remove_shapes(&mut self, world: &mut World, shapes: &[u32]) -> Result<()> {
        for &shape in shapes {
            let id = self.shapes(world).id(shape);
            if self.shapes(world).record(shape).number < self.first_new_number {
                self.report.removed_shapes.push(id);
            }
            world.remove_shape(id)?;
        }
        Ok(())
    }

    /// Makes each part a body of this kind, and brings the rest of the body up to date.
    pub fn finish(mut self, world: &mut World, parts: &[Part], kind: BodyKind) -> Result<CutReport> {
        let mut pieces = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let (piece, origin) = self.piece(self.shapes(world), part, kind);
            pieces.push(Piece { part, id: world.insert(piece.key(self.piece_key(world, index)))?, origin });
        }
        if !parts.is_empty() {
            move_anchors(world, self.id, &pieces)?;
            share_target(world, self.id, &pieces)?;
        }
        parts.iter().try_for_each(|part| self.remove_shapes(world, &part.shapes))?;
        if let Some(whole) = &self.mass {
            let rest = distribution(self.shapes(world), self.shapes(world).all());
            let center_of_mass =
                self.options.center_of_mass.map(|center| limited(center + (rest.center - whole.center), MAX_SIZE));
            let options = Body { center_of_mass, ..self.scaled_options(&rest) };
            world.apply(Edit::Body(self.id, BodyEdit::Options(BodyOptions::of(&options))))?;
            world.body_mut(self.id)?.set_velocity(self.velocity_at(rest.center))?;
        }
        self.report.pieces = pieces.into_iter().map(|piece| piece.id).collect();
        if let Some(acceleration) = self.acceleration.filter(|_| !parts.is_empty()) {
            self.report.pieces.iter().chain([&self.id]).try_for_each(|&body| acceleration.impose(world, body))?;
        }
        self.report.added_shapes.retain(|&shape| world.shape(shape).is_ok());
        Ok(self.report)
    }

    /// A piece's definition, and its origin in the body's frame, which is its centre of mass.
    fn piece(&self, body: BodyShapes, part: &Part, kind: BodyKind) -> (Body, Vec2) {
        let (mass, pose) = (distribution(body, part.shapes.iter().copied()), self.motion.pose);
        let fits = |&origin: &Vec2| {
            let mut offsets = part.shapes.iter().map(|&shape| body.record(shape).offset);
            check::position("position", pose.to_world(origin)).is_ok()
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
    ///
    /// If the body was given an inertia, the part that is due to its spin is scaled as that inertia is. The pieces'
    /// orbits then carry the right share of the angular momentum.
    fn velocity_at(&self, point: Vec2) -> Vec2 {
        let BodyMotion { pose, velocity, spin } = self.motion;
        let arm = pose.rotation().apply(point - self.mass.as_ref().map_or(Vec2::ZERO, |mass| mass.center));
        limited(velocity + arm.perp() * (spin * self.inertia_share), MAX_MAGNITUDE)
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
}

fn distribution(body: BodyShapes, shapes: impl Iterator<Item = u32> + Clone) -> Distribution {
    Distribution::of(shapes.map(|shape| body.record(shape)).filter(|record| record.def().enabled))
}
