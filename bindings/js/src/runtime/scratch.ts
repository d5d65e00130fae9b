// A stack in the module's memory, for the arguments and results of calls.

import type { Bytes } from "../definitions.js";
import { STRUCTS } from "./abi.js";
import { check, decoder, memory, memoryBytes, u32At, wasm } from "./module.js";
import { wrongType } from "./values.js";

const FIRST_BLOCK_BYTES = 1 << 16;

const SLOT_BYTES = Math.max(...Object.values(STRUCTS).map(({ size }) => size));

/** Fixed places for the calls that have no callbacks and no arrays: two arguments, and a result. */
export const slots = { first: 0, second: 0, out: 0 };

/** The stack is a list of blocks, each at least twice the one before. A mark counts bytes through all of them. */
let blocks: { address: number; start: number; end: number }[] = [];
let top = 0;

export function resetScratch(): void {
  blocks = [];
  top = 0;
  slots.first = allocate(SLOT_BYTES);
  slots.second = allocate(SLOT_BYTES);
  slots.out = allocate(SLOT_BYTES);
}

/** Room that lasts until the stack is released to an earlier mark. */
export function allocate(bytes: number): number {
  if (!(bytes < 2 ** 30)) throw new RangeError(`${bytes} bytes are too many for one call`);
  const size = (bytes + 7) & ~7;
  for (let index = 0; ; index++) {
    const block = blocks[index] ?? addBlock(size);
    const start = Math.max(top, block.start);
    if (start + size <= block.end) {
      top = start + size;
      return block.address + start - block.start;
    }
  }
}

function addBlock(least: number): (typeof blocks)[number] {
  const start = blocks.at(-1)?.end ?? 0;
  const size = Math.max(least, start, FIRST_BLOCK_BYTES);
  const block = { address: wasm.host_allocate(size / 8) >>> 0, start, end: start + size };
  blocks.push(block);
  return block;
}

export const mark = (): number => top;

export function release(mark: number): void {
  top = mark;
}

/** Runs work that allocates, and releases that afterwards. Calls that must make no garbage use `mark` and `release`. */
export function scoped<T>(work: () => T): T {
  const start = top;
  try {
    return work();
  } finally {
    top = start;
  }
}

/** Copies bytes in, with a zero after them. */
export function pushBytes(data: Bytes): [address: number, length: number] {
  let bytes: Uint8Array;
  if (typeof data === "string") bytes = new TextEncoder().encode(data);
  else if (ArrayBuffer.isView(data)) bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  else if (typeof data?.byteLength === "number") bytes = new Uint8Array(data);
  else throw new TypeError("expected bytes or text");
  const address = allocate(bytes.length + 1);
  memoryBytes().set(bytes, address);
  memoryBytes()[address + bytes.length] = 0;
  return [address, bytes.length];
}

/** Copies numbers onto the stack, in single or double precision. */
export function pushNumbers(values: ArrayLike<number>, bytes: 4 | 8, name = "each item of the flat array"): number {
  const count = values.length;
  const address = allocate(count * bytes);
  for (let index = 0; index < count; index++) {
    const value = values[index];
    if (typeof value !== "number") throw wrongType(name, "a number", value);
    if (bytes === 8) memory().setFloat64(address + 8 * index, value, true);
    else memory().setFloat32(address + 4 * index, value, true);
  }
  return address;
}

/** Runs a call that fills an `sw2_bytes`, and takes them over. */
export function takeBytes(call: (out: number) => number): Uint8Array<ArrayBuffer> {
  return scoped(() => {
    const { size, fields } = STRUCTS.sw2_bytes;
    const out = allocate(size);
    check(call(out));
    const start = u32At(out + fields.data.offset);
    const bytes = memoryBytes().slice(start, start + u32At(out + fields.length.offset));
    wasm.sw2_bytes_free(out);
    return bytes;
  });
}

export const takeText = (call: (out: number) => number): string => decoder.decode(takeBytes(call));

/** Runs a call that fills a list, again if the first room was too small, and reads each item. */
export function readList<T>(
  size: number,
  call: (out: number, capacity: number, count: number) => number,
  read: (address: number) => T,
  expected = 256,
): T[] {
  return scoped(() => {
    const counter = allocate(4);
    for (let capacity = expected; ; capacity = u32At(counter)) {
      const items = allocate(capacity * size);
      check(call(items, capacity, counter));
      const length = u32At(counter);
      if (length <= capacity) return Array.from({ length }, (_, index) => read(items + index * size));
    }
  });
}
