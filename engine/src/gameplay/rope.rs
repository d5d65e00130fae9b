//! Ropes that wrap round corners: chains of capsules on the exact solver.
//!
//! Reeling changes the length of every link, and never their number. So a rope keeps its handles for life, and all its
//! state is in the world.
//!
//! A taut chain is straight, and would push like a rod. So the holder is free to slide up the line of the last link. That
//! link can then turn over and let the holder slide away, which a *leash* prevents: a slack joint from the holder to an
//! earlier link, a little longer than the rope between them.

use crate::definition::limits::{MAX_MASS, MAX_SIZE, MIN_MASS, MIN_SIZE};
use crate::definition::{
    Body, BodyId, Error, Filter, Geometry, Joint, JointId, Result, Shape, ShapeId, Solver, Spring, check, setters,
};
use crate::math::{Position, Vec2, clamp, max, min};
use crate::state::{Edit, check_count};
use crate::world::World;

/// The most links that a rope has by default, and the most that it can be given.
const DEFAULT_LINKS: u32 = 32;
const MAX_LINKS: u32 = 256;

/// In metres.
const DEFAULT_RADIUS: f32 = 0.04;

/// The speed of the fastest winch, in metres a second. A faster change of length is a jump, which gives no momentum.
const MAX_REELING_SPEED: f32 = 30.0;

/// The frequency of the spring that keeps the last link with the holder when the rope is slack. It acts on one link's
/// mass, so it can lift the rope and hardly pushes the holder. The value was found by trial.
const SLACK_HERTZ: f32 = 5.0;

/// The leash spans one link in this many. A slack rope gives about twice that length before it has to bend.
const LINKS_PER_LEASHED_LINK: usize = 8;

/// By default a rope weighs this share of its heavier end: too little to drag it about, and enough not to whip.
const DEFAULT_MASS_SHARE: f32 = 0.05;

/// The definition of a rope that collides, and so wraps round corners and unwraps, for [`World::insert_rope`].
///
/// It starts straight and taut between its anchors. It passes through body b, its holder. It collides with body a, but
/// for its first link, so put anchor a on that body's surface, as a grappling hook is.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Rope {
    /// The body that it is hooked to.
    pub a: BodyId,
    /// The body that holds it.
    pub b: BodyId,
    /// Where it holds a, in a's frame.
    #[cfg_attr(feature = "serde", serde(default))]
    pub anchor_a: Vec2,
    /// Where it holds b, in b's frame.
    #[cfg_attr(feature = "serde", serde(default))]
    pub anchor_b: Vec2,
    /// How many links it has, up to 256. By default 32, or fewer if they would be shorter than they are thick.
    pub links: Option<u32>,
    /// Half its thickness. By default 4 cm.
    pub radius: Option<f32>,
    /// Its whole mass, at any length. By default a twentieth of its heavier end's, or 1 if neither is dynamic.
    pub mass: Option<f32>,
    /// Its coefficient of friction; 0 by default, so that it runs freely over corners.
    #[cfg_attr(feature = "serde", serde(default))]
    pub friction: f32,
    /// Which shapes it meets. By default all but those of the group `i32::MIN`, which is its own. The filter must keep
    /// its links from meeting each other.
    #[cfg_attr(feature = "serde", serde(default = "Rope::default_filter"))]
    pub filter: Filter,
    /// The first of its keys. With n links it takes n keys of bodies from here on, and 2 n + 1 keys of joints.
    pub key: Option<u64>,
    /// The user data of its bodies, shapes and joints.
    #[cfg_attr(feature = "serde", serde(default))]
    pub user_data: u64,
}

impl Rope {
    /// A rope between the origins of two bodies.
    pub fn new(a: BodyId, b: BodyId) -> Self {
        Self {
            a,
            b,
            anchor_a: Vec2::ZERO,
            anchor_b: Vec2::ZERO,
            links: None,
            radius: None,
            mass: None,
            friction: 0.0,
            filter: Self::default_filter(),
            key: None,
            user_data: 0,
        }
    }

    fn default_filter() -> Filter {
        Filter::default().group(i32::MIN)
    }

    /// Sets both anchors, each in its own body's frame.
    #[must_use]
    pub fn anchors(self, a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        Self { anchor_a: a.into(), anchor_b: b.into(), ..self }
    }

