// Objects that own something in the module's memory, which is freed when they are collected.

import { check, u32At } from "./module.js";
import { slots } from "./scratch.js";

type Free = (pointer: number) => number;

const collected = new FinalizationRegistry<[Free, number]>(([free, pointer]) => free(pointer));
let hasMade = false;

/** @internal */
export const hasMadeObjects = (): boolean => hasMade;

/** @internal The pointer that a call has just put in the result slot. */
export function made(status: number): number {
  check(status);
  return u32At(slots.out);
}

/** Holds memory of the engine's, which the garbage collector frees. */
export class Owned {
  #pointer: number;
  readonly #free: Free;

  /** @internal */
  constructor(pointer: number, free: Free) {
    this.#pointer = pointer;
    this.#free = free;
    hasMade = true;
    collected.register(this, [free, pointer], this);
  }

  /** @internal */
  get pointer(): number {
    if (this.#pointer === 0) throw Object.assign(new Error("this object has been freed"), { code: "bad_pointer" });
    return this.#pointer;
  }

  /**
   * Frees its memory now. That is never needed, except in a loop that makes thousands of these and never awaits, since
   * JavaScript reports what it has collected only between tasks.
   */
  free(): void {
    check(this.#free(this.#pointer));
    this.#pointer = 0;
    collected.unregister(this);
  }
}
