//! The built-in scenes: by name through [`find`] and [`ALL`], or as functions that take their sizes.

mod breaking;
mod demolition;
mod features;
mod forces;
mod general;
mod machines;
mod stress;
mod suite;
mod workloads;

pub use breaking::{craters, shards};
pub use demolition::demolition;
pub use features::{bullets, buoyancy, car, character, editing, explosion, joints, sensors, terrain};
pub use forces::{boat, grapple, planet, rack, springs, wind};
pub use general::{busy, churn, jointed_pile, mixed_sizes, slanted};
pub use machines::{castle, crane, gearbox, tracks, walker};
pub use stress::{arch, ball_chain, bridge, card_house, cradle, dominoes, mass_ratio, overlap};
pub use suite::{compounds, joint_grid, junkyard, large_pyramid, many_pyramids, rain, smash, spinner, tumbler, washer};
pub use workloads::{corridor, elastic, settle, sleepers};

use crate::Scene;

/// What a built-in scene is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The ten benchmarks whose sizes come from Box2D's suite.
    Suite,
    /// Benchmarks of the workloads that the engine exists for.
    Workload,
    /// Benchmarks that are unlike the suite.
    General,
    /// Small scenes that break solvers.
    Stress,
    /// Small scenes that each show some features.
    Feature,
    /// Machines that hold heavy loads, and a tall building.
    Machine,
}

/// A scene that needs no file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Builtin {
    /// What the command calls it.
    pub name: &'static str,
    /// What it is for.
    pub group: Group,
    /// One line on what happens in it.
    pub about: &'static str,
    /// Makes it.
    pub build: fn() -> Scene,
}

const fn entry(group: Group, name: &'static str, build: fn() -> Scene, about: &'static str) -> Builtin {
    Builtin { name, group, about, build }
}

