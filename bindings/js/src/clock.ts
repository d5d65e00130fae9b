// The frame clock.

import { STRUCTS } from "./runtime/abi.js";
import { callbackPointer, nextContext, popHandler, pushHandler } from "./runtime/callbacks.js";
import { check, memory, u32At, wasm } from "./runtime/module.js";
import { made, Owned } from "./runtime/owned.js";
import { scoped, slots } from "./runtime/scratch.js";
import { pushDefaults, pushDefinition, readFields, writeFields } from "./runtime/structs.js";
import { assigned, callback, number, wrongType } from "./runtime/values.js";
import { type BulkCall, type Floats, POSE } from "./world/arrays.js";
import type { Body } from "./world/body.js";
import { World } from "./world/world.js";

export interface ClockOptions {
  /** The most steps in one frame; 8 by default. The time of further ones is dropped. */
  maxSteps?: number;
  /** Simulated seconds for each real one. Steps keep their length, so slow motion gives the same result. */
  timeScale?: number;
  /** Whether a body is drawn between its last two poses, ahead of its last, or at its last. */
  smoothing?: "interpolate" | "extrapolate" | "off";
  paused?: boolean;
}

/** What a clock did in one frame. The object is reused. */
export interface Frame {
  steps: number;
  /** The time left over for the next frame, as a share of a step. */
  fraction: number;
  /** The simulated seconds that were given up at the cap on steps. */
  dropped: number;
}

const FRAME = STRUCTS.sw2_frame.fields;

function checked(world: World): World {
  if (!(world instanceof World)) throw wrongType("the first argument", "a world", world);
  return world;
}

/** Runs a world's fixed steps as frames of any length pass, so that the result is the same at every frame rate. */
export class Clock extends Owned {
  readonly #frame: Frame = { steps: 0, fraction: 0.5, dropped: 0.5 };
  #step?: () => void;
  readonly #handler = { step: (): void => void this.#step?.() };
  readonly #readPoses: BulkCall = (world, bodies, count, out) =>
    wasm.sw2_clock_read_poses(this.pointer, world, bodies, count, out);

  constructor(options: ClockOptions = {}) {
    const make = (): number => wasm.sw2_clock_new(pushDefinition("sw2_clock_options", options, "a clock"), slots.out);
    super(made(scoped(make)), wasm.sw2_clock_free);
  }

  #pushOptions(): number {
    const options = pushDefaults("sw2_clock_options");
    check(wasm.sw2_clock_get_options(this.pointer, options));
    return options;
  }

  #options(): Required<ClockOptions> {
    return scoped(() => readFields("sw2_clock_options", this.#pushOptions()));
  }

  /** Changes some of its options. */
  change(options: ClockOptions): void {
    scoped(() => {
      const changed = this.#pushOptions();
      writeFields("sw2_clock_options", changed, options, "a clock");
      check(wasm.sw2_clock_set_options(this.pointer, changed));
    });
  }

  get timeScale(): number {
    return this.#options().timeScale;
  }
  set timeScale(timeScale: number) {
    this.change(assigned({ timeScale }));
  }

  get paused(): boolean {
    return this.#options().paused;
  }
  set paused(paused: boolean) {
    this.change(assigned({ paused }));
  }

  /** Adds one step to the next frame, paused or not. */
  singleStep(): void {
    check(wasm.sw2_clock_single_step(this.pointer));
  }

  /**
   * Runs the steps that are due after a frame of this length. A force applied before it is held for the whole frame, and
   * `world.events` then covers all its steps.
   *
   * `step` is called in place of each step, and must take exactly one. It can edit the world before and after.
   */
  advance(world: World, seconds: number, step?: () => void): Frame {
    const pointer = this.pointer;
    const worldPointer = checked(world).pointer;
    const elapsed = number(seconds, "seconds");
    const context = nextContext();
    const outer = this.#step;
    this.#step = callback(step, "step");
    pushHandler(this.#handler);
    const status = wasm.sw2_clock_advance(
      pointer,
      worldPointer,
      elapsed,
      step ? callbackPointer("step") : 0,
      context,
      slots.out,
    );
    this.#step = outer;
    world.eventsAreStale = true;
    popHandler(status);
    this.#frame.steps = u32At(slots.out + FRAME.steps.offset);
    this.#frame.fraction = memory().getFloat64(slots.out + FRAME.fraction.offset, true);
    this.#frame.dropped = memory().getFloat64(slots.out + FRAME.dropped.offset, true);
    return this.#frame;
  }

  /** Where to draw each body now, as `world.poses` would give it. */
  poses<T extends Floats = Float64Array>(world: World, bodies: readonly Body[], out?: T): T;
  poses<T extends Floats = Float64Array>(world: World, out?: T): T;
  poses<T extends Floats>(world: World, bodiesOrOut?: readonly Body[] | T, out?: T): T {
    return checked(world).readAll(this.#readPoses, POSE, bodiesOrOut, out);
  }
}
