// What is particular to the JavaScript package. `tests/languages` checks that every edit has the engine's result.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  box,
  capsule,
  chain,
  circle,
  Clock,
  init,
  polygon,
  readSnapshot,
  regionFromBitmap,
  regionFromHeights,
  Replay,
  segment,
  simulationVersion,
  World,
} from "sweep2d";

assert.throws(() => new World(), /await init\(\)/);
await assert.rejects(init(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])), /not the module of sweep2d/);
await Promise.all([init(), init()]);

const near = (found, expected, tolerance = 1e-5) =>
  assert.ok(Math.abs(found - expected) <= tolerance, `${found} is not within ${tolerance} of ${expected}`);

/** A ball of radius 0.5, whose centre is 4 above the ground. */
function yard(options) {
  const world = new World();
  const ground = world.addBody({ kind: "static", key: 1, position: [0, -0.5], shapes: [box(20, 1)] });
  const ball = world.addBody({ key: 2, position: { x: 0, y: 4 }, shapes: [circle(0.5, options)] });
  return { world, ground, ball };
}

test("properties change a shape and a joint, and what they give cannot be changed in vain", () => {
  const { world, ground, ball } = yard({ mask: ~2 });
  const [disc] = ball.shapes;
  assert.equal(disc.mask, 2n ** 64n - 3n);
  disc.radius = 1;
  near(ball.mass, Math.PI);
  const hinge = world.addJoint("revolute", ground, ball, { motor: { speed: 1, max: 2 } });
  Object.assign(hinge, { anchorA: [1, 2], anchorB: [0, 1], collide: true });
  assert.deepEqual(hinge.anchors, [
    { x: 1, y: 1.5 },
    { x: 0, y: 5 },
  ]);
  assert.equal(hinge.definition.collide, true);
  assert.throws(() => (hinge.motor.speed = 5), TypeError);
});

test("bad input is an error that names the cause, and changes nothing", () => {
  const { world, ground, ball } = yard();
  const hinge = world.addJoint("revolute", ground, ball);
  const [before, stranger] = [world.snapshot(), yard().ball];
  for (const [call, kind, message] of [
    [() => world.addBody({ linear_damping: 1 }), TypeError, /did you mean "linearDamping"/],
    [() => world.addBody({ kind: "fixed" }), TypeError, /kind must be one of "static"/],
    [() => world.addBody({ position: [1, 2, 3] }), TypeError, /position must be \[x, y\]/],
    [() => world.addBody({ position: [NaN, 0] }), RangeError, /position/],
    [() => world.addBody({ key: 2 }), RangeError, /key 2/],
    [() => world.addBody({ key: -1n }), RangeError, /key must be from 0/],
    [() => world.addBody({ userData: 2 ** 60 }), RangeError, /userData must be a whole number/],
    [() => world.addBody({ shapes: circle(1) }), TypeError, /shapes must be an array/],
    [() => world.addBody({ shapes: [circle(-1)] }), RangeError, /radius/],
    [() => world.addBody({ shapes: [circle(1, { size: [1, 1] })] }), TypeError, /circle shape has no key "size"/],
    [() => world.addBody({ shapes: [{ kind: "box" }] }), TypeError, /needs the key "size"/],
    [() => world.addJoint("revolute", ground, ball, { motor: { speed: 1 } }), TypeError, /needs the key "max"/],
    [() => world.addJoint("weld", ground, ball, { limits: [0, 1] }), RangeError, /limits/],
    [() => world.addJoint("weld", ground, stranger), Error, /another world/],
    [() => world.addJoint("weld", ground, 2), TypeError, /must be a body/],
    [() => world.step(1 / 60), RangeError, /steps must be a whole number/],
    [() => world.change({ substeps: 0 }), RangeError, /substeps/],
    [() => (ball.spin = "3"), TypeError, /spin must be a number/],
    [() => (ball.angularVelocity = 3), TypeError, /angularVelocity/],
    [() => (world.settings.substeps = 8), TypeError, /substeps/],
    [() => (ball.bullet = 1), TypeError, /true or false/],
    [() => world.setSpins([ball, ball], [1, Infinity]), RangeError, /spin/],
    [() => world.setVelocities([ball], [[1, 2]]), RangeError, /flat array/],
    [() => world.castRay([0, 0], [1, 1], { context: 8 }), TypeError, /no key "context"/],
    [
      () =>
        world.castShape(
          chain([
            [0, 0],
            [1, 0],
            [2, 1],
          ]),
          [0, 0],
          [1, 0],
        ),
      RangeError,
      /one convex shape/,
    ],
    [() => world.castRay([0, 0], [1, 1], () => false), TypeError, /filter must be an object, and is a function/],
    [() => world.castRay([0, 0], [1, 1], { predicate: true }), TypeError, /predicate must be a function/],
    [() => world.overlapShape(box(1, 1), [0, 0], 1.5), TypeError, /filter must be an object, and is 1.5/],
    [() => world.carve(ground, box(1, 4), [0, 0], true), TypeError, /options must be an object/],
    [() => world.addBody(null), TypeError, /body must be an object, and is null/],
    [() => world.addRope(ground, ball, { b: ground }), TypeError, /no key "b"/],
    [() => world.addBody({ shapes: [box(1)] }), TypeError, /size must be .* and is \[1, undefined\]/],
    [() => box(1, 1, 0.1), TypeError, /options must be an object, and is 0.1/],
    [() => regionFromBitmap([1, 1, 1], { width: 2, pixelSize: 1, tolerance: 0 }), RangeError, /3 pixels/],
    [() => world.step(1, { filtr: () => false }), TypeError, /has "filtr"/],
    [() => world.step(1, { edit: 1 }), TypeError, /edit must be a function/],
    [() => new Clock().advance(world, 1, {}), TypeError, /step must be a function/],
    [() => world.draw(null), TypeError, /canvas must be an object/],
    [() => hinge.change({ kind: "weld" }), TypeError, /no key "kind"/],
    [() => hinge.change({ b: ground }), TypeError, /no key "b"/],
    [() => (hinge.motor = undefined), TypeError, /motor must be a value/],
    [() => (ball.shapes[0].friction = undefined), TypeError, /friction must be a value/],
    [() => (ball.shapes[0].gravity = { acceleration: [0, 1], power: 2 }), TypeError, /no key "power"/],
    [() => (ball.shapes[0].gravity = { acceleration: [0, 1], pull: 2 }), TypeError, /no key "acceleration"/],
    [() => ball.poseAt(NaN), RangeError, /steps must be finite/],
    [() => world.restore(world), TypeError, /a checkpoint/],
    [() => World.load(before.subarray(0, 40)), Error, /cut off/],
  ]) {
    assert.throws(call, (error) => error.constructor === kind && message.test(error.message), String(call));
  }
  assert.deepEqual(world.snapshot(), before);
});