/// Every built-in scene, group by group.
pub const ALL: &[Builtin] = &[
    entry(Group::Suite, "compounds", compounds, "3,000 two-part bodies fall into a bin"),
    entry(Group::Suite, "joint_grid", || joint_grid(100), "a hanging net of 10,000 hinged discs"),
    entry(Group::Suite, "junkyard", junkyard, "a block ploughs through 8,000 rocks"),
    entry(Group::Suite, "large_pyramid", large_pyramid, "one pyramid of 5,050 boxes"),
    entry(Group::Suite, "many_pyramids", || many_pyramids(20), "400 pyramids of 55 boxes"),
    entry(Group::Suite, "rain", rain, "1,000 ragdolls at a time drop and are removed"),
    entry(Group::Suite, "smash", smash, "a heavy block hits 9,600 sleeping boxes"),
    entry(Group::Suite, "spinner", spinner, "a blade stirs 6,076 bodies inside a chain"),
    entry(Group::Suite, "tumbler", tumbler, "2,025 boxes in a motored drum"),
    entry(Group::Suite, "washer", washer, "8,100 boxes in a kinematic drum"),
    entry(Group::Workload, "elastic", || elastic(10_000, 1), "10,000 boxes bounce with no loss"),
    entry(Group::Workload, "settle", || settle(2_500, 1), "2,500 boxes come to rest and sleep"),
    entry(Group::Workload, "wide", || corridor(false, 10_000), "10,000 balls in a level 2 km wide"),
    entry(Group::Workload, "tall", || corridor(true, 10_000), "10,000 balls in a level 2 km tall"),
    entry(Group::Workload, "sleepers", || sleepers(100_000), "100 balls bounce above 100,000 sleeping boxes"),
    entry(Group::General, "mixed_sizes", mixed_sizes, "a pile of bodies from 0.1 m to 10 m across"),
    entry(Group::General, "churn", churn, "20 bodies come and about 20 go at every step"),
    entry(Group::General, "jointed_pile", jointed_pile, "a pile of 800 worms with four kinds of joint"),
    entry(Group::General, "slanted", slanted, "6,000 bodies tumble down a shaft at 40 degrees"),
    entry(Group::General, "busy", || busy(100, 1), "100 bodies in a turning drum never rest"),
    entry(Group::Stress, "arch", arch, "an arch of 17 loose stones"),
    entry(Group::Stress, "card_house", card_house, "five storeys of cards"),
    entry(Group::Stress, "dominoes", dominoes, "a row of 30 dominoes falls"),
    entry(Group::Stress, "cradle", cradle, "Newton's cradle"),
    entry(Group::Stress, "mass_ratio", mass_ratio, "boxes rest on others a hundredth of their weight"),
    entry(Group::Stress, "ball_chain", ball_chain, "a heavy ball swings on a light chain"),
    entry(Group::Stress, "bridge", bridge, "a plank bridge carries 24 crates"),
    entry(Group::Stress, "overlap", overlap, "36 boxes start inside each other"),
    entry(Group::Feature, "joints", joints, "every kind of joint, and one that breaks"),
    entry(Group::Feature, "car", car, "a sprung car drives over hills and brakes"),
    entry(Group::Feature, "bullets", bullets, "shots meet a thin wall, a plank, each other and a sensor"),
    entry(Group::Feature, "terrain", terrain, "tiles, a bowl, one-way platforms, a conveyor and rolling resistance"),
    entry(Group::Feature, "sensors", sensors, "balls roll through a gate and a tripwire into a goal"),
    entry(Group::Feature, "character", character, "a walk over a slope, steps, a lift and a one-way platform"),
    entry(Group::Feature, "explosion", explosion, "a blast scatters two piles and spares a third"),
    entry(Group::Feature, "buoyancy", buoyancy, "rafts float as deep as they are dense, and a stone sinks"),
    entry(Group::Feature, "editing", editing, "bodies, shapes and a joint are changed as they run"),
    entry(Group::Feature, "craters", craters, "craters open in a hill with a cave, and bring down an overhang"),
    entry(Group::Feature, "shards", shards, "a hanging sign and a ring are sliced, and a pane shatters"),
    entry(Group::Feature, "planet", planet, "crates fall asleep all round a planet, under two moons"),
    entry(Group::Feature, "springs", springs, "like springs sag in proportion to their loads"),
    entry(Group::Feature, "wind", wind, "wind turns a vane, arrows fly point first and a plank glides"),
    entry(Group::Feature, "boat", boat, "a hollow boat floats with its cargo, and a swamped one sinks"),
    entry(Group::Feature, "rack", rack, "a pinion lifts a gate, and a ram that is locked to its line shoves crates"),
    entry(Group::Feature, "grapple", grapple, "a weight swings on a rope that wraps round a ledge and unwraps"),
    entry(
        Group::Machine,
        "demolition",
        demolition,
        "two tonnes on a chain of 1 kg links swing through a pane and a tower",
    ),
    entry(Group::Machine, "crane", crane, "a welded crane drags two tonnes on a chain through a pile"),
    entry(Group::Machine, "tracks", tracks, "a vehicle crosses logs and a ramp on a loop of 40 links"),
    entry(Group::Machine, "walker", walker, "one crank walks 300 kg on six of Jansen's legs"),
    entry(Group::Machine, "gearbox", gearbox, "three pairs of gears wind up a tonne, and hold it"),
    entry(Group::Machine, "castle", castle, "a castle of 16 storeys stands until a shot fells it"),
];

/// Makes the built-in scene of this name, if there is one.
pub fn find(name: &str) -> Option<Scene> {
    ALL.iter().find(|builtin| builtin.name == name).map(|builtin| (builtin.build)())
}

/// The name of the built-in scene that a misspelt one most likely means, if any is near.
pub fn nearest(name: &str) -> Option<&'static str> {
    crate::error::nearest(name, ALL.iter().map(|builtin| builtin.name))
}
