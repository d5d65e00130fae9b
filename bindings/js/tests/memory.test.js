// Nothing needs freeing, and a steady frame makes no garbage. These count bytes, and time nothing.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import v8 from "node:v8";
import { box, circle, Clock, init, World } from "sweep2d";

// Code is then optimised after a set amount of use, however busy the machine is.
v8.setFlagsFromString("--no-concurrent-recompilation");

const instantiate = WebAssembly.instantiate;
let memory;
WebAssembly.instantiate = async (...parts) => {
  const instance = await instantiate(...parts);
  memory = instance.exports.memory;
  return instance;
};
await init();

/** Balls that bounce for ever in a box. */
function arena(count) {
  const world = new World({ gravity: [0, 0], hitSpeed: 0.1 });
  const walls = [
    [0, 9, 20, 2],
    [0, -9, 20, 2],
    [9, 0, 2, 20],
    [-9, 0, 2, 20],
  ];
  world.addBody({
    kind: "static",
    shapes: walls.map(([x, y, width, height]) => box(width, height, { offset: [x, y] })),
  });
  const shapes = [circle(0.2, { restitution: 1, friction: 0, events: true })];
  const ball = (_, index) =>
    world.addBody({ position: [(index % 30) / 2 - 7, index / 60 - 7], velocity: [9 * Math.sin(index), 9], shapes });
  return { world, balls: Array.from({ length: count }, ball) };
}

test("a steady frame makes no garbage", () => {
  const { world, balls } = arena(40);
  const [clock, checkpoint, push, spins] = [new Clock(), world.checkpoint(), [0.01, 0], new Float32Array(balls.length)];
  let [poses, velocities, hits] = [undefined, undefined, 0];
  const frame = () => {
    balls[0].applyForce(push);
    world.setSpins(balls, spins);
    world.checkpoint(checkpoint);
    world.step();
    world.restore(checkpoint);
    clock.advance(world, 0.02);
    poses = clock.poses(world, poses);
    velocities = world.velocities(balls, velocities);
    for (const hit of world.events.hits) if (hit.b.body !== balls[0] && hit.speed > 0) hits++;
  };
  const bytesOf = (frames) => {
    const profiler = new v8.GCProfiler();
    globalThis.gc();
    profiler.start();
    const before = v8.getHeapStatistics().used_heap_size;
    for (let index = 0; index < frames; index++) frame();
    const bytes = v8.getHeapStatistics().used_heap_size - before;
    return profiler.stop().statistics.length === 0 ? bytes : Infinity;
  };
  const rounds = Array.from({ length: 8 }, () => bytesOf(4000) / 4000);
  assert.ok(hits > 10_000);
  // The smallest object has 16 bytes.
  assert.ok(Math.min(...rounds) < 4, `bytes a frame: ${rounds}`);
});

test("worlds and checkpoints that are dropped give their memory back, with no call to the collector", async () => {
  const { world } = arena(800);
  world.step();
  const start = memory.buffer.byteLength;
  const kept = Array.from({ length: 200 }, () => [world.checkpoint(), world.copy()]);
  const each = (memory.buffer.byteLength - start) / kept.length;
  const rounds = Math.ceil(2 ** 31 / each);
  for (let round = 0; round < rounds; round++) {
    world.checkpoint();
    world.copy();
    await setImmediate();
  }
  assert.ok(
    memory.buffer.byteLength < 2 ** 29,
    `2 GiB were dropped, and the memory has ${memory.buffer.byteLength} bytes`,
  );
  assert.equal(kept[0][1].hash, world.hash);
});

test("what has been freed by hand is an error to use", () => {
  const { world, balls } = arena(1);
  world.free();
  world.free();
  assert.throws(() => world.step(), /freed/);
  assert.throws(() => balls[0].position, /freed/);
});
