// One pointer on a body drags it, one elsewhere pans, and two pinch.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./engine.js" */

/**
 * What a pointer does to the world. `grab` returns whether it caught a body.
 * @typedef {{ grab(at: Point, reach: number): boolean, drag(to: Point): void, release(): void }} Hand
 */

/** How many pixels from a body still count as on it. */
const REACH = { mouse: 4, touch: 16 };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {Hand} hand
 */
export function watchGestures(canvas, camera, hand) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let holding = false;
  /** @type {(event: MouseEvent) => Point} */
  const pixel = (event) => [event.clientX, event.clientY];
  const letGo = () => {
    if (holding) hand.release();
    holding = false;
  };
  const grip = () => {
    const [a = [0, 0], b = a] = pointers.values();
    const middle = /** @type {Point} */ ([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]);
    return { middle, span: Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1) };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixel(event));
    letGo();
    if (pointers.size === 1 && event.button === 0) {
      const reach = event.pointerType === "touch" ? REACH.touch : REACH.mouse;
      holding = hand.grab(camera.toWorld(pixel(event)), reach / camera.scale);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip();
    pointers.set(event.pointerId, pixel(event));
    const after = grip();
    if (holding) hand.drag(camera.toWorld(after.middle));
    else camera.move(before.middle, after.middle, after.span / before.span);
  });
  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(ending, (event) => {
      pointers.delete(event.pointerId);
      letGo();
    });
  }
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A pinch on a trackpad comes as a wheel with the control key.
      const rate = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? (event.ctrlKey ? 0.01 : 0.002) : 0.05;
      camera.move(pixel(event), pixel(event), Math.exp(-event.deltaY * rate));
    },
    { passive: false },
  );
}
