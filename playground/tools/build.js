// Builds site/engine.wasm, with the cargo that CARGO names or else the one on the path.

import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const TARGET = "wasm32-unknown-unknown";
const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = join(root, "target", "playground");

const { status, error } = spawnSync(
  process.env.CARGO ?? "cargo",
  ["build", "--release", "--package", "sweep2d-playground", "--target", TARGET, "--target-dir", folder],
  {
    cwd: root,
    stdio: "inherit",
    env: {
      ...process.env,
      CARGO_PROFILE_RELEASE_DEBUG: "false",
      CARGO_PROFILE_RELEASE_STRIP: "true",
      CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS: "-C target-feature=+simd128",
    },
  },
);
if (status !== 0) {
  console.error(error ? `Cannot run cargo: ${error.message}` : `The build needs \`rustup target add ${TARGET}\`.`);
  process.exit(1);
}
copyFileSync(join(folder, TARGET, "release", "sweep2d_playground.wasm"), join(root, "playground/site/engine.wasm"));
