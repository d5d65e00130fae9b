/** @import { Vec2 } from "sweep2d/scenes" */
/** @typedef {[number, number]} Point A place in the window, or a size, in CSS pixels. */
/** @typedef {{ low: Vec2, high: Vec2 }} View A box in the world. */

/** How far one can zoom out from and in on the framed scene. */
const ZOOM = { out: 1e-3, in: 1e3 };

export class Camera {
  /** @type {Vec2} */
  center = { x: 0, y: 0 };
  /** CSS pixels a world unit. */
  scale = 1;
  #framedScale = 1;
  #canvas;
  #stage;
  /** @type {View | undefined} What is kept in sight when the window changes its size. */
  #view;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} stage The part of the canvas that no controls cover.
   */
  constructor(canvas, stage) {
    this.#canvas = canvas;
    this.#stage = stage;
    new ResizeObserver(() => this.#view && this.#show(this.#view)).observe(stage);
  }

  /** @returns {Point} */
  get size() {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight];
  }

  /** @param {View} view */
  fit(view) {
    this.#show((this.#view = view));
    this.#framedScale = this.scale;
  }

  /** @param {View} view */
  #show({ low, high }) {
    const { x, y, width, height } = this.#stage.getBoundingClientRect();
    this.scale = Math.min(Math.max(width, 1) / (high.x - low.x), Math.max(height, 1) / (high.y - low.y));
    this.#place({ x: (low.x + high.x) / 2, y: (low.y + high.y) / 2 }, [x + width / 2, y + height / 2]);
  }

  /**
   * Pans so that a place in the world is under a pixel.
   * @param {Vec2} place
   * @param {Point} pixel
   */
  #place(place, pixel) {
    const now = this.toWorld(pixel);
    this.center = { x: this.center.x + place.x - now.x, y: this.center.y + place.y - now.y };
  }

  /**
   * @param {Point} pixel
   * @returns {Vec2}
   */
  toWorld([x, y]) {
    const [{ left, top, width, height }, { center, scale }] = [this.#canvas.getBoundingClientRect(), this];
    return { x: center.x + (x - left - width / 2) / scale, y: center.y - (y - top - height / 2) / scale };
  }

  /**
   * Zooms by a factor, and pans so that the world point that was under the pixel `from` is under `to`.
   * @param {Point} from
   * @param {Point} to
   * @param {number} factor
   */
  move(from, to, factor) {
    const place = this.toWorld(from);
    this.scale = Math.min(Math.max(this.scale * factor, ZOOM.out * this.#framedScale), ZOOM.in * this.#framedScale);
    this.#place(place, to);
    const { left, top, right, bottom } = this.#stage.getBoundingClientRect();
    this.#view = { low: this.toWorld([left, bottom]), high: this.toWorld([right, top]) };
  }
}
