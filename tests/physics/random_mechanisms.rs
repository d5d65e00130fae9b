//! Seeded random chains, stars and loops, which are dropped or hung, and then yanked.
//!
//! `SWEEP2D_SEEDS` sets how many seeds are tried.

use std::f64::consts::{PI, TAU};

use sweep2d::{Body, BodyId, Filter, Joint, JointId, Position, Settings, Solver, Vec2};
use sweep2d_scenes::build::Random;

use super::builders::*;
use super::harness::*;
use crate::support::seed_count;

const DEFAULT_SEEDS: u64 = 36;
const STEPS: u32 = 240;
const YANK_STEP: u32 = 120;

/// An opening counts only if it lasts this many steps.
const MOMENT: usize = 15;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Chain,
    Star,
    Loop,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Support {
    /// It falls on the ground.
    Ground,
    /// Its first body is joined to a fixed one.
    Hook,
    /// It drifts with no gravity.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Hinge,
    Weld,
    Slider,
    Rod,
    Rope,
}

const KINDS: [Kind; 5] = [Kind::Hinge, Kind::Weld, Kind::Slider, Kind::Rod, Kind::Rope];

/// How far a slider can move each way, as a share of its link's span.
const SLIDER_TRAVEL: f32 = 0.25;

/// A joint, and what its opening is measured against.
struct Link {
    id: JointId,
    kind: Kind,
    /// The distance between its bodies' centres when it was made.
    span: f32,
    /// The distance between its anchors when it was made.
    length: f32,
    /// Its angle when it was made.
    angle: f64,
}

struct Mechanism {
    support: Support,
    bodies: Vec<BodyId>,
    links: Vec<Link>,
    description: String,
}

/// What became of one mechanism.
#[derive(Debug)]
pub struct Outcome {
    /// The most energy that it ever had beyond what it was given, as a share of what its fall and its yanks supply.
    pub energy_gain: f64,
    /// The widest that a joint stayed open for a [`MOMENT`], as a share of its link's span, or in radians.
    pub lasting_opening: f64,
    pub description: String,
}

fn pick<T: Copy>(random: &mut Random, items: &[T]) -> T {
    items[random.uniform(0.0, items.len() as f64) as usize]
}

fn random_vector(random: &mut Random, longest: f64) -> Vec2 {
    Vec2::from_angle(random.uniform(0.0, TAU)) * random.uniform(0.0, longest) as f32
}

/// The bodies' places, the first at the origin, and the pairs of them to join.
fn random_layout(random: &mut Random, layout: Layout, span: f32) -> (Vec<Vec2>, Vec<[usize; 2]>) {
    let count = random.uniform(if layout == Layout::Chain { 2.0 } else { 4.0 }, 11.0) as usize;
    let mut heading = random.uniform(0.0, TAU);
    let mut places = vec![Vec2::ZERO];
    let mut pairs = Vec::new();
    for index in 1..count {
        let (parent, turn) = match layout {
            Layout::Chain => (index - 1, random.uniform(-0.6, 0.6)),
            Layout::Star => (0, TAU / (count - 1) as f64),
            Layout::Loop => (index - 1, TAU / count as f64),
        };
        heading += turn;
        places.push(places[parent] + Vec2::from_angle(heading) * span * random.uniform(0.9, 1.1) as f32);
        pairs.push([parent, index]);
    }
    pairs.extend((layout == Layout::Loop).then_some([count - 1, 0]));
    (places, pairs)
}

impl Link {
    /// Joins two bodies where they are.
    fn add(sim: &mut Sim, random: &mut Random, kind: Kind, [a, b]: [BodyId; 2]) -> Self {
        let [from, to] = [a, b].map(|id| sim.sample(id));
        let between = to.center - from.center;
        let local = |body: Sample, at: Position| {
            let (x_axis, offset) = (Vec2::from_angle(body.angle), at - body.center);
            Vec2::new(x_axis.dot(offset), x_axis.cross(offset))
        };
        let anchors = |shares: [f32; 2]| {
            let [on_a, on_b] = shares.map(|share| from.center + between * share);
            (local(from, on_a), local(to, on_b))
        };
        let pivot = random.uniform(0.0, 1.0) as f32;
        let inset = random.uniform(0.0, 0.3) as f32;
        let shares = if matches!(kind, Kind::Rod | Kind::Rope) { [inset, 1.0 - inset] } else { [pivot; 2] };
        let (on_a, on_b) = anchors(shares);
        let span = between.length();
        let length = span * (shares[1] - shares[0]);
        let id = match kind {
            Kind::Hinge => sim.add_joint(Joint::revolute(a, b).anchors(on_a, on_b)),
            Kind::Weld => sim.add_joint(Joint::weld(a, b).anchors(on_a, on_b)),
            Kind::Rod => sim.add_joint(Joint::distance(a, b).anchors(on_a, on_b)),
            Kind::Rope => sim.add_linear_joint(Joint::rope(a, b, length).anchors(on_a, on_b)),
            Kind::Slider => {
                let axis = sim.local_vector(Vec2::from_angle(random.uniform(0.0, TAU)));
                let travel = SLIDER_TRAVEL * span;
                sim.add_linear_joint(Joint::prismatic(a, b, axis).anchors(on_a, on_b).limits(-travel, travel))
            }
        };
        Self { id, kind, span, length, angle: sim.world.joint(id).unwrap().angle() }
    }

