// The entry point "sweep2d/scenes": the whole engine, with scene files and the built-in scenes.

import type { Bits, Bytes, Vec2 } from "./definitions.js";
import { STRUCTS } from "./runtime/abi.js";
import { isLoaded, load, type ModuleSource } from "./runtime/loading.js";
import { check, textAt, u32At, u64At, wasm } from "./runtime/module.js";
import { made } from "./runtime/owned.js";
import { pushBytes, scoped, slots, takeText } from "./runtime/scratch.js";
import { readFields } from "./runtime/structs.js";
import { whole, wrongType } from "./runtime/values.js";
import type { Body } from "./world/body.js";
import { Joint } from "./world/joint.js";
import { adopt, World } from "./world/world.js";

export * from "./api.js";

/** Loads the engine with scene files, which then also serves "sweep2d". Call it before you make any world. */
export function init(source?: ModuleSource | Promise<ModuleSource>): Promise<void> {
  return load(() => source ?? new URL("./scenes.wasm", import.meta.url), true);
}

function engine(): typeof wasm {
  if (!isLoaded(true)) throw new Error('scene files are not loaded yet: call the `init` of "sweep2d/scenes" first');
  return wasm;
}

/** A scene that needs no file. */
export interface Builtin {
  name: string;
  group: "suite" | "workload" | "general" | "stress" | "feature" | "machine";
  /** One line on what happens in it. */
  about: string;
}

/** Every built-in scene, group by group. */
export function builtinScenes(): Builtin[] {
  return Array.from({ length: engine().sw2_builtin_count() }, (_, index) => {
    check(wasm.sw2_get_builtin(index, slots.out));
    const texts = Object.entries(STRUCTS.sw2_builtin.fields).map(([key, at]) => [
      key,
      textAt(u32At(slots.out + at.offset)),
    ]);
    return Object.fromEntries(texts) as Builtin;
  });
}

/** `JSON.stringify` refuses a bigint, and writes NaN as null, which a scene takes for the default. */
function toJson(value: unknown, name: string): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value))
    throw new RangeError(`${name} must be finite, and is ${value}`);
  if (value === null || ["number", "string", "boolean"].includes(typeof value)) return JSON.stringify(value);
  if (typeof value !== "object") throw wrongType(name, "a value that a file can hold", value);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return `[${Array.from(value as unknown[], (item, index) => toJson(item, `${name}[${index}]`)).join()}]`;
  }
  const keys = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{${keys.map(([key, item]) => `${JSON.stringify(key)}:${toJson(item, key)}`).join()}}`;
}

/** A world from a scene. It plays the scene's actions as it steps, also in a copy and after a restore, and knows its names. */
export class SceneWorld extends World {
  /** From the text or the bytes of a scene file, or from an object with a file's keys. */
  static read(scene: Bytes | object): SceneWorld {
    const isBytes = typeof scene === "string" || ArrayBuffer.isView(scene) || scene instanceof ArrayBuffer;
    const file = isBytes ? scene : toJson(scene, "a scene");
    return adopt(SceneWorld, made(scoped(() => engine().sw2_world_from_scene(...pushBytes(file), slots.out))));
  }

  /** From the built-in scene of this name. */
  static builtin(name: string): SceneWorld {
    return adopt(SceneWorld, made(scoped(() => engine().sw2_world_from_builtin(pushBytes(name)[0], slots.out))));
  }

  override copy(): SceneWorld {
    return adopt(SceneWorld, made(wasm.sw2_world_clone(this.pointer, slots.out)));
  }

  /** The scene's `steps`. */
  get sceneSteps(): number {
    return Number(wasm.sw2_scene_steps(this.pointer));
  }

  #named(find: (world: number, name: number, out: number) => number, name: string): bigint {
    scoped(() => check(find(this.pointer, pushBytes(name)[0], slots.out)));
    return u64At(slots.out);
  }

  /** Also finds a body by its name in the scene. */
  override body(key: Bits | Body | string): Body | null {
    if (typeof key !== "string") return super.body(key);
    return this.found(this.#named(wasm.sw2_find_named_body, key), (at) => this.bodyAt(at));
  }

  /** Also finds a joint by its name in the scene. */
  override joint(key: Bits | Joint | string): Joint | null {
    if (typeof key !== "string") return super.joint(key);
    return this.found(this.#named(wasm.sw2_find_named_joint, key), (at) => this.jointAt(at));
  }

  /** A body's or a joint's name in the scene, even after it is removed. */
  nameOf(thing: Body | Joint): string | null {
    const isJoint = thing instanceof Joint;
    const id = isJoint ? this.own(thing, Joint, "a joint").id : this.bodyId(thing);
    return (
      takeText((out) => (isJoint ? wasm.sw2_joint_get_name : wasm.sw2_body_get_name)(this.pointer, id, out)) || null
    );
  }
}

/** The text of a scene file that would make a world's settings, bodies and joints again as they are now. */
export function writeScene(world: World): string {
  return takeText((out) => engine().sw2_write_scene(world.pointer, out));
}

/** A box for a camera, around what moves and the scenery near it, now and over the next steps of a copy. */
export function viewOf(world: World, steps = 0): { low: Vec2; high: Vec2 } {
  check(engine().sw2_get_view(world.pointer, whole(steps, "steps"), slots.out));
  return readFields("sw2_view", slots.out);
}
