// One pointer uses the tool, or pans where the tool has nothing to do. Two fingers pan and zoom, and never edit.

/** @import { Point } from "./camera.js" */
/** @import { Player } from "./player.js" */

/** How many pixels a pointer can be from a body and still pick it. */
const PICK_RADIUS = { mouse: 4, touch: 16 };

/** How many pixels a finger must move before it edits the world. Until then it may be a tap, or the start of a pinch. */
const TOUCH_SLOP = 10;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Player} player
 */
export function watchGestures(canvas, player) {
  const { camera } = player;
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {Point} */
  let pressed = [0, 0];
  /** @type {(event: MouseEvent) => Point} */
  const pixel = (event) => [event.clientX, event.clientY];
  const measurePointers = () => {
    const [a = [0, 0], b = a] = pointers.values();
    const middle = /** @type {Point} */ ([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]);
    return { middle, span: Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1) };
  };
  let usesTool = false;

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, (pressed = pixel(event)));
    player.cancelStroke();
    const isTouch = event.pointerType === "touch";
    const reach = (isTouch ? PICK_RADIUS.touch : PICK_RADIUS.mouse) / camera.scale;
    usesTool = pointers.size === 1 && event.button === 0 && player.press(camera.toWorld(pressed), reach);
    if (usesTool && !isTouch) player.moveStroke(camera.toWorld(pressed));
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = measurePointers();
    pointers.set(event.pointerId, pixel(event));
    const after = measurePointers();
    const hasMoved = Math.hypot(event.clientX - pressed[0], event.clientY - pressed[1]) > TOUCH_SLOP;
    if (!usesTool) camera.move(before.middle, after.middle, after.span / before.span);
    else if (hasMoved || player.hasStrokeBegun) player.moveStroke(camera.toWorld(after.middle));
  });
  canvas.addEventListener("pointerup", (event) => {
    pointers.delete(event.pointerId);
    player.liftStroke(camera.toWorld(pixel(event)));
  });
  canvas.addEventListener("pointercancel", (event) => {
    pointers.delete(event.pointerId);
    player.cancelStroke();
  });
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
