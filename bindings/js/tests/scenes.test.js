// The entry point with scene files, against the native command.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as core from "sweep2d";
import { builtinScenes, init, SceneWorld, viewOf, writeScene } from "sweep2d/scenes";
import { nativeHash, root } from "./support.js";

await core.init();
assert.throws(() => SceneWorld.builtin("arch"), /`init` of "sweep2d\/scenes"/);
await init();

const hex = (world) => world.hash.toString(16).padStart(16, "0");

test("every built-in scene has the native command's hash", () => {
  assert.ok(builtinScenes().length > 40);
  for (const { name } of builtinScenes()) {
    const world = SceneWorld.builtin(name);
    const steps = Math.min(world.sceneSteps, Math.ceil(60_000 / (world.bodyCount + 100)));
    world.step(steps);
    assert.equal(hex(world), nativeHash(name, steps), name);
    world.free();
  }
});

test("a file's actions play in a copy and after a rollback, and its names are known", () => {
  const file = readFileSync(join(root, "scenes/tests/every_key.json"));
  const world = SceneWorld.read(file);
  const [start, copy, b] = [world.checkpoint(), world.copy(), world.body("b")];
  world.step(7);
  assert.deepEqual([world.body("b"), world.nameOf(b)], [null, "b"]);
  world.restore(start);
  assert.equal(world.joint("pin").b, b);
  for (const each of [world, copy]) {
    each.step(10);
    assert.equal(hex(each), nativeHash(String(file), 10));
  }
});

test("a world of the core is written as a scene, and framed", () => {
  const world = new core.World();
  world.addBody({ position: [100, 50], shapes: [core.circle(1)] });
  assert.equal(SceneWorld.read(JSON.parse(writeScene(world))).hash, world.hash);
  const { low, high } = viewOf(world);
  assert.ok(low.x < 99 && high.x > 101 && low.x > 90 && high.y < 60);
  assert.throws(() => SceneWorld.read({ bodies: [{ angel: 1 }] }), /bodies\[0\].*did you mean "angle"/);
  assert.throws(() => SceneWorld.builtin("cradel"), /did you mean "cradle"/);
});

test("an object's bigints are kept whole, and its NaN is refused", () => {
  const key = 2n ** 60n + 1n;
  const world = SceneWorld.read({ bodies: [{ key, position: Float32Array.of(1, 2), mass: undefined }] });
  assert.deepEqual(world.body(key).position, { x: 1, y: 2 });
  assert.throws(() => SceneWorld.read({ bodies: [{ mass: NaN }] }), /mass must be finite/);
});

test("a step that is refused, or has no length, plays no action", () => {
  const world = SceneWorld.read({ bodies: [{ name: "stone" }], actions: [{ after: 0, do: "remove", name: "stone" }] });
  assert.throws(() => world.stepBy(1e6), RangeError);
  world.stepBy(0);
  assert.equal(world.bodyCount, 1);
  world.stepBy(0.01);
  assert.equal(world.bodyCount, 0);
});
