// Playing recordings.

import type { Bytes } from "./definitions.js";
import { check, u8At, wasm } from "./runtime/module.js";
import { made, Owned } from "./runtime/owned.js";
import { pushBytes, scoped, slots, takeBytes, takeText } from "./runtime/scratch.js";
import { readFields } from "./runtime/structs.js";
import { bits, wrongType } from "./runtime/values.js";
import { World } from "./world/world.js";

type State = Record<"frame" | "frames" | "skippedEdits", bigint> &
  Record<"noteCount" | "simulationVersion", number> & { complete: boolean };

/** A recording, and a world that plays it. A frame is one recorded step, with the edits and restores before it. */
export class Replay extends Owned {
  readonly #world = new World();
  #isWorldStale = true;

  /** Opens a recording at frame 0. One that was cut off plays up to its last whole step. */
  constructor(recording: Bytes) {
    super(made(scoped(() => wasm.sw2_replay_new(...pushBytes(recording), slots.out))), wasm.sw2_replay_free);
  }

  #state(): State {
    check(wasm.sw2_replay_get_state(this.pointer, slots.out));
    return readFields("sw2_replay_state", slots.out);
  }

  /** How many frames have been played. */
  get frame(): number {
    return Number(this.#state().frame);
  }

  /** How many frames there are. */
  get frames(): number {
    return Number(this.#state().frames);
  }

  /** Whether the recording was stopped, and not cut off. */
  get isComplete(): boolean {
    return this.#state().complete;
  }

  /** That of the build that made the recording. */
  get simulationVersion(): number {
    return this.#state().simulationVersion;
  }

  /** The edits so far that no longer applied. Only a recording of another simulation version has any. */
  get skippedEdits(): number {
    return Number(this.#state().skippedEdits);
  }

  /** All that `world.recordNote` added. */
  get notes(): Uint8Array[] {
    const note = (_: unknown, index: number): Uint8Array =>
      takeBytes((out) => wasm.sw2_replay_get_note(this.pointer, index, out));
    return Array.from({ length: this.#state().noteCount }, note);
  }

  /** The world as far as it has been played. It is always the same object, which this getter brings up to date. */
  get world(): World {
    if (this.#isWorldStale) {
      check(wasm.sw2_replay_get_world(this.pointer, this.#world.pointer));
      [this.#isWorldStale, this.#world.eventsAreStale] = [false, true];
    }
    return this.#world;
  }

  /** Plays the next frame, or returns false if none is left. A wrong hash is an error whose `code` is "diverged". */
  step(): boolean {
    this.#isWorldStale = true;
    check(wasm.sw2_replay_step(this.pointer, slots.out));
    return u8At(slots.out) !== 0;
  }

  /** Goes to just after this many frames, or after the last if there are fewer. */
  seek(frame: number): void {
    this.#isWorldStale = true;
    check(wasm.sw2_replay_seek(this.pointer, bits(frame, "frame")));
  }

  /** Plays two recordings side by side until their worlds differ, and says how, or returns null if they never do. */
  difference(other: Replay): string | null {
    if (!(other instanceof Replay)) throw wrongType("the argument", "a replay", other);
    this.#isWorldStale = other.#isWorldStale = true;
    return takeText((out) => wasm.sw2_replay_difference(this.pointer, other.pointer, out)) || null;
  }
}
