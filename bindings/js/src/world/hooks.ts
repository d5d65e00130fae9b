// Decisions that a game makes during a step.

import type { Vec2 } from "../definitions.js";
import { STRUCTS } from "../runtime/abi.js";
import { callbackPointer, type Handler, nextContext, popHandler, pushHandler } from "../runtime/callbacks.js";
import { f32At, memory, u8At } from "../runtime/module.js";
import { mark, release } from "../runtime/scratch.js";
import { pushDefaults } from "../runtime/structs.js";
import { callback, flag, number, record } from "../runtime/values.js";
import type { WorldCore } from "./core.js";
import { fillPointAndNormal, ReusedVector } from "./events.js";
import type { Shape } from "./shape.js";

/** A contact as a hook sees it. The object is reused. Changes take effect unless they are out of range. */
export interface ContactEdit {
  /** The shape that comes first in key order. */
  readonly a: Shape;
  readonly b: Shape;
  /** Where they are nearest. */
  readonly point: Vec2;
  /** The unit direction from a to b. */
  readonly normal: Vec2;
  /** The gap between them, negative when they overlap. */
  readonly distance: number;
  /** Whether it is solved. */
  enabled: boolean;
  friction: number;
  restitution: number;
  surfaceSpeed: number;
}

/**
 * These are asked about pairs in which a shape has `hooks`, in key order. They cannot use the world, but can compare shapes
 * and read `shape.body` and `body.key`. If one throws, the call takes all its steps with the default answers and then throws.
 */
export interface Hooks {
  /** Whether two shapes collide in this step. */
  filter?(a: Shape, b: Shape): boolean;
  /** Changes a contact for this step, before it is solved. */
  edit?(contact: ContactEdit): void;
}

const CONTACT = STRUCTS.sw2_contact_edit.fields;
const HOOKS = STRUCTS.sw2_hooks.fields;

const NO_HOOKS: Hooks = {};

/** Hooks may keep state in keys of their own, so a key is taken for a misspelling only if there is no hook beside it. */
function checkHooks(hooks: Hooks): void {
  callback(record(hooks, "hooks").filter, "filter");
  callback(hooks.edit, "edit");
  if ("filter" in hooks || "edit" in hooks) return;
  for (const key in hooks as object) throw new TypeError(`hooks must have "filter" or "edit", and has "${key}"`);
}

/** @internal Carries a world's steps to the hooks of the call in progress. */
export class HookRunner implements Handler {
  readonly #world: WorldCore;
  /** It is sealed, so that setting a property that it lacks is an error. */
  readonly #contact: { -readonly [Key in keyof ContactEdit]: ContactEdit[Key] } = Object.seal({
    a: null as unknown as Shape,
    b: null as unknown as Shape,
    point: new ReusedVector(),
    normal: new ReusedVector(),
    distance: 0.5,
    enabled: true,
    friction: 0.5,
    restitution: 0.5,
    surfaceSpeed: 0.5,
  });
  #hooks = NO_HOOKS;

  constructor(world: WorldCore) {
    this.#world = world;
  }

  /** Calls a function of the header that takes a world, an amount and hooks. */
  run(call: (world: number, amount: number, hooks: number) => number, amount: number, hooks: Hooks): void {
    checkHooks(hooks);
    const pointer = this.#world.pointer;
    const start = mark();
    try {
      const struct = pushDefaults("sw2_hooks");
      if (hooks.filter) memory().setUint32(struct + HOOKS.filter.offset, callbackPointer("filter"), true);
      if (hooks.edit) memory().setUint32(struct + HOOKS.edit.offset, callbackPointer("edit"), true);
      memory().setUint32(struct + HOOKS.context.offset, nextContext(), true);
      this.#hooks = hooks;
      this.#world.isInHook = true;
      pushHandler(this);
      popHandler(call(pointer, amount, struct));
    } finally {
      this.#hooks = NO_HOOKS;
      this.#world.isInHook = false;
      release(start);
    }
  }

  filter(a: number, b: number): boolean {
    return Boolean(this.#hooks.filter?.(this.#world.shapeAt(a), this.#world.shapeAt(b)));
  }

  edit(at: number): void {
    const contact = this.#contact;
    contact.a = this.#world.shapeAt(at + CONTACT.a.offset);
    contact.b = this.#world.shapeAt(at + CONTACT.b.offset);
    fillPointAndNormal(contact, at + CONTACT.point.offset, at + CONTACT.normal.offset);
    contact.distance = f32At(at + CONTACT.distance.offset);
    contact.enabled = u8At(at + CONTACT.enabled.offset) !== 0;
    contact.friction = f32At(at + CONTACT.friction.offset);
    contact.restitution = f32At(at + CONTACT.restitution.offset);
    contact.surfaceSpeed = f32At(at + CONTACT.surfaceSpeed.offset);
    this.#hooks.edit?.(contact);
    const view = memory();
    view.setUint8(at + CONTACT.enabled.offset, flag(contact.enabled, "enabled"));
    view.setFloat32(at + CONTACT.friction.offset, number(contact.friction, "friction"), true);
    view.setFloat32(at + CONTACT.restitution.offset, number(contact.restitution, "restitution"), true);
    view.setFloat32(at + CONTACT.surfaceSpeed.offset, number(contact.surfaceSpeed, "surfaceSpeed"), true);
  }
}