    setters! {
        links(count: u32) = Some(count);
        radius(radius: f32) = Some(radius);
        mass(mass: f32) = Some(mass);
        friction(coefficient: f32) = coefficient;
        filter(filter: Filter) = filter;
        key(key: u64) = Some(key);
        user_data(data: u64) = data;
    }
}

/// The handles of a rope's bodies and joints. They never change, so this holds through rollbacks as any handle does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RopeParts {
    links: Vec<BodyId>,
    hinges: Vec<JointId>,
    leash: JointId,
}

impl RopeParts {
    /// Its links, from a to b.
    pub fn links(&self) -> &[BodyId] {
        &self.links
    }

    /// Its hinges, from the one on a to the one on b. Any of them gives the rope's tension. To make the rope breakable,
    /// give the first a `break_force`. The last is a wheel joint, which also lets b slide up a slack rope.
    pub fn hinges(&self) -> &[JointId] {
        &self.hinges
    }
}

impl World {
    /// Adds a rope's links and joints.
    ///
    /// # Errors
    /// If a body is not in the world or both are one, a number is not finite or is out of range, the links would be
    /// shorter than their radius or would meet each other, or a key is in use or reserved.
    pub fn insert_rope(&mut self, rope: Rope) -> Result<RopeParts> {
        let links = self.links_of(&rope)?;
        let (count, half) = (links.len(), self.link_length(&rope, links.len())? * 0.5);
        let links = links.into_iter().map(|link| self.insert(link)).collect::<Result<Vec<_>>>()?;
        let join = |world: &mut Self, index: usize, joint: Joint| {
            let key = rope.key.map(|key| key + index as u64);
            world.insert_joint(Joint { key, user_data: rope.user_data, ..joint })
        };
        let mut hinges = Vec::with_capacity(count + 1);
        for index in 0..=count {
            let (a, anchor_a) = if index == 0 { (rope.a, rope.anchor_a) } else { (links[index - 1], Vec2::X * half) };
            let (b, anchor_b) = links.get(index).map_or((rope.b, rope.anchor_b), |&link| (link, Vec2::X * -half));
            let hinge = if index < count {
                Joint::revolute(a, b)
            } else {
                Joint::wheel(a, b, Vec2::X).limits(-MAX_SIZE, 0.0).spring(Spring::new(SLACK_HERTZ, 1.0))
            };
            hinges.push(join(self, index, hinge.anchors(anchor_a, anchor_b))?);
        }
        let leashed = links[count - 1 - count / LINKS_PER_LEASHED_LINK];
        let leash = Joint::rope(leashed, rope.b, leash_length(count, half)).anchors(Vec2::ZERO, rope.anchor_b);
        let leash = join(self, count + 1, leash)?;
        // Unless the filter already does so, a joint that is always slack keeps each link from colliding with the holder.
        // It has the holder's anchor, so that it follows the same piece as the last hinge if the holder is cut.
        let meets_rope = |shape| self.shape(shape).is_ok_and(|shape| shape.definition().filter.meets(&rope.filter));
        if self.body(rope.b)?.shapes().any(meets_rope) {
            for (index, &link) in (count + 2..).zip(&links[..count - 1]) {
                join(self, index, Joint::filter(link, rope.b).anchors(Vec2::ZERO, rope.anchor_b))?;
            }
        }
        Ok(RopeParts { links, hinges, leash })
    }

    /// Removes what is left of a rope, and says whether anything was.
    pub fn remove_rope(&mut self, rope: &RopeParts) -> bool {
        rope.links.iter().filter(|&&link| self.remove(link).is_ok()).count() > 0
    }

    /// A rope's length when it is taut, in world units.
    ///
    /// # Errors
    /// If it has been removed or has broken.
    pub fn rope_length(&self, rope: &RopeParts) -> Result<f32> {
        let mut hinges = rope.hinges.iter().map(|&hinge| self.joint(hinge));
        let half = hinges.next().transpose()?.map_or(0.0, |first| first.definition().anchor_b.length());
        hinges.chain([self.joint(rope.leash)]).try_for_each(|joint| joint.map(drop))?;
        Ok(2.0 * half * rope.links.len() as f32)
    }

