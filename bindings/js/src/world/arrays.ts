// Reading and editing many bodies or joints in one call, through typed arrays.

import { STRUCTS } from "../runtime/abi.js";
import { check, memory, wasm } from "../runtime/module.js";
import { allocate, mark, pushNumbers, release, slots } from "../runtime/scratch.js";
import { list, wrongType } from "../runtime/values.js";
import { Body } from "./body.js";
import { WorldCore } from "./core.js";
import type { Handle } from "./handles.js";
import { Joint } from "./joint.js";

/** An array of your own, which stays valid whatever the engine does to its memory. */
export type Floats = Float32Array | Float64Array;

/** @internal A call that reads or writes one item for each handle. */
export type BulkCall = (world: number, handles: number, count: number, items: number) => number;

/** @internal Where the numbers are in each item: their count, their size in bytes, and the item's. */
export interface Layout {
  width: number;
  bytes: 4 | 8;
  stride: number;
  offset: number;
  ofJoints: boolean;
}

function layout(width: number, bytes: 4 | 8, ofJoints = false, offset = 0, stride = width * bytes): Layout {
  return { width, bytes, stride, offset, ofJoints };
}

/** @internal */
export const POSE = layout(3, 8);
const [POSITION, ANGLE, VECTOR, SCALAR] = [layout(2, 8), layout(1, 8), layout(2, 4), layout(1, 4)];
const [MOTOR, MOTOR_SPEED] = [layout(2, 4, true), layout(1, 4, true)];

const { size: STATE_SIZE, fields: STATE } = STRUCTS.sw2_joint_state;
const JOINT_ANGLE = layout(1, 8, true, STATE.angle.offset, STATE_SIZE);
const JOINT_SPIN = layout(1, 4, true, STATE.spin.offset, STATE_SIZE);
const JOINT_TRAVEL = layout(1, 4, true, STATE.travel.offset, STATE_SIZE);
const JOINT_FORCE = layout(2, 4, true, STATE.force.offset, STATE_SIZE);
const JOINT_TORQUE = layout(1, 4, true, STATE.torque.offset, STATE_SIZE);

function copyOut(items: number, { width, bytes, stride, offset }: Layout, out: Floats): void {
  const view = memory();
  for (let index = 0, item = items + offset; index < out.length; item += stride) {
    for (let part = 0; part < width; part++) {
      out[index++] = bytes === 8 ? view.getFloat64(item + 8 * part, true) : view.getFloat32(item + 4 * part, true);
    }
  }
}

/**
 * A read takes a list, or else reads all bodies or joints in key order, static ones too. It fills `out` if that has the
 * right length and otherwise makes a new array, so `poses = world.poses(poses)` makes no garbage.
 *
 * A write takes a flat array of numbers. Everything is checked first, so an error changes nothing.
 */
