// Builds dist/: the two WebAssembly modules, the ES modules with their types, and the file for a plain script tag.

import { execFile, execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";
import { translate } from "./abi.js";

const TARGET = "wasm32-unknown-unknown";
process.chdir(fileURLToPath(new URL("..", import.meta.url)));
const root = resolve("../..");

const RUST_FLAGS = [
  "-Ctarget-feature=+simd128",
  "-Cstrip=symbols",
  // The kernels are inlined and vectorised by hand. Doing less of both elsewhere saves 5% of the size, at the same speed.
  "-Cno-vectorize-loops",
  "-Cllvm-args=-inline-threshold=30",
  "-Cllvm-args=-inlinehint-threshold=100",
  // The builder's own folders stay out of the module's messages.
  `--remap-path-prefix=${homedir()}=~`,
];

/** The cargo on the path if it builds for WebAssembly, and else the one of `.ci/toolchain`, which says what to install. */
function findCargo() {
  const library = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  if (existsSync(library.trim())) return ["cargo"];
  execFileSync("bash", ["-c", "source .ci/toolchain"], { cwd: root, stdio: "inherit" });
  return ["bash", "-c", 'source .ci/toolchain && cross_cargo "$@"', "cargo"];
}

/**
 * Each module has a folder of its own, so that both are built at once and neither outdates the other.
 * @param {string[]} cargo
 * @param {string} name
 * @param {string} features
 */
async function buildModule([program = "", ...start], name, features) {
  const folder = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "js", name);
  const what = ["--package=sweep2d-c", "--crate-type=cdylib", "--no-default-features", `--features=${features}`];
  const how = ["--quiet", "--locked", "--profile=wasm", `--target=${TARGET}`, `--target-dir=${folder}`];
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: RUST_FLAGS.join("\x1f") };
  await promisify(execFile)(program, [...start, "rustc", ...what, ...how], { cwd: root, env });
  copyFileSync(join(folder, TARGET, "wasm/sweep2d.wasm"), `dist/${name}.wasm`);
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(join(root, licence), licence);
console.error("Compiling the engine to WebAssembly. The first time, this takes a few minutes.");
const cargo = findCargo();
await Promise.all([buildModule(cargo, "sweep2d", ""), buildModule(cargo, "scenes", "scenes")]);

writeFileSync("src/runtime/abi.ts", translate(readFileSync("../c/include/sweep2d.h", "utf8")));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "tsconfig.types.json"], { stdio: "inherit" });
const common = { bundle: true, target: "es2022", logLevel: /** @type {const} */ ("warning") };
await build({
  ...common,
  entryPoints: ["src/index.ts", "src/scenes.ts"],
  format: "esm",
  splitting: true,
  outdir: "dist",
});
await build({
  ...common,
  entryPoints: ["src/global.ts"],
  format: "iife",
  globalName: "sweep2d",
  alias: { "embedded-module": "./dist/sweep2d.wasm" },
  loader: { ".wasm": "binary" },
  minify: true,
  outfile: "dist/sweep2d.global.js",
});
