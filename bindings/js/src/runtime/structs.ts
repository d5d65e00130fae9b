// Plain objects to and from the header's structs, whose fields they share in camel case.

import type { Vector } from "../definitions.js";
import { ENUMS, type Functions, STRUCTS } from "./abi.js";
import { check, f32At, f64At, memory, u32At, u64At, u8At, wasm } from "./module.js";
import { allocate } from "./scratch.js";
import { bits, choice, flag, list, number, positionAt, putPosition, putVec2, record, vec2At, whole } from "./values.js";

interface Field {
  type: string;
  offset: number;
  /** The offset of its `has_` flag. */
  flag?: number;
  /** That of an array that is part of the struct. */
  length?: number;
  /** Whether it is a pointer, followed by a count. */
  counted?: boolean;
}

export type StructName = keyof typeof STRUCTS;
type DefinitionName = { [Name in StructName]: `${Name}_init` extends keyof Functions ? Name : never }[StructName];

const structs: Record<string, { size: number; fields: Record<string, Field> } | undefined> = STRUCTS;
const enums: Record<string, readonly string[] | undefined> = ENUMS;

/** Every item of an array that is not a struct is a flag, a float or a `size_t`. */
const sizeOf = (type: string): number => structs[type]?.size ?? (type === "bool" ? 1 : 4);

const isHandle = (type: string): boolean => type === "sw2_body" || type === "sw2_shape" || type === "sw2_joint";

/** Writes one value of a type of the header. A handle is given as its bits. */
export function writeValue(type: string, address: number, value: unknown, name: string): void {
  const choices = enums[type];
  if (type === "float") memory().setFloat32(address, number(value, name), true);
  else if (type === "double") memory().setFloat64(address, number(value, name), true);
  else if (type === "bool") memory().setUint8(address, flag(value, name));
  else if (type === "sw2_vec2") putVec2(address, value as Vector, name);
  else if (type === "sw2_position") putPosition(address, value as Vector, name);
  else if (type === "uint64_t" || isHandle(type)) memory().setBigUint64(address, bits(value, name), true);
  else if (type === "int32_t") memory().setInt32(address, whole(value, name, -(2 ** 31), 2 ** 31 - 1), true);
  else if (choices) memory().setUint32(address, choice(value, name, choices), true);
  else if (structs[type]) writeFields(type, address, value, name);
  else memory().setUint32(address, whole(value, name), true);
}

function writeField(field: Field, struct: number, value: unknown, name: string): void {
  let address = struct + field.offset;
  if (field.flag !== undefined) {
    memory().setUint8(struct + field.flag, value === null ? 0 : 1);
    if (value === null) return;
  }
  if (!field.counted && field.length === undefined) return writeValue(field.type, address, value, name);

  const [items, size] = [list(value as unknown[], name), sizeOf(field.type)];
  const count = items.length;
  if (field.counted) {
    const array = allocate(count * size);
    memory().setUint32(address, array, true);
    memory().setUint32(address + 4, count, true);
    address = array;
  } else if (count !== field.length) {
    throw new TypeError(`${name} must have ${field.length} items, and has ${count}`);
  }
  for (let index = 0; index < count; index++) writeValue(field.type, address + index * size, items[index], name);
}

/** Writes the keys that an object has over a struct. `undefined` changes nothing, and `null` clears what is optional. */
export function writeFields(type: string, address: number, values: unknown, name: string): void {
  const fields = structs[type]?.fields ?? {};
  for (const [key, value] of Object.entries(record(values as object, name))) {
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    if (!field || field.type === "pointer") throw unknownKey(name, key, Object.keys(fields));
    if (value !== undefined) writeField(field, address, value, key);
  }
}

export function unknownKey(name: string, key: string, known: readonly string[]): TypeError {
  const plain = (text: string): string => text.replaceAll("_", "").toLowerCase();
  const meant = known.find((other) => other !== key && plain(other) === plain(key));
  return new TypeError(`${name} has no key "${key}"${meant ? `; did you mean "${meant}"?` : ""}`);
}

/** Sets a definition's defaults, on the stack unless it is given a place. */
export function pushDefaults(type: DefinitionName, address = allocate(STRUCTS[type].size)): number {
  check(wasm[`${type}_init`](address, STRUCTS[type].size));
  return address;
}

/** A definition on the stack, with these keys over its defaults. */
export function pushDefinition(type: DefinitionName, values: object, name: string): number {
  const address = pushDefaults(type);
  writeFields(type, address, values, name);
  return address;
}

/** Reads one value of a type of the header. A handle comes as its address, for a world to look up. */
export function readValue(type: string, address: number): unknown {
  if (type === "float") return f32At(address);
  if (type === "double") return f64At(address);
  if (type === "bool") return u8At(address) !== 0;
  if (type === "sw2_vec2") return vec2At(address);
  if (type === "sw2_position") return positionAt(address);
  if (type === "uint64_t") return u64At(address);
  if (type === "int32_t") return memory().getInt32(address, true);
  if (isHandle(type)) return address;
  if (structs[type]) return readFields(type as StructName, address);
  return enums[type]?.[u32At(address)] ?? u32At(address);
}

/** Reads the array behind a pointer that is followed by its count. */
export function readArray<T>(field: number, size: number, read: (address: number) => T): T[] {
  const first = u32At(field);
  return Array.from({ length: u32At(field + 4) }, (_, index) => read(first + index * size));
}

/** A struct as an object, without the optional fields that are not set. The caller knows its type. */
export function readFields<T = Record<string, unknown>>(type: StructName, struct: number): T {
  const values: Record<string, unknown> = {};
  for (const [key, field] of Object.entries(structs[type]?.fields ?? {})) {
    const [address, size] = [struct + field.offset, sizeOf(field.type)];
    const read = (item: number): unknown => readValue(field.type, item);
    if (field.flag !== undefined && u8At(struct + field.flag) === 0) continue;
    if (field.counted) values[key] = readArray(address, size, read);
    else if (field.length === undefined) values[key] = read(address);
    else values[key] = Array.from({ length: field.length }, (_, index) => read(address + index * size));
  }
  return values as T;
}
