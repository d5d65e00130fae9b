// Keeps the world, the picture and the panels in time with each other.

import { Camera } from "./camera.js";
import { find, write } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Renderer } from "./renderer.js";

/** @import { Engine, Point } from "./engine.js" */
/** @typedef {{ name: string, about: string, file?: Uint8Array }} Source */

/** Milliseconds of a frame after which no more steps are begun. A heavy scene slows down, and the page stays live. */
const STEP_BUDGET = 8;

/** Milliseconds between updates of the inspector during play. */
const REFRESH = 100;

export class Player {
  inspector = new Inspector();
  camera;
  /** @type {Source | undefined} */
  source;
  #engine;
  #renderer;
  /** @type {[Point, Point] | undefined} */
  #view;
  #playing = true;
  /** Steps that the clock has called for and that have not been taken. */
  #owed = 0;
  #lastFrame = 0;
  #lastRefresh = 0;
  #frameTime = 1000 / 60;
  /** @type {number | undefined} A step to go to before the next frame. */
  #sought;
  /** What the last picture and the inspector showed, so that a still world costs nothing. */
  #shown = { picture: "", panel: "" };

  /**
   * @param {Engine} engine
   * @param {HTMLCanvasElement} canvas
   */
  constructor(engine, canvas) {
    this.#engine = engine;
    this.#renderer = new Renderer(canvas);
    this.camera = new Camera(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  get playing() {
    return this.#playing;
  }

  set playing(playing) {
    this.#playing = playing;
    find("play", HTMLElement).ariaPressed = String(playing);
  }

  /** Has the next frame drawn afresh. */
  invalidate() {
    this.#shown = { picture: "", panel: "" };
  }

  /**
   * Starts a scene, or throws and keeps the old one.
   * @param {Source} source
   */
  open(source) {
    const { name, file } = source;
    this.#view = (file ? this.#engine.open(file) : this.#engine.ask("builtin", { name })).view;
    if (source !== this.source) this.fit();
    this.source = source;
    this.#sought = undefined;
    this.inspector.clear();
    this.invalidate();
    write("title", name.replaceAll("_", file ? "_" : " "));
    write("about", source.about);
  }

  fit() {
    if (this.#view) this.camera.fit(this.#view);
  }

  /**
   * Pauses at a step. Of the many that a slider asks for in one frame, only the last is sought.
   * @param {number} step
   */
  seek(step) {
    this.playing = false;
    this.#sought = Math.max(step, 0);
  }

  /**
   * Pauses one step on or back.
   * @param {1 | -1} direction
   */
  nudge(direction) {
    this.playing = false;
    this.#settle();
    if (direction < 0) this.seek(this.#engine.ask("status", {}).step - 1);
    else this.inspector.record(this.#engine.ask("step", {}));
  }

  #settle() {
    const step = this.#sought;
    this.#sought = undefined;
    if (step !== undefined) this.#engine.ask("seek", { step });
  }

  /** @param {number} now The frame's time in milliseconds. */
  frame(now) {
    const elapsed = Math.min(now - this.#lastFrame, 1000);
    this.#lastFrame = now;
    this.#frameTime += 0.1 * (elapsed - this.#frameTime);
    if (!this.source) return;
    this.#settle();
    if (this.playing) this.#advance(elapsed);

    const status = this.#engine.ask("status", {});
    const { center, scale, size } = this.camera;
    const sight = { center, scale, size, ...this.inspector.layers };
    const picture = JSON.stringify([status.step, sight]);
    if (picture !== this.#shown.picture) this.#renderer.draw(this.#engine.draw(sight));
    this.#shown.picture = picture;

    const panel = JSON.stringify(status);
    if (panel === this.#shown.panel || (this.playing && now - this.#lastRefresh < REFRESH)) return;
    this.#shown.panel = panel;
    this.#lastRefresh = now;
    this.inspector.show(status, this.source.name);
    Object.assign(find("timeline", HTMLInputElement), { min: status.first, max: status.last, value: status.step });
    write("step", status.step);
    write("fps", Math.round(1000 / this.#frameTime));
  }

  /** @param {number} elapsed Milliseconds. */
  #advance(elapsed) {
    const deadline = performance.now() + STEP_BUDGET;
    this.#owed += (this.inspector.speed * elapsed) / 1000 / this.#engine.ask("status", {}).dt;
    // Rounding, not flooring, keeps a display at the step rate from jittering between no steps and two.
    for (; this.#owed > 0.5; this.#owed -= 1) {
      this.inspector.record(this.#engine.ask("step", {}));
      if (performance.now() > deadline) this.#owed = Math.min(this.#owed, 1);
    }
  }
}