    /// Reels a rope in or out. Change the length by the winch's speed times `dt` before each step.
    ///
    /// The next step hauls the load at that speed, so a swing quickens as the rope shortens. A change that would take
    /// more than 30 m/s is a jump, which pulls the load into place and gives it no momentum.
    ///
    /// It stops at the shortest that it can be, where each link is as long as its radius. Returns the new length.
    ///
    /// # Errors
    /// If it has been removed or has broken, a link has been cut, or the length is not finite or is too great.
    pub fn set_rope_length(&mut self, rope: &RopeParts, length: f32) -> Result<f32> {
        check::range("length", length, -MAX_SIZE, MAX_SIZE)?;
        let old_length = self.rope_length(rope)?;
        if length == old_length {
            return Ok(length);
        }
        let mut capsules = Vec::with_capacity(rope.links.len());
        let mut half = 0.5 * length / rope.links.len() as f32;
        for &link in &rope.links {
            let cut = Error::NotApplicable { what: "reeling", to: "a rope whose link has been cut or reshaped" };
            let (shape, _, radius) = self.capsule_of(link).ok_or(cut)?;
            half = max(half, 0.5 * radius);
            capsules.push((shape, radius));
        }
        for (shape, radius) in capsules {
            self.shape_mut(shape)?.set_geometry(link_shape(half, radius).geometry)?;
        }
        let settings = self.settings();
        let change = 2.0 * half * rope.links.len() as f32 - old_length;
        let is_jump = change.abs() > MAX_REELING_SPEED * settings.length_unit * settings.dt as f32;
        for (index, &hinge) in rope.hinges.iter().enumerate() {
            let mut joint = self.joint(hinge)?.definition();
            if index > 0 {
                joint.anchor_a = Vec2::X * half;
            }
            if index < rope.links.len() {
                joint.anchor_b = Vec2::X * -half;
            }
            self.apply(if is_jump {
                Edit::ReplaceJoint(hinge, joint)
            } else {
                Edit::SlideAnchors(hinge, [joint.anchor_a, joint.anchor_b])
            })?;
        }
        self.joint_mut(rope.leash)?.set_length(leash_length(rope.links.len(), half))?;
        self.rope_length(rope)
    }

    /// The points that a rope runs through from a to b, for drawing. If it has broken, they are those of its
    /// [strands](Self::rope_strands), one after another.
    ///
    /// # Errors
    /// If it has been removed.
    pub fn rope_points(&self, rope: &RopeParts) -> Result<Vec<Position>> {
        let points = self.rope_strands(rope).concat();
        match rope.links.first() {
            Some(&link) if points.is_empty() => Err(Error::NoSuchBody(link)),
            _ => Ok(points),
        }
    }

    /// The points of each unbroken stretch of a rope, from a to b. A whole rope has one strand, and a removed one has none.
    /// A strand ends at a hinge that has broken, and at a link that has been cut or removed.
    pub fn rope_strands(&self, rope: &RopeParts) -> Vec<Vec<Position>> {
        let mut strands = vec![Vec::new()];
        for (index, &hinge) in rope.hinges.iter().enumerate() {
            let end_of = |link: Option<&BodyId>, end: usize| {
                let (_, ends, _) = self.capsule_of(*link?)?;
                Some(self.body(*link?).ok()?.pose().to_world(ends[end]))
            };
            let (before, after) = (index.checked_sub(1).and_then(|index| rope.links.get(index)), rope.links.get(index));
            let (hinge, last) = (self.joint(hinge).ok(), strands.len() - 1);
            match hinge {
                Some(hinge) => {
                    strands[last].push(hinge.anchors()[usize::from(index > 0)]);
                    if after.is_some_and(|&link| self.capsule_of(link).is_none()) {
                        strands.push(Vec::new());
                    }
                }
                None => {
                    strands[last].extend(end_of(before, 1));
                    strands.push(end_of(after, 0).into_iter().collect());
                }
            }
        }
        strands.retain(|strand| !strand.is_empty());
        strands
    }

    /// A link's shape with its ends and its radius, if the link is in the world and is still a capsule.
    fn capsule_of(&self, link: BodyId) -> Option<(ShapeId, [Vec2; 2], f32)> {
        let shape = self.body(link).ok()?.shapes().next()?;
        match self.state().registry.shapes[shape.0.slot].def().geometry {
            Geometry::Capsule { points, radius } => Some((shape, points, radius)),
            _ => None,
        }
    }

