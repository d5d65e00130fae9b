//! The scenes that can be raced: the built-in ones, some of those at other sizes, and a few that only benchmarks use.

use crate::protocol::Groups;
use crate::{games, loads};
use anyhow::{Context, Result, bail};
use sweep2d_scenes::Scene;
use sweep2d_scenes::build::*;
use sweep2d_scenes::builtin::{self, Group};

/// The names of the built-in scenes in each group that `race` offers.
pub fn groups() -> Groups {
    let names = |group| builtin::ALL.iter().filter(|b| b.group == group).map(|b| b.name.into()).collect();
    let core = ["large_pyramid", "many_pyramids", "smash", "compounds", "junkyard", "washer"];
    Groups::from([
        ("suite".into(), names(Group::Suite)),
        ("core".into(), core.map(String::from).into()),
        ("games".into(), games::ALL.map(|(name, _)| name.into()).into()),
        ("mission".into(), names(Group::Workload)),
        ("unlike".into(), names(Group::General)),
        ("hard".into(), names(Group::Stress)),
    ])
}

/// Makes the scene called `NAME`, or `NAME:SIZE` for one that comes in sizes, or reads a scene file.
/// `@STEPS` after any of them sets the number of steps.
///
/// # Errors
/// If there is no such scene, the file is bad, or a number is not a whole one.
pub fn find(name: &str) -> Result<Scene> {
    if let Some(scene) = builtin::find(name) {
        return Ok(scene);
    }
    if let Some((_, build)) = games::ALL.iter().find(|game| game.0 == name) {
        return Ok(build());
    }
    match name {
        "loaded_chain" => return Ok(loads::loaded_chain()),
        "welded_beam" => return Ok(loads::welded_beam()),
        _ => {}
    }
    if std::path::Path::new(name).is_file() {
        let text = std::fs::read(name).with_context(|| format!("cannot read {name}"))?;
        return Scene::read(text).context(name.to_owned());
    }
    if let Some((name, steps)) = name.rsplit_once('@') {
        let mut scene = find(name)?;
        scene.steps = steps.parse().with_context(|| format!("{steps:?} is not a number of steps"))?;
        return Ok(scene);
    }
    let (name, size) =
        name.split_once(':').with_context(|| format!("no scene, file, group or study is called {name:?}"))?;
    let size = size.parse().with_context(|| format!("{size:?} is not a size"))?;
    Ok(match name {
        "many_pyramids" => builtin::many_pyramids(size),
        "joint_grid" => builtin::joint_grid(size),
        "elastic" => builtin::elastic(size, 1),
        "settle" => builtin::settle(size, 1),
        "busy" => builtin::busy(size, 1),
        "wide" | "tall" => builtin::corridor(name == "tall", size),
        "sleepers" => builtin::sleepers(size),
        "scatter" => scatter(size),
        "tiles" => tiles(size),
        "column" => loads::column(size, 1.0),
        "small_column" => loads::column(size, 0.1),
        _ => bail!("no scene called {name:?} comes in sizes"),
    })
}

/// `count` static and `count` moving shapes, half a metre across and 3 m apart, for rays to be cast among.
fn scatter(count: u32) -> Scene {
    let mut random = Random::new(1);
    let columns = (2 * count).isqrt() | 1;
    let shapes = (0..2 * count).map(|i| {
        let [x, y] = [i % columns, i / columns].map(|cell| 3.0 * f64::from(cell) + random.uniform(-1.0, 1.0));
        let shape = [if i / 2 % 2 == 0 { circle(0.25) } else { rectangle(0.5, 0.5) }];
        let velocity = [random.uniform(-3.0, 3.0), random.uniform(-3.0, 3.0)];
        let placed = if i % 2 == 0 { fixed(x, y, shape) } else { body(x, y, shape).velocity(velocity) };
        placed.angle(random.uniform(0.0, std::f64::consts::TAU)).material(0.9, 0.0)
    });
    scene(100, shapes).gravity([0.0; 2]).sleep(false)
}

/// A thousand awake boxes, in 100 pyramids, on `count` static tiles in rows of 1,000. Each tile is a body.
fn tiles(count: u32) -> Scene {
    let tile = |i: u32| fixed(f64::from(i % 1000) + 0.5, -f64::from(i / 1000) - 0.5, [rectangle(1.0, 1.0)]);
    let boxes = (0..100).flat_map(|i| pyramid(4, 10.0 * f64::from(i) + 5.3, 0.0));
    scene(100, (0..count).map(tile).chain(boxes)).sleep(false)
}