export class WorldArrays extends WorldCore {
  #pushHandles(things: readonly Handle[], count: number, ofJoints: boolean): number {
    const address = allocate(8 * count);
    for (let index = 0; index < count; index++) {
      const thing = things[index];
      const { slot, generation } = ofJoints
        ? this.own(thing as Joint, Joint, "a joint")
        : this.own(thing as Body, Body, "a body");
      memory().setUint32(address + 8 * index, slot, true);
      memory().setInt32(address + 8 * index + 4, generation, true);
    }
    return address;
  }

  #pushAll(count: number, ofJoints: boolean): number {
    const address = allocate(8 * count);
    check((ofJoints ? wasm.sw2_get_joints : wasm.sw2_get_bodies)(this.pointer, address, count, slots.out));
    return address;
  }

  /** @internal */
  readAll<T extends Floats>(call: BulkCall, layout: Layout, first?: readonly Handle[] | T, second?: T): T {
    const things = ArrayBuffer.isView(first) ? undefined : first;
    const given = things === first ? second : (first as T);
    if (given !== undefined && !(given instanceof Float64Array || given instanceof Float32Array)) {
      throw wrongType("out", "a Float32Array or a Float64Array", given);
    }
    const start = mark();
    try {
      const counter = layout.ofJoints ? wasm.sw2_joint_count : wasm.sw2_body_count;
      const count = things ? list(things, "the list").length : counter(this.pointer);
      const handles = things
        ? this.#pushHandles(things, count, layout.ofJoints)
        : this.#pushAll(count, layout.ofJoints);
      const items = allocate(count * layout.stride);
      check(call(this.pointer, handles, count, items));
      const length = count * layout.width;
      const out =
        given?.length === length ? given : new (given instanceof Float32Array ? Float32Array : Float64Array)(length);
      copyOut(items, layout, out);
      return out as T;
    } finally {
      release(start);
    }
  }

  #write(call: BulkCall, layout: Layout, things: readonly Handle[], values: ArrayLike<number>): void {
    const count = list(things, "the list").length;
    if (list(values, "values").length !== count * layout.width) {
      throw new RangeError(`the flat array must have ${count} times ${layout.width} numbers, and has ${values.length}`);
    }
    const start = mark();
    try {
      check(
        call(this.pointer, this.#pushHandles(things, count, layout.ofJoints), count, pushNumbers(values, layout.bytes)),
      );
    } finally {
      release(start);
    }
  }

  /** x, y and the angle of each body. */
  poses<T extends Floats = Float64Array>(bodies: readonly Body[], out?: T): T;
  poses<T extends Floats = Float64Array>(out?: T): T;
  poses<T extends Floats>(bodiesOrOut?: readonly Body[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_poses, POSE, bodiesOrOut, out);
  }

  /** x and y of each body's origin. */
  positions<T extends Floats = Float64Array>(bodies: readonly Body[], out?: T): T;
  positions<T extends Floats = Float64Array>(out?: T): T;
  positions<T extends Floats>(bodiesOrOut?: readonly Body[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_positions, POSITION, bodiesOrOut, out);
  }

  /** Each body's angle. */
  angles<T extends Floats = Float64Array>(bodies: readonly Body[], out?: T): T;
  angles<T extends Floats = Float64Array>(out?: T): T;
  angles<T extends Floats>(bodiesOrOut?: readonly Body[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_angles, ANGLE, bodiesOrOut, out);
  }

  /** x and y of each body's velocity. */
  velocities<T extends Floats = Float64Array>(bodies: readonly Body[], out?: T): T;
  velocities<T extends Floats = Float64Array>(out?: T): T;
  velocities<T extends Floats>(bodiesOrOut?: readonly Body[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_velocities, VECTOR, bodiesOrOut, out);
  }

  /** Each body's angular velocity. */
  spins<T extends Floats = Float64Array>(bodies: readonly Body[], out?: T): T;
  spins<T extends Floats = Float64Array>(out?: T): T;
  spins<T extends Floats>(bodiesOrOut?: readonly Body[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_spins, SCALAR, bodiesOrOut, out);
  }

  /** Each joint's `angle`. */
  jointAngles<T extends Floats = Float64Array>(joints: readonly Joint[], out?: T): T;
  jointAngles<T extends Floats = Float64Array>(out?: T): T;
  jointAngles<T extends Floats>(jointsOrOut?: readonly Joint[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_joint_states, JOINT_ANGLE, jointsOrOut, out);
  }

  /** Each joint's `spin`. */
  jointSpins<T extends Floats = Float64Array>(joints: readonly Joint[], out?: T): T;
  jointSpins<T extends Floats = Float64Array>(out?: T): T;
  jointSpins<T extends Floats>(jointsOrOut?: readonly Joint[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_joint_states, JOINT_SPIN, jointsOrOut, out);
  }

  /** Each joint's `travel`. */
  jointTravels<T extends Floats = Float64Array>(joints: readonly Joint[], out?: T): T;
  jointTravels<T extends Floats = Float64Array>(out?: T): T;
  jointTravels<T extends Floats>(jointsOrOut?: readonly Joint[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_joint_states, JOINT_TRAVEL, jointsOrOut, out);
  }

  /** x and y of each joint's `force`. */
  jointForces<T extends Floats = Float64Array>(joints: readonly Joint[], out?: T): T;
  jointForces<T extends Floats = Float64Array>(out?: T): T;
  jointForces<T extends Floats>(jointsOrOut?: readonly Joint[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_joint_states, JOINT_FORCE, jointsOrOut, out);
  }

  /** Each joint's `torque`. */
  jointTorques<T extends Floats = Float64Array>(joints: readonly Joint[], out?: T): T;
  jointTorques<T extends Floats = Float64Array>(out?: T): T;
  jointTorques<T extends Floats>(jointsOrOut?: readonly Joint[] | T, out?: T): T {
    return this.readAll(wasm.sw2_read_joint_states, JOINT_TORQUE, jointsOrOut, out);
  }

  /** Teleports each body to x, y and an angle. */
  setPoses(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_poses, POSE, bodies, values);
  }

  /** Teleports each body's origin to x and y. */
  setPositions(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_positions, POSITION, bodies, values);
  }

  /** Turns each body to an angle. */
  setAngles(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_angles, ANGLE, bodies, values);
  }

  /** Sends each kinematic body to x, y and an angle within the next step. */
  setTargets(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_targets, POSE, bodies, values);
  }

  /** Sets x and y of each body's velocity. */
  setVelocities(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_velocities, VECTOR, bodies, values);
  }

  /** Sets each body's angular velocity. */
  setSpins(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_spins, SCALAR, bodies, values);
  }

  /** Applies x and y of a force to each body throughout the next step. */
  applyForces(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_apply_forces, VECTOR, bodies, values);
  }

  /** Applies a torque to each body throughout the next step. */
  applyTorques(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_apply_torques, SCALAR, bodies, values);
  }

  /** Applies x and y of an impulse to each body. */
  applyImpulses(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_apply_impulses, VECTOR, bodies, values);
  }

  /** Changes each body's angular momentum at once. */
  applyAngularImpulses(bodies: readonly Body[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_apply_angular_impulses, SCALAR, bodies, values);
  }

  /** Sets the speed of the motor that each joint has. */
  setMotorSpeeds(joints: readonly Joint[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_motor_speeds, MOTOR_SPEED, joints, values);
  }

  /** Gives each joint a motor, from its `speed` and its `max`. */
  setMotors(joints: readonly Joint[], values: ArrayLike<number>): void {
    this.#write(wasm.sw2_set_motors, MOTOR, joints, values);
  }
}
