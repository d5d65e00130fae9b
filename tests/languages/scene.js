// The program of `scene.rs`, in JavaScript.

import { readFileSync, writeFileSync } from "node:fs";
import { box, circle, init, World } from "../../bindings/js/dist/index.js";

await init();
const text = readFileSync(new URL("start.json", import.meta.url), "utf8")
  .replace(/"name": "\w+",/g, "")
  .replace(/"\w+":/g, (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase()))
  .replace(/\d{17,}/g, '"$&"');
const start = JSON.parse(text, (_, value) => (/^\d{17,}$/.test(value) ? BigInt(value) : value));
const world = new World(start.world);
const [ground, ball, crate, wedge, frame, hero] = start.bodies.map((body) => world.addBody(body));

const [motor, spring] = [{ speed: 1, max: 20 }, { hertz: 3, damping: 0.5 }];
const kinds = {
  revolute: { limits: [-1, 7], motor, breakTorque: 1e6 },
  prismatic: { axis: [0, 1], spring, angle: 0.1 },
  wheel: { axis: [1, 1], motor, collide: true },
  distance: { length: 2, spring: { stiffness: 30, viscosity: 2, target: 0.5 } },
  weld: { breakForce: 5, userData: 4 },
  motor: { velocity: [1, 0], spin: 2, maxForce: 30, maxTorque: 4 },
  gear: { ratio: -2, key: 9 },
  pulley: { groundA: [0, 20], groundB: [5, 20], ratio: 2 },
  rack: { axis: [0, 1], ratio: 0.5, origin: [0, 9] },
};
const parts = [];
const joints = Object.entries(kinds).map(([kind, keys], index) => {
  parts.push(world.addBody({ position: [3 * index, 12], shapes: [box(1, 0.5)] }));
  return world.addJoint(kind, ground, parts[index], { anchorA: [3 * index, 12.5], anchorB: [0, 0.5], ...keys });
});
const rope = world.addRope(ground, wedge, { anchorA: [20, 9], links: 6, mass: 0.5 });
world.step(20);

Object.assign(ball, { position: [-5, 1], angle: 1, velocity: [2, -3], spin: 4 });
ball.applyForce([1, 2]);
ball.applyForce([3, 0], [-5, 1.5]);
ball.applyTorque(2);
crate.applyImpulse([0, 1]);
crate.applyImpulse([1, 0], [6, 3.5]);
crate.applyAngularImpulse(0.5);
crate.dropThrough();
Object.assign(crate, { mass: null, inertia: 2, centerOfMass: [0.1, 0], gravity: [0, -5], solver: "exact" });
Object.assign(wedge, { linearDamping: 0.2, angularDamping: 0.3, gravityScale: 1.5, userData: 8 });
[parts[0].canSleep, parts[1].lockX, parts[2].lockY, parts[3].lockRotation] = [false, true, true, true];
[parts[5].bullet, parts[6].frozen, parts[7].enabled, parts[8].kind] = [true, true, false, "kinematic"];
parts[8].setTarget([24, 13], 0.5);
parts[3].setPose([9, 11], 0.25);
world.setVelocities(parts.slice(0, 2), [1, 0, 0, 1]);
world.applyTorques(parts.slice(0, 2), [1, 2]);
frame.wake();

const [horn] = crate.addShape(circle(0.3, { offset: [0.7, 0] }));
horn.friction = 0.9;
horn.scale(1.5);
horn.mirror();
world.remove(ground.shapes[1]);
joints[0].motorSpeed = -2;
joints[1].change({ limits: [-0.5, 0.5], spring: null });
joints[3].length = 1.5;
joints[5].setDrive([0, 1], -1);
world.remove(joints[6]);
rope.length = 5.5;
world.gravity = [0, -10];
world.step(10, { filter: (a, b) => b.body !== crate, edit: (contact) => (contact.friction = 0.05) });

world.change({ substeps: 5 });
world.grab(ball, ball.position);
world.setGrabForce(ball, 50);
world.drag(ball, [-4, 4]);
world.carve(frame, circle(1), [-11, 4]);
world.slice(frame, [-16, 2], [-10, 2.5]);
world.shatter(wedge, [20, 3], 4);
world.explode({ center: [-13, 1], radius: 2, strength: 3, falloff: 1 });
world.remove(parts[2]);
const before = world.checkpoint();
world.remove(crate);
world.step(5);
world.restore(before);
for (let step = 0; step < 30; step++) {
  world.moveCharacter(hero, [0.05, -0.1], { stepHeight: 0.4, events: true });
  world.step();
}
world.release(ball);
world.step(30);

writeFileSync(process.argv[2], world.snapshot());
console.log(world.hash.toString(16).padStart(16, "0"));
