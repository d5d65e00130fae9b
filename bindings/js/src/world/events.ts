// The events of a call that stepped. Their records are reused, so that reading them makes no garbage.

import type { Vec2 } from "../definitions.js";
import { ENUMS, STRUCTS } from "../runtime/abi.js";
import { countAt, f32At, memory, textAt, u32At } from "../runtime/module.js";
import { readArray } from "../runtime/structs.js";
import type { Body } from "./body.js";
import type { WorldCore } from "./core.js";
import type { Joint } from "./joint.js";
import type { Shape } from "./shape.js";

/** Two shapes that began or ceased to touch. Every begin gets one end, whatever happens to its shapes. */
export interface PairEvent {
  /** The step count after the step in which it happened. */
  step: number;
  /** In a sensor's events, the sensor. In all others, the shape that comes first in key order. */
  a: Shape;
  b: Shape;
}

/** Two shapes that met at the world's `hitSpeed` or more. */
export interface HitEvent extends PairEvent {
  point: Vec2;
  /** The unit direction from a to b. */
  normal: Vec2;
  /** Their approach speed along the normal. */
  speed: number;
  impulse: number;
}

/** A body that fell asleep or woke. */
export interface BodyEvent {
  step: number;
  body: Body;
}

/** A joint that broke, and has been removed. */
export interface JointEvent {
  step: number;
  joint: Joint;
  a: Body;
  b: Body;
  /** The greatest force on it in that step. */
  force: number;
  torque: number;
}

/** Something that a step could not simulate as asked. */
export interface Warning {
  step: number;
  kind: "speed_capped" | "edge_of_world" | "crowded" | "too_large_for_exact" | "shape_too_large" | "float_mode";
  body: Body | null;
  message: string;
}

/** What happened in all the steps of the last call that stepped. The records are reused: copy what you keep for longer. */
export interface Events {
  /** Shapes that began to touch, one of which has `events`. */
  readonly contactBegins: readonly PairEvent[];
  /** Shapes that ceased to touch. Either may be gone. */
  readonly contactEnds: readonly PairEvent[];
  readonly hits: readonly HitEvent[];
  /** Sensors, each with a shape that began to overlap it. */
  readonly sensorBegins: readonly PairEvent[];
  readonly sensorEnds: readonly PairEvent[];
  readonly slept: readonly BodyEvent[];
  readonly woke: readonly BodyEvent[];
  readonly brokenJoints: readonly JointEvent[];
}

/** Lists of up to this many records are kept, one of each length, since an array that shrinks gives up its storage. */
const KEPT_LENGTHS = 128;

/** Fills a record from an address. With no record, it makes one. */
type Fill<T> = (world: WorldCore, at: number, record?: T) => T;

class Pool<T> {
  readonly #records: T[] = [];
  readonly #lists: (readonly T[])[] = [];
  readonly #size: number;
  readonly #fill: Fill<T>;

  constructor(size: number, fill: Fill<T>) {
    this.#size = size;
    this.#fill = fill;
  }

