//! Runs the engines on one scene, interleaved round by round, and remembers the peers' results.

use crate::runners::{self, Engine, RapierBuild, Recipe, Runner, SWEEP2D};
use crate::{Options, Simd};
use anyhow::{Context, Result};
use serde::Serialize;
use std::collections::{BTreeMap, HashMap, hash_map::Entry};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, path::PathBuf};
use sweep2d_bench::protocol::{Groups, Job, Measurement, Request, Timed, Trial};
use tempfile::TempDir;

/// One job on one scene.
#[derive(Clone, Serialize)]
pub struct Heat {
    pub scene: String,
    pub job: Job,
    pub threads: usize,
    /// The engines that can take part. Only those that the user also chose do.
    #[serde(skip)]
    pub engines: &'static [Engine],
}

/// What came of a heat.
#[derive(Clone, Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub heat: Heat,
    pub results: BTreeMap<Engine, Measurement>,
    /// The peers whose results are from an earlier race.
    pub reused: Vec<Engine>,
    pub failures: BTreeMap<Engine, String>,
}

/// Boils a series of times down to one.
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
pub struct Track<'a> {
    options: &'a Options,
    scratch: TempDir,
    runners: HashMap<Recipe, Runner>,
    outcomes: Vec<Outcome>,
}

impl<'a> Track<'a> {
    pub fn new(options: &'a Options) -> Result<Self> {
        let results = runners::home().join("results");
        fs::create_dir_all(&results).with_context(|| format!("cannot make {results:?}"))?;
        Ok(Self { options, scratch: TempDir::new_in(runners::home())?, runners: HashMap::new(), outcomes: Vec::new() })
    }

    pub fn groups(&mut self) -> Result<Groups> {
        self.runner(SWEEP2D)?.ask(&Request::Groups)
    }

    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// Every engine steps through a scene, on the threads that the user chose.
    pub fn heat(&self, scene: &str) -> Heat {
        Heat { scene: scene.into(), job: Job::Steps, threads: self.options.threads.get(), engines: &Engine::ALL }
    }

    /// What a reader of the tables must know: which times are old, and which runs failed.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for peer in Engine::PEERS {
            let reused = self.outcomes.iter().filter(|outcome| outcome.reused.contains(&peer));
            let scenes: Vec<_> = reused.map(|outcome| outcome.heat.scene.as_str()).collect();
            if !scenes.is_empty() {
                notes.push(format!("{peer}'s times are reused from an earlier race on: {}.", scenes.join(", ")));
            }
        }
        for Outcome { heat, failures, .. } in &self.outcomes {
            notes.extend(failures.iter().map(|(engine, why)| format!("{engine} failed on {}: {why}", heat.scene)));
        }
        notes
    }

    fn runner(&mut self, recipe: Recipe) -> Result<&Runner> {
        Ok(match self.runners.entry(recipe) {
            Entry::Occupied(built) => built.into_mut(),
            Entry::Vacant(missing) => missing.insert(recipe.build(self.scratch.path())?),
        })
    }

    /// An engine's failure is part of the outcome. A failed build, or a scene that cannot be planned, is an error.
    pub fn run(&mut self, heat: Heat) -> Result<Outcome> {
        let options = self.options;
        let engines = heat.engines.iter().copied().filter(|engine| options.engines.contains(engine));
        // Rapier's parallel build is the slower one on a single thread.
        let alone = heat.threads == 1 || matches!(heat.job, Job::Worlds(_));
        let rapier = options.rapier.unwrap_or(if alone { RapierBuild::Serial } else { RapierBuild::Parallel });
        let plan = self.scratch.path().join("plan.json");
        let mut digest = 0u64;
        if engines.clone().any(|engine| engine != Engine::Sweep2d) {
            digest = self.runner(SWEEP2D)?.ask(&Request::Export { scene: heat.scene.clone(), to: plan.clone() })?;
        }
        let stored = |engine| result_file(Recipe::of(engine, rapier), digest, &heat);

        let (mut results, mut reused, mut failures) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
        let mut running = Vec::new();
        for engine in engines {
            let text = (options.reuse_peers && engine != Engine::Sweep2d).then(|| fs::read(stored(engine)).ok());
            if let Some(result) = text.flatten().and_then(|text| serde_json::from_slice::<Measurement>(&text).ok()) {
                results.insert(engine, result);
                reused.push(engine);
            } else {
                self.runner(Recipe::of(engine, rapier))?;
                running.push(engine);
            }
        }

        eprintln!("racing {}", heat.scene);
        for _ in 0..options.rounds.get() {
            for &engine in &running {
                let scene = if engine == Engine::Sweep2d { heat.scene.clone() } else { plan.display().to_string() };
                let (job, threads, portable) = (heat.job, heat.threads, options.simd == Simd::Portable);
                let request = Request::Measure(Trial { scene, job, threads, portable });
                match self.runner(Recipe::of(engine, rapier))?.ask(&request) {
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

        let outcome = Outcome { heat, results, reused, failures };
        self.outcomes.push(outcome.clone());
        Ok(outcome)
    }
}

/// The file for a peer's result. Its name depends on the plan's digest, so a scene that has changed is run anew.
fn result_file(recipe: Recipe, plan_digest: u64, heat: &Heat) -> PathBuf {
    let mut key = DefaultHasher::new();
    (recipe, plan_digest, heat.job, heat.threads).hash(&mut key);
    runners::home().join("results").join(format!("{}-{:016x}.json", recipe.feature, key.finish()))
}
