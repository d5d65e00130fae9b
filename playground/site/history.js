// A run that can be rewound. It keeps checkpoints and the user's edits. Steps are deterministic, so any moment between two
// checkpoints is found by playing on from the earlier.

/** @import { Checkpoint, SceneWorld, Stats, World } from "sweep2d/scenes" */

/**
 * Something that the user does. It is played again after a rewind. It returns false if it had nothing to act on, and has
 * then changed nothing.
 * @typedef {(world: World) => boolean} Edit
 */

/** Steps from one checkpoint to the next, which bounds the work of a seek. */
const CHECKPOINT_INTERVAL = 15;

/** How many bodies all checkpoints hold together, at about a kilobyte each. */
const BODY_BUDGET = 200_000;

const CHECKPOINT_COUNT = { least: 8, most: 480 };

/** @type {Edit} */
export function releaseAll(world) {
  const { grabs } = world;
  for (const { body } of grabs) world.release(body);
  return grabs.length > 0;
}

export class History {
  world;
  /** @type {Checkpoint[]} Each is taken before the edits of its step. There is always at least one. */
  #checkpoints;
  /** @type {Checkpoint[]} Those that the last `undoPoint` needs. */
  #undoable = [];
  /** @type {{ step: number, edit: Edit }[]} In order. */
  #edits = [];
  /** The latest step that has been recorded. */
  last = 0;
  /** The step of the user's first edit, even if that has dropped off the timeline. */
  firstEdit = Infinity;
  /** @type {Stats | undefined} */
  #stats;

  /** @param {SceneWorld} world */
  constructor(world) {
    this.world = world;
    this.#checkpoints = [world.checkpoint()];
    world.timeStages();
  }

  /** The earliest step that it can seek to. */
  get first() {
    return this.#checkpoints[0]?.stepCount ?? 0;
  }

  /** The figures of the step that led here. If there is none, they are those of the next, which a copy takes. */
  get stats() {
    if (!this.#stats) {
      const copy = this.world.copy();
      copy.step();
      this.#stats = copy.stats;
      copy.free();
    }
    return this.#stats;
  }

  /**
   * Acts on the world now, which discards the recorded future. Returns whether there was anything to act on.
   * @param {Edit} edit
   */
  edit(edit) {
    const step = this.world.stepCount;
    // A grab that is being played back would lose its release with the future, and hold its body for good.
    const replayed = step < this.last ? this.world.grabs : [];
    if (!edit(this.world)) return false;
    this.#edits = this.#edits.filter((earlier) => earlier.step <= step);
    this.#keep(this.#checkpoints.filter((checkpoint) => checkpoint.stepCount <= step));
    this.#edits.push({ step, edit });
    [this.last, this.firstEdit] = [step, Math.min(this.firstEdit, step)];
    for (const { body, anchor } of replayed) {
      const isSame = (/** @type {import("sweep2d/scenes").Grab} */ grab) =>
        grab.body === body && grab.anchor.x === anchor.x && grab.anchor.y === anchor.y;
      this.edit((world) => world.grabs.some(isSame) && (world.release(body), true));
    }
    return true;
  }

  /**
   * Frees the checkpoints that are dropped, unless an undo may bring them back. A large scene's have many megabytes, which
   * a browser's collector does not see.
   * @param {Checkpoint[]} checkpoints
   */
  #keep(checkpoints, undoable = this.#undoable) {
    const needed = new Set([...checkpoints, ...undoable]);
    for (const old of [...this.#checkpoints, ...this.#undoable]) if (!needed.has(old)) old.free();
    [this.#checkpoints, this.#undoable] = [checkpoints, undoable];
  }

  free() {
    this.#keep([], []);
    this.world.free();
  }

  /** Returns a function that takes back all that happens from now on. It holds until the next call. */
  undoPoint() {
    const [checkpoints, edits, now] = [this.#checkpoints, [...this.#edits], this.world.checkpoint()];
    const [last, firstEdit, stats] = [this.last, this.firstEdit, this.#stats];
    this.#keep(checkpoints, [...checkpoints, now]);
    return () => {
      [this.#edits, this.last, this.firstEdit, this.#stats] = [edits, last, firstEdit, stats];
      this.world.restore(now);
      this.#keep(checkpoints);
    };
  }

  /** Takes one step: along the recording if there is more of it, and else a new one. */
  step() {
    const { world } = this;
    world.step();
    this.#stats = world.stats;
    if (world.stepCount > this.last && world.stepCount % CHECKPOINT_INTERVAL === 0) {
      const room = Math.min(
        Math.max(BODY_BUDGET / (1 + world.bodyCount), CHECKPOINT_COUNT.least),
        CHECKPOINT_COUNT.most,
      );
      this.#keep([...this.#checkpoints, world.checkpoint()].slice(-room));
      const { first } = this;
      this.#edits = this.#edits.filter(({ step }) => step >= first);
    }
    this.last = Math.max(this.last, world.stepCount);
    this.#replayEdits();
  }

  /**
   * Goes to the step of its range that is nearest this one.
   * @param {number} wanted
   */
  seek(wanted) {
    const [{ world }, step] = [this, Math.min(Math.max(wanted, this.first), this.last)];
    const checkpoint = this.#checkpoints.findLast(({ stepCount }) => stepCount < step) ?? this.#checkpoints[0];
    if (checkpoint && (world.stepCount > step || world.stepCount < checkpoint.stepCount)) {
      world.restore(checkpoint);
      this.#stats = undefined;
      this.#replayEdits();
    }
    while (world.stepCount < step) this.step();
  }

  #replayEdits() {
    const now = this.world.stepCount;
    for (const { step, edit } of this.#edits) if (step === now) edit(this.world);
  }
}