  /** Reads the array behind a pointer that is followed by its count. */
  read(world: WorldCore, field: number): readonly T[] {
    const first = u32At(field);
    const count = u32At(field + 4);
    for (let index = 0; index < count; index++) {
      this.#records[index] = this.#fill(world, first + index * this.#size, this.#records[index]);
    }
    if (count > KEPT_LENGTHS) return this.#records.slice(0, count);
    return (this.#lists[count] ??= this.#records.slice(0, count));
  }
}

const { sw2_pair_event: PAIR, sw2_hit_event: HIT, sw2_body_event: BODY, sw2_joint_event: JOINT } = STRUCTS;

/** @internal Writes a point and a normal over the vectors of a record. */
export function fillPointAndNormal(record: { point: Vec2; normal: Vec2 }, point: number, normal: number): void {
  const { point: place, normal: direction }: Record<"point" | "normal", { x: number; y: number }> = record;
  // A number that is returned from a function may be boxed, so the hot paths read the memory themselves.
  const view = memory();
  place.x = view.getFloat64(point, true);
  place.y = view.getFloat64(point + 8, true);
  direction.x = view.getFloat32(normal, true);
  direction.y = view.getFloat32(normal + 4, true);
}

/** @internal A vector whose fields hold doubles from the start, so that writing to them allocates nothing. */
export class ReusedVector implements Vec2 {
  x = 0.5;
  y = 0.5;
}

const fillPair: Fill<PairEvent> = (world, at, event = {} as PairEvent) => {
  event.step = countAt(at + PAIR.fields.step.offset);
  event.a = world.shapeAt(at + PAIR.fields.a.offset);
  event.b = world.shapeAt(at + PAIR.fields.b.offset);
  return event;
};

const fillHit: Fill<HitEvent> = (
  world,
  at,
  event = { point: new ReusedVector(), normal: new ReusedVector() } as HitEvent,
) => {
  event.step = countAt(at + HIT.fields.step.offset);
  event.a = world.shapeAt(at + HIT.fields.a.offset);
  event.b = world.shapeAt(at + HIT.fields.b.offset);
  fillPointAndNormal(event, at + HIT.fields.point.offset, at + HIT.fields.normal.offset);
  event.speed = memory().getFloat32(at + HIT.fields.speed.offset, true);
  event.impulse = memory().getFloat32(at + HIT.fields.impulse.offset, true);
  return event;
};

const fillBody: Fill<BodyEvent> = (world, at, event = {} as BodyEvent) => {
  event.step = countAt(at + BODY.fields.step.offset);
  event.body = world.bodyAt(at + BODY.fields.body.offset, true);
  return event;
};

const fillJoint: Fill<JointEvent> = (world, at, event = {} as JointEvent) => {
  event.step = countAt(at + JOINT.fields.step.offset);
  event.joint = world.jointAt(at + JOINT.fields.joint.offset, true);
  event.a = world.bodyAt(at + JOINT.fields.a.offset, true);
  event.b = world.bodyAt(at + JOINT.fields.b.offset, true);
  event.force = f32At(at + JOINT.fields.force.offset);
  event.torque = f32At(at + JOINT.fields.torque.offset);
  return event;
};

const LISTS = STRUCTS.sw2_events.fields;

/** @internal */
export class EventReader {
  readonly events = {} as Record<keyof Events, readonly unknown[]>;
  readonly #pools = Object.entries({
    contactBegins: new Pool(PAIR.size, fillPair),
    contactEnds: new Pool(PAIR.size, fillPair),
    hits: new Pool(HIT.size, fillHit),
    sensorBegins: new Pool(PAIR.size, fillPair),
    sensorEnds: new Pool(PAIR.size, fillPair),
    slept: new Pool(BODY.size, fillBody),
    woke: new Pool(BODY.size, fillBody),
    brokenJoints: new Pool(JOINT.size, fillJoint),
  }).map(([name, pool]) => ({ name: name as keyof Events, pool, offset: LISTS[name as keyof Events].offset }));

  /** Reads an `sw2_events`. */
  read(world: WorldCore, address: number): void {
    for (let index = 0, list; (list = this.#pools[index]); index++) {
      this.events[list.name] = list.pool.read(world, address + list.offset);
    }
  }
}

const NO_WARNINGS: readonly Warning[] = Object.freeze([]);

/** @internal Reads the warnings of an `sw2_events`. */
export function readWarnings(world: WorldCore, address: number): readonly Warning[] {
  const field = address + LISTS.warnings.offset;
  return u32At(field + 4) === 0
    ? NO_WARNINGS
    : readArray(field, STRUCTS.sw2_warning.size, readWarning.bind(null, world));
}

function readWarning(world: WorldCore, at: number): Warning {
  const { step, kind, body, message } = STRUCTS.sw2_warning.fields;
  const name = ENUMS.sw2_warning_kind[u32At(at + kind.offset)] as Warning["kind"];
  return {
    step: countAt(at + step.offset),
    kind: name,
    body: name === "float_mode" ? null : world.bodyAt(at + body.offset, true),
    message: textAt(u32At(at + message.offset)),
  };
}
