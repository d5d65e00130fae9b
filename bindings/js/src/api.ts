// All that every entry point exports, but for its `init`.

export { canvas2d, type Context2d } from "./canvas2d.js";
export { Clock, type ClockOptions, type Frame } from "./clock.js";
export type * from "./definitions.js";
export { Replay } from "./replay.js";
export type { ModuleSource } from "./runtime/loading.js";
export * from "./shapes.js";
export type { Floats } from "./world/arrays.js";
export { Body, type Contact } from "./world/body.js";
export type { Canvas, DrawnShape, DrawOptions } from "./world/drawing.js";
export type { BodyEvent, Events, HitEvent, JointEvent, PairEvent, Warning } from "./world/events.js";
export type { CharacterOptions, CutReport, Explosion, Grab, Movement } from "./world/gameplay.js";
export { Checkpoint } from "./world/history.js";
export type { ContactEdit, Hooks } from "./world/hooks.js";
export { Joint } from "./world/joint.js";
export type { QueryFilter, QueryHit, RayHits } from "./world/queries.js";
export { Rope, type RopeOptions } from "./world/rope.js";
export { Shape } from "./world/shape.js";
export { readSnapshot, simulationVersion, type Snapshot, type Stats, World } from "./world/world.js";
