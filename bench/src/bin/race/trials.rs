//! Runs the engines on one scene, interleaved round by round, and caches the peers' results.

use crate::Options;
use crate::runners::{self, BuildConfig, Engine, RapierBuild, Runner, SWEEP2D};
use crate::statistics::{Rounds, Statistic};
use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};
use std::collections::{BTreeMap, HashMap, hash_map};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use sweep2d_bench::protocol::{Capacity, Groups, Job, Measurement, Request, Round, Timed, Variant};
use tempfile::TempDir;

/// One job on one scene, which each engine runs for several rounds.
#[derive(Clone, Serialize)]
pub struct Trial {
    pub scene: String,
    pub job: Job,
    pub threads: usize,
    pub busy_core: bool,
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
    /// Each engine's rounds.
    pub results: BTreeMap<Engine, Vec<Measurement>>,
    /// The peers whose results are from an earlier race.
    pub reused: Vec<Engine>,
    pub failures: BTreeMap<Engine, String>,
}

impl Outcome {
    pub fn new(trial: Trial) -> Self {
        Self { trial, results: BTreeMap::new(), reused: Vec::new(), failures: BTreeMap::new() }
    }

    /// An engine's first round, for what is the same in all of them.
    pub fn result(&self, engine: Engine) -> Option<&Measurement> {
        self.results.get(&engine)?.first()
    }

    /// A figure from each of an engine's rounds that has it.
    pub fn figure(&self, engine: Engine, of: impl Fn(&Measurement) -> Option<f64>) -> Rounds {
        Rounds(self.results.get(&engine).into_iter().flatten().filter_map(of).collect())
    }

    /// A statistic of one engine's times in each round, in seconds.
    pub fn times(&self, engine: Engine, what: Timed, statistic: Statistic) -> Rounds {
        self.figure(engine, |round| Some(statistic(round.seconds.get(&what)?)))
    }

    /// The median of [`Self::times`].
    pub fn time(&self, engine: Engine, what: Timed, statistic: Statistic) -> Option<f64> {
        self.times(engine, what, statistic).median()
    }

    /// The faster peer's time over sweep2d's, in each round.
    pub fn ratios(&self, what: Timed, statistic: Statistic) -> Rounds {
        let peers = Engine::PEERS.into_iter().map(|peer| self.times(peer, what, statistic));
        let faster = peers.filter(|times| !times.0.is_empty()).reduce(|a, b| a.zip_with(&b, f64::min));
        faster.unwrap_or_default().over(&self.times(Engine::Sweep2d, what, statistic))
    }

