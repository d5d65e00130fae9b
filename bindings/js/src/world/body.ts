// A body in a world.

import type { Bits, BodyDefinition, BodyKind, ShapeDefinition, Solver, Vec2, Vector } from "../definitions.js";
import { ENUMS, STRUCTS } from "../runtime/abi.js";
import { pushShape } from "../runtime/kinds.js";
import { check, f32At, f64At, u64At, u8At, wasm } from "../runtime/module.js";
import { allocate, readList, scoped, slots } from "../runtime/scratch.js";
import { pushDefaults, readFields, readValue, writeValue } from "../runtime/structs.js";
import { bits, choice, flag, number, positionAt, putPose, putPosition, putVec2, vec2At } from "../runtime/values.js";
import { Handle } from "./handles.js";
import type { Joint } from "./joint.js";
import type { Shape } from "./shape.js";
import type { World } from "./world.js";

/** Where a shape of a body touches another shape. */
export interface Contact {
  /** The body's own shape. */
  shape: Shape;
  other: Shape;
  /** They are equal if the shapes touch at one point. */
  points: [Vec2, Vec2];
  /** The unit direction in which the other shape pushes the body. */
  normal: Vec2;
  /** The gap between them, negative when they overlap. */
  distance: number;
  /** The impulse along the normal, in the last step that simulated them. */
  impulse: number;
}

type Getter = (world: number, body: bigint, out: number) => number;
type Setter<T> = (world: number, body: bigint, value: T) => number;
type Key = keyof typeof STRUCTS.sw2_body_def.fields;

const MASS = STRUCTS.sw2_mass.fields;

/** A body, from `world.addBody`. Its properties are the keys of its definition. An edit wakes what it affects. */
export class Body extends Handle {
  /** Its key, given or automatic. It stays readable after the body is gone. */
  readonly key: bigint;

  /** @internal */
  constructor(world: World, id: bigint, key: bigint) {
    super(world, id);
    this.key = key;
    Object.seal(this);
  }

