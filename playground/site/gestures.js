// One pointer on a body drags it, one elsewhere pans, and two pinch.

/** @import { Camera } from "./camera.js" */
/** @import { Point } from "./engine.js" */

/**
 * What a pointer does to the world. `grab` returns whether it found a body.
 * @typedef {{ grab(at: Point, radius: number): boolean, drag(to: Point): void, release(): void }} DragHandlers
 */

/** How many pixels a pointer can be from a body and still grab it. */
const PICK_RADIUS = { mouse: 4, touch: 16 };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {DragHandlers} handlers
 */
export function watchGestures(canvas, camera, handlers) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let dragging = false;
  /** @type {(event: MouseEvent) => Point} */
  const pixel = (event) => [event.clientX, event.clientY];
  const endDrag = () => {
    if (dragging) handlers.release();
    dragging = false;
  };
  const measurePointers = () => {
    const [a = [0, 0], b = a] = pointers.values();
    const middle = /** @type {Point} */ ([(a[0] + b[0]) / 2, (a[1] + b[1]) / 2]);
    return { middle, span: Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1) };
  };

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pixel(event));
    endDrag();
    if (pointers.size === 1 && event.button === 0) {
      const radius = event.pointerType === "touch" ? PICK_RADIUS.touch : PICK_RADIUS.mouse;
      dragging = handlers.grab(camera.toWorld(pixel(event)), radius / camera.scale);
    }
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = measurePointers();
    pointers.set(event.pointerId, pixel(event));
    const after = measurePointers();
    if (dragging) handlers.drag(camera.toWorld(after.middle));
    else camera.move(before.middle, after.middle, after.span / before.span);
  });
  for (const ending of /** @type {const} */ (["pointerup", "pointercancel"])) {
    canvas.addEventListener(ending, (event) => {
      pointers.delete(event.pointerId);
      endDrag();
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
