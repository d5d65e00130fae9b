// Keeps the world, the picture and the panels in sync.

import { SceneWorld } from "sweep2d/scenes";
import { Camera } from "./camera.js";
import { find, write } from "./dom.js";
import { DrawList } from "./draw-list.js";
import { openingView, viewOfAll } from "./framing.js";
import { History } from "./history.js";
import { Inspector } from "./inspector.js";
import { Renderer } from "./renderer.js";
import { TOOLS } from "./tools.js";

/** @import { Settings, Vec2 } from "sweep2d/scenes" */
/** @import { View } from "./camera.js" */
/** @import { Edit } from "./history.js" */
/** @import { Stroke } from "./tools.js" */
/** @typedef {{ name: string, about: string, file?: Uint8Array }} Source */

/** Milliseconds of a frame after which no more steps are begun. A heavy scene runs slowly, but the page responds. */
const STEP_BUDGET = 8;

/** Milliseconds between updates of the inspector during play. */
const REFRESH_INTERVAL = 100;

/** It fires "change" when it opens a scene, plays or pauses. */
export class Player extends EventTarget {
  inspector = new Inspector();
  camera;
  tool = "drag";
  /** @type {{ source: Source, history: History, view: View } | undefined} */
  #scene;
  /** @type {Settings} Those that the user has changed in this scene. */
  #settings = {};
  /** @type {{ stroke: Stroke, undo?: () => void } | undefined} The press in progress. It has `undo` once it has begun. */
  #press;
  #renderer;
  #drawList = new DrawList();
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

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    super();
    this.#renderer = new Renderer(canvas);
    this.camera = new Camera(canvas, find("stage", HTMLElement));
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  get source() {
    return this.#scene?.source;
  }

  get playing() {
    return this.#playing;
  }

