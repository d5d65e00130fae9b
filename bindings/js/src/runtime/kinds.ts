// The definitions of shapes and joints. C has one struct for all kinds, where JavaScript has keys for each.

import type { Geometry, JointKind, ShapeDefinition, Vector } from "../definitions.js";
import { ENUMS, STRUCTS } from "./abi.js";
import { allocate } from "./scratch.js";
import { pushDefaults, pushDefinition, readFields, unknownKey, writeFields } from "./structs.js";
import { choice, list, record } from "./values.js";

type Values = Record<string, unknown>;

/** The keys that only some kinds have: those that a kind needs, and those that it can take. */
type Keys<Kind extends string = string> = Record<Kind, [required: string[], optional: string[]]>;

const SHAPE_KEYS: Keys<Geometry["kind"]> = {
  circle: [["radius"], []],
  box: [["size"], ["radius"]],
  polygon: [["points"], ["radius"]],
  capsule: [["points", "radius"], []],
  segment: [["points"], ["oneSided"]],
  chain: [["points"], ["closed", "oneSided"]],
  concave: [["points"], []],
  region: [["outlines"], []],
};

const JOINT_KEYS: Keys<JointKind> = {
  revolute: [[], []],
  prismatic: [["axis"], []],
  wheel: [["axis"], []],
  distance: [[], []],
  weld: [[], []],
  motor: [
    ["maxForce", "maxTorque"],
    ["velocity", "spin"],
  ],
  gear: [["ratio"], []],
  pulley: [["groundA", "groundB"], ["ratio"]],
  rack: [["axis", "ratio"], ["origin"]],
};

/** For each kind, the keys of the others and those that only C has. */
function foreignKeys(table: Keys, ...onlyInC: string[]): Record<string, string[]> {
  const all = [...new Set(Object.values(table).flat(2)), ...onlyInC];
  const others = (own: string[]): string[] => all.filter((key) => !own.includes(key));
  return Object.fromEntries(Object.entries(table).map(([kind, own]) => [kind, others(own.flat())]));
}

const FOREIGN = { ...foreignKeys(SHAPE_KEYS, "ends", "outlineLengths"), ...foreignKeys(JOINT_KEYS) };

export function requireKeys(values: object, keys: readonly string[], name: string): void {
  const missing = keys.find((key) => (values as Values)[key] === undefined);
  if (missing) throw new TypeError(`${name} needs the key "${missing}"`);
}

export function refuseKeys(values: object, keys: readonly string[], name: string): void {
  const given = keys.find((key) => (values as Values)[key] !== undefined);
  if (given) throw unknownKey(name, given, []);
}

function checkField(field: object): void {
  if ((field as Values).pull !== undefined) return refuseKeys(field, ["acceleration"], "a radial field");
  requireKeys(field, ["acceleration"], 'a field with no "pull"');
  refuseKeys(field, ["power", "center"], "a uniform field");
}

function checkKeys(table: Keys, values: Values, name: string): void {
  const kind = values.kind as string;
  refuseKeys(values, FOREIGN[kind] ?? [], name);
  requireKeys(values, table[kind]?.[0] ?? [], name);
}

function without(values: unknown, keys: readonly string[]): Values {
  return Object.fromEntries(Object.entries(values as Values).filter(([key]) => !keys.includes(key)));
}

function writeShape(address: number, shape: ShapeDefinition): void {
  choice(record(shape, "a shape").kind, "a shape's kind", ENUMS.sw2_shape_kind);
  const name = `a ${shape.kind} shape`;
  const { points, outlines, ...fields } = shape as unknown as Values;
  checkKeys(SHAPE_KEYS, shape as unknown as Values, name);
  if (shape.gravity) checkField(record(shape.gravity, "gravity"));
  if (shape.kind === "region") {
    const loops = Array.from(list(outlines as Vector[][], "outlines"), (loop) => Array.from(list(loop, "an outline")));
    Object.assign(fields, { points: loops.flatMap((loop) => loop), outlineLengths: loops.map((loop) => loop.length) });
  } else {
    fields[shape.kind === "capsule" || shape.kind === "segment" ? "ends" : "points"] = points;
  }
  writeFields("sw2_shape_def", pushDefaults("sw2_shape_def", address), fields, name);
}

/** An array of shapes on the stack. */
export function pushShapes(shapes: readonly ShapeDefinition[]): [address: number, count: number] {
  const [{ size }, { length }] = [STRUCTS.sw2_shape_def, list(shapes, "shapes")];
  const first = allocate(length * size);
  for (let index = 0; index < length; index++) writeShape(first + index * size, shapes[index] as ShapeDefinition);
  return [first, length];
}

export const pushShape = (shape: ShapeDefinition): number => pushShapes([shape])[0];

export function readShape(address: number): ShapeDefinition {
  const all = readFields("sw2_shape_def", address);
  if (all.kind === "capsule" || all.kind === "segment") all.points = all.ends;
  const field = all.gravity as Values | undefined;
  if (field) all.gravity = without(field, "pull" in field ? ["acceleration"] : ["power"]);
  return without(all, FOREIGN[all.kind as string] ?? []) as unknown as ShapeDefinition;
}

/** A joint on the stack, between the bodies with these handles. */
export function pushJoint(kind: JointKind, a: bigint, b: bigint, options: object): number {
  choice(kind, "a joint's kind", ENUMS.sw2_joint_kind);
  refuseKeys(record(options, "a joint's definition"), ["kind", "a", "b"], "a joint's definition");
  const values: Values = { ...options, kind, a, b };
  checkKeys(JOINT_KEYS, values, `a ${kind} joint`);
  if (values.motor) requireKeys(values.motor, ["speed", "max"], "a motor");
  return pushDefinition("sw2_joint_def", values, `a ${kind} joint`);
}

/** A joint's keys, with its kind and without its bodies. */
export function readJoint(address: number): Values {
  const all = readFields("sw2_joint_def", address);
  const spring = all.spring as Values | undefined;
  if (spring) all.spring = without(spring, spring.hertz ? ["stiffness", "viscosity"] : ["hertz", "damping"]);
  return without(all, ["a", "b", ...(FOREIGN[all.kind as string] ?? [])]);
}
