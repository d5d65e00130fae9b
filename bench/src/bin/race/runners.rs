//! Builds each engine's runner with the flags that suit it, and sends it requests.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Serialize, de::DeserializeOwned};
use std::path::{Path, PathBuf};
use std::{env::consts::EXE_SUFFIX, fmt, process::Command};
use sweep2d_bench::protocol::Request;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    Sweep2d,
    Box2d,
    Rapier,
}

impl Engine {
    pub const ALL: [Self; 3] = [Self::Sweep2d, Self::Box2d, Self::Rapier];
    pub const PEERS: [Self; 2] = [Self::Box2d, Self::Rapier];
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Sweep2d => "sweep2d",
            Self::Box2d => "Box2D",
            Self::Rapier => "Rapier",
        })
    }
}

/// Whether Rapier has its `parallel` feature.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum RapierBuild {
    Serial,
    Parallel,
}

/// How one runner is built.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BuildConfig {
    /// The feature of this package that it needs, which also identifies the configuration.
    pub feature: &'static str,
    /// Names its program and its target directory.
    engine: &'static str,
    rustflags: &'static str,
    environment: &'static [(&'static str, &'static str)],
}

/// The release profile as a user gets it.
pub const SWEEP2D: BuildConfig = BuildConfig { feature: "engine", engine: "sweep2d", rustflags: "", environment: &[] };

/// Without these flags `boxdd-sys` compiles Box2D at -O2 with its assertions on.
const BOX2D: BuildConfig = BuildConfig {
    feature: "box2d",
    engine: "box2d",
    rustflags: "",
    environment: &[("CFLAGS", "-O3 -DNDEBUG"), NO_DEBUG_INFO],
};

const RAPIER: BuildConfig = BuildConfig {
    feature: "rapier",
    engine: "rapier",
    rustflags: if cfg!(target_arch = "x86_64") { "-Ctarget-feature=+avx2,+fma" } else { "" },
    environment: &[("CARGO_PROFILE_RELEASE_LTO", "fat"), ("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1"), NO_DEBUG_INFO],
};

const NO_DEBUG_INFO: (&str, &str) = ("CARGO_PROFILE_RELEASE_DEBUG", "false");

fn workspace() -> &'static Path {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    package.parent().unwrap_or(package)
}

/// Where the race keeps its builds and the peers' results, whatever `CARGO_TARGET_DIR` says.
pub fn race_directory() -> PathBuf {
    workspace().join("target").join("race")
}

impl BuildConfig {
    pub fn of(engine: Engine, rapier: RapierBuild) -> Self {
        match (engine, rapier) {
            (Engine::Sweep2d, _) => SWEEP2D,
            (Engine::Box2d, _) => BOX2D,
            (Engine::Rapier, RapierBuild::Serial) => RAPIER,
            (Engine::Rapier, RapierBuild::Parallel) => Self { feature: "rapier-parallel", ..RAPIER },
        }
    }

    /// Builds the runner and copies it into `folder`, where no later build replaces it.
    pub fn build(self, folder: &Path) -> Result<Runner> {
        eprintln!("building the runner with the feature {}", self.feature);
        let target = race_directory().join(self.engine);
        let program = format!("run-{}", self.engine);
        let status = Command::new(env!("CARGO"))
            .args(["build", "--quiet", "--release", "--package", env!("CARGO_PKG_NAME"), "--bin", &program])
            .args(["--no-default-features", "--features", self.feature, "--target-dir"])
            .arg(&target)
            .current_dir(workspace())
            // This overrides RUSTFLAGS and every Cargo configuration file, even when it is empty.
            .env("CARGO_ENCODED_RUSTFLAGS", self.rustflags)
            .envs(self.environment.iter().copied())
            .status()
            .context("cannot start cargo")?;
        ensure!(status.success(), "{program} did not build");
        let built = target.join("release").join(program + EXE_SUFFIX);
        let copy = folder.join(self.feature.to_owned() + EXE_SUFFIX);
        std::fs::copy(&built, &copy).with_context(|| format!("cannot copy {built:?} to {copy:?}"))?;
        Ok(Runner(copy))
    }
}

/// A built runner.
pub struct Runner(PathBuf);

impl Runner {
    pub fn request<T: DeserializeOwned>(&self, request: &Request) -> Result<T> {
        let output = Command::new(&self.0).arg(serde_json::to_string(request)?).output();
        let output = output.with_context(|| format!("cannot start {:?}", self.0))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() != Some(2), "{}", stderr.trim());
        ensure!(output.status.success(), "the runner crashed ({}): {}", output.status, stderr.trim());
        serde_json::from_slice(&output.stdout).context("the runner's answer is garbled")
    }
}
