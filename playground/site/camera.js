/** @import { Point } from "./engine.js" */

/** The pixels at the top and bottom of the canvas that the title and the playback controls cover. */
const COVERED = { top: 60, bottom: 90 };

/** How far one can zoom out from and in on the framed scene. */
const ZOOM = { out: 1e-3, in: 1e3 };

export class Camera {
  /** @type {Point} */
  center = [0, 0];
  /** CSS pixels a world unit. */
  scale = 1;
  #framedScale = 1;
  #canvas;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** @returns {Point} */
  get size() {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight];
  }

  /** @param {[Point, Point]} view The lowest and highest corners to show. */
  fit([[left, bottom], [right, top]]) {
    const [width, height] = this.size;
    const freeHeight = Math.max(height - COVERED.top - COVERED.bottom, 1);
    this.#framedScale = Math.min(Math.max(width, 1) / (right - left), freeHeight / (top - bottom));
    this.scale = this.#framedScale;
    this.center = [(left + right) / 2, (bottom + top + (COVERED.top - COVERED.bottom) / this.scale) / 2];
  }

  /**
   * @param {Point} pixel In the window.
   * @returns {Point}
   */
  toWorld([x, y]) {
    const { left, top, width, height } = this.#canvas.getBoundingClientRect();
    return [this.center[0] + (x - left - width / 2) / this.scale, this.center[1] - (y - top - height / 2) / this.scale];
  }

  /**
   * Zooms by a factor, and pans so that the world point that was under the pixel `from` is under `to`.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  move(from, to, factor) {
    const before = this.toWorld(from);
    this.scale = Math.min(Math.max(this.scale * factor, ZOOM.out * this.#framedScale), ZOOM.in * this.#framedScale);
    const after = this.toWorld(to);
    this.center = [this.center[0] + before[0] - after[0], this.center[1] + before[1] - after[1]];
  }
}
