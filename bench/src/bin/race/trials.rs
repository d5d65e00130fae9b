//! Runs the engines on one scene, interleaved round by round, and caches the peers' results.

use crate::runners::{self, BuildConfig, Engine, RapierBuild, Runner, SWEEP2D};
use crate::{Options, Simd};
use anyhow::{Context, Result};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, hash_map::Entry};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, path::PathBuf};
use sweep2d_bench::protocol::{Groups, Job, Measurement, Request, Round, Timed, Variant};
use tempfile::TempDir;

/// One job on one scene, which each engine runs for several rounds.
#[derive(Clone, Serialize)]
pub struct Trial {
    pub scene: String,
    pub job: Job,
    pub threads: usize,
    pub variant: Option<Variant>,
    /// The engines that support the trial. Of these, only the ones in `--engines` run it.
    #[serde(skip)]
    pub engines: &'static [Engine],
}

/// The results of a trial.
#[derive(Clone, Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub trial: Trial,
    pub results: BTreeMap<Engine, Measurement>,
    /// The peers whose results are from an earlier race.
    pub reused: Vec<Engine>,
    pub failures: BTreeMap<Engine, String>,
}

/// Reduces a series of times to one.
pub type Statistic = fn(&[f64]) -> f64;

impl Outcome {
    /// A statistic of one engine's times, in seconds.
    pub fn time(&self, engine: Engine, what: Timed, statistic: Statistic) -> Option<f64> {
        Some(statistic(self.results.get(&engine)?.seconds.get(&what)?))
    }

    /// The faster peer's time over sweep2d's.
    pub fn ratio(&self, what: Timed, statistic: Statistic) -> Option<f64> {
        let peers = Engine::PEERS.into_iter().filter_map(|peer| self.time(peer, what, statistic));
        Some(peers.reduce(f64::min)? / self.time(Engine::Sweep2d, what, statistic)?)
    }
}

/// The runners that are built so far, and every outcome.
pub struct Race<'a> {
    options: &'a Options,
    scratch: TempDir,
    runners: HashMap<BuildConfig, Runner>,
    outcomes: Vec<Outcome>,
}

impl<'a> Race<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let results = runners::race_directory().join("results");
        fs::create_dir_all(&results).with_context(|| format!("cannot make {results:?}"))?;
        Ok(Self {
            options,
            scratch: TempDir::new_in(runners::race_directory())?,
            runners: HashMap::new(),
            outcomes: Vec::new(),
        })
    }

    pub fn groups(&mut self) -> Result<Groups> {
        self.runner(SWEEP2D)?.request(&Request::Groups)
    }

    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The usual trial: every engine steps through a scene, on the threads that the user chose.
    pub fn trial(&self, scene: &str) -> Trial {
        let threads = self.options.threads.get();
        Trial { scene: scene.into(), job: Job::Steps, threads, variant: None, engines: &Engine::ALL }
    }

    /// What a reader of the tables must know: which times are old, and which runs failed.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for peer in Engine::PEERS {
            let reused = self.outcomes.iter().filter(|outcome| outcome.reused.contains(&peer));
            let scenes: Vec<_> = reused.map(|outcome| outcome.trial.scene.as_str()).collect();
            if !scenes.is_empty() {
                notes.push(format!("{peer}'s times are reused from an earlier race on: {}.", scenes.join(", ")));
            }
        }
        for Outcome { trial, failures, .. } in &self.outcomes {
            notes.extend(failures.iter().map(|(engine, why)| format!("{engine} failed on {}: {why}", trial.scene)));
        }
        notes
    }

    fn runner(&mut self, config: BuildConfig) -> Result<&Runner> {
        Ok(match self.runners.entry(config) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(missing) => missing.insert(config.build(self.scratch.path())?),
        })
    }

    /// An engine's failure is part of the outcome. A failed build, or a scene that cannot be raced, is an error.
    pub fn run(&mut self, trial: Trial) -> Result<Outcome> {
        let options = self.options;
        let engines = trial.engines.iter().copied().filter(|engine| options.engines.contains(engine));
        // Rapier's parallel build is the slower one on a single thread.
        let single_threaded = trial.threads == 1 || matches!(trial.job, Job::Worlds(_));
        let rapier =
            options.rapier.unwrap_or(if single_threaded { RapierBuild::Serial } else { RapierBuild::Parallel });
        let mut digest = 0u64;
        if engines.clone().any(|engine| engine != Engine::Sweep2d) {
            digest = self.runner(SWEEP2D)?.request(&Request::Digest(trial.scene.clone()))?;
        }
        let stored = |engine| result_file(BuildConfig::of(engine, rapier), digest, &trial);

        let mut results = BTreeMap::new();
        let mut reused = Vec::new();
        let mut failures = BTreeMap::new();
        let mut running = Vec::new();
        for engine in engines {
            let text = (options.reuse_peers && engine != Engine::Sweep2d).then(|| fs::read(stored(engine)).ok());
            if let Some(result) = text.flatten().and_then(|text| serde_json::from_slice::<Measurement>(&text).ok()) {
                results.insert(engine, result);
                reused.push(engine);
            } else {
                self.runner(BuildConfig::of(engine, rapier))?;
                running.push(engine);
            }
        }

        eprintln!("racing {}", trial.scene);
        let request = Request::Measure(Round {
            scene: trial.scene.clone(),
            job: trial.job,
            threads: trial.threads,
            portable: options.simd == Simd::Portable,
            variant: trial.variant,
        });
        // A path is the same in every round.
        let rounds = if trial.job == Job::Path { 1 } else { options.rounds.get() };
        for _ in 0..rounds {
            for &engine in &running {
                match self.runner(BuildConfig::of(engine, rapier))?.request(&request) {
                    Ok(round) => _ = results.entry(engine).and_modify(|best| best.keep_best(&round)).or_insert(round),
                    Err(error) => {
                        results.remove(&engine);
                        failures.insert(engine, format!("{error:#}"));
                    }
                }
            }
            running.retain(|engine| !failures.contains_key(engine));
        }
        for peer in running.into_iter().filter(|&engine| engine != Engine::Sweep2d) {
            let file = stored(peer);
            fs::write(&file, serde_json::to_vec(&results[&peer])?).with_context(|| format!("cannot write {file:?}"))?;
        }

        let outcome = Outcome { trial, results, reused, failures };
        self.outcomes.push(outcome.clone());
        Ok(outcome)
    }
}

/// The file for a peer's result. Its name depends on the scene's digest, so a scene that has changed is run anew.
fn result_file(config: BuildConfig, scene_digest: u64, trial: &Trial) -> PathBuf {
    let mut key = DefaultHasher::new();
    (config, scene_digest, trial.job, trial.threads, trial.variant).hash(&mut key);
    runners::race_directory().join("results").join(format!("{}-{:016x}.json", config.feature, key.finish()))
}