  /** Returns the address of the result. */
  #get(getter: Getter): number {
    check(getter(this.world.pointer, this.id, slots.out));
    return slots.out;
  }

  #set<T>(setter: Setter<T>, value: T): void {
    check(setter(this.world.pointer, this.id, value));
  }

  #def(): number {
    pushDefaults("sw2_body_def", slots.out);
    return this.#get(wasm.sw2_body_get_def);
  }

  #option<T>(key: Key): T {
    const field: { type: string; offset: number; flag?: number } = STRUCTS.sw2_body_def.fields[key];
    const def = this.#def();
    const isSet = field.flag === undefined || u8At(def + field.flag) !== 0;
    return (isSet ? readValue(field.type, def + field.offset) : null) as T;
  }

  #setOptional(setter: Setter<number>, key: Key, value: unknown): void {
    if (value !== null) writeValue(STRUCTS.sw2_body_def.fields[key].type, slots.first, value, key);
    this.#set(setter, value === null ? 0 : slots.first);
  }

  get exists(): boolean {
    return wasm.sw2_body_exists(this.world.pointer, this.id) !== 0;
  }

  /** The position of its origin. Setting it teleports the body. */
  get position(): Vec2 {
    return positionAt(this.#get(wasm.sw2_body_get_position));
  }
  set position(value: Vector) {
    this.#set(wasm.sw2_body_set_position, putPosition(slots.first, value, "position"));
  }

  /** In radians, counted through full turns. */
  get angle(): number {
    return f64At(this.#get(wasm.sw2_body_get_angle));
  }
  set angle(value: number) {
    this.#set(wasm.sw2_body_set_angle, number(value, "angle"));
  }

  /** The velocity of its centre of mass. */
  get velocity(): Vec2 {
    return vec2At(this.#get(wasm.sw2_body_get_velocity));
  }
  set velocity(value: Vector) {
    this.#set(wasm.sw2_body_set_velocity, putVec2(slots.first, value, "velocity"));
  }

  /** Its angular velocity. */
  get spin(): number {
    return f32At(this.#get(wasm.sw2_body_get_spin));
  }
  set spin(value: number) {
    this.#set(wasm.sw2_body_set_spin, number(value, "spin"));
  }

  /** Its mass, or 0 unless it is dynamic. `null` gives it that of its shapes again, as for the next two. */
  get mass(): number {
    return f32At(this.#get(wasm.sw2_body_get_mass) + MASS.mass.offset);
  }
  set mass(value: number | null) {
    this.#setOptional(wasm.sw2_body_set_mass, "mass", value);
  }

  /** About its centre of mass. */
  get inertia(): number {
    return f32At(this.#get(wasm.sw2_body_get_mass) + MASS.inertia.offset);
  }
  set inertia(value: number | null) {
    this.#setOptional(wasm.sw2_body_set_inertia, "inertia", value);
  }

  /** In its own frame. */
  get centerOfMass(): Vec2 {
    return this.#option<Vec2 | null>("centerOfMass") ?? this.toLocal(this.worldCenter);
  }
  set centerOfMass(value: Vector | null) {
    this.#setOptional(wasm.sw2_body_set_center_of_mass, "centerOfMass", value);
  }

  /** Its own gravity, or null if it has the world's. */
  get gravity(): Vec2 | null {
    return this.#option("gravity");
  }
  set gravity(value: Vector | null) {
    this.#setOptional(wasm.sw2_body_set_gravity, "gravity", value);
  }

  /** Its own solver, or null if it has the world's. */
  get solver(): Solver | null {
    return this.#option("solver");
  }
  set solver(value: Solver | null) {
    this.#setOptional(wasm.sw2_body_set_solver, "solver", value);
  }

  get kind(): BodyKind {
    return this.#option("kind");
  }
  set kind(value: BodyKind) {
    this.#set(wasm.sw2_body_set_kind, choice(value, "kind", ENUMS.sw2_body_kind));
  }

  get userData(): bigint {
    return u64At(this.#get(wasm.sw2_body_get_tag) + STRUCTS.sw2_body_tag.fields.userData.offset);
  }
  set userData(value: Bits) {
    this.#set(wasm.sw2_body_set_user_data, bits(value, "userData"));
  }

  get linearDamping(): number {
    return this.#option("linearDamping");
  }
  set linearDamping(value: number) {
    this.#set(wasm.sw2_body_set_linear_damping, number(value, "linearDamping"));
  }

  get angularDamping(): number {
    return this.#option("angularDamping");
  }
  set angularDamping(value: number) {
    this.#set(wasm.sw2_body_set_angular_damping, number(value, "angularDamping"));
  }

  get gravityScale(): number {
    return this.#option("gravityScale");
  }
  set gravityScale(value: number) {
    this.#set(wasm.sw2_body_set_gravity_scale, number(value, "gravityScale"));
  }

  get lockRotation(): boolean {
    return this.#option("lockRotation");
  }
  set lockRotation(value: boolean) {
    this.#set(wasm.sw2_body_set_lock_rotation, flag(value, "lockRotation"));
  }

  get lockX(): boolean {
    return this.#option("lockX");
  }
  set lockX(value: boolean) {
    this.#set(wasm.sw2_body_set_lock_x, flag(value, "lockX"));
  }

  get lockY(): boolean {
    return this.#option("lockY");
  }
  set lockY(value: boolean) {
    this.#set(wasm.sw2_body_set_lock_y, flag(value, "lockY"));
  }

  get bullet(): boolean {
    return this.#option("bullet");
  }
  set bullet(value: boolean) {
    this.#set(wasm.sw2_body_set_bullet, flag(value, "bullet"));
  }

  get canSleep(): boolean {
    return this.#option("canSleep");
  }
  set canSleep(value: boolean) {
    this.#set(wasm.sw2_body_set_can_sleep, flag(value, "canSleep"));
  }

  get enabled(): boolean {
    return this.#option("enabled");
  }
  set enabled(value: boolean) {
    this.#set(wasm.sw2_body_set_enabled, flag(value, "enabled"));
  }

  get frozen(): boolean {
    return this.#option("frozen");
  }
  set frozen(value: boolean) {
    this.#set(wasm.sw2_body_set_frozen, flag(value, "frozen"));
  }

  get asleep(): boolean {
    return u8At(this.#get(wasm.sw2_body_get_asleep)) !== 0;
  }

  /** Whether it has any contacts. */
  get touching(): boolean {
    return u8At(this.#get(wasm.sw2_body_get_touching)) !== 0;
  }

  /** Its centre of mass in the world. */
  get worldCenter(): Vec2 {
    return positionAt(this.#get(wasm.sw2_body_get_mass) + MASS.center.offset);
  }

  /** The gravity where it is now: its own or the world's, plus the fields that it is in, times its scale. */
  get effectiveGravity(): Vec2 {
    return vec2At(this.#get(wasm.sw2_body_get_effective_gravity));
  }

  /** Its own hash. The world's is the wrapping sum of these. */
  get hash(): bigint {
    return u64At(this.#get(wasm.sw2_body_get_hash));
  }

  /** Its shapes, in the order in which they were added. */
  get shapes(): Shape[] {
    const { world, id } = this;
    return readList(
      8,
      (...out) => wasm.sw2_body_get_shapes(world.pointer, id, ...out),
      (at) => world.shapeAt(at, this),
    );
  }

  /** Its joints, in key order. */
  get joints(): Joint[] {
    const { world, id } = this;
    return readList(
      8,
      (...out) => wasm.sw2_body_get_joints(world.pointer, id, ...out),
      (at) => world.jointAt(at),
    );
  }

  /** What it touches, awake or asleep. */
  get contacts(): Contact[] {
    const [{ world, id }, { size, fields }] = [this, STRUCTS.sw2_contact];
    return readList(
      size,
      (...out) => wasm.sw2_body_get_contacts(world.pointer, id, ...out),
      (at) => ({
        ...readFields<Contact>("sw2_contact", at),
        shape: world.shapeAt(at + fields.shape.offset),
        other: world.shapeAt(at + fields.other.offset),
      }),
    );
  }

  /** The definition that would make it again as it is now. An automatic key is left out. */
  get definition(): BodyDefinition {
    const own = readFields<BodyDefinition>("sw2_body_def", this.#def());
    return { ...own, shapes: this.shapes.map((shape) => shape.definition) };
  }

  /** Adds a shape. Returns its pieces, of which only a chain, a concave outline or a region has more than one. */
  addShape(shape: ShapeDefinition): Shape[] {
    return scoped(() => {
      const out = allocate(8);
      check(wasm.sw2_add_shape(this.world.pointer, this.id, pushShape(shape), out));
      const first = this.world.shapeAt(out, this);
      if (!["chain", "concave", "region"].includes(shape.kind)) return [first];
      const all = this.shapes;
      return all.slice(all.lastIndexOf(first));
    });
  }

  /** Teleports it. It keeps its velocity. */
  setPose(position: Vector, angle: number): void {
    this.#set(wasm.sw2_body_set_pose, putPose(slots.first, position, angle));
  }

  /** Sends a kinematic body to a pose within the next step, pushing what is in its way. It then stops. */
  setTarget(position: Vector, angle: number): void {
    this.#set(wasm.sw2_body_set_target, putPose(slots.first, position, angle));
  }

  /** Applies a force throughout the next step, at a place in the world or else at its centre of mass. */
  applyForce(force: Vector, point?: Vector): void {
    const vector = putVec2(slots.first, force, "force");
    if (point === undefined) return this.#set(wasm.sw2_body_apply_force, vector);
    check(wasm.sw2_body_apply_force_at(this.world.pointer, this.id, vector, putPosition(slots.second, point, "point")));
  }

  /** Changes its momentum at once, at a place in the world or else at its centre of mass. */
  applyImpulse(impulse: Vector, point?: Vector): void {
    const vector = putVec2(slots.first, impulse, "impulse");
    if (point === undefined) return this.#set(wasm.sw2_body_apply_impulse, vector);
    check(
      wasm.sw2_body_apply_impulse_at(this.world.pointer, this.id, vector, putPosition(slots.second, point, "point")),
    );
  }

  /** Applies a torque throughout the next step. */
  applyTorque(torque: number): void {
    this.#set(wasm.sw2_body_apply_torque, number(torque, "torque"));
  }

  /** Changes its angular momentum at once. */
  applyAngularImpulse(impulse: number): void {
    this.#set(wasm.sw2_body_apply_angular_impulse, number(impulse, "impulse"));
  }

  /** Wakes its island. Other edits wake what they affect by themselves. */
  wake(): void {
    check(wasm.sw2_body_wake(this.world.pointer, this.id));
  }

  /** Lets it fall through the one-way platforms that it stands on. */
  dropThrough(): void {
    check(wasm.sw2_body_drop_through(this.world.pointer, this.id));
  }

  /** The velocity of the part of it that is at a place in the world. */
  velocityAt(point: Vector): Vec2 {
    const place = putPosition(slots.first, point, "point");
    check(wasm.sw2_body_get_velocity_at(this.world.pointer, this.id, place, slots.out));
    return vec2At(slots.out);
  }

  /** Its pose some steps from now, for drawing. From -1 to 0, this interpolates through the last step. */
  poseAt(steps: number): { position: Vec2; angle: number } {
    check(wasm.sw2_body_get_pose_at(this.world.pointer, this.id, number(steps, "steps"), slots.out));
    return readFields("sw2_pose", slots.out);
  }

  /** The place in the world of a point in its frame. Unlike `Math.sin`, this gives the same bits everywhere. */
  toWorld(point: Vector): Vec2 {
    const local = putVec2(slots.first, point, "point");
    wasm.sw2_to_world(slots.second, this.#get(wasm.sw2_body_get_pose), local);
    return positionAt(slots.second);
  }

  /** A place in the world, seen from its frame. */
  toLocal(point: Vector): Vec2 {
    const place = putPosition(slots.first, point, "point");
    wasm.sw2_to_local(slots.second, this.#get(wasm.sw2_body_get_pose), place);
    return vec2At(slots.second);
  }
}
