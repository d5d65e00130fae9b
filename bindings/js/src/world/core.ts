// What every part of a world needs: its pointer, and the objects of its handles.

import { STRUCTS } from "../runtime/abi.js";
import { check, memory, u64At, wasm } from "../runtime/module.js";
import { Owned } from "../runtime/owned.js";
import { allocate, mark, release, scoped } from "../runtime/scratch.js";
import { wrongType } from "../runtime/values.js";
import { Body } from "./body.js";
import { Handles } from "./handles.js";
import { Joint } from "./joint.js";
import { Shape } from "./shape.js";
import type { World } from "./world.js";

/** In every tag and event that names a body or a joint, its key follows its handle. */
const KEY_AFTER_HANDLE = 8;

export class WorldCore extends Owned {
  readonly #bodies = new Handles<Body>();
  readonly #shapes = new Handles<Shape>();
  readonly #joints = new Handles<Joint>();

  /** @internal Whether the events have changed since they were last read. */
  eventsAreStale = true;

  /** @internal Whether a step that has hooks is under way. */
  isInHook = false;

  /** @internal The engine refuses a hook too, but its counts and lookups have no status to say so. */
  override get pointer(): number {
    if (this.isInHook) throw Object.assign(new Error("a hook cannot use its own world"), { code: "busy" });
    return super.pointer;
  }

  get #world(): World {
    return this as WorldCore as World;
  }

  /** @internal Refuses anything but an object of this class that belongs to this world. */
  own<T extends { world: World }>(thing: T, kind: abstract new (...parts: never[]) => T, noun: string): T {
    if (!(thing instanceof kind)) throw wrongType("the argument", noun, thing);
    if (thing.world === this.#world) return thing;
    throw Object.assign(new Error(`this is ${noun} of another world`), { code: "bad_handle" });
  }

  /** @internal */
  bodyId(body: Body): bigint {
    return this.own(body, Body, "a body").id;
  }

  /** @internal The body whose handle is at an address. Unless that is in a tag, the body must be in the world. */
  bodyAt(address: number, isTag = false): Body {
    return this.#bodies.known(address) ?? this.#addBody(address, isTag);
  }

  // The closures are in methods of their own, so that finding a known handle allocates nothing.
  #addBody(address: number, isTag: boolean): Body {
    return this.#bodies.add(address, (id) =>
      scoped(() => {
        const tag = isTag ? address : allocate(STRUCTS.sw2_body_tag.size);
        if (!isTag) check(wasm.sw2_body_get_tag(this.pointer, id, tag));
        return new Body(this.#world, id, u64At(tag + KEY_AFTER_HANDLE));
      }),
    );
  }

  /** @internal The shape whose handle is at an address. Unless its body is given, that is an `sw2_shape_tag`. */
  shapeAt(address: number, body?: Body): Shape {
    return this.#shapes.known(address) ?? this.#addShape(address, body);
  }

  #addShape(address: number, body?: Body): Shape {
    const owner = body ?? this.bodyAt(address + STRUCTS.sw2_shape_tag.fields.body.offset, true);
    return this.#shapes.add(address, (id) => new Shape(this.#world, id, owner));
  }

  /** @internal The joint whose handle is at an address. Unless that is in an event, the joint must be in the world. */
  jointAt(address: number, isEvent = false): Joint {
    return this.#joints.known(address) ?? this.#addJoint(address, isEvent);
  }

  #addJoint(address: number, isEvent: boolean): Joint {
    return this.#joints.add(address, (id) =>
      scoped(() => {
        if (isEvent) return new Joint(this.#world, id, u64At(address + KEY_AFTER_HANDLE));
        const state = allocate(STRUCTS.sw2_joint_state.size);
        check(wasm.sw2_joint_get_state(this.pointer, id, state));
        return new Joint(this.#world, id, u64At(state + STRUCTS.sw2_joint_state.fields.key.offset));
      }),
    );
  }

  /** @internal Looks up a handle that a call has returned by value, or gives null for the null handle. */
  found<T>(id: bigint, lookUp: (address: number) => T): T | null {
    if (id === 0n) return null;
    const start = mark();
    try {
      const address = allocate(8);
      memory().setBigInt64(address, id, true);
      return lookUp(address);
    } finally {
      release(start);
    }
  }
}
