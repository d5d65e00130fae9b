// A pyramid on a 2D canvas, drawn from one array of poses. In bindings/js, run: npx vite examples/canvas

import { box, canvas2d, circle, Clock, init, World } from "sweep2d";

const [PIXELS, ROWS] = [25, 12];
const [canvas, counter] = [document.querySelector("canvas"), document.querySelector("output")];
const context = canvas?.getContext("2d");
if (!canvas || !counter || !context) throw new Error("The page needs a canvas and an output.");

await init();
const world = new World();
const ground = world.addBody({ kind: "static", position: [0, -0.5], shapes: [box(32, 1)] });
const wreckingBall = world.addBody({ position: [-13, 14], shapes: [circle(1, { density: 20, events: true })] });
world.addJoint("distance", ground, wreckingBall, { anchorA: [-3, 14.5] });

const crates = Array.from({ length: ROWS }).flatMap((_, row) =>
  Array.from({ length: ROWS - row }, (_, column) =>
    world.addBody({ position: [column + row / 2 - 3, row + 0.5], shapes: [box(1, 1)] }),
  ),
);

/** From world units, with y up, to the canvas's pixels. */
const camera = new DOMMatrix([PIXELS, 0, 0, -PIXELS, canvas.width / 2, canvas.height - PIXELS]);

canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
  const scale = canvas.width / canvas.clientWidth;
  const center = camera.inverse().transformPoint({ x: offsetX * scale, y: offsetY * scale });
  world.explode({ center, radius: 2, falloff: 3, strength: 12 });
});

const clock = new Clock();
let poses = clock.poses(world, crates);
let [last, hits] = [-1, 0];

/** @type {FrameRequestCallback} */
const frame = (now) => {
  clock.advance(world, last < 0 ? 0 : (now - last) / 1000);
  last = now;
  hits += world.events.hits.length;
  counter.value = String(hits);

  context.reset();
  context.setTransform(camera);
  // Debug drawing shows everything. A game draws its own sprites from the poses, as the marks on the crates are drawn.
  world.draw(canvas2d(context));
  poses = clock.poses(world, crates, poses);
  context.fillStyle = "#ffffff";
  for (let index = 0; index < poses.length; index += 3) {
    context.setTransform(camera);
    context.translate(poses[index] ?? 0, poses[index + 1] ?? 0);
    context.rotate(poses[index + 2] ?? 0);
    context.fillRect(-0.3, -0.08, 0.6, 0.16);
  }
  requestAnimationFrame(frame);
};
requestAnimationFrame(frame);