    fn ends_of(&self, rope: &Rope) -> Result<[Position; 2]> {
        Ok([self.body(rope.a)?.pose().to_world(rope.anchor_a), self.body(rope.b)?.pose().to_world(rope.anchor_b)])
    }

    fn link_length(&self, rope: &Rope, count: usize) -> Result<f32> {
        self.ends_of(rope).map(|[from, to]| (to - from).length() / count as f32)
    }

    /// The definitions of a rope's links. It checks all that could refuse them or their joints.
    fn links_of(&self, rope: &Rope) -> Result<Vec<Body>> {
        Joint::revolute(rope.a, rope.b).anchors(rope.anchor_a, rope.anchor_b).check()?;
        let [from, to] = self.ends_of(rope)?;
        check::position("anchor_a", from).and(check::position("anchor_b", to))?;
        let (span, radius) = (to - from, rope.radius.unwrap_or(DEFAULT_RADIUS * self.settings().length_unit));
        check::range("radius", radius, MIN_SIZE, MAX_SIZE)?;
        let count = rope.links.unwrap_or(clamp((span.length() / (2.0 * radius)) as u32, 1, DEFAULT_LINKS));
        check::range("links", count, 1, MAX_LINKS)?;
        check::range("the distance between the anchors", span.length(), radius * count as f32, MAX_SIZE)?;
        if rope.filter.meets(&rope.filter) {
            return Err(Error::NotApplicable { what: "a filter that meets itself", to: "a rope" });
        }
        self.check_room_for_rope(rope.key, count)?;

        let load = max(self.body(rope.a)?.mass(), self.body(rope.b)?.mass());
        let least_mass = (2.0 * MIN_MASS) as f32 * count as f32;
        let mass = rope.mass.unwrap_or(if load > 0.0 { max(DEFAULT_MASS_SHARE * load, least_mass) } else { 1.0 });
        check::range("mass", mass, least_mass, MAX_MASS as f32)?;
        let shape = link_shape(0.5 * self.link_length(rope, count as usize)?, radius);
        let shape = shape.friction(rope.friction).filter(rope.filter).user_data(rope.user_data);
        shape.check()?;
        let link = Body::dynamic()
            .angle(libm::atan2(span.y.into(), span.x.into()))
            .mass(mass / count as f32)
            .solver(Solver::Exact)
            .user_data(rope.user_data)
            .shape(shape);
        // The links start with the velocities of a straight line between the anchors, so the holder feels no jerk.
        let velocities = [self.body(rope.a)?.velocity_at(from), self.body(rope.b)?.velocity_at(to)];
        let relative = velocities[1] - velocities[0];
        let links = (0..count).map(|index| {
            let share = (index as f32 + 0.5) / count as f32;
            let link = Body { key: rope.key.map(|key| key + u64::from(index)), ..link.clone() }
                .at(from + span * share)
                .velocity(velocities[0] + relative * share)
                .spin(span.cross(relative) / span.dot(span));
            link.check().map(|()| link)
        });
        links.collect()
    }

    fn check_room_for_rope(&self, first_key: Option<u64>, links: u32) -> Result<()> {
        check_count("bodies", self.body_count() + links as usize)?;
        let Some(first) = first_key else { return Ok(()) };
        let links = u64::from(links);
        check::key(Some(first.saturating_add(2 * links)))?;
        let of_body = (first..first + links).find(|&key| self.find_body(key).is_some());
        let taken = of_body.or_else(|| (first..=first + 2 * links).find(|&key| self.find_joint(key).is_some()));
        taken.map_or(Ok(()), |key| Err(Error::DuplicateKey(key)))
    }
}

/// The length of rope from the leashed link's centre to the holder, and one link more.
fn leash_length(links: usize, half_link: f32) -> f32 {
    min((2 * (links / LINKS_PER_LEASHED_LINK) + 3) as f32 * half_link, MAX_SIZE)
}

/// A link along its x axis. Its caps are centred on its hinges, so the rope is smooth however it bends.
fn link_shape(half_length: f32, radius: f32) -> Shape {
    Shape::capsule(Vec2::X * -half_length, Vec2::X * half_length, radius)
}
