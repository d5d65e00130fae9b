// The module's imports. A callback's context is its place on a stack of handlers.

import { check, wasm } from "./module.js";

/** What a call does for each kind of callback. The numbers are addresses, and then a colour. */
export interface Handler {
  filter?(a: number, b: number): boolean;
  edit?(contact: number): void;
  predicate?(shape: number): boolean;
  step?(): void;
  line?(from: number, to: number, color: number): void;
  dot?(at: number, color: number): void;
  shape?(shape: number): void;
}

/** In the order of `host_callback`. */
const KINDS = ["filter", "edit", "predicate", "step", "line", "dot", "shape"] as const;

export const callbackPointer = (kind: (typeof KINDS)[number]): number => wasm.host_callback(KINDS.indexOf(kind));

const NO_ERROR = Symbol();
const handlers: (Handler | undefined)[] = [];
/** An exception must not unwind through the engine, so it waits here until the call returns. */
const errors: unknown[] = [];
let depth = 0;

/** The context that the next `pushHandler` gets. */
export const nextContext = (): number => depth;

/** Call this just before the engine, and hand its status straight to `popHandler`. */
export function pushHandler(handler: Handler): void {
  handlers[depth] = handler;
  errors[depth++] = NO_ERROR;
}

/** Throws what a callback threw, or else the engine's error. */
export function popHandler(status: number): void {
  const error = errors[--depth];
  handlers[depth] = errors[depth] = undefined;
  if (error !== NO_ERROR) throw error;
  check(status);
}

/** Returns what the handler did, or true if that is nothing. After an exception, the handler is not called again. */
function dispatch(kind: keyof Handler, context: number, a: number, b: number, color: number): boolean {
  if (errors[context] !== NO_ERROR) return true;
  try {
    return handlers[context]?.[kind]?.(a >>> 0, b >>> 0, color) ?? true;
  } catch (error) {
    errors[context] = error;
    return kind !== "step";
  }
}

export const host = {
  filter: (a: number, b: number, context: number) => dispatch("filter", context, a, b, 0),
  edit: (contact: number, context: number) => dispatch("edit", context, contact, 0, 0),
  predicate: (shape: number, context: number) => dispatch("predicate", context, shape, 0, 0),
  step: (_world: number, context: number) => dispatch("step", context, 0, 0, 0),
  line: (from: number, to: number, color: number, context: number) => dispatch("line", context, from, to, color),
  dot: (at: number, color: number, context: number) => dispatch("dot", context, at, color, 0),
  shape: (shape: number, context: number) => dispatch("shape", context, shape, 0, 0),
  milliseconds: () => performance.now(),
};
