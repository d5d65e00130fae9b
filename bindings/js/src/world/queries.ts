// Rays, casts and overlaps.

import type { Bits, BodyKind, ShapeDefinition, Vec2, Vector } from "../definitions.js";
import { ENUMS, STRUCTS } from "../runtime/abi.js";
import { callbackPointer, nextContext, popHandler, pushHandler } from "../runtime/callbacks.js";
import { pushShape } from "../runtime/kinds.js";
import { f32At, memory, u8At, wasm } from "../runtime/module.js";
import { allocate, pushNumbers, readList, scoped } from "../runtime/scratch.js";
import { pushDefinition } from "../runtime/structs.js";
import {
  callback,
  choice,
  list,
  number,
  positionAt,
  putPose,
  putPosition,
  putVec2,
  record,
  vec2At,
} from "../runtime/values.js";
import { WorldArrays } from "./arrays.js";
import type { Body } from "./body.js";
import type { Shape } from "./shape.js";

/** Which shapes a query sees. By default, every enabled shape but sensors. */
export interface QueryFilter {
  /** The categories that it sees. */
  mask?: Bits;
  /** Whether it sees shapes that are not sensors. */
  solids?: boolean;
  sensors?: boolean;
  kinds?: readonly BodyKind[];
  /** A body that it does not see, such as the one that shoots. */
  exclude?: Body | null;
  /** Whether a ray or a cast passes through the shapes that it starts in, instead of hitting them at distance 0. */
  skipInside?: boolean;
  /** A further test, asked in no set order. It can read the world, and not change it. */
  predicate?: (shape: Shape) => boolean;
}

/** A place on a shape that a query found. */
export interface QueryHit {
  body: Body;
  shape: Shape;
  point: Vec2;
  /** The unit normal out of its surface there. */
  normal: Vec2;
  /** How far the ray or the cast shape went, or how far off the point is. */
  distance: number;
}

/** What `castRays` found, by the index of each ray. */
export interface RayHits {
  /** Null for a miss. */
  shapes: (Shape | null)[];
  /** Infinite for a miss. */
  distances: Float32Array;
  /** x and y of each. */
  points: Float64Array;
  normals: Float32Array;
}

const { size: HIT_SIZE, fields: HIT } = STRUCTS.sw2_query_hit;
const FILTER = STRUCTS.sw2_query_filter.fields;

const pushPosition = (point: Vector, name: string): number => putPosition(allocate(16), point, name);
const pushPose = (position: Vector, angle: number): number => putPose(allocate(24), position, angle);
const pushRay = (from: Vector, to: Vector) => [pushPosition(from, "from"), pushPosition(to, "to")] as const;

