// A shape in a world.

import type {
  Bits,
  Fluid,
  Geometry,
  GravityField,
  ShapeDefinition,
  ShapeOptions,
  Vec2,
  Vector,
} from "../definitions.js";
import { STRUCTS } from "../runtime/abi.js";
import { pushShape, readShape } from "../runtime/kinds.js";
import { check, u32At, wasm } from "../runtime/module.js";
import { readList, scoped, slots } from "../runtime/scratch.js";
import { pushDefaults } from "../runtime/structs.js";
import { assigned, number } from "../runtime/values.js";
import type { Body } from "./body.js";
import { Handle } from "./handles.js";
import type { World } from "./world.js";

type Keys = ShapeOptions & { radius?: number };

/** A convex shape on a body. Its properties are the keys of its definition. An edit keeps its contacts. */
export class Shape extends Handle {
  /** Its body. It stays readable after the shape is gone. */
  readonly body: Body;

  /** @internal */
  constructor(world: World, id: bigint, body: Body) {
    super(world, id);
    this.body = body;
    Object.seal(this);
  }

  #get<T>(key: keyof Keys): T {
    return Object.freeze((this.definition as Keys)[key] ?? null) as T;
  }

  #set(changes: Keys): void {
    this.replace({ ...this.definition, ...assigned(changes) });
  }

  get exists(): boolean {
    return wasm.sw2_shape_exists(this.world.pointer, this.id) !== 0;
  }

  /** Its number within its body, counted from 0 in the order in which shapes were added. Peers agree on it. */
  get number(): number {
    check(wasm.sw2_shape_get_tag(this.world.pointer, this.id, slots.out));
    return u32At(slots.out + STRUCTS.sw2_shape_tag.fields.number.offset);
  }

  /** The definition that would make it again. */
  get definition(): ShapeDefinition {
    check(wasm.sw2_shape_get_def(this.world.pointer, this.id, pushDefaults("sw2_shape_def", slots.out)));
    return readShape(slots.out);
  }

  get kind(): Geometry["kind"] {
    return this.definition.kind;
  }

  get offset(): Readonly<Vec2> {
    return this.#get("offset");
  }
  set offset(offset: Vector) {
    this.#set({ offset });
  }

  get angle(): number {
    return this.#get("angle");
  }
  set angle(angle: number) {
    this.#set({ angle });
  }

  /** Of a circle or a capsule, or of the corners of a box or a polygon. */
  get radius(): number | null {
    return this.#get("radius");
  }
  set radius(radius: number) {
    this.#set({ radius });
  }

  get density(): number {
    return this.#get("density");
  }
  set density(density: number) {
    this.#set({ density });
  }

  get friction(): number {
    return this.#get("friction");
  }
  set friction(friction: number) {
    this.#set({ friction });
  }

  get restitution(): number {
    return this.#get("restitution");
  }
  set restitution(restitution: number) {
    this.#set({ restitution });
  }

  get rollingResistance(): number {
    return this.#get("rollingResistance");
  }
  set rollingResistance(rollingResistance: number) {
    this.#set({ rollingResistance });
  }

  get surfaceSpeed(): number {
    return this.#get("surfaceSpeed");
  }
  set surfaceSpeed(surfaceSpeed: number) {
    this.#set({ surfaceSpeed });
  }

  get category(): bigint {
    return this.#get("category");
  }
  set category(category: Bits) {
    this.#set({ category });
  }

  get mask(): bigint {
    return this.#get("mask");
  }
  set mask(mask: Bits) {
    this.#set({ mask });
  }

  get group(): number {
    return this.#get("group");
  }
  set group(group: number) {
    this.#set({ group });
  }

  get oneWay(): Readonly<Vec2> | null {
    return this.#get("oneWay");
  }
  set oneWay(oneWay: Vector | null) {
    this.#set({ oneWay });
  }

  get sensor(): boolean {
    return this.#get("sensor");
  }
  set sensor(sensor: boolean) {
    this.#set({ sensor });
  }

  get fluid(): Readonly<Fluid> | null {
    return this.#get("fluid");
  }
  set fluid(fluid: Fluid | null) {
    this.#set({ fluid });
  }

  get gravity(): Readonly<GravityField> | null {
    return this.#get("gravity");
  }
  set gravity(gravity: GravityField | null) {
    this.#set({ gravity });
  }

  get events(): boolean {
    return this.#get("events");
  }
  set events(events: boolean) {
    this.#set({ events });
  }

  get hooks(): boolean {
    return this.#get("hooks");
  }
  set hooks(hooks: boolean) {
    this.#set({ hooks });
  }

  get enabled(): boolean {
    return this.#get("enabled");
  }
  set enabled(enabled: boolean) {
    this.#set({ enabled });
  }

  get userData(): bigint {
    return this.#get("userData");
  }
  set userData(userData: Bits) {
    this.#set({ userData });
  }

  /** The shapes that overlapped this sensor at the end of the last step. For any other shape, the sensors that it did. */
  get overlaps(): Shape[] {
    const [{ world, id }, { size }] = [this, STRUCTS.sw2_shape_tag];
    return readList(
      size,
      (...out) => wasm.sw2_shape_get_overlaps(world.pointer, id, ...out),
      (at) => world.shapeAt(at),
    );
  }

  /** Changes its whole definition, to that of one convex shape. */
  replace(shape: ShapeDefinition): void {
    scoped(() => check(wasm.sw2_shape_set_def(this.world.pointer, this.id, pushShape(shape))));
  }

  /** Grows it by a factor, about its body's origin. */
  scale(factor: number): void {
    check(wasm.sw2_shape_scale(this.world.pointer, this.id, number(factor, "factor")));
  }

  /** Mirrors it across its body's y axis. */
  mirror(): void {
    check(wasm.sw2_shape_mirror(this.world.pointer, this.id));
  }
}
