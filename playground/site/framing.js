// Chooses the part of a world that the camera shows.

import { viewOf } from "sweep2d/scenes";

/** @import { SceneWorld } from "sweep2d/scenes" */
/** @import { View } from "./camera.js" */

/** A new scene is simulated ahead to choose its view. This bounds that work, in bodies times steps. */
const LOOKAHEAD_BUDGET = 100_000;

/** The fixed cost of a step, counted as this many bodies. */
const STEP_OVERHEAD = 10;

/** The space around bodies that have left the scene's view, as a share of the longer side. */
const MARGIN = 0.05;

/**
 * The view of what happens in a scene, from its start.
 * @param {SceneWorld} world
 */
export function openingView(world) {
  // A scene may add most of its bodies as it goes, so a copy finds how far the budget reaches.
  const copy = world.copy();
  for (
    let work = 0;
    work < LOOKAHEAD_BUDGET && copy.stepCount < world.sceneSteps;
    work += STEP_OVERHEAD + copy.bodyCount
  ) {
    copy.step();
  }
  const steps = copy.stepCount;
  copy.free();
  return viewOf(world, steps);
}

/**
 * The opening view if every body that can move is in it, and else a view of where they all are now.
 * @param {SceneWorld} world
 * @param {View} opening
 * @returns {View}
 */
export function viewOfAll(world, opening) {
  const places = world.bodies.filter((body) => body.kind !== "static" && body.enabled).map((body) => body.worldCenter);
  /** @param {View} view */
  const holdsAll = ({ low, high }) =>
    places.every(({ x, y }) => low.x <= x && x <= high.x && low.y <= y && y <= high.y);
  if (holdsAll(opening)) return opening;
  const now = viewOf(world);
  if (holdsAll(now)) return now;
  const [low, high] = [{ ...now.low }, { ...now.high }];
  for (const { x, y } of places) {
    [low.x, low.y, high.x, high.y] = [Math.min(low.x, x), Math.min(low.y, y), Math.max(high.x, x), Math.max(high.y, y)];
  }
  const margin = MARGIN * Math.max(high.x - low.x, high.y - low.y);
  return { low: { x: low.x - margin, y: low.y - margin }, high: { x: high.x + margin, y: high.y + margin } };
}
