// A renderer for the 2D context of a browser's canvas.

import type { Canvas, DrawnShape } from "./world/drawing.js";

/** The part of a `CanvasRenderingContext2D` that is used, so that the types need no DOM. */
export interface Context2d {
  fillStyle: unknown;
  strokeStyle: unknown;
  lineWidth: number;
  getTransform(): { a: number; b: number };
  beginPath(): void;
  closePath(): void;
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  arc(x: number, y: number, radius: number, start: number, end: number): void;
  fill(): void;
  stroke(): void;
}

const styles = new Map<number, { solid: string; body: string; sensor: string }>();

function styleOf(color: number): { solid: string; body: string; sensor: string } {
  const known = styles.get(color);
  if (known) return known;
  const solid = `#${color.toString(16).padStart(6, "0")}`;
  const style = { solid, body: `${solid}b0`, sensor: `${solid}20` };
  styles.set(color, style);
  return style;
}

/** Each corner is an arc, from the normal of the edge before it to that of the edge after. */
function trace(context: Context2d, { x, y, cos, sin, radius, corners, cornerCount }: DrawnShape): void {
  const along = (corner: number, axis: number): number => corners[2 * (corner % cornerCount) + axis] ?? 0;
  const normal = (from: number): number =>
    Math.atan2(along(from, 0) - along(from + 1, 0), along(from + 1, 1) - along(from, 1));
  context.beginPath();
  if (cornerCount === 1) {
    // The line from the centre shows how the circle has turned.
    const angle = Math.atan2(sin, cos);
    context.moveTo(x, y);
    context.arc(x, y, radius, angle, angle + 2 * Math.PI);
    return;
  }
  for (let corner = 1; corner <= cornerCount; corner++) {
    context.arc(x + along(corner, 0), y + along(corner, 1), radius, normal(corner - 1), normal(corner));
  }
  context.closePath();
}

/**
 * A canvas for `world.draw` that paints on a 2D context. Set the context's transform from world units to pixels first.
 */
export function canvas2d(context: Context2d): Canvas {
  const { a, b } = context.getTransform();
  const pixel = 1 / Math.hypot(a, b);
  const stroke = (color: number): void => {
    context.lineWidth = pixel;
    context.strokeStyle = styleOf(color).solid;
    context.stroke();
  };
  return {
    line(fromX, fromY, toX, toY, color) {
      context.beginPath();
      context.moveTo(fromX, fromY);
      context.lineTo(toX, toY);
      stroke(color);
    },
    dot(x, y, color) {
      context.beginPath();
      context.arc(x, y, 2 * pixel, 0, 2 * Math.PI);
      context.fillStyle = styleOf(color).solid;
      context.fill();
    },
    shape(shape) {
      trace(context, shape);
      context.fillStyle = styleOf(shape.color)[shape.sensor ? "sensor" : "body"];
      context.fill();
      stroke(shape.color);
    },
  };
}
