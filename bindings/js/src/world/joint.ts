// A joint in a world.

import type { Bits, JointDefinition, JointKind, Motor, Spring, Vec2, Vector } from "../definitions.js";
import { STRUCTS } from "../runtime/abi.js";
import { pushJoint, readJoint } from "../runtime/kinds.js";
import { check, f32At, f64At, u64At, wasm } from "../runtime/module.js";
import { scoped, slots } from "../runtime/scratch.js";
import { pushDefaults } from "../runtime/structs.js";
import { assigned, number, positionAt, putVec2, record, vec2At } from "../runtime/values.js";
import type { Body } from "./body.js";
import { Handle } from "./handles.js";
import type { World } from "./world.js";

const STATE = STRUCTS.sw2_joint_state.fields;
const DEF = STRUCTS.sw2_joint_def.fields;

/** A joint, from `world.addJoint`. An edit wakes its bodies. */
export class Joint extends Handle {
  /** Its key, given or automatic. It stays readable after the joint is gone. */
  readonly key: bigint;

  /** @internal */
  constructor(world: World, id: bigint, key: bigint) {
    super(world, id);
    this.key = key;
    Object.seal(this);
  }

  #state(): number {
    check(wasm.sw2_joint_get_state(this.world.pointer, this.id, slots.out));
    return slots.out;
  }

  #def(): number {
    check(wasm.sw2_joint_get_def(this.world.pointer, this.id, pushDefaults("sw2_joint_def", slots.out)));
    return slots.out;
  }

  #get<T>(key: keyof typeof DEF): T {
    return Object.freeze(readJoint(this.#def())[key] ?? null) as T;
  }

  get exists(): boolean {
    return wasm.sw2_joint_exists(this.world.pointer, this.id) !== 0;
  }

  get kind(): JointKind {
    return this.#get("kind");
  }
  get a(): Body {
    return this.world.bodyAt(this.#def() + DEF.a.offset);
  }
  get b(): Body {
    return this.world.bodyAt(this.#def() + DEF.b.offset);
  }

  /** Where it holds a, in a's frame. */
  get anchorA(): Readonly<Vec2> {
    return this.#get("anchorA");
  }
  set anchorA(anchorA: Vector) {
    this.change(assigned({ anchorA }));
  }

  /** Where it holds b, in b's frame. */
  get anchorB(): Readonly<Vec2> {
    return this.#get("anchorB");
  }
  set anchorB(anchorB: Vector) {
    this.change(assigned({ anchorB }));
  }

  /** Whether its two bodies still collide with each other. */
  get collide(): boolean {
    return this.#get("collide");
  }
  set collide(collide: boolean) {
    this.change(assigned({ collide }));
  }

  /** Where its two anchors are in the world. */
  get anchors(): [Vec2, Vec2] {
    const first = this.#state() + STATE.anchors.offset;
    return [positionAt(first), positionAt(first + STRUCTS.sw2_position.size)];
  }

  /** The angle of b minus that of a, counted through full turns. */
  get angle(): number {
    return f64At(this.#state() + STATE.angle.offset);
  }

  /** The spin of b minus that of a. */
  get spin(): number {
    return f32At(this.#state() + STATE.spin.offset);
  }

  /** How far anchor b is from anchor a: along the axis if the joint has one. */
  get travel(): number {
    return f32At(this.#state() + STATE.travel.offset);
  }

  /** The force that it applied to b when it was last solved. */
  get force(): Vec2 {
    return vec2At(this.#state() + STATE.force.offset);
  }

  /** The torque that it applied to b, apart from the torque of that force. */
  get torque(): number {
    return f32At(this.#state() + STATE.torque.offset);
  }

  /** The speed of its motor, or null if it has none. */
  get motorSpeed(): number | null {
    return this.motor?.speed ?? null;
  }
  set motorSpeed(speed: number) {
    check(wasm.sw2_joint_set_motor_speed(this.world.pointer, this.id, number(speed, "motorSpeed")));
  }

  /** The length that it keeps. A rope has none, and setting this moves its high limit. */
  get length(): number | null {
    return this.#get("length");
  }
  set length(length: number) {
    check(wasm.sw2_joint_set_length(this.world.pointer, this.id, number(length, "length")));
  }

  get motor(): Readonly<Motor> | null {
    return this.#get("motor");
  }
  set motor(motor: Motor | null) {
    this.change(assigned({ motor }));
  }

  get spring(): Readonly<Spring> | null {
    return this.#get("spring");
  }
  set spring(spring: Spring | null) {
    this.change(assigned({ spring }));
  }

  get limits(): readonly [low: number, high: number] | null {
    return this.#get("limits");
  }
  set limits(limits: ArrayLike<number> | null) {
    this.change(assigned({ limits }));
  }

  get breakForce(): number | null {
    return this.#get("breakForce");
  }
  set breakForce(breakForce: number | null) {
    this.change(assigned({ breakForce }));
  }

  get breakTorque(): number | null {
    return this.#get("breakTorque");
  }
  set breakTorque(breakTorque: number | null) {
    this.change(assigned({ breakTorque }));
  }

  get userData(): bigint {
    return this.#get("userData");
  }
  set userData(userData: Bits) {
    this.change(assigned({ userData }));
  }

  /** The keys that would make it again with its `kind`, `a` and `b`. The angle or length that it keeps is filled in. */
  get definition(): JointDefinition {
    const keys = readJoint(this.#def());
    delete keys.kind;
    return keys as JointDefinition;
  }

  /** Changes any of its keys but `key`. */
  change(changes: Partial<JointDefinition>): void {
    const def = this.#def();
    const [a, b, { kind, ...now }] = [u64At(def + DEF.a.offset), u64At(def + DEF.b.offset), readJoint(def)];
    const given = Object.entries(record(changes, "a joint's definition")).filter(([, value]) => value !== undefined);
    const keys = { ...now, ...Object.fromEntries(given) };
    scoped(() => check(wasm.sw2_joint_set_def(this.world.pointer, this.id, pushJoint(kind as JointKind, a, b, keys))));
  }

  /** Changes the velocity and the spin that a joint of the kind `motor` drives at. */
  setDrive(velocity: Vector, spin: number): void {
    const vector = putVec2(slots.first, velocity, "velocity");
    check(wasm.sw2_joint_set_drive(this.world.pointer, this.id, vector, number(spin, "spin")));
  }
}
