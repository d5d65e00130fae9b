// Characters, explosions, cuts and grabs.

import type { Bits, ShapeDefinition, Vec2, Vector } from "../definitions.js";
import { STRUCTS } from "../runtime/abi.js";
import { pushShapes, requireKeys } from "../runtime/kinds.js";
import { check, f32At, u32At, u8At, wasm } from "../runtime/module.js";
import { allocate, readList, scoped, slots } from "../runtime/scratch.js";
import { pushDefinition, readArray, readFields, unknownKey, writeValue } from "../runtime/structs.js";
import { flag, putPose, putPosition, putVec2, record, vec2At, whole } from "../runtime/values.js";
import type { Body } from "./body.js";
import { type QueryHit, WorldQueries } from "./queries.js";
import type { Shape } from "./shape.js";

/** How a character moves. Its lengths are in metres. */
export interface CharacterOptions {
  /** [0, 1] by default. */
  up?: Vector;
  /** Whether it is seen from above, so that there is no up and everything is a wall. */
  topDown?: boolean;
  /** The steepest ground that it stands on, in radians; 50 degrees by default. */
  maxSlope?: number;
  /** The highest step that it walks up; 0.3 by default. */
  stepHeight?: number;
  /** The deepest drop that it follows without leaving the ground; 0.3 by default. */
  snapDistance?: number;
  /** The gap that it keeps from everything; 0.01 by default. */
  skin?: number;
  /** The most force with which it pushes a dynamic body. */
  pushForce?: number | null;
  /** The force with which it presses on a dynamic body that it stands on. */
  weight?: number;
  /** Whether it passes down through one-way platforms. */
  dropThrough?: boolean;
  /** Whether what it touches makes contact begins and ends. */
  events?: boolean;
  /** Whether this goes on from an earlier move in the same step, instead of replacing it. */
  extend?: boolean;
}

/** The result of moving a character. Each hit's distance is the gap that is left. */
export interface Movement {
  /** How far it goes in the next step. */
  translation: Vec2;
  /** The part of that which comes from the platform or conveyor under it. */
  carried: Vec2;
  /** What it stands on once there. */
  ground: QueryHit | null;
  /** The last wall or steep slope that it ran into. */
  wall: QueryHit | null;
  ceiling: QueryHit | null;
  /** Every shape that it met on its way or touches at its end. */
  touched: QueryHit[];
  /** Whether it overlaps something and has no room to get out. */
  squeezed: boolean;
  /** Whether it passed through other characters, because it overlaps too many of them. */
  crowded: boolean;
}

/** A blast. */
export interface Explosion {
  center: Vector;
  /** How far it reaches at full strength. */
  radius: number;
  /** The impulse on a shape for each unit of its width as seen from the blast. A negative strength pulls. */
  strength: number;
  /** How far beyond the radius it fades to nothing. */
  falloff?: number;
  /** The categories that it moves. */
  mask?: Bits;
}

/** What carving, slicing or shattering did to a body. */
export interface CutReport {
  /** The parts that came apart and are now bodies, the largest first. The body itself is not among them. */
  pieces: Body[];
  /** The shapes that the body no longer has. */
  removedShapes: Shape[];
  addedShapes: Shape[];
  /** How much area it lost to a cutter. */
  area: number;
  /** Whether it was dynamic and nothing of it is left, so that it was removed. */
  destroyed: boolean;
}

/** A hold on a body. */
export interface Grab {
  body: Body;
  /** The point that is held, in the body's frame. */
  anchor: Vec2;
  /** The place in the world that it is pulled towards. */
  target: Vec2;
  maxForce?: number;
}

const MOVEMENT = STRUCTS.sw2_movement.fields;
const CUT = STRUCTS.sw2_cut_report.fields;

export class WorldGameplay extends WorldQueries {
  /** Moves a kinematic body as a character, by as much of `desired` as there is room for. It gets there in the next step. */
  moveCharacter(body: Body, desired: Vector, keys: CharacterOptions = {}): Movement {
    const { extend = false, ...options } = record(keys, "a character's options");
    return scoped(() => {
      const move = flag(extend, "extend") ? wasm.sw2_extend_character_move : wasm.sw2_move_character;
      const character = pushDefinition("sw2_character", options, "a character");
      check(move(this.pointer, this.bodyId(body), character, putVec2(slots.first, desired, "desired"), slots.out));
      const at = u32At(slots.out);
      return {
        translation: vec2At(at + MOVEMENT.translation.offset),
        carried: vec2At(at + MOVEMENT.carried.offset),
        ground: this.hitAt(at + MOVEMENT.ground.offset),
        wall: this.hitAt(at + MOVEMENT.wall.offset),
        ceiling: this.hitAt(at + MOVEMENT.ceiling.offset),
        touched: readArray(
          at + MOVEMENT.touched.offset,
          STRUCTS.sw2_query_hit.size,
          (hit) => this.hitAt(hit) as QueryHit,
        ),
        squeezed: u8At(at + MOVEMENT.squeezed.offset) !== 0,
        crowded: u8At(at + MOVEMENT.crowded.offset) !== 0,
      };
    });
  }

