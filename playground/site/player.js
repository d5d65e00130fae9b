// Keeps the world, the picture and the panels in sync.

import { Camera } from "./camera.js";
import { find, write } from "./dom.js";
import { Inspector } from "./inspector.js";
import { Renderer } from "./renderer.js";

/** @import { Engine, Point } from "./engine.js" */
/** @typedef {{ name: string, about: string, file?: Uint8Array }} Source */

/** Milliseconds of a frame after which no more steps are begun. A heavy scene runs slowly, but the page responds. */
const STEP_BUDGET = 8;

/** Milliseconds between updates of the inspector during play. */
const REFRESH_INTERVAL = 100;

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
  /** The time accumulator, in steps: those that are due and have not been taken. */
  #pendingSteps = 0;
  #lastFrame = 0;
  #lastRefresh = 0;
  #frameTime = 1000 / 60;
  /** @type {number | undefined} A step to go to before the next frame. */
  #pendingSeek;
  /** What the last picture and the inspector showed, so that neither is redrawn while nothing changes. */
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

  /** Forces the next frame to be redrawn. */
  invalidate() {
    this.#shown = { picture: "", panel: "" };
  }

  /**
   * Starts a scene, or throws and keeps the old one.
   * @param {Source} source
   */
  open(source) {
    const { name, file } = source;
    this.#view = (file ? this.#engine.open(file) : this.#engine.execute("builtin", { name })).view;
    if (source !== this.source) this.fit();
    this.source = source;
    this.#pendingSeek = undefined;
    this.inspector.clear();
    this.invalidate();
    write("title", name.replaceAll("_", file ? "_" : " "));
    write("about", source.about);
  }

  fit() {
    if (this.#view) this.camera.fit(this.#view);
  }

  /**
   * Pauses at a step. Of the many that a slider asks for in one frame, only the last is carried out.
   * @param {number} step
   */
  seek(step) {
    this.playing = false;
    this.#pendingSeek = Math.max(step, 0);
  }

  /**
   * Pauses, and goes one step forward or back.
   * @param {1 | -1} direction
   */
  stepOnce(direction) {
    this.playing = false;
    this.#applyPendingSeek();
    if (direction < 0) this.seek(this.#engine.execute("status", {}).step - 1);
    else this.inspector.record(this.#engine.execute("step", {}));
  }

  #applyPendingSeek() {
    const step = this.#pendingSeek;
    this.#pendingSeek = undefined;
    if (step !== undefined) this.#engine.execute("seek", { step });
  }

  /** @param {number} now The frame's time in milliseconds. */
  frame(now) {
    const elapsed = Math.min(now - this.#lastFrame, 1000);
    this.#lastFrame = now;
    this.#frameTime += 0.1 * (elapsed - this.#frameTime);
    if (!this.source) return;
    this.#applyPendingSeek();
    if (this.playing) this.#advance(elapsed);

    const status = this.#engine.execute("status", {});
    const { center, scale, size } = this.camera;
    const drawOptions = { center, scale, size, ...this.inspector.layers };
    const picture = JSON.stringify([status.step, drawOptions]);
    if (picture !== this.#shown.picture) this.#renderer.draw(this.#engine.draw(drawOptions));
    this.#shown.picture = picture;

    const panel = JSON.stringify(status);
    if (panel === this.#shown.panel || (this.playing && now - this.#lastRefresh < REFRESH_INTERVAL)) return;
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
    this.#pendingSteps += (this.inspector.speed * elapsed) / 1000 / this.#engine.execute("status", {}).dt;
    // Rounding, not flooring, keeps a display at the step rate from jittering between no steps and two.
    for (; this.#pendingSteps > 0.5; this.#pendingSteps -= 1) {
      this.inspector.record(this.#engine.execute("step", {}));
      if (performance.now() > deadline) this.#pendingSteps = Math.min(this.#pendingSteps, 1);
    }
  }
}
