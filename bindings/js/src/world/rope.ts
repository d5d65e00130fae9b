// A rope that collides.

import type { Bits, CollisionFilter, Vec2, Vector } from "../definitions.js";
import { STRUCTS } from "../runtime/abi.js";
import { check, f32At, wasm } from "../runtime/module.js";
import { Owned } from "../runtime/owned.js";
import { readList, slots } from "../runtime/scratch.js";
import { readFields } from "../runtime/structs.js";
import { number } from "../runtime/values.js";
import type { Body } from "./body.js";
import type { Joint } from "./joint.js";
import type { World } from "./world.js";

/** A rope starts straight and taut between its anchors. Its filter must keep its links from meeting each other. */
export interface RopeOptions extends CollisionFilter {
  anchorA?: Vector;
  anchorB?: Vector;
  /** How many links it has, up to 256. By default 32 at most. */
  links?: number | null;
  /** Half its thickness. By default 4 cm. */
  radius?: number | null;
  /** Its whole mass. By default a twentieth of its heavier end's. */
  mass?: number | null;
  friction?: number;
  /** The first of its keys. With n links it takes n keys of bodies, and 2 n + 1 of joints. */
  key?: Bits | null;
  userData?: Bits;
}

/** A rope that wraps round corners, from `world.addRope`. It stays in the world if this object is collected. */
export class Rope extends Owned {
  readonly world: World;
  /** Its links, from a to b. */
  readonly links: readonly Body[];
  /** Its hinges, from a to b. Any of them gives its tension. To make it breakable, give the first a `breakForce`. */
  readonly hinges: readonly Joint[];

  /** @internal */
  constructor(world: World, pointer: number) {
    super(pointer, wasm.sw2_rope_free);
    this.world = world;
    this.links = readList(
      8,
      (...out) => wasm.sw2_rope_get_links(pointer, ...out),
      (at) => world.bodyAt(at),
    );
    this.hinges = readList(
      8,
      (...out) => wasm.sw2_rope_get_hinges(pointer, ...out),
      (at) => world.jointAt(at),
    );
  }

  /** Its length when it is taut. To reel it, change this by the winch's speed times `world.settings.dt` before each step. */
  get length(): number {
    check(wasm.sw2_rope_get_length(this.world.pointer, this.pointer, slots.out));
    return f32At(slots.out);
  }

  set length(length: number) {
    check(wasm.sw2_rope_set_length(this.world.pointer, this.pointer, number(length, "length")));
  }

  /** The points of each unbroken stretch, from a to b, for drawing. */
  get strands(): Vec2[][] {
    const strands: Vec2[][] = [];
    const points = readList(
      STRUCTS.sw2_rope_point.size,
      (...out) => wasm.sw2_rope_get_points(this.world.pointer, this.pointer, ...out),
      (at) => readFields<{ position: Vec2; strand: number }>("sw2_rope_point", at),
    );
    for (const { position, strand } of points) (strands[strand] ??= []).push(position);
    return strands;
  }
}
