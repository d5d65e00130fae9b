// What the tests need from outside the package. CHROMIUM names the browser if it is not on the path, and SWEEP2D and
// SWEEP2D_LOCKSTEP the native command and the example server if they are built already.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../../..", import.meta.url));

/**
 * Builds a program of the workspace, and returns its path.
 * @param {string} name That of its package.
 * @returns {string}
 */
export function buildProgram(name) {
  const build = ["build", "--quiet", "--package", name, "--message-format=json-render-diagnostics"];
  const artifacts = execFileSync("cargo", build, { cwd: root, encoding: "utf8" }).trim().split("\n");
  return artifacts.map((line) => JSON.parse(line).executable).find(Boolean);
}

/**
 * The hash that the native command ends with.
 * @param {string} scene A name, or the text of a scene file.
 * @param {number} steps
 */
export function nativeHash(scene, steps) {
  const [command, isFile] = [(process.env.SWEEP2D ??= buildProgram("sweep2d-cli")), scene.startsWith("{")];
  const run = ["run", isFile ? "-" : scene, "--steps", String(steps)];
  const table = execFileSync(command, run, { input: isFile ? scene : "", encoding: "utf8", stdio: "pipe" });
  return table.match(/\b[0-9a-f]{16}\b/)?.[0];
}

export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "Put chromium on the path, or name it in CHROMIUM.");
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", "--disable-quic"] });
}
