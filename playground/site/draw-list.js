// Packs a drawing into the texture that `shaders.js` reads.

/** @import { DrawnShape, Vec2 } from "sweep2d/scenes" */

/** Texels in a row of the texture. */
const WIDTH = 2048;

const TEXELS_PER_QUAD = 3;

/** As in the fragment shader. A flat shape has one colour and no edge. */
const STYLE = { solid: 0, sensor: 1, flat: 2 };

const COLOR = { line: 0xe8f1ff, target: 0x63e6be };

/** A list of texels that grows by whole rows. */
class Texels {
  numbers = new Float32Array(4 * WIDTH);
  count = 0;

  /** @param {number} count */
  reserve(count) {
    if (4 * count <= this.numbers.length) return;
    const old = this.numbers;
    this.numbers = new Float32Array(2 * 4 * WIDTH * Math.ceil(count / WIDTH));
    this.numbers.set(old);
  }

  /** @type {(x: number, y: number, z: number, w: number) => void} */
  push(x, y, z, w) {
    this.reserve(this.count + 1);
    const first = 4 * this.count++;
    this.numbers[first] = x;
    this.numbers[first + 1] = y;
    this.numbers[first + 2] = z;
    this.numbers[first + 3] = w;
  }
}

/**
 * Everything to draw in one frame, with one quad for each shape, line or dot. It is a canvas for `world.draw`.
 * Lengths are in CSS pixels from the middle of the screen, with y up.
 */
export class DrawList {
  /** Three for each quad: its centre and axis; its half size, radius and style; and its first corner, corners and colour. */
  #quads = new Texels();
  /** One for each corner of a polygon. They follow the quads in the finished texture. */
  #corners = new Texels();
  /** @type {Vec2} */
  #center = { x: 0, y: 0 };
  #scale = 1;
  /** The sum of the half thicknesses of the shapes drawn so far. */
  #thicknessSum = 0;
  #shapeCount = 0;

  /**
   * @param {Vec2} center
   * @param {number} scale
   */
  begin(center, scale) {
    [this.#center, this.#scale] = [center, scale];
    this.#quads.count = this.#corners.count = this.#thicknessSum = this.#shapeCount = 0;
  }

  /** The count of quads, and the texels in whole rows. */
  finish() {
    const [quads, corners] = [this.#quads, this.#corners];
    const length = WIDTH * Math.ceil((quads.count + corners.count) / WIDTH);
    quads.reserve(length);
    quads.numbers.set(corners.numbers.subarray(0, 4 * corners.count), 4 * quads.count);
    return { quads: quads.count / TEXELS_PER_QUAD, width: WIDTH, texels: quads.numbers.subarray(0, 4 * length) };
  }

  /**
   * Draws a line of the user's, from where it is fixed to where the pointer is.
   * @param {Vec2} from
   * @param {Vec2} to
   */
  pointerLine(from, to) {
    this.#stroke(from.x, from.y, to.x, to.y, 1, COLOR.line);
    this.#stroke(from.x, from.y, from.x, from.y, 3.5, COLOR.line);
    this.#stroke(to.x, to.y, to.x, to.y, 5, COLOR.target);
  }

  /**
   * A radius for lines and dots, as a share of the shapes' mean half thickness, so that they hide no shapes.
   * @type {(share: number, max: number) => number}
   */
  #overlayRadius(share, max) {
    return this.#shapeCount === 0
      ? max
      : Math.min(Math.max((share * this.#thicknessSum) / this.#shapeCount, 0.02), max);
  }

  /** @type {(x: number, y: number, cos: number, sin: number) => void} */
  #place(x, y, cos, sin) {
    this.#quads.push((x - this.#center.x) * this.#scale, (y - this.#center.y) * this.#scale, cos, sin);
  }

  /** @type {(fromX: number, fromY: number, toX: number, toY: number, radius: number, color: number) => void} */
  #stroke(fromX, fromY, toX, toY, radius, color) {
    const length = Math.sqrt((toX - fromX) ** 2 + (toY - fromY) ** 2);
    this.#place(
      (fromX + toX) / 2,
      (fromY + toY) / 2,
      length ? (toX - fromX) / length : 1,
      length && (toY - fromY) / length,
    );
    this.#quads.push((length * this.#scale) / 2, 0, radius, STYLE.flat);
    this.#quads.push(0, 0, color, 0);
  }

  /** @type {(fromX: number, fromY: number, toX: number, toY: number, color: number) => void} */
  line(fromX, fromY, toX, toY, color) {
    this.#stroke(fromX, fromY, toX, toY, this.#overlayRadius(0.1, 0.65), color);
  }

  /** @type {(x: number, y: number, color: number) => void} */
  dot(x, y, color) {
    this.#stroke(x, y, x, y, this.#overlayRadius(0.25, 2.75), color);
  }

  /** @param {DrawnShape} shape */
  shape(shape) {
    const scale = this.#scale;
    const firstCorner = this.#corners.count;
    let halfWidth = shape.halfWidth * scale;
    let halfHeight = shape.halfHeight * scale;
    // A polygon's corners are listed, and its quad is their bounding box.
    for (let corner = 0; shape.isPolygon && corner < shape.cornerCount; corner++) {
      const x = (shape.corners[2 * corner] ?? 0) * scale;
      const y = (shape.corners[2 * corner + 1] ?? 0) * scale;
      this.#corners.push(x, y, 0, 0);
      halfWidth = Math.max(halfWidth, Math.abs(x));
      halfHeight = Math.max(halfHeight, Math.abs(y));
    }
    // A segment has no area, so it is drawn as a thin line.
    const isSegment = shape.radius === 0 && halfHeight === 0;
    const radius = isSegment ? 1 : shape.radius * scale;
    this.#thicknessSum += Math.min(halfWidth, halfHeight) + radius;
    this.#shapeCount++;
    this.#place(shape.x, shape.y, shape.isPolygon ? 1 : shape.cos, shape.isPolygon ? 0 : shape.sin);
    this.#quads.push(halfWidth, halfHeight, radius, isSegment ? STYLE.flat : shape.sensor ? STYLE.sensor : STYLE.solid);
    this.#quads.push(firstCorner, this.#corners.count - firstCorner, shape.color, 0);
  }
}
