// The file for a plain script tag. It holds the module's bytes, so it needs no second file and no server.

// @ts-expect-error The build gives this name to the module's bytes.
import embedded from "embedded-module";
import { load, type ModuleSource } from "./runtime/loading.js";

export * from "./api.js";

export function init(source?: ModuleSource | Promise<ModuleSource>): Promise<void> {
  return load(() => source ?? (embedded as Uint8Array), false);
}
