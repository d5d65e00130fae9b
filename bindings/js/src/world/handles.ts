// The objects that stand for a world's bodies, shapes and joints. One handle always has the same object.

import { memory, u32At, u64At } from "../runtime/module.js";
import type { World } from "./world.js";

/**
 * Something in a world. Once that is gone, using it is an error. A rollback can bring it back.
 * It is sealed, so that setting a property that it lacks is an error too.
 */
export abstract class Handle {
  readonly world: World;
  /** @internal */
  readonly id: bigint;
  /** @internal The two halves of `id`, which can be compared and copied without making a bigint. */
  readonly slot: number;
  /** @internal */
  readonly generation: number;

  /** @internal */
  constructor(world: World, id: bigint) {
    this.world = world;
    this.id = id;
    this.slot = Number(BigInt.asUintN(32, id));
    this.generation = Number(BigInt.asIntN(32, id >> 32n));
  }

  /** Whether it is in the world. */
  abstract get exists(): boolean;
}

/** @internal The objects of one kind of handle. */
export class Handles<T extends Handle> {
  readonly #bySlot: (T | undefined)[] = [];
  /** Those whose slot has been taken. One that the program still holds is found here if a rollback brings it back. */
  readonly #displaced = new Map<bigint, WeakRef<T>>();
  readonly #collected = new FinalizationRegistry<bigint>((id) => {
    if (!this.#displaced.get(id)?.deref()) this.#displaced.delete(id);
  });

  /** The object for the handle at an address, if it is the last one that was seen in its slot. */
  known(address: number): T | undefined {
    const object = this.#bySlot[u32At(address)];
    return object?.generation === memory().getInt32(address + 4, true) ? object : undefined;
  }

  /** The object for any other handle. */
  add(address: number, make: (id: bigint) => T): T {
    const id = u64At(address);
    const object = this.#displaced.get(id)?.deref() ?? make(id);
    const earlier = this.#bySlot[object.slot];
    if (earlier && !this.#displaced.has(earlier.id)) this.#collected.register(earlier, earlier.id);
    if (earlier) this.#displaced.set(earlier.id, new WeakRef(earlier));
    return (this.#bySlot[object.slot] = object);
  }
}