/** Queries see every edit at once. Where shapes tie, the lowest key wins. A miss is null. */
export class WorldQueries extends WorldArrays {
  #targetAt(hit: number): Shape | null {
    // A handle's generation, in its upper half, is zero only if the handle is null.
    return memory().getInt32(hit + HIT.target.offset + 4, true) === 0 ? null : this.shapeAt(hit + HIT.target.offset);
  }

  /** @internal */
  hitAt(address: number): QueryHit | null {
    const shape = this.#targetAt(address);
    const [point, normal] = [positionAt(address + HIT.point.offset), vec2At(address + HIT.normal.offset)];
    return shape && { body: shape.body, shape, point, normal, distance: f32At(address + HIT.distance.offset) };
  }

  /** Makes a call with a filter. It returns `SW2_OK` or throws. */
  #ask(keys: QueryFilter, call: (filter: number) => number): number {
    const { kinds, exclude, predicate, ...fields } = record(keys, "a filter");
    const seen = kinds && Array.from(list(kinds, "kinds"), (kind) => choice(kind, "a kind", ENUMS.sw2_body_kind));
    const filter = pushDefinition(
      "sw2_query_filter",
      {
        ...fields,
        kinds: seen && ENUMS.sw2_body_kind.map((_, index) => seen.includes(index)),
        exclude: exclude ? this.bodyId(exclude) : undefined,
      },
      "a filter",
    );
    if (callback(predicate, "predicate")) {
      memory().setUint32(filter + FILTER.predicate.offset, callbackPointer("predicate"), true);
      memory().setUint32(filter + FILTER.context.offset, nextContext(), true);
    }
    // This throws if the world has been freed, which must not happen between the next two lines.
    void this.pointer;
    pushHandler({ predicate: (tag) => Boolean(predicate?.(this.shapeAt(tag))) });
    popHandler(call(filter));
    return 0;
  }

  #find(filter: QueryFilter, call: (filter: number, out: number) => number): QueryHit | null {
    const out = allocate(HIT_SIZE);
    this.#ask(filter, (filter) => call(filter, out));
    return this.hitAt(out);
  }

  #overlaps(
    filter: QueryFilter,
    call: (filter: number, out: number, capacity: number, count: number) => number,
  ): Shape[] {
    const fill = (...out: [number, number, number]): number => this.#ask(filter, (filter) => call(filter, ...out));
    return readList(STRUCTS.sw2_shape_tag.size, fill, (tag) => this.shapeAt(tag));
  }

  /** The first shape that a ray meets. */
  castRay(from: Vector, to: Vector, filter: QueryFilter = {}): QueryHit | null {
    return scoped(() => {
      const ray = pushRay(from, to);
      return this.#find(filter, (...rest) => wasm.sw2_cast_ray(this.pointer, ...ray, ...rest));
    });
  }

  /** Whether a ray meets anything. It stops at the first shape that it finds. */
  castRayAny(from: Vector, to: Vector, filter: QueryFilter = {}): boolean {
    return scoped(() => {
      const [ray, out] = [pushRay(from, to), allocate(1)];
      this.#ask(filter, (filter) => wasm.sw2_cast_ray_any(this.pointer, ...ray, filter, out));
      return u8At(out) !== 0;
    });
  }

  /** Where a ray enters each shape on its way, nearest first. */
  castRayAll(from: Vector, to: Vector, filter: QueryFilter = {}): QueryHit[] {
    return scoped(() => {
      const ray = pushRay(from, to);
      const fill = (...out: [number, number, number]): number =>
        this.#ask(filter, (filter) => wasm.sw2_cast_ray_all(this.pointer, ...ray, filter, ...out));
      return readList(HIT_SIZE, fill, (hit) => this.hitAt(hit) as QueryHit);
    });
  }

  /** Casts many rays, each given as four numbers: from x and y, to x and y. It reuses `out` if that has the right length. */
  castRays(rays: ArrayLike<number>, filter: QueryFilter = {}, out?: RayHits): RayHits {
    const count = list(rays, "rays").length / 4;
    if (!Number.isInteger(count)) throw new RangeError(`each ray must have 4 numbers, and there are ${rays.length}`);
    const found: RayHits =
      out?.distances.length === count
        ? out
        : {
            shapes: new Array<Shape | null>(count).fill(null),
            distances: new Float32Array(count),
            points: new Float64Array(2 * count),
            normals: new Float32Array(2 * count),
          };
    scoped(() => {
      const [lines, hits] = [pushNumbers(rays, 8), allocate(count * HIT_SIZE)];
      this.#ask(filter, (filter) => wasm.sw2_cast_rays(this.pointer, lines, count, filter, hits));
      this.#copyHits(hits, found);
    });
    return found;
  }

  #copyHits(first: number, { shapes, distances, points, normals }: RayHits): void {
    for (let index = 0, hit = first; index < distances.length; index++, hit += HIT_SIZE) {
      shapes[index] = this.#targetAt(hit);
      const view = memory();
      distances[index] = view.getFloat32(hit + HIT.distance.offset, true);
      for (let axis = 0; axis < 2; axis++) {
        points[2 * index + axis] = view.getFloat64(hit + HIT.point.offset + 8 * axis, true);
        normals[2 * index + axis] = view.getFloat32(hit + HIT.normal.offset + 4 * axis, true);
      }
    }
  }

  /** The first shape that a convex shape would touch if it moved from one place by `translation`, turned by `angle`. */
  castShape(
    shape: ShapeDefinition,
    from: Vector,
    translation: Vector,
    options: QueryFilter & { angle?: number } = {},
  ): QueryHit | null {
    const { angle = 0, ...filter } = record(options, "a filter");
    return scoped(() => {
      const cast = [pushShape(shape), pushPose(from, angle), putVec2(allocate(8), translation, "translation")] as const;
      return this.#find(filter, (...rest) => wasm.sw2_cast_shape(this.pointer, ...cast, ...rest));
    });
  }

  /** The nearest place on any shape within a distance of a point. */
  closestPoint(point: Vector, maxDistance = Infinity, filter: QueryFilter = {}): QueryHit | null {
    return scoped(() => {
      const reach = [pushPosition(point, "point"), number(maxDistance, "maxDistance")] as const;
      return this.#find(filter, (...rest) => wasm.sw2_closest_point(this.pointer, ...reach, ...rest));
    });
  }

  /** The shapes that contain a point, in key order. */
  overlapPoint(point: Vector, filter: QueryFilter = {}): Shape[] {
    return scoped(() => {
      const place = pushPosition(point, "point");
      return this.#overlaps(filter, (...rest) => wasm.sw2_overlap_point(this.pointer, place, ...rest));
    });
  }

  /** The shapes whose outlines touch the box with these opposite corners, in key order. */
  overlapBox(corner: Vector, opposite: Vector, filter: QueryFilter = {}): Shape[] {
    return scoped(() => {
      const corners = [pushPosition(corner, "corner"), pushPosition(opposite, "opposite")] as const;
      return this.#overlaps(filter, (...rest) => wasm.sw2_overlap_box(this.pointer, ...corners, ...rest));
    });
  }

  /** The shapes that a convex shape would touch at a place, turned by `angle`, in key order. */
  overlapShape(shape: ShapeDefinition, position: Vector, options: QueryFilter & { angle?: number } = {}): Shape[] {
    const { angle = 0, ...filter } = record(options, "a filter");
    return scoped(() => {
      const placed = [pushShape(shape), pushPose(position, angle)] as const;
      return this.#overlaps(filter, (...rest) => wasm.sw2_overlap_shape(this.pointer, ...placed, ...rest));
    });
  }
}
