// Hashes, checkpoints, snapshots and recording.

import type { Bytes } from "../definitions.js";
import { check, u64At, unsigned, wasm } from "../runtime/module.js";
import { made, Owned } from "../runtime/owned.js";
import { pushBytes, scoped, slots, takeBytes, takeText } from "../runtime/scratch.js";
import { bits, whole, wrongType } from "../runtime/values.js";
import { WorldGameplay } from "./gameplay.js";

/** A world's whole state at one moment, in memory, from `world.checkpoint`. */
export class Checkpoint extends Owned {
  /** @internal */
  constructor(pointer: number) {
    super(pointer, wasm.sw2_checkpoint_free);
  }

  /** How many steps the world had taken. */
  get stepCount(): number {
    return Number(wasm.sw2_checkpoint_step_count(this.pointer));
  }
}

function pointerOf(checkpoint: Checkpoint): number {
  if (!(checkpoint instanceof Checkpoint)) throw wrongType("the argument", "a checkpoint", checkpoint);
  return checkpoint.pointer;
}

export class WorldHistory extends WorldGameplay {
  /** A hash of every body's key, pose, velocity and sleep, which is the same in every language and on every platform. */
  get hash(): bigint {
    return unsigned(wasm.sw2_hash(this.pointer));
  }

  /** Keeps the hash after each of the last `steps` steps, from now on. */
  keepHashes(steps: number): void {
    check(wasm.sw2_keep_hashes(this.pointer, whole(steps, "steps")));
  }

  /** The hash as it was just after the step count reached `step`, or null if that is not kept. */
  hashAt(step: number): bigint | null {
    return wasm.sw2_hash_at(this.pointer, bits(step, "step"), slots.out) ? u64At(slots.out) : null;
  }

  /** Saves its whole state, at a cost that grows with what is awake. It saves over `old` if given one, and returns that. */
  checkpoint(old?: Checkpoint): Checkpoint {
    if (old === undefined) return new Checkpoint(made(wasm.sw2_checkpoint_new(this.pointer, slots.out)));
    check(wasm.sw2_checkpoint_save(pointerOf(old), this.pointer));
    return old;
  }

  /** Undoes everything since a checkpoint. What was removed since then is back, and what was made is gone. `events` is empty. */
  restore(checkpoint: Checkpoint): void {
    check(wasm.sw2_restore(this.pointer, pointerOf(checkpoint)));
    this.eventsAreStale = true;
  }

  /** The world as portable bytes, with a note of your own. Equal worlds give equal bytes, in any language. */
  snapshot(note: Bytes = ""): Uint8Array<ArrayBuffer> {
    return takeBytes((out) => wasm.sw2_write_snapshot(this.pointer, 0, ...pushBytes(note), out));
  }

  /** A sentence on the first thing in which two worlds differ, or null if their snapshots are equal. */
  difference(other: WorldHistory): string | null {
    if (!(other instanceof WorldHistory)) throw wrongType("the argument", "a world", other);
    return takeText((out) => wasm.sw2_difference(this.pointer, other.pointer, out)) || null;
  }

  /** Starts to record every edit, step, result of a hook and restore, for a `Replay` or `sweep2d replay`. */
  startRecording(): void {
    check(wasm.sw2_start_recording(this.pointer));
  }

  get isRecording(): boolean {
    return wasm.sw2_is_recording(this.pointer) !== 0;
  }

  /** Adds bytes of yours to the recording, if there is one. */
  recordNote(note: Bytes): void {
    scoped(() => check(wasm.sw2_record_note(this.pointer, ...pushBytes(note))));
  }

  /** Takes the bytes that have been recorded so far. */
  flushRecording(): Uint8Array<ArrayBuffer> {
    return takeBytes((out) => wasm.sw2_flush_recording(this.pointer, out));
  }

  /** Ends the recording, and takes the bytes that have not been flushed. */
  stopRecording(): Uint8Array<ArrayBuffer> {
    return takeBytes((out) => wasm.sw2_stop_recording(this.pointer, out));
  }
}