  /** Gives each solid dynamic shape in reach an impulse away from a blast. Returns the bodies that it moved. */
  explode(explosion: Explosion): Body[] {
    return scoped(() => {
      const [blast, moved] = [pushDefinition("sw2_explosion", explosion, "an explosion"), allocate(8)];
      requireKeys(explosion, ["center", "radius", "strength"], "an explosion");
      check(wasm.sw2_explode(this.pointer, blast, moved, moved + 4));
      return readArray(moved, 8, (body) => this.bodyAt(body));
    });
  }

  #cut(body: Body, status: number): CutReport {
    check(status);
    const at = u32At(slots.out);
    return {
      pieces: readArray(at + CUT.pieces.offset, 8, (piece) => this.bodyAt(piece)),
      removedShapes: readArray(at + CUT.removedShapes.offset, 8, (shape) => this.shapeAt(shape, body)),
      addedShapes: readArray(at + CUT.addedShapes.offset, 8, (shape) => this.shapeAt(shape, body)),
      area: f32At(at + CUT.area.offset),
      destroyed: u8At(at + CUT.destroyed.offset) !== 0,
    };
  }

  /**
   * Takes the area of a shape, at a place in the world and turned by `angle`, out of a body. With `detach`, the parts that
   * this cuts off a static or kinematic body become dynamic.
   */
  carve(
    body: Body,
    shape: ShapeDefinition,
    position: Vector,
    options: { angle?: number; detach?: boolean } = {},
  ): CutReport {
    const { angle = 0, detach = false, ...others } = record(options, "a cut's options");
    const [other] = Object.keys(others);
    if (other) throw unknownKey("a cut", other, ["angle", "detach"]);
    return scoped(() => {
      const cutter = [...pushShapes([shape]), putPose(slots.first, position, angle), flag(detach, "detach")] as const;
      return this.#cut(body, wasm.sw2_carve(this.pointer, this.bodyId(body), ...cutter, slots.out));
    });
  }

  /** Cuts a body along the line between two places in the world. The largest part stays this body. */
  slice(body: Body, from: Vector, to: Vector): CutReport {
    const line = [putPosition(slots.first, from, "from"), putPosition(slots.second, to, "to")] as const;
    return this.#cut(body, wasm.sw2_slice(this.pointer, this.bodyId(body), ...line, slots.out));
  }

  /** Breaks a body into pieces, which are smaller near a place in the world. The largest stays this body. */
  shatter(body: Body, point: Vector, pieces: number): CutReport {
    const blow = [putPosition(slots.first, point, "point"), whole(pieces, "pieces")] as const;
    return this.#cut(body, wasm.sw2_shatter(this.pointer, this.bodyId(body), ...blow, slots.out));
  }

  /** Takes hold of a dynamic body at a place in the world, as with a mouse. It still collides. */
  grab(body: Body, point: Vector): void {
    check(wasm.sw2_grab_body(this.pointer, this.bodyId(body), putPosition(slots.first, point, "point")));
  }

  /** Moves the target of a body's grab. */
  drag(body: Body, target: Vector): void {
    check(wasm.sw2_drag_body(this.pointer, this.bodyId(body), putPosition(slots.first, target, "target")));
  }

  /** Caps the force of a body's grab. With null, the cap accelerates the body at 500 metres a second squared. */
  setGrabForce(body: Body, maxForce: number | null): void {
    if (maxForce !== null) writeValue("float", slots.first, maxForce, "maxForce");
    check(wasm.sw2_set_grab_force(this.pointer, this.bodyId(body), maxForce === null ? 0 : slots.first));
  }

  /** Lets go of a body, which keeps its momentum. It is no error if the body is not held. */
  release(body: Body): void {
    check(wasm.sw2_release_body(this.pointer, this.bodyId(body)));
  }

  /** Every grab, in key order. */
  get grabs(): Grab[] {
    const { size, fields } = STRUCTS.sw2_grab;
    return readList(
      size,
      (...out) => wasm.sw2_get_grabs(this.pointer, ...out),
      (at) => ({
        ...readFields<Grab>("sw2_grab", at),
        body: this.bodyAt(at + fields.body.offset),
      }),
    );
  }
}
