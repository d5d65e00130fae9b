// Checks that a JavaScript value has the type that C needs. Ranges are the engine's to check.

import type { Vec2, Vector } from "../definitions.js";
import { f32At, f64At, memory } from "./module.js";

/** The most items of an array that an error quotes. */
const MAX_QUOTED = 4;

function quote(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `an array of ${value.length}`;
  return typeof value === "object" && value !== null ? "another object" : String(value);
}

export function wrongType(name: string, expected: string, value: unknown): TypeError {
  const isShort = Array.isArray(value) && value.length <= MAX_QUOTED;
  const found = isShort ? `[${Array.from(value, quote).join(", ")}]` : quote(value);
  return new TypeError(`${name} must be ${expected}, and is ${found}`);
}

/** An object with keys. Spreading or destructuring anything else would find none, and say nothing. */
export function record<T extends object>(value: T, name: string): T {
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw wrongType(name, "an object", value);
  return value;
}

/** A function, or nothing. */
export function callback<T>(value: T, name: string): T {
  if (value !== undefined && value !== null && typeof value !== "function") throw wrongType(name, "a function", value);
  return value;
}

/** The key that a setter passes on. Among other keys `undefined` changes nothing, but here it is a mistake. */
export function assigned<T extends object>(change: T): T {
  for (const [key, value] of Object.entries(change)) if (value === undefined) throw wrongType(key, "a value", value);
  return change;
}

export function number(value: unknown, name: string): number {
  if (typeof value !== "number") throw wrongType(name, "a number", value);
  return value;
}

export function whole(value: unknown, name: string, low = 0, high = 2 ** 32 - 1): number {
  const given = number(value, name);
  if (Number.isInteger(given) && given >= low && given <= high) return given;
  throw new RangeError(`${name} must be a whole number from ${low} to ${high}, and is ${given}`);
}

/** Keys, masks and user data have 64 bits, of which a number holds 53. */
export function bits(value: unknown, name: string): bigint {
  // `~flags` is negative, and stands for all the other bits.
  if (name === "mask" && (typeof value === "bigint" || Number.isSafeInteger(value))) {
    const signed = BigInt(value as bigint | number);
    if (signed === BigInt.asIntN(64, signed)) return BigInt.asUintN(64, signed);
  }
  if (typeof value !== "bigint") return BigInt(whole(value, name, 0, Number.MAX_SAFE_INTEGER));
  if (value !== BigInt.asUintN(64, value)) throw new RangeError(`${name} must be from 0 to 2^64 - 1, and is ${value}`);
  return value;
}

export function flag(value: unknown, name: string): number {
  if (typeof value !== "boolean") throw wrongType(name, "true or false", value);
  return value ? 1 : 0;
}

export function choice(value: unknown, name: string, choices: readonly string[]): number {
  const index = choices.indexOf(value as string);
  if (index < 0) throw wrongType(name, `one of ${choices.map((text) => `"${text}"`).join(", ")}`, value);
  return index;
}

export function list<T>(value: ArrayLike<T>, name: string): ArrayLike<T> {
  if (typeof value !== "object" || typeof value?.length !== "number") throw wrongType(name, "an array", value);
  return value;
}

const PAIR = [0.5, 0.5];

const isList = (value: Vector): value is readonly [number, number] => (value as ArrayLike<number>)?.length === 2;

/** An object goes through an array, since a number that could have come from either form would be boxed. */
function putPair(address: number, value: Vector, name: string, isWide: boolean): number {
  if (isList(value) && typeof value[0] === "number" && typeof value[1] === "number") {
    const view = memory();
    if (isWide) {
      view.setFloat64(address, value[0], true);
      view.setFloat64(address + 8, value[1], true);
    } else {
      view.setFloat32(address, value[0], true);
      view.setFloat32(address + 4, value[1], true);
    }
    return address;
  }
  const point = value as Vec2;
  if (typeof point?.x !== "number" || typeof point.y !== "number") throw wrongType(name, "[x, y] or { x, y }", value);
  PAIR[0] = point.x;
  PAIR[1] = point.y;
  return putPair(address, PAIR, name, isWide);
}

// Each of these writes a value, and returns its address.
export const putVec2 = (address: number, value: Vector, name: string) => putPair(address, value, name, false);
export const putPosition = (address: number, value: Vector, name: string) => putPair(address, value, name, true);

export function putPose(address: number, position: Vector, angle: number): number {
  memory().setFloat64(address + 16, number(angle, "angle"), true);
  return putPosition(address, position, "position");
}

export const vec2At = (address: number): Vec2 => ({ x: f32At(address), y: f32At(address + 4) });
export const positionAt = (address: number): Vec2 => ({ x: f64At(address), y: f64At(address + 8) });