    /// How far the joint is from what it should hold. See [`Outcome::lasting_opening`].
    fn opening(&self, sim: &Sim) -> f64 {
        let joint = sim.world.joint(self.id).unwrap();
        let [a, b] = joint.anchors();
        let distance = (b - a).length() / sim.frame.scale;
        let gap = match self.kind {
            Kind::Hinge | Kind::Weld => distance,
            Kind::Rod => (distance - self.length).abs(),
            Kind::Rope => distance - self.length,
            Kind::Slider => {
                let travel = (joint.travel() / sim.frame.scale).abs();
                let across = (distance * distance - travel * travel).max(0.0).sqrt();
                across.max(travel - SLIDER_TRAVEL * self.span)
            }
        };
        let is_locked = matches!(self.kind, Kind::Weld | Kind::Slider);
        let twist = if is_locked { (joint.angle() - self.angle).abs() } else { 0.0 };
        f64::from(gap / self.span).max(twist)
    }
}

impl Mechanism {
    fn add_random(sim: &mut Sim, random: &mut Random, seed: u32) -> Self {
        let layout = [Layout::Chain, Layout::Star, Layout::Loop][seed as usize % 3];
        let support = [Support::Ground, Support::Hook, Support::Ground, Support::Nothing][seed as usize % 4];
        let mass_ratio: f64 = pick(random, &[1.0, 10.0, 100.0, 1000.0, 10_000.0]);
        let span = random.uniform(0.4, 1.5) as f32;
        let size = span * random.uniform(0.1, 0.7) as f32;
        let only_kind = (random.uniform(0.0, 1.0) < 0.5).then(|| pick(random, &KINDS));
        let (places, pairs) = random_layout(random, layout, span);
        let lowest = places.iter().map(|place| place.y).fold(0.0, f32::min);
        let origin = Position::new(0.0, f64::from(span - lowest) + random.uniform(0.0, 3.0));

        let mut bodies = Vec::new();
        for place in places {
            // Half of the bodies have one of the two extreme masses.
            let mass = mass_ratio.powf(random.uniform(-0.5, 1.5).clamp(0.0, 1.0)) as f32;
            let shape = assorted_shapes(size)[random.uniform(0.0, 6.0) as usize].clone().density(mass / (size * size));
            // The bodies meet only the ground, since they may start out overlapping each other.
            let shape = shape.filter(Filter::default().category(2).mask(1));
            bodies.push(sim.add(Body::dynamic().at(origin + place).angle(random.uniform(-PI, PI)).shape(shape)));
        }
        let mut pairs: Vec<_> = pairs.into_iter().map(|pair| pair.map(|index| bodies[index])).collect();
        match support {
            Support::Ground => _ = sim.add_ground(default_material),
            Support::Hook => pairs.push([sim.add(Body::fixed().at(origin + Vec2::new(0.0, span))), bodies[0]]),
            Support::Nothing => _ = sim.without_gravity(),
        }
        let link = |pair| {
            let kind = only_kind.unwrap_or_else(|| pick(random, &KINDS));
            Link::add(sim, random, kind, pair)
        };
        let links: Vec<_> = pairs.into_iter().map(link).collect();
        let kinds: Vec<_> = links.iter().map(|link| link.kind).collect();
        let description =
            format!("seed {seed}: {layout:?} on {support:?}, {mass_ratio}:1, {size:.2} m in {span:.2} m, {kinds:?}");
        Self { support, bodies, links, description }
    }

    fn energy(&self, sim: &Sim) -> f64 {
        let of = if self.support == Support::Nothing { Sample::kinetic_energy } else { Sample::energy };
        self.bodies.iter().map(|&id| of(&sim.sample(id))).sum()
    }

