// Fetches, compiles and starts a module.

import { host } from "./callbacks.js";
import { useInstance, wasm } from "./module.js";
import { hasMadeObjects } from "./owned.js";
import { resetScratch } from "./scratch.js";

/**
 * Where the WebAssembly comes from: a `WebAssembly.Module`, its bytes, a `Response`, or a URL. The type names none of
 * these, since a project for Node may have no types for them.
 */
export type ModuleSource = object | string;

let loaded = false;
let queue = Promise.resolve();

async function compile(source: ModuleSource): Promise<WebAssembly.Module> {
  if (source instanceof WebAssembly.Module) return source;
  if (typeof source === "string" || source instanceof URL) {
    // Asking for the module in this way keeps bundlers from looking for it.
    const files = String(source).startsWith("file:") && globalThis.process?.getBuiltinModule("node:fs/promises");
    return compile(await (files ? files.readFile(new URL(source)) : fetch(source)));
  }
  if ("arrayBuffer" in Object(source)) {
    const response = source as Response;
    if (!response.ok) throw new Error(`cannot fetch ${response.url}: status ${response.status}`);
    return WebAssembly.compile(await response.arrayBuffer());
  }
  return WebAssembly.compile(source as BufferSource);
}

/** @internal Whether a module is running that has all that is needed. */
export function isLoaded(needsScenes: boolean): boolean {
  return loaded && (!needsScenes || "sw2_world_from_scene" in wasm);
}

/** @internal Loads a module, unless one that will do is running. `find` is called only if it is needed. */
export function load(find: () => ModuleSource | Promise<ModuleSource>, needsScenes: boolean): Promise<void> {
  const done = queue.then(async () => {
    if (isLoaded(needsScenes)) return;
    const instance = await WebAssembly.instantiate(await compile(await find()), { host });
    if (!("sw2_step" in instance.exports) || (needsScenes && !("sw2_world_from_scene" in instance.exports))) {
      throw new TypeError(`this is not the module of ${needsScenes ? "sweep2d/scenes" : "sweep2d"}`);
    }
    if (hasMadeObjects()) throw new Error('call the `init` of "sweep2d/scenes" before you make a world');
    useInstance(instance);
    resetScratch();
    loaded = true;
  });
  queue = done.catch(() => {});
  return done;
}
