//! The tables for a list of scenes.

use crate::runners::Engine;
use crate::table::{Table, format_ratio, milli, number};
use crate::trials::{Outcome, Statistic};
use sweep2d_bench::protocol::{Measurement, Timed};

pub fn mean(series: &[f64]) -> f64 {
    series.iter().sum::<f64>() / series.len() as f64
}

pub fn median(series: &[f64]) -> f64 {
    let mut sorted = series.to_vec();
    sorted.sort_by(f64::total_cmp);
    mean(&sorted[(sorted.len() - 1) / 2..=sorted.len() / 2])
}

fn worst(series: &[f64]) -> f64 {
    series.iter().copied().fold(0.0, f64::max)
}

fn first(series: &[f64]) -> f64 {
    series[0]
}

/// `None` unless every value is there, since a mean over fewer scenes than the table shows would mislead.
fn geometric_mean(values: impl Iterator<Item = Option<f64>>) -> Option<f64> {
    let logarithms = values.map(|value| value.map(f64::ln)).collect::<Option<Vec<_>>>()?;
    (!logarithms.is_empty()).then(|| mean(&logarithms).exp())
}

pub fn bytes_per_body(result: &Measurement) -> Option<f64> {
    (result.bodies > 0).then(|| result.bytes as f64 / result.bodies as f64)
}

const GEOMETRIC_MEAN: &str = "geometric mean";
const STEP_STATISTICS: [Statistic; 3] = [mean, worst, first];

/// The ratio of mean step times on each scene that has one, then their geometric mean.
pub fn ratios(outcomes: &[Outcome]) -> Vec<(&str, f64)> {
    let each = outcomes.iter().map(|outcome| (outcome.trial.scene.as_str(), outcome.ratio(Timed::Step, mean)));
    let overall = geometric_mean(each.clone().map(|(_, ratio)| ratio));
    each.chain([(GEOMETRIC_MEAN, overall)]).filter_map(|(scene, ratio)| Some((scene, ratio?))).collect()
}

/// Drift is shown only for the scenes in `hard`: elsewhere bodies are meant to travel.
pub fn tables(outcomes: &[Outcome], hard: &[String]) -> Vec<Table> {
    vec![details(outcomes, hard), stages(outcomes), summary(outcomes)]
}

fn summary(outcomes: &[Outcome]) -> Table {
    let headings = ["scene", "sweep2d", "Box2D", "Rapier", "ratio", "of worst steps", "of first steps"];
    let mut table = Table::new("Mean step (ms)", headings);
    let mut row = |label: &str, of: &[Outcome]| {
        let time = |engine| milli(geometric_mean(of.iter().map(|outcome| outcome.time(engine, Timed::Step, mean))));
        let ratio =
            |statistic| format_ratio(geometric_mean(of.iter().map(|outcome| outcome.ratio(Timed::Step, statistic))));
        table.row(label, Engine::ALL.map(time).into_iter().chain(STEP_STATISTICS.map(ratio)));
    };
    for outcome in outcomes {
        row(&outcome.trial.scene, std::slice::from_ref(outcome));
    }
    if outcomes.len() > 1 {
        row(GEOMETRIC_MEAN, outcomes);
    }
    table
}

fn details(outcomes: &[Outcome], hard: &[String]) -> Table {
    let is_hard = |outcome: &Outcome| hard.contains(&outcome.trial.scene);
    let mut headings = vec!["scene", "engine", "mean step", "worst", "first", "heap (B a body)"];
    headings.extend(["mean penetration", "worst", "mean joint gap"]);
    if outcomes.iter().any(is_hard) {
        headings.extend(["mean drift", "worst"]);
    }
    let mut table = Table::new("Times (ms), heap, and errors in the last poses (mm)", headings);
    for outcome in outcomes {
        for (&engine, result) in &outcome.results {
            let quality = result.quality;
            let mut cells = vec![engine.to_string()];
            cells.extend(STEP_STATISTICS.map(|statistic| milli(outcome.time(engine, Timed::Step, statistic))));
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
    let ours = outcomes.iter().filter_map(|outcome| Some((outcome, outcome.results.get(&Engine::Sweep2d)?)));
    let names = ours.clone().take(1).flat_map(|(_, result)| result.stages.iter().map(|(name, _)| name.as_str()));
    let mut table =
        Table::new("sweep2d's mean time per stage (ms)", ["scene"].into_iter().chain(names).chain(["other"]));
    for (outcome, result) in ours {
        let means: Vec<f64> = result.stages.iter().map(|(_, series)| mean(series)).collect();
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
        let result = |&step| Measurement { seconds: [(Timed::Step, vec![step])].into(), ..Default::default() };
        Outcome {
            trial: Trial { scene: scene.into(), job: Job::Steps, threads: 1, variant: None, engines: &Engine::ALL },
            results: Engine::ALL.into_iter().zip(steps.iter().map(result)).collect(),
            reused: Vec::new(),
            failures: Default::default(),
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

    #[test]
    fn the_median_is_the_middle_of_the_sorted_times() {
        assert_eq!((median(&[9.0, 1.0, 2.0]), median(&[9.0, 1.0, 4.0, 2.0])), (2.0, 3.0));
    }
}