test("a handle is one object, through a removal and a rollback", () => {
  const { world, ball } = yard();
  const [start, [shape]] = [world.checkpoint(), ball.shapes];
  world.remove(ball);
  world.step();
  const other = world.addBody({ position: [0, 4], shapes: [circle(1)] });
  assert.equal(world.castRay([0, 9], [0, 0]).body, other);
  assert.throws(() => ball.position, { code: "bad_handle" });
  assert.deepEqual([ball.exists, ball.key, shape.body], [false, 2n, ball]);
  world.restore(start);
  assert.equal(world.castRay([0, 9], [0, 0]).shape, shape);
  assert.equal(world.body(2), ball);
  assert.deepEqual([ball.exists, other.exists, world.body(other)], [true, false, null]);
});

test("definitions that are read back make the same world", () => {
  const { world, ground, ball } = yard({ mask: 2n ** 64n - 2n, oneWay: [0, 1] });
  const field = { sensor: true, gravity: { pull: 3 } };
  const shapes = [
    capsule([0, 0], [1, 0], 0.2),
    segment([0, 0], [0, 1]),
    polygon(
      [
        [0, 0],
        [1, 0],
        [0, 1],
      ],
      field,
    ),
  ];
  world.addBody({ key: 3, position: [1e6 + 0.001, 0], mass: 2, solver: "exact", shapes });
  world.addJoint("wheel", ground, ball, { key: 1, axis: [0, 1], spring: { stiffness: 3 }, limits: [-1, 1] });
  world.addJoint("rack", ground, ball, { key: 2, axis: [0, 1], ratio: 2, spring: { hertz: 2, damping: 1 } });
  const twin = new World(world.settings);
  for (const body of world.bodies) twin.addBody(body.definition);
  for (const { kind, a, b, definition } of world.joints) twin.addJoint(kind, twin.body(a), twin.body(b), definition);
  assert.equal(twin.difference(world), null);
  assert.equal(twin.shape(3, 2).gravity.power, 2);
  twin.body(3).spin = 1;
  assert.match(twin.difference(world), /spin/);
});

