//! The studies that compare errors and not times.

use crate::runners::Engine::{self, Box2d, Rapier, Sweep2d};
use crate::table::{BLANK, Table, milli};
use crate::trials::{Race, Trial};
use anyhow::Result;
use sweep2d_bench::protocol::{Job, Variant};

/// One engine, set up in one way.
struct Entrant {
    heading: &'static str,
    engine: &'static [Engine; 1],
    variant: Option<Variant>,
}

/// The last is only for scenes with joints.
const ENTRANTS: [Entrant; 5] = [
    Entrant { heading: "sweep2d, auto", engine: &[Sweep2d], variant: None },
    Entrant { heading: "sweep2d, fast", engine: &[Sweep2d], variant: Some(Variant::FastSolver) },
    Entrant { heading: "Box2D", engine: &[Box2d], variant: None },
    Entrant { heading: "Rapier", engine: &[Rapier], variant: None },
    Entrant { heading: "Rapier, multibody", engine: &[Rapier], variant: Some(Variant::Multibody) },
];

/// The tallest column that is tried.
const MAX_COLUMN: u32 = 150;

impl Entrant {
    /// The path of a scene's last body, or `None` if the engine failed or is not in the race.
    fn path(&self, race: &mut Race, scene: &str) -> Result<Option<Vec<[f64; 2]>>> {
        let trial = Trial { job: Job::Path, variant: self.variant, engines: self.engine, ..race.trial(scene) };
        Ok(race.run(trial)?.results.into_values().flatten().next().map(|result| result.path))
    }
}

fn by_entrant(title: &str, entrants: &[Entrant]) -> Table {
    Table::new(title, [""].into_iter().chain(entrants.iter().map(|entrant| entrant.heading)))
}

/// How much farther from the origin a path goes than it starts.
fn stretch(path: &[[f64; 2]]) -> f64 {
    let reach = |&[x, y]: &[f64; 2]| x.hypot(y);
    path.iter().map(reach).fold(0.0, f64::max) - reach(&path[0])
}

/// How far below its start a path goes in its last two seconds.
fn sag(path: &[[f64; 2]]) -> f64 {
    path.iter().rev().take(120).map(|[_, y]| path[0][1] - y).fold(0.0, f64::max)
}

/// How far above its start a path goes. A load that is let go at rest can only get there with energy from the solver.
fn rise(path: &[[f64; 2]]) -> f64 {
    path.iter().map(|[_, y]| y - path[0][1]).fold(0.0, f64::max)
}

/// Whether the top box of a column stays within half its height of where it starts. It may sink and sway.
fn stands(path: &[[f64; 2]]) -> bool {
    let [start_x, height] = path[0];
    path.iter().all(|[x, y]| (x - start_x).hypot(y - height) < height / 2.0)
}

pub fn loads(race: &mut Race) -> Result<Table> {
    let mut table = by_entrant("Joints under load (mm)", &ENTRANTS);
    let mut row = |label, scene, error: fn(&[[f64; 2]]) -> f64| -> Result<()> {
        let cell = |entrant: &Entrant| Ok(milli(entrant.path(race, scene)?.as_deref().map(error)));
        table.row(label, ENTRANTS.iter().map(cell).collect::<Result<Vec<_>>>()?);
        Ok(())
    };
    row("stretch of a 5 m chain under a tonne", "loaded_chain", stretch)?;
    row("rise of that load above its start", "loaded_chain", rise)?;
    row("sag of a welded 5 m beam", "welded_beam", sag)?;
    Ok(table)
}

pub fn columns(race: &mut Race) -> Result<Table> {
    let entrants = &ENTRANTS[..4];
    let mut table = by_entrant("The tallest column that stands for 20 s (boxes)", entrants);
    for (label, scene) in [("1 m boxes", "column"), ("10 cm boxes", "small_column")] {
        let cells = entrants.iter().map(|entrant| tallest_column(race, entrant, scene));
        table.row(label, cells.collect::<Result<Vec<_>>>()?);
    }
    Ok(table)
}

/// Adds one box at a time until the column falls. A bisection would not do, as a taller column can stand by luck.
fn tallest_column(race: &mut Race, entrant: &Entrant, scene: &str) -> Result<String> {
    for count in 1..=MAX_COLUMN {
        let Some(path) = entrant.path(race, &format!("{scene}:{count}"))? else { return Ok(BLANK.into()) };
        if !stands(&path) {
            return Ok((count - 1).to_string());
        }
    }
    Ok(format!("{MAX_COLUMN} or more"))
}

pub fn stiffness(race: &mut Race) -> Result<Table> {
    let headings = ["scene", "mean: sweep2d", "at 30 Hz", "Box2D", "Rapier"];
    let headings = headings.into_iter().chain(["worst: sweep2d", "at 30 Hz", "Box2D", "Rapier"]);
    let mut table = Table::new("Penetration in the last poses (mm)", headings);
    let groups = race.groups()?;
    for scene in groups["hard"].iter().chain(&groups["suite"]) {
        let usual = race.run(race.trial(scene))?;
        let soft =
            race.run(Trial { variant: Some(Variant::PeerStiffness), engines: &[Sweep2d], ..race.trial(scene) })?;
        let qualities = [(&usual, Sweep2d), (&soft, Sweep2d), (&usual, Box2d), (&usual, Rapier)]
            .map(|(outcome, engine)| outcome.result(engine).map(|result| result.quality).unwrap_or_default());
        let means = qualities.map(|quality| quality.mean_penetration);
        table.row(scene, means.into_iter().chain(qualities.map(|quality| quality.worst_penetration)).map(milli));
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretch_is_the_worst_of_a_path_and_sag_only_of_its_end() {
        assert_eq!(stretch(&[[3.0, -4.0], [0.0, -7.0], [-4.0, -3.0]]), 2.0);
        let path = [vec![[5.0, 1.0], [5.0, -3.0]], vec![[5.0, 0.5]; 120]].concat();
        assert_eq!((sag(&path), rise(&path)), (0.5, 0.0));
    }

    #[test]
    fn a_column_may_sway_but_not_fall() {
        let path = [[0.0, 9.5], [-0.6, 9.2], [-7.0, 0.5]];
        assert!(stands(&path[..2]) && !stands(&path));
    }
}