    /// What gravity can supply: the fall of every body to the ground, or to as far below the hook as it is from it.
    fn fall_energy(&self, sim: &Sim) -> f64 {
        let first = sim.sample(self.bodies[0]).center;
        let hook = first + Vec2::new(0.0, self.links[self.links.len() - 1].span);
        let drop = |body: &Sample| match self.support {
            Support::Ground => body.center.y,
            Support::Hook => body.center.y - hook.y + f64::from((body.center - hook).length()),
            Support::Nothing => 0.0,
        };
        self.bodies.iter().map(|&id| sim.sample(id)).map(|body| 10.0 * f64::from(body.mass) * drop(&body)).sum()
    }

    /// Adds up to 10 m/s to the velocity of one body. Returns the work done, which may be negative.
    fn yank(&self, sim: &mut Sim, random: &mut Random) -> f64 {
        let id = pick(random, &self.bodies);
        let before = sim.sample(id);
        sim.set_velocity(id, (before.velocity + random_vector(random, 10.0)).into());
        sim.sample(id).kinetic_energy() - before.kinetic_energy()
    }
}

/// Runs the mechanism of one seed. `adjust` changes the default settings. The seeds take the frames in turn.
pub fn run_mechanism(seed: u32, adjust: impl Fn(Settings) -> Settings) -> Outcome {
    let sim = &mut Sim::new([METRES, PIXELS, FAR, ROTATED, METRES][seed as usize % 5]);
    sim.world.set_settings(adjust(sim.world.settings().sleep(false))).unwrap();
    let random = &mut Random::new(seed);
    let mechanism = Mechanism::add_random(sim, random, seed);

    let mut given = mechanism.energy(sim);
    let mut supplied = mechanism.fall_energy(sim);
    let mut energy_gain: f64 = 0.0;
    let mut openings = Vec::new();
    for step in 0..STEPS {
        if step % YANK_STEP == 0 {
            let work = mechanism.yank(sim, random);
            given += work.max(0.0);
            supplied += work.abs();
        }
        energy_gain = energy_gain.max((mechanism.energy(sim.run(1)) - given) / supplied);
        openings.push(mechanism.links.iter().map(|link| link.opening(sim)).fold(0.0, f64::max));
    }
    let least = |moment: &[f64]| moment.iter().copied().fold(f64::INFINITY, f64::min);
    let lasting_opening = openings.windows(MOMENT).map(least).fold(0.0, f64::max);
    Outcome { energy_gain, lasting_opening, description: mechanism.description }
}

/// Panics with a list of the mechanisms for which `holds` is false.
#[track_caller]
pub fn assert_of_every_mechanism(adjust: impl Fn(Settings) -> Settings, holds: impl Fn(&Outcome) -> bool) {
    let seeds = seed_count(DEFAULT_SEEDS) as u32;
    let describe = |Outcome { energy_gain, lasting_opening, description }| {
        format!("gain {energy_gain:.3}, opening {lasting_opening:.3}, {description}")
    };
    let outcomes = (0..seeds).map(|seed| run_mechanism(seed, &adjust));
    let failed: Vec<_> = outcomes.filter(|outcome| !holds(outcome)).map(describe).collect();
    assert!(failed.is_empty(), "{} of {seeds} fail:\n{}", failed.len(), failed.join("\n"));
}

#[test]
fn no_mechanism_gains_energy_on_the_sweep() {
    assert_of_every_mechanism(|settings| settings.solver(Solver::Fast), |outcome| outcome.energy_gain < 0.02);
}

#[track_caller]
fn assert_no_gain_on_the_sweep(seeds: &[u32]) {
    for &seed in seeds {
        let outcome = run_mechanism(seed, |settings| settings.solver(Solver::Fast));
        assert!(outcome.energy_gain < 0.02, "{outcome:?}");
    }
}

/// Loops of welds or sliders and light chains under a hook, which are stretched far and spring back.
#[test]
fn overloaded_mechanisms_gain_no_energy_on_the_sweep() {
    assert_no_gain_on_the_sweep(&[65, 93, 174, 177, 293, 317, 389]);
}

/// Bodies of a tenth of their link's span, which a hinge or a slider swings round while it sheds a load.
#[test]
fn small_bodies_on_long_arms_gain_no_energy_on_the_sweep() {
    assert_no_gain_on_the_sweep(&[213, 655, 858, 1162, 1435, 1950, 2180, 2653, 2820]);
}