test("arrays are in key order, are reused when they fit, and outlive the memory's growth", () => {
  const { world, ground, ball } = yard();
  const poses = world.poses();
  assert.deepEqual([...poses], [0, -0.5, 0, 0, 4, 0]);
  assert.equal(world.poses(poses), poses);
  assert.deepEqual(world.positions([ball, ground], new Float32Array(4)), Float32Array.of(0, 4, 0, -0.5));
  for (let index = 0; index < 20_000; index++) world.addBody({ position: [index, 9], shapes: [circle(0.1)] });
  assert.equal(poses[4], 4);
  assert.equal(world.poses(poses).length, 3 * 20_002);
  assert.equal(world.overlapBox([-1, 8], [1e5, 10]).length, 20_000);
  assert.equal(ball.position.y, 4);
});

test("events cover all the steps of a call, and name what is gone", () => {
  const { world, ground, ball } = yard({ events: true });
  const weight = world.addBody({ position: [5, 5], shapes: [box(1, 1)] });
  const thread = world.addJoint("weld", ground, weight, { anchorA: [5, 5.5], breakForce: 5 });
  world.step(200);
  const {
    hits: [hit],
    brokenJoints: [broken],
    slept,
  } = world.events;
  assert.deepEqual(
    [hit.a.body, hit.b.body, broken.joint, broken.b, thread.exists],
    [ground, ball, thread, weight, false],
  );
  near(hit.speed, Math.sqrt(2 * 10 * 3.5), 0.2);
  near(hit.normal.y, 1);
  assert.equal(slept.length, 2);
  assert.equal(ball.contacts[0].other.body, ground);

  const copy = world.copy();
  copy.remove(copy.body(ball));
  copy.body(weight).velocity = [1e4, 0];
  copy.step();
  assert.deepEqual([copy.events.hits.length, copy.events.contactEnds[0].b.body.key], [0, 2n]);
  assert.deepEqual([copy.warnings[0].kind, copy.warnings[0].body], ["speed_capped", copy.body(weight)]);
});

test("no event comes twice, after a restore, in a copy or from a step of no length", () => {
  const { world } = yard({ events: true });
  while (world.events.hits.length === 0) world.step();
  const [saved, copy] = [world.checkpoint(), world.copy()];
  world.stepBy(0);
  assert.deepEqual([copy.events.hits, world.events.hits], [[], []]);
  world.restore(saved);
  assert.deepEqual(world.events.hits, []);
});

test("a copy does not run a subclass's constructor", () => {
  class Level extends World {
    constructor(key) {
      super();
      this.addBody({ key, shapes: [circle(1)] });
    }
  }
  const level = new Level(1);
  assert.equal(level.copy().difference(level), null);
});

test("a callback's exception comes out of the call, and the world goes on", () => {
  const { world, ball } = yard({ hooks: true });
  assert.throws(() => world.step(60, { edit: () => ball.position }), { code: "busy" });
  for (const filter of [() => world.free(), (a) => a.exists, () => world.hash, () => world.body(2)]) {
    assert.throws(() => world.step(1, { filter }), { code: "busy" });
  }
  assert.throws(() => world.step(1, { edit: (contact) => (contact.frction = 0) }), /frction/);
  assert.throws(() => world.overlapPoint(ball.position, { predicate: () => null.x }), TypeError);
  assert.throws(() => new Clock().advance(world, 0.1, () => assert.fail("mine")), /mine/);
  world.step(60, { filter: () => false });
  assert.ok(ball.position.y < -1);
});

test("queries take filters, and a predicate can make queries of its own", () => {
  const { world, ground, ball } = yard();
  const down = (filter) => world.castRay([0, 9], [0, -9], filter)?.body;
  const predicate = (shape) => world.overlapPoint([7, -0.5])[0] === shape;
  assert.deepEqual([down(), down({ exclude: ball }), down({ kinds: ["static"] })], [ball, ground, ground]);
  assert.deepEqual([down({ predicate }), down({ mask: 2 })], [ground, undefined]);
  assert.deepEqual(
    world.castRayAll([0, 9], [0, -9]).map((hit) => hit.distance),
    [4.5, 9],
  );
  assert.equal(world.castRayAny([30, 9], [30, -9]), false);
  near(world.castShape(box(1, 4), [5, 9], [0, -20], { angle: Math.PI / 2 }).distance, 8.5, 0.02);
  near(world.closestPoint([3, 8]).distance, 4.5);
  assert.deepEqual(world.overlapShape(circle(1), [1.4, 4]), ball.shapes);
  const { shapes, distances, points } = world.castRays([3, 9, 3, -9, 30, 9, 30, -9]);
  assert.deepEqual([shapes, [...distances], points[0]], [[ground.shapes[0], null], [9, Infinity], 3]);
});

