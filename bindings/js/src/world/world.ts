// A world: its settings, what is in it, and its steps.

import type {
  Bits,
  BodyDefinition,
  Bytes,
  JointDefinition,
  JointKind,
  Settings,
  Vec2,
  Vector,
} from "../definitions.js";
import { STRUCTS } from "../runtime/abi.js";
import { pushJoint, pushShapes, refuseKeys } from "../runtime/kinds.js";
import { check, u32At, wasm } from "../runtime/module.js";
import { made } from "../runtime/owned.js";
import { allocate, pushBytes, readList, scoped, slots, takeBytes } from "../runtime/scratch.js";
import { pushDefaults, pushDefinition, readFields, writeFields } from "../runtime/structs.js";
import { bits, number, putVec2, record, vec2At, whole, wrongType } from "../runtime/values.js";
import { Body } from "./body.js";
import { type Canvas, draw, type DrawOptions } from "./drawing.js";
import { EventReader, type Events, readWarnings, type Warning } from "./events.js";
import { WorldHistory } from "./history.js";
import { HookRunner, type Hooks } from "./hooks.js";
import { Joint } from "./joint.js";
import { Rope, type RopeOptions } from "./rope.js";
import { Shape } from "./shape.js";

/** How much the last step had to do. The seconds of its stages are 0 until `timeStages` is called. */
export interface Stats {
  edits: number;
  broadphase: number;
  narrowphase: number;
  graph: number;
  solver: number;
  continuous: number;
  finish: number;
  awakeBodies: number;
  /** Pairs of shapes whose boxes overlap, with an awake body. */
  pairs: number;
  /** Pairs that are within the contact margin. */
  contacts: number;
  /** Joints that were solved. */
  joints: number;
  /** Awake islands. */
  islands: number;
  /** Awake bodies that the exact solver had. */
  exactBodies: number;
  exactConstraints: number;
  threads: number;
}

/** What a snapshot holds. */
export interface Snapshot {
  world: World;
  /** The note that it was written with. */
  note: Uint8Array;
  /** That of the build that wrote it. Under the same version, the world goes on bit for bit. */
  simulationVersion: number;
}

/** The pointer that the constructor in progress is to take over, instead of making a world. */
let adopted = 0;

/** @internal Wraps a world that the engine has made. */
export function adopt<T extends World>(kind: new () => T, pointer: number): T {
  adopted = pointer;
  return new kind();
}

/** Bodies, their shapes and their joints. Call `init` before you make one. */
export class World extends WorldHistory {
  readonly #hooks = new HookRunner(this);
  #eventReader?: EventReader;

  /** An empty world. */
  constructor(settings?: Settings) {
    super(adopted || wasm.sw2_world_new() >>> 0, wasm.sw2_world_free);
    adopted = 0;
    if (settings !== undefined) this.change(settings);
  }

  /** The world in a snapshot of this release or an earlier one. Find its bodies by their keys. */
  static load(snapshot: Bytes): World {
    return readSnapshot(snapshot).world;
  }

  /** A copy that goes on bit for bit. `copy.body(body)` finds a body's counterpart. It is not of a subclass of yours. */
  copy(): World {
    return adopt(World, made(wasm.sw2_world_clone(this.pointer, slots.out)));
  }