    /// The median of [`Self::ratios`].
    pub fn ratio(&self, what: Timed, statistic: Statistic) -> Option<f64> {
        self.ratios(what, statistic).median()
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
        let job = if self.options.frames { Job::Frames } else { Job::Steps };
        Trial { scene: scene.into(), job, threads, busy_core: false, variant: None, engines: &Engine::ALL }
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
            hash_map::Entry::Occupied(built) => built.into_mut(),
            hash_map::Entry::Vacant(missing) => missing.insert(config.build(self.scratch.path())?),
        })
    }

    /// An engine's failure is part of the outcome. A failed build, or a scene that cannot be raced, is an error.
    pub fn run(&mut self, trial: Trial) -> Result<Outcome> {
        let [outcome] = self.run_in_turns([trial])?;
        Ok(outcome)
    }

    /// Runs one round of each trial before the next of any, so that the trials can be compared round by round.
    pub fn run_in_turns<const N: usize>(&mut self, trials: [Trial; N]) -> Result<[Outcome; N]> {
        let mut outcomes = trials.map(Outcome::new);
        let mut entries = Vec::new();
        for (index, outcome) in outcomes.iter_mut().enumerate() {
            entries.extend(self.enter(outcome)?.into_iter().map(|entry| (index, entry)));
            eprintln!("racing {}", outcome.trial.scene);
        }
        for round in 0..self.options.rounds.get() {
            for (index, Entry { engine, config, request, .. }) in &entries {
                let Outcome { trial, results, failures, .. } = &mut outcomes[*index];
                // A path is the same in every round.
                if failures.contains_key(engine) || (round > 0 && trial.job == Job::Path) {
                    continue;
                }
                match self.runner(*config)?.request(request) {
                    Ok(measurement) => results.entry(*engine).or_default().push(measurement),
                    Err(error) => {
                        results.remove(engine);
                        failures.insert(*engine, format!("{error:#}"));
                    }
                }
            }
        }
        for (index, Entry { engine, file, .. }) in entries {
            if let (Some(file), Some(rounds)) = (file, outcomes[index].results.get(&engine)) {
                store(&file, rounds)?;
            }
        }
        self.outcomes.extend_from_slice(&outcomes);
        Ok(outcomes)
    }

    /// Builds the runners that a trial needs, and gives its outcome the peers' results that are to be reused.
    fn enter(&mut self, outcome: &mut Outcome) -> Result<Vec<Entry>> {
        let (options, trial) = (self.options, &outcome.trial);
        // Rapier's parallel build is the slower one on a single thread.
        let single_threaded = trial.threads == 1 || matches!(trial.job, Job::Worlds(_));
        let rapier =
            options.rapier.unwrap_or(if single_threaded { RapierBuild::Serial } else { RapierBuild::Parallel });
        let Trial { job, threads, busy_core, variant, .. } = *trial;
        let (scene, simd, capacity) = (trial.scene.clone(), options.simd, Capacity::default());
        let round = Round { scene, job, threads, busy_core, simd, capacity, variant };

        let mut entries = Vec::new();
        let mut known_digest = None;
        for engine in trial.engines.iter().copied().filter(|engine| options.engines.contains(engine)) {
            let (config, mut round, mut file) = (BuildConfig::of(engine, rapier), round.clone(), None);
            if engine != Engine::Sweep2d {
                let ask = || self.runner(SWEEP2D)?.request::<u64>(&Request::Digest(trial.scene.clone()));
                let digest = *known_digest.insert(known_digest.map_or_else(ask, Ok)?);
                let file = file.insert(cache_file((config, digest, job, threads, busy_core, variant)));
                if let Some(rounds) = options.reuse_peers.then(|| load(file)).flatten() {
                    outcome.results.insert(engine, rounds);
                    outcome.reused.push(engine);
                    continue;
                }
                if engine == Engine::Box2d && matches!(job, Job::Steps | Job::Frames) {
                    round.capacity = self.rehearse(config, &round, digest)?;
                }
            }
            self.runner(config)?;
            entries.push(Entry { engine, config, request: Request::Measure(round), file });
        }
        Ok(entries)
    }

    /// What Box2D needs to reserve for a scene, from a run that is not timed. If that fails, so will the timed ones.
    fn rehearse(&mut self, config: BuildConfig, round: &Round, scene_digest: u64) -> Result<Capacity> {
        let file = cache_file((config, scene_digest));
        if let Some(capacity) = load(&file) {
            return Ok(capacity);
        }
        let request = Request::Measure(Round { job: Job::Steps, ..round.clone() });
        let Ok(Measurement { capacity, .. }) = self.runner(config)?.request(&request) else {
            return Ok(round.capacity);
        };
        store(&file, &capacity)?;
        Ok(capacity)
    }
}

/// One engine's part in a trial.
struct Entry {
    engine: Engine,
    config: BuildConfig,
    request: Request,
    /// Where a peer's results are kept.
    file: Option<PathBuf>,
}

/// The file for something that a peer has measured. The key has the scene's digest, so a changed scene is run anew.
fn cache_file(key: impl Hash) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    runners::race_directory().join("results").join(format!("{:016x}.json", hasher.finish()))
}

fn load<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

fn store(file: &Path, value: &impl Serialize) -> Result<()> {
    fs::write(file, serde_json::to_vec(value)?).with_context(|| format!("cannot write {file:?}"))
}