  set playing(playing) {
    if (playing === this.#playing) return;
    this.#playing = playing;
    find("play", HTMLElement).ariaPressed = String(playing);
    this.dispatchEvent(new Event("change"));
  }

  /** Forces the next frame to be redrawn. */
  invalidate() {
    this.#shown = { picture: "", panel: "" };
  }

  /**
   * Starts a scene as it is written, or throws and keeps the old one.
   * @param {Source} source
   */
  open(source) {
    const [{ name, file }, old] = [source, this.#scene];
    const world = file ? SceneWorld.read(file) : SceneWorld.builtin(name);
    const view = source === old?.source ? old.view : openingView(world);
    [this.#scene, this.#settings] = [{ source, history: new History(world), view }, {}];
    old?.history.free();
    this.#press = this.#pendingSeek = undefined;
    this.inspector.clear();
    this.invalidate();
    write("title", name.replaceAll("_", file ? "_" : " "));
    write("about", source.about);
    if (source !== old?.source) this.camera.fit(view);
    this.dispatchEvent(new Event("change"));
  }

  /** Starts the scene again, with the settings that the user has changed. */
  restart() {
    const settings = this.#settings;
    if (this.source) this.open(this.source);
    if (Object.keys(settings).length > 0) this.changeSettings(settings);
  }

  fit() {
    if (this.#scene) this.camera.fit(viewOfAll(this.#scene.history.world, this.#scene.view));
  }

  /** @param {Edit} edit */
  #edit(edit) {
    this.#applyPendingSeek();
    this.invalidate();
    return this.#scene?.history.edit(edit);
  }

  /** @param {Settings} settings */
  changeSettings(settings) {
    this.#edit((world) => (world.change(settings), true));
    this.#settings = { ...this.#settings, ...settings };
  }

  /** @param {HTMLInputElement} control One of the inspector's. */
  takeSetting(control) {
    const settings = this.#scene && this.inspector.settingOf(control, this.#scene.history.world);
    if (settings) this.changeSettings(settings);
    this.invalidate();
  }

  /**
   * Presses the tool at a place. Returns whether the tool has a use for that.
   * @param {Vec2} at
   * @param {number} reach
   */
  press(at, reach) {
    const world = this.#scene?.history.world;
    /** @param {Edit} edit */
    const edit = (edit) => {
      // The first change starts the run, so that its effect shows. The user can still pause while holding a body.
      if (this.#edit(edit) && !hasEdited) this.playing = hasEdited = true;
    };
    let hasEdited = false;
    const stroke = world && TOOLS[this.tool]?.({ world, edit, at, reach, pixel: 1 / this.camera.scale });
    this.#press = stroke && { stroke };
    return Boolean(stroke);
  }

  get hasStrokeBegun() {
    return Boolean(this.#press?.undo);
  }

  /** @param {Vec2} to */
  moveStroke(to) {
    const [press, wasPlaying] = [this.#press, this.playing];
    if (press && !press.undo) {
      const undo = this.#scene?.history.undoPoint();
      press.undo = () => (undo?.(), (this.playing = wasPlaying));
      press.stroke.begin?.();
    }
    press?.stroke.move?.(to);
    this.invalidate();
  }

  /** @param {Vec2} at */
  liftStroke(at) {
    if (this.hasStrokeBegun) this.#press?.stroke.end?.(at);
    else this.#press?.stroke.tap?.();
    this.#stopStroke();
  }

  /** Takes back all that the press in progress has done, as when it turns out to be a pinch. */
  cancelStroke() {
    this.#press?.undo?.();
    this.#press = undefined;
    this.invalidate();
  }

  #stopStroke() {
    const press = this.#press;
    this.#press = undefined;
    if (press?.undo) press.stroke.stop?.();
    this.invalidate();
  }

  /**
   * Lets go, and pauses at a step. Of the many that a slider asks for in one frame, only the last is carried out.
   * @param {number} step
   */
  seek(step) {
    this.#stopStroke();
    this.playing = false;
    this.#pendingSeek = step;
  }

  /**
   * Pauses, and goes one step forward or back.
   * @param {1 | -1} direction
   */
  stepOnce(direction) {
    this.playing = false;
    this.#applyPendingSeek();
    if (direction < 0) this.seek((this.#scene?.history.world.stepCount ?? 0) - 1);
    else this.#step();
  }

  #step() {
    this.#scene?.history.step();
    if (this.#scene) this.inspector.record(this.#scene.history.stats);
  }

  #applyPendingSeek() {
    const step = this.#pendingSeek;
    this.#pendingSeek = undefined;
    if (step !== undefined) this.#scene?.history.seek(step);
  }

  /** @param {number} now The frame's time in milliseconds. */
  frame(now) {
    const elapsed = Math.min(now - this.#lastFrame, 1000);
    this.#lastFrame = now;
    this.#frameTime += 0.1 * (elapsed - this.#frameTime);
    if (!this.#scene) return;
    const { history, source } = this.#scene;
    this.#applyPendingSeek();
    if (this.playing) this.#advance(elapsed / 1000 / history.world.settings.dt);
    this.#draw(history.world);

    const step = history.world.stepCount;
    const panel = [step, history.first, history.last].join();
    if (panel === this.#shown.panel || (this.playing && now - this.#lastRefresh < REFRESH_INTERVAL)) return;
    this.#shown.panel = panel;
    this.#lastRefresh = now;
    this.inspector.show(history, source.name);
    Object.assign(find("timeline", HTMLInputElement), { min: history.first, max: history.last, value: step });
    write("step", step);
    write("fps", Math.round(1000 / this.#frameTime));
  }

  /** @param {SceneWorld} world */
  #draw(world) {
    const [{ center, scale, size }, { layers }, list] = [this.camera, this.inspector, this.#drawList];
    const picture = JSON.stringify([world.stepCount, center, scale, size, layers]);
    if (picture === this.#shown.picture) return;
    this.#shown.picture = picture;

    const view = [-0.5, 0.5].map((side) => [center.x + (side * size[0]) / scale, center.y + (side * size[1]) / scale]);
    list.begin(center, scale);
    world.draw(list, { ...layers, view });
    for (const { body, anchor, target } of world.grabs) list.pointerLine(body.toWorld(anchor), target);
    const [from, to] = (this.hasStrokeBegun && this.#press?.stroke.line) || [];
    if (from && to) list.pointerLine(from, to);
    this.#renderer.draw(list.finish());
  }

  /** @param {number} steps Those that the frame lasted, at full speed. */
  #advance(steps) {
    const deadline = performance.now() + STEP_BUDGET;
    this.#pendingSteps += this.inspector.speed * steps;
    // Rounding, not flooring, keeps a display at the step rate from jittering between no steps and two.
    for (; this.#pendingSteps > 0.5; this.#pendingSteps -= 1) {
      this.#step();
      if (performance.now() > deadline) this.#pendingSteps = Math.min(this.#pendingSteps, 1);
    }
  }
}