  #pushSettings(): number {
    const settings = pushDefaults("sw2_settings");
    check(wasm.sw2_get_settings(this.pointer, settings));
    return settings;
  }

  /** A copy of its settings. `gravity` and `bounceThreshold` are left out while they are automatic. */
  get settings(): Readonly<Required<Omit<Settings, "gravity" | "bounceThreshold">> & Settings> {
    return scoped(() => Object.freeze(readFields<World["settings"]>("sw2_settings", this.#pushSettings())));
  }

  /** Changes some of its settings. Any change wakes every body. */
  change(settings: Settings): void {
    scoped(() => {
      const changed = this.#pushSettings();
      writeFields("sw2_settings", changed, settings, "a world");
      check(wasm.sw2_set_settings(this.pointer, changed));
    });
  }

  /** In units a second squared. */
  get gravity(): Vec2 {
    check(wasm.sw2_get_gravity(this.pointer, slots.out));
    return vec2At(slots.out);
  }

  set gravity(gravity: Vector) {
    check(wasm.sw2_set_gravity(this.pointer, putVec2(slots.first, gravity, "gravity")));
  }

  /** Adds a body with its shapes. */
  addBody(definition: BodyDefinition = {}): Body {
    const { shapes = [], ...keys } = record(definition, "a body");
    return scoped(() => {
      const def = pushDefinition("sw2_body_def", keys, "a body");
      check(wasm.sw2_add_body(this.pointer, def, ...pushShapes(shapes), slots.out));
      return this.bodyAt(slots.out);
    });
  }

  /** Adds a joint between two bodies. */
  addJoint<Kind extends JointKind>(kind: Kind, a: Body, b: Body, keys?: JointDefinition<Kind>): Joint {
    return scoped(() => {
      check(wasm.sw2_add_joint(this.pointer, pushJoint(kind, this.bodyId(a), this.bodyId(b), keys ?? {}), slots.out));
      return this.jointAt(slots.out);
    });
  }

  /** Adds a rope that collides. It is hooked to a, and held by b, which it passes through. */
  addRope(a: Body, b: Body, options: RopeOptions = {}): Rope {
    refuseKeys(record(options, "a rope's options"), ["a", "b"], "a rope's definition");
    return scoped(() => {
      const def = pushDefinition("sw2_rope_def", { ...options, a: this.bodyId(a), b: this.bodyId(b) }, "a rope");
      return new Rope(this, made(wasm.sw2_add_rope(this.pointer, def, slots.out)));
    });
  }

  /** Removes something, and wakes what it supported. A body takes its shapes and joints with it. */
  remove(thing: Body | Shape | Joint | Rope): void {
    if (thing instanceof Shape) check(wasm.sw2_remove_shape(this.pointer, this.own(thing, Shape, "a shape").id));
    else if (thing instanceof Joint) check(wasm.sw2_remove_joint(this.pointer, this.own(thing, Joint, "a joint").id));
    else if (thing instanceof Rope) check(wasm.sw2_remove_rope(this.pointer, this.own(thing, Rope, "a rope").pointer));
    else if (thing instanceof Body) check(wasm.sw2_remove_body(this.pointer, this.bodyId(thing)));
    else throw wrongType("the argument", "a body, a shape, a joint or a rope", thing);
  }

  /** The body with this key, or with the key of a body of another world. */
  body(key: Bits | Body): Body | null {
    const id = wasm.sw2_find_body(this.pointer, key instanceof Body ? key.key : bits(key, "key"));
    return this.found(id, (at) => this.bodyAt(at));
  }

  /** The joint with this key, or with the key of a joint of another world. */
  joint(key: Bits | Joint): Joint | null {
    const id = wasm.sw2_find_joint(this.pointer, key instanceof Joint ? key.key : bits(key, "key"));
    return this.found(id, (at) => this.jointAt(at));
  }

  /** The shape with this number on the body with this key. */
  shape(key: Bits, number: number): Shape | null {
    const id = wasm.sw2_find_shape(this.pointer, bits(key, "key"), whole(number, "number"));
    return this.found(id, (at) => this.shapeAt(at, this.body(key) as Body));
  }

  get bodyCount(): number {
    return wasm.sw2_body_count(this.pointer);
  }
  get shapeCount(): number {
    return wasm.sw2_shape_count(this.pointer);
  }
  get jointCount(): number {
    return wasm.sw2_joint_count(this.pointer);
  }

  /** All its bodies, in key order, which is also the order of `poses()`. */
  get bodies(): Body[] {
    return readList(
      8,
      (...out) => wasm.sw2_get_bodies(this.pointer, ...out),
      (at) => this.bodyAt(at),
      this.bodyCount,
    );
  }

  /** All its joints, in key order. */
  get joints(): Joint[] {
    return readList(
      8,
      (...out) => wasm.sw2_get_joints(this.pointer, ...out),
      (at) => this.jointAt(at),
      this.jointCount,
    );
  }

  /** All its shapes, body by body. */
  get shapes(): Shape[] {
    return this.bodies.flatMap((body) => body.shapes);
  }

  /** The bodies that are awake or fell asleep in the last step: all that it can have moved. They have no set order. */
  get moved(): Body[] {
    const { size } = STRUCTS.sw2_body_state;
    return readList(
      size,
      (...out) => wasm.sw2_get_moved(this.pointer, ...out),
      (at) => this.bodyAt(at, true),
    );
  }

  /** Moves it on by some steps, each of the setting `dt`. */
  step(steps = 1, hooks?: Hooks): void {
    this.#advance(wasm.sw2_step_with, whole(steps, "steps"), hooks);
  }

  /** Moves it on by any length of time. This gives up repeatability, which a `Clock` keeps. */
  stepBy(seconds: number, hooks?: Hooks): void {
    this.#advance(wasm.sw2_step_by, number(seconds, "seconds"), hooks);
  }

  #advance(call: (world: number, amount: number, hooks: number) => number, amount: number, hooks?: Hooks): void {
    this.eventsAreStale = true;
    if (hooks === undefined) check(call(this.pointer, amount, 0));
    else this.#hooks.run(call, amount, hooks);
  }

  /** How many steps it has taken. */
  get stepCount(): number {
    return Number(wasm.sw2_step_count(this.pointer));
  }

  #eventsAddress(): number {
    return made(wasm.sw2_get_events(this.pointer, slots.out));
  }

  /** What happened in all the steps of the last call that stepped. There are none after a restore, or in a copy. */
  get events(): Events {
    const reader = (this.#eventReader ??= new EventReader());
    if (this.eventsAreStale) reader.read(this, this.#eventsAddress());
    this.eventsAreStale = false;
    return reader.events as Events;
  }

  /** What those steps could not simulate as asked. */
  get warnings(): readonly Warning[] {
    return readWarnings(this, this.#eventsAddress());
  }

  /** The figures of the last step. */
  get stats(): Stats {
    return readFields("sw2_stats", made(wasm.sw2_get_stats(this.pointer, slots.out)));
  }

  /** Has `stats` time the stages of each step from now on, also in copies. */
  timeStages(): void {
    check(wasm.host_time_stages(this.pointer));
  }

  /** Draws it as it is now, from back to front. `canvas2d` makes a canvas for a browser. */
  draw(canvas: Canvas, options: DrawOptions = {}): void {
    draw(this, canvas, options);
  }
}

/** Reads all that a snapshot holds. `World.load` gives its world alone. */
export function readSnapshot(snapshot: Bytes): Snapshot {
  return scoped(() => {
    const [world, version] = [allocate(4), allocate(4)];
    const note = takeBytes((note) => wasm.sw2_world_from_snapshot(...pushBytes(snapshot), world, note, version));
    return { world: adopt(World, u32At(world)), note, simulationVersion: u32At(version) };
  });
}

/** Builds with the same simulation version give the same bits, in any language and on any platform. */
export function simulationVersion(): number {
  return wasm.sw2_simulation_version();
}