test("a clock takes the same steps at any frame rate, and draws between them", () => {
  const [slow, fast, plain] = [yard(), yard(), yard()];
  plain.world.step(30);
  for (const [{ world }, frames] of [
    [slow, 10],
    [fast, 100],
  ]) {
    const clock = new Clock();
    for (let frame = 0; frame < frames; frame++)
      clock.advance(world, 0.51 / frames, frames > 10 ? () => world.step() : undefined);
    assert.equal(world.hash, plain.world.hash);
    near(clock.poses(world)[4], plain.ball.poseAt(-0.4).position.y);
    clock.paused = true;
    assert.equal(clock.advance(world, 1).steps, 0);
  }
});

test("traced regions have their area, and a character, a rope and a cut report what they did", () => {
  const { world, ground, ball } = yard();
  const tiles = regionFromBitmap([1, 1, 1, 0], { width: 2, pixelSize: 2, tolerance: 0 });
  const ramp = regionFromHeights([1, 2, 3], { left: 0, right: 4, base: 0, tolerance: 0, density: 2 });
  const [corner, wedge] = [tiles, ramp].map((shape, index) =>
    world.addBody({ position: [50 + 9 * index, 0], shapes: [shape] }),
  );
  near(corner.mass, 12);
  near(wedge.mass, 16);
  const {
    pieces: [piece],
  } = world.slice(wedge, [61, -9], [61, 9]);
  near(piece.mass, 6, 1e-3);

  const hero = world.addBody({ kind: "kinematic", position: [5, 2], shapes: [circle(0.5)] });
  const move = world.moveCharacter(hero, [0, -5]);
  assert.deepEqual([move.ground.body, move.wall, move.touched.length], [ground, null, 1]);
  near(move.translation.y, -1.49, 1e-3);

  const rope = world.addRope(ground, ball, { anchorA: [0, 8.5], links: 4 });
  assert.deepEqual([rope.links.length, rope.strands.length, rope.strands[0][0].y], [4, 1, 8]);
  near(rope.length, 4);
  world.remove(rope);
  assert.equal(rope.links[0].exists, false);
});

test("a snapshot and a recording go on bit for bit", () => {
  const { world, ball } = yard({ restitution: 0.9, events: true });
  const saved = readSnapshot(world.snapshot("niveau 3 é"));
  assert.deepEqual(
    [new TextDecoder().decode(saved.note), saved.simulationVersion],
    ["niveau 3 é", simulationVersion()],
  );
  world.startRecording();
  world.recordNote(Uint8Array.of(7));
  for (const each of [world, saved.world]) {
    each.body(ball).spin = 3;
    each.step(70);
  }
  const replay = new Replay(world.stopRecording());
  while (replay.world.events.hits.length === 0) assert.ok(replay.step());
  replay.seek(69);
  assert.deepEqual([replay.step(), replay.step(), replay.frames, replay.notes], [true, false, 70, [Uint8Array.of(7)]]);
  assert.deepEqual([replay.world.hash, saved.world.hash], [world.hash, world.hash]);
});

test("shapes are drawn whole, or as lines", () => {
  const { world, ball } = yard();
  const [shapes, heights] = [[], []];
  world.draw({
    shape: ({ shape, y, cornerCount, halfWidth }) => shapes.push([shape.body === ball, y, cornerCount, halfWidth]),
  });
  assert.deepEqual(shapes, [
    [false, -0.5, 4, 10],
    [true, 4, 1, 0],
  ]);
  world.draw(
    { line: (fromX, fromY) => heights.push(fromY) },
    {
      view: [
        [-1, 3],
        [1, 5],
      ],
    },
  );
  near(Math.max(...heights), 4.5, 0.01);
  near(Math.min(...heights), 3.5, 0.01);
});
