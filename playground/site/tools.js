// What a pointer does to the world: drag, carve, slice or explode.

import { circle } from "sweep2d/scenes";
import { releaseAll } from "./history.js";

/** @import { Body, Vec2, World } from "sweep2d/scenes" */
/** @import { Edit } from "./history.js" */

/**
 * One press of a tool. Nothing is edited until `begin`, which is not called for a tap or a pinch.
 * @typedef {object} Stroke
 * @property {() => void} [begin]
 * @property {(to: Vec2) => void} [move]
 * @property {(at: Vec2) => void} [end] The pointer was lifted after `begin`.
 * @property {() => void} [tap] It was lifted before.
 * @property {() => void} [stop] The stroke is over, for whatever reason.
 * @property {Vec2[]} [line] A line to show meanwhile.
 */

/**
 * Starts a stroke, or returns nothing if the pointer should pan instead.
 * @typedef {(press: Press) => Stroke | undefined} Tool
 * @typedef {object} Press
 * @property {World} world
 * @property {(edit: Edit) => void} edit
 * @property {Vec2} at
 * @property {number} pixel World units a pixel.
 * @property {number} reach How far the pointer can be from a body and still pick it.
 */

/** The radii of a crater and of a blast, in pixels. */
const RADIUS = { crater: 18, blast: 50 };

/** A blast throws a typical body this many of its own radii high. */
const BLAST_HEIGHT = 4;

/** @param {{ body: Body }[]} found */
const bodiesOf = (found) => [...new Set(found.map(({ body }) => body))];

/** @type {Tool} */
function drag({ world, edit, at, reach }) {
  const body = world.closestPoint(at, reach, {
    kinds: ["dynamic"],
    sensors: true,
    predicate: ({ body }) => !body.frozen,
  })?.body;
  if (!body) return undefined;
  const anchor = body.toLocal(at);
  // The scene may remove or freeze the body at any time, which ends its grab.
  const isHeld = () => world.grabs.some((grab) => grab.body === body);
  const canHold = () => body.exists && body.kind === "dynamic" && body.enabled && !body.frozen;
  return {
    begin: () => edit(() => canHold() && (releaseAll(world), world.grab(body, body.toWorld(anchor)), true)),
    move: (to) => edit(() => isHeld() && (world.drag(body, to), true)),
    stop: () => edit(() => isHeld() && (world.release(body), true)),
  };
}

/** @type {Tool} */
function carve({ world, edit, at, pixel }) {
  const radius = RADIUS.crater * pixel;
  let last = at;
  /** @param {Vec2} place */
  const dig = (place) => {
    last = place;
    edit(() => {
      const bodies = bodiesOf(world.overlapShape(circle(radius), place));
      return bodies
        .map((body) => world.carve(body, circle(radius), place, { detach: true }))
        .some(({ area }) => area > 0);
    });
  };
  return {
    begin: () => dig(at),
    tap: () => dig(at),
    // Craters are half a radius apart, so that a quick stroke leaves a trench.
    move(to) {
      for (let gap; (gap = Math.hypot(to.x - last.x, to.y - last.y)) >= radius / 2;) {
        const share = radius / 2 / gap;
        dig({ x: last.x + share * (to.x - last.x), y: last.y + share * (to.y - last.y) });
      }
    },
  };
}

/** @type {Tool} */
function slice({ world, edit, at }) {
  const line = [at, at];
  return {
    line,
    move: (to) => (line[1] = to),
    end: (to) =>
      edit(() => {
        const cuts = bodiesOf(world.castRayAll(at, to)).map((body) => world.slice(body, at, to));
        return cuts.some(({ pieces, addedShapes }) => pieces.length + addedShapes.length > 0);
      }),
  };
}

/** @type {Tool} */
function explode({ world, edit, at, pixel }) {
  const radius = RADIUS.blast * pixel;
  /** @param {Vec2} center */
  const blast = (center) =>
    edit(() => {
      // The strength is an impulse for each unit of width, and is chosen to suit the median of the bodies in reach.
      const bodies = bodiesOf(world.overlapShape(circle(2 * radius), center, { kinds: ["dynamic"] }));
      const loads = bodies
        .map(({ mass, inertia }) => mass / (Math.sqrt((6 * inertia) / mass) || radius))
        .sort((a, b) => a - b);
      const speed = Math.sqrt(2 * 10 * world.settings.lengthUnit * BLAST_HEIGHT * radius);
      const strength = speed * (loads[loads.length >> 1] ?? 0);
      return strength > 0 && world.explode({ center, radius, falloff: radius, strength }).length > 0;
    });
  return { tap: () => blast(at), end: blast };
}

/** @type {Record<string, Tool>} */
export const TOOLS = { drag, carve, slice, explode };
