// Functions that make the definitions of shapes.

import type { ShapeDefinition, ShapeOptions, Vec2, Vector } from "./definitions.js";
import { STRUCTS } from "./runtime/abi.js";
import { check, memoryBytes, wasm } from "./runtime/module.js";
import { allocate, pushNumbers, scoped } from "./runtime/scratch.js";
import { readFields } from "./runtime/structs.js";
import { list, number, record, whole } from "./runtime/values.js";

/** `radius` rounds the shape outwards. */
type Rounded = ShapeOptions & { radius?: number };

/** With `oneSided`, it is solid only for bodies on its right, walking along its points with y up. */
type Line = ShapeOptions & { oneSided?: boolean };

const given = <T extends object>(options: T = {} as T): T => record(options, "a shape's options");

/** A disc. */
export function circle(radius: number, options?: ShapeOptions): ShapeDefinition {
  return { ...given(options), kind: "circle", radius };
}

/** A rectangle of this full width and height. */
export function box(width: number, height: number, options?: Rounded): ShapeDefinition {
  return { ...given(options), kind: "box", size: [width, height] };
}

/** The convex hull of some points. */
export function polygon(points: readonly Vector[], options?: Rounded): ShapeDefinition {
  return { ...given(options), kind: "polygon", points };
}

/** A capsule whose ends are centred on `a` and `b`. */
export function capsule(a: Vector, b: Vector, radius: number, options?: ShapeOptions): ShapeDefinition {
  return { ...given(options), kind: "capsule", points: [a, b], radius };
}

/** A line from `a` to `b`. */
export function segment(a: Vector, b: Vector, options?: Line): ShapeDefinition {
  return { ...given(options), kind: "segment", points: [a, b] };
}

/** A line through some points, for terrain. Bodies slide over its joins smoothly. */
export function chain(points: readonly Vector[], options?: Line & { closed?: boolean }): ShapeDefinition {
  return { ...given(options), kind: "chain", points };
}

/** What an outline encloses, in convex pieces. */
export function concave(points: readonly Vector[], options?: ShapeOptions): ShapeDefinition {
  return { ...given(options), kind: "concave", points };
}

/** What lies inside an odd number of outlines, in convex pieces. */
export function region(outlines: readonly (readonly Vector[])[], options?: ShapeOptions): ShapeDefinition {
  return { ...given(options), kind: "region", outlines };
}

function traced(call: (out: number) => number, options: ShapeOptions): ShapeDefinition {
  const out = allocate(STRUCTS.sw2_region.size);
  check(call(out));
  const { points, outlineLengths } = readFields<{ points: Vec2[]; outlineLengths: number[] }>("sw2_region", out);
  wasm.sw2_region_free(out);
  let end = 0;
  return region(
    outlineLengths.map((length) => points.slice(end, (end += length))),
    options,
  );
}

/**
 * The region of the pixels that are not zero, in rows of `width`. The pixel (x, y) is the square from (x, y) to
 * (x + 1, y + 1), times `pixelSize`. The outlines are simplified by up to `tolerance` pixels.
 * So for a world whose y is up, give an image's rows from the bottom.
 */
export function regionFromBitmap(
  pixels: ArrayLike<number | boolean>,
  keys: ShapeOptions & { width: number; pixelSize: number; tolerance: number },
): ShapeDefinition {
  const { width, pixelSize, tolerance, ...options } = given(keys);
  const height = list(pixels, "pixels").length / whole(width, "width", 1);
  if (!Number.isInteger(height)) throw new RangeError(`${pixels.length} pixels do not fill rows of width ${width}`);
  return scoped(() => {
    const address = allocate(pixels.length);
    memoryBytes().set(
      Uint8Array.from(pixels, (pixel) => (pixel ? 1 : 0)),
      address,
    );
    const sizes = [number(pixelSize, "pixelSize"), number(tolerance, "tolerance")] as const;
    return traced((out) => wasm.sw2_region_from_bitmap(address, width, height, ...sizes, out), options);
  });
}

/** The region between the line y = `base` and heights that are spread evenly from x = `left` to `right`. */
export function regionFromHeights(
  heights: ArrayLike<number>,
  keys: ShapeOptions & Record<"left" | "right" | "base" | "tolerance", number>,
): ShapeDefinition {
  const { left, right, base, tolerance, ...options } = given(keys);
  const { length } = list(heights, "heights");
  return scoped(() => {
    const address = pushNumbers(heights, 4, "a height");
    const span = [number(left, "left"), number(right, "right"), number(base, "base")] as const;
    const simplify = number(tolerance, "tolerance");
    return traced((out) => wasm.sw2_region_from_heights(address, length, ...span, simplify, out), options);
  });
}
