// The entry point "sweep2d".

import { load, type ModuleSource } from "./runtime/loading.js";

export * from "./api.js";

/** Loads the engine, once for each thread. By default it comes from `sweep2d.wasm`, beside this file. */
export function init(source?: ModuleSource | Promise<ModuleSource>): Promise<void> {
  return load(() => source ?? new URL("./sweep2d.wasm", import.meta.url), false);
}
