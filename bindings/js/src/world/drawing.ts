// Debug drawing, through callbacks or on a 2D canvas.

import type { Vector } from "../definitions.js";
import { STRUCTS } from "../runtime/abi.js";
import { callbackPointer, nextContext, popHandler, pushHandler } from "../runtime/callbacks.js";
import { f32At, f64At, memory, u32At, u8At, wasm } from "../runtime/module.js";
import { scoped } from "../runtime/scratch.js";
import { pushDefaults, pushDefinition } from "../runtime/structs.js";
import { callback, record } from "../runtime/values.js";
import type { WorldCore } from "./core.js";
import type { Shape } from "./shape.js";

/** What is drawn. By default, all shapes and joints. */
export interface DrawOptions {
  shapes?: boolean;
  joints?: boolean;
  /** Contact points, each with its normal. */
  contacts?: boolean;
  /** The box that the broadphase keeps for each shape. */
  bounds?: boolean;
  /** The strips that the last step's broadphase swept. */
  strips?: boolean;
  /** What the colour of a dynamic body shows: whether it is awake, its island, or which body it is. */
  coloring?: "state" | "island" | "body";
  /** Two opposite corners of the box to draw. Static and sleeping shapes outside it cost nothing. */
  view?: readonly Vector[] | null;
}

/** A shape to draw: a convex core of corners, grown outwards by a radius. The object is reused. */
export interface DrawnShape {
  shape: Shape;
  /** The centre of its core, in the world. */
  x: number;
  y: number;
  /** The cosine and sine of its angle. */
  cos: number;
  sin: number;
  radius: number;
  /** Whether it is a general polygon. For any other shape, the next two are half its core's size along its own axes. */
  isPolygon: boolean;
  halfWidth: number;
  halfHeight: number;
  /** A circle has one corner, and a capsule or a segment two. */
  cornerCount: number;
  /** x and y of each corner, counter-clockwise, from its centre and along the world's axes. The rest is unused. */
  corners: Float32Array;
  /** 0xRRGGBB. */
  color: number;
  /** Whether it is a sensor, which should not hide what is in it. */
  sensor: boolean;
}

/** A renderer. Places are in the world, and colours are 0xRRGGBB. It can read the world, and not change it. */
export interface Canvas {
  line?(fromX: number, fromY: number, toX: number, toY: number, color: number): void;
  dot?(x: number, y: number, color: number): void;
  /** Without this, shapes come as outlines to `line`. */
  shape?(shape: DrawnShape): void;
}

const DRAWN = STRUCTS.sw2_drawn_shape.fields;
const CANVAS = STRUCTS.sw2_canvas.fields;

function fillShape(drawn: DrawnShape, world: WorldCore, at: number): DrawnShape {
  drawn.shape = world.shapeAt(at + DRAWN.tag.offset);
  drawn.x = f64At(at + DRAWN.center.offset);
  drawn.y = f64At(at + DRAWN.center.offset + 8);
  drawn.cos = f32At(at + DRAWN.axis.offset);
  drawn.sin = f32At(at + DRAWN.axis.offset + 4);
  drawn.radius = f32At(at + DRAWN.radius.offset);
  drawn.isPolygon = u8At(at + DRAWN.halfSize.flag) === 0;
  drawn.halfWidth = f32At(at + DRAWN.halfSize.offset);
  drawn.halfHeight = f32At(at + DRAWN.halfSize.offset + 4);
  drawn.color = u32At(at + DRAWN.color.offset);
  drawn.sensor = u8At(at + DRAWN.sensor.offset) !== 0;
  const corners = u32At(at + DRAWN.corners.offset);
  drawn.cornerCount = u32At(at + DRAWN.corners.offset + 4);
  if (drawn.corners.length < 2 * drawn.cornerCount) drawn.corners = new Float32Array(2 * drawn.cornerCount);
  for (let index = 0; index < 2 * drawn.cornerCount; index++) drawn.corners[index] = f32At(corners + 4 * index);
  return drawn;
}

/** @internal */
export function draw(world: WorldCore, canvas: Canvas, options: DrawOptions): void {
  record(canvas, "a canvas");
  scoped(() => {
    const [pointer, chosen] = [world.pointer, pushDefinition("sw2_draw_options", options, "a drawing")];
    const [struct, drawn] = [pushDefaults("sw2_canvas"), { corners: new Float32Array(16) } as DrawnShape];
    for (const kind of ["line", "dot", "shape"] as const) {
      if (callback(canvas[kind], kind)) memory().setUint32(struct + CANVAS[kind].offset, callbackPointer(kind), true);
    }
    memory().setUint32(struct + CANVAS.context.offset, nextContext(), true);
    pushHandler({
      line: (from, to, color) => void canvas.line?.(f64At(from), f64At(from + 8), f64At(to), f64At(to + 8), color),
      dot: (at, color) => void canvas.dot?.(f64At(at), f64At(at + 8), color),
      shape: (at) => void canvas.shape?.(fillShape(drawn, world, at)),
    });
    popHandler(wasm.sw2_draw(pointer, chosen, struct));
  });
}
