// The WebAssembly module that all objects share, and its memory.

import { ENUMS, type Functions } from "./abi.js";

/** What `bindings/c/src/javascript.rs` adds to the header's functions. */
interface Exports extends Functions {
  memory: WebAssembly.Memory;
  host_callback(index: number): number;
  host_allocate(words: number): number;
  host_time_stages(world: number): number;
}

/** The engine's functions. */
export let wasm = new Proxy({} as Exports, {
  get() {
    throw new Error("sweep2d is not loaded yet: call `await init()` first");
  },
});

let bytesView = new Uint8Array(0);
let dataView = new DataView(bytesView.buffer);

export function useInstance(instance: WebAssembly.Instance): void {
  wasm = instance.exports as unknown as Exports;
  bytesView = new Uint8Array(0);
}

/** The memory as it is now. Any call may grow it, which leaves older views empty. */
export function memory(): DataView {
  if (bytesView.length === 0) {
    bytesView = new Uint8Array(wasm.memory.buffer);
    dataView = new DataView(wasm.memory.buffer);
  }
  return dataView;
}

export function memoryBytes(): Uint8Array {
  memory();
  return bytesView;
}

export const u8At = (address: number): number => memory().getUint8(address);
export const u32At = (address: number): number => memory().getUint32(address, true);
export const u64At = (address: number): bigint => memory().getBigUint64(address, true);
export const f32At = (address: number): number => memory().getFloat32(address, true);
export const f64At = (address: number): number => memory().getFloat64(address, true);

/** A 64-bit count, without making a bigint. */
export const countAt = (address: number): number => u32At(address) + u32At(address + 4) * 2 ** 32;

/** WebAssembly hands integers over as signed. */
export const unsigned = (value: bigint): bigint => BigInt.asUintN(64, value);

export const decoder = new TextDecoder();

export function textAt(address: number): string {
  const bytes = memoryBytes();
  return decoder.decode(bytes.subarray(address, bytes.indexOf(0, address)));
}

/** Throws the engine's error unless the status is `SW2_OK`. */
export function check(status: number): void {
  if (status === 0) return;
  const code = ENUMS.sw2_status[status];
  const message = textAt(wasm.sw2_last_error() >>> 0);
  throw Object.assign(code === "bad_value" ? new RangeError(message) : new Error(message), { code });
}
