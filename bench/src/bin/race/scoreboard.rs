//! The tables for a list of scenes.

use crate::runners::Engine;
use crate::statistics::{Rounds, Statistic, first, mean, percentile_99, worst};
use crate::table::{Table, format_ratio, milli, number, ratio_with_spread, spread};
use crate::trials::Outcome;
use sweep2d_bench::protocol::{Measurement, Timed};

pub fn bytes_per_body(result: &Measurement) -> Option<f64> {
    (result.bodies > 0).then(|| result.bytes as f64 / result.bodies as f64)
}

pub const GEOMETRIC_MEAN: &str = "geometric mean";

/// The times that are compared beside the mean step.
const OTHER_TIMES: [(Timed, Statistic); 4] =
    [(Timed::Step, percentile_99), (Timed::Step, worst), (Timed::Step, first), (Timed::Build, first)];

/// Each scene by itself, and then all of them for their geometric mean.
fn rows(outcomes: &[Outcome]) -> impl Iterator<Item = (&str, &[Outcome])> {
    let each = outcomes.chunks(1).map(|one| (one[0].trial.scene.as_str(), one));
    each.chain((outcomes.len() > 1).then_some((GEOMETRIC_MEAN, outcomes)))
}

fn mean_ratio(outcomes: &[Outcome], what: Timed, statistic: Statistic) -> Rounds {
    Rounds::geometric_mean(outcomes.iter().map(|outcome| outcome.ratios(what, statistic)))
}

/// The ratio of mean step times on each scene that has one, then their geometric mean.
pub fn ratios(outcomes: &[Outcome]) -> Vec<(&str, f64)> {
    rows(outcomes).filter_map(|(label, of)| Some((label, mean_ratio(of, Timed::Step, mean).median()?))).collect()
}

/// Drift is shown only for the scenes in `hard`: elsewhere bodies are meant to travel.
pub fn tables(outcomes: &[Outcome], hard: &[String]) -> Vec<Table> {
    vec![details(outcomes, hard), stages(outcomes), summary(outcomes)]
}

fn summary(outcomes: &[Outcome]) -> Table {
    let headings = ["scene", "sweep2d", "Box2D", "Rapier", "ratio (least to greatest)"];
    let others = ["of 99th percentiles", "of worst steps", "of first steps", "of building"];
    let mut table = Table::new("Mean step (ms)", headings.into_iter().chain(others));
    for (label, of) in rows(outcomes) {
        let time = |engine| Rounds::geometric_mean(of.iter().map(|outcome| outcome.times(engine, Timed::Step, mean)));
        let mut cells = Engine::ALL.map(|engine| milli(time(engine).median())).to_vec();
        cells.push(ratio_with_spread(&mean_ratio(of, Timed::Step, mean)));
        cells.extend(OTHER_TIMES.map(|(what, statistic)| format_ratio(mean_ratio(of, what, statistic).median())));
        table.row(label, cells);
    }
    table
}

fn details(outcomes: &[Outcome], hard: &[String]) -> Table {
    let is_hard = |outcome: &Outcome| hard.contains(&outcome.trial.scene);
    let mut headings = vec!["scene", "engine", "mean step", "99th percentile", "worst", "first", "building"];
    headings.extend(["awake bodies", "core latency (ns)", "heap (B a body)"]);
    headings.extend(["mean penetration", "worst", "mean joint gap"]);
    if outcomes.iter().any(is_hard) {
        headings.extend(["mean drift", "worst"]);
    }
    let mut table = Table::new("Times (ms), heap, and errors in the last poses (mm)", headings);
    for outcome in outcomes {
        for (&engine, rounds) in &outcome.results {
            let result = &rounds[0];
            let quality = result.quality;
            let mut cells = vec![engine.to_string(), milli(outcome.time(engine, Timed::Step, mean))];
            cells.extend(OTHER_TIMES.map(|(what, statistic)| milli(outcome.time(engine, what, statistic))));
            cells.push(number(Some(result.awake_bodies), 1.0));
            cells.push(spread(&outcome.figure(engine, |round| round.core_latency), |seconds| number(seconds, 1e9)));
            cells.push(number(bytes_per_body(result), 1.0));
            cells.extend([quality.mean_penetration, quality.worst_penetration, quality.mean_joint_gap].map(milli));
            if is_hard(outcome) {
                cells.extend([quality.mean_drift, quality.worst_drift].map(milli));
            }
            table.row(&outcome.trial.scene, cells);
        }
    }
    table
}

/// The last column is what the engine's stage timers do not cover: mostly the scene's actions.
fn stages(outcomes: &[Outcome]) -> Table {
    let ours = outcomes.iter().filter_map(|outcome| Some((outcome, outcome.result(Engine::Sweep2d)?)));
    let names = ours.clone().take(1).flat_map(|(_, result)| result.stages.iter().map(|(name, _)| name.as_str()));
    let mut table =
        Table::new("sweep2d's mean time per stage (ms)", ["scene"].into_iter().chain(names).chain(["other"]));
    for (outcome, result) in ours {
        let means: Vec<f64> = (0..result.stages.len())
            .filter_map(|stage| outcome.figure(Engine::Sweep2d, |round| Some(mean(&round.stages[stage].1))).median())
            .collect();
        let other = outcome.time(Engine::Sweep2d, Timed::Step, mean).map(|step| step - means.iter().sum::<f64>());
        table.row(&outcome.trial.scene, means.into_iter().map(Some).chain([other]).map(milli));
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::trials::Trial;
    use sweep2d_bench::protocol::Job;

    fn outcome(scene: &str, steps: &[f64]) -> Outcome {
        let rounds = |&step| vec![Measurement { seconds: [(Timed::Step, vec![step])].into(), ..Default::default() }];
        let (scene, engines) = (scene.into(), &Engine::ALL);
        Outcome {
            results: Engine::ALL.into_iter().zip(steps.iter().map(rounds)).collect(),
            ..Outcome::new(Trial { scene, job: Job::Steps, threads: 1, busy_core: false, variant: None, engines })
        }
    }

    #[test]
    fn a_ratio_is_against_whichever_peer_is_faster_on_that_scene() {
        let outcomes = [outcome("a", &[1.0, 2.0, 5.0]), outcome("b", &[1.0, 9.0, 8.0])];
        let rounded: Vec<_> = ratios(&outcomes).into_iter().map(|(_, ratio)| format_ratio(Some(ratio))).collect();
        assert_eq!(rounded, ["2.00x", "8.00x", "4.00x"]);
    }

    #[test]
    fn there_is_no_geometric_mean_when_a_scene_has_no_ratio() {
        assert_eq!(ratios(&[outcome("a", &[1.0, 2.0]), outcome("b", &[1.0])]), [("a", 2.0)]);
    }
}
