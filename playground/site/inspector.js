// The panel of times, counts, layers and settings.

import { find, make, write } from "./dom.js";

/** @import { DrawOptions, Settings, Stats, World } from "sweep2d/scenes" */
/** @import { History } from "./history.js" */

/** @type {(keyof Stats)[]} */
const STAGES = ["edits", "broadphase", "narrowphase", "graph", "solver", "continuous", "finish"];

const STAGE_COLORS = ["#8a9bb8", "#3fd9c4", "#5cb8ff", "#b197fc", "#ffb454", "#ff7a6b", "#9be06d"];

/** Steps in the chart. */
const CHART_STEPS = 126;

/** Steps over which times are averaged, which also evens out a browser's coarse clock. */
const AVERAGE_STEPS = 30;

/** @param {string} id */
const input = (id) => find(id, HTMLInputElement);

/**
 * Fills a description list.
 * @param {string} id
 * @param {[term: string, value: string][]} entries
 */
function list(id, entries) {
  const rows = entries.map(([term, value], index) => {
    const row = make("div");
    row.style.setProperty("--swatch", STAGE_COLORS[index] ?? null);
    row.append(make("dt", term), make("dd", value));
    return row;
  });
  find(id, HTMLElement).replaceChildren(...rows);
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * A name as a shell takes it.
 * @param {string} name
 */
function shellWord(name) {
  const path = name.startsWith("-") ? `./${name}` : name;
  return /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/**
 * Says how to get the same hash from the command, or else how to undo what stands in the way of that.
 * @param {History} history
 * @param {string} scene What the command calls the scene.
 */
function proof({ world, first, firstEdit }, scene) {
  if (world.stepCount < firstEdit)
    return `The same bits as\nsweep2d run ${shellWord(scene)} --steps ${world.stepCount}`;
  const undo = firstEdit > first ? `Rewind to step ${firstEdit - 1}` : "Reset the scene";
  return `You changed this world at step ${firstEdit}.\n${undo} to undo that.`;
}

export class Inspector {
  /** @type {number[][]} The milliseconds of each stage, in recent steps. */
  #history = [];

  clear() {
    this.#history = [];
  }

  /** @param {Stats} stats */
  record(stats) {
    if (this.#history.push(STAGES.map((stage) => 1000 * stats[stage])) > CHART_STEPS) this.#history.shift();
  }

  get layers() {
    const form = new FormData(find("layers", HTMLFormElement));
    const shown = Object.fromEntries(form.getAll("layer").map((layer) => [layer, true]));
    return /** @type {DrawOptions} */ ({ shapes: false, joints: false, ...shown, coloring: form.get("coloring") });
  }

  /** Simulated seconds a second. */
  get speed() {
    return input("speed").valueAsNumber;
  }

  /**
   * The setting that a control stands for, or nothing if it is not one of the engine's.
   * @param {HTMLInputElement} control
   * @param {World} world
   */
  settingOf({ id, valueAsNumber: number, checked }, { gravity, settings }) {
    /** @type {Record<string, Settings>} */
    const changes = {
      "gravity-x": { gravity: [number * settings.lengthUnit, gravity.y] },
      "gravity-y": { gravity: [gravity.x, number * settings.lengthUnit] },
      substeps: { substeps: number },
      "contact-hertz": { contactHertz: number },
      sleep: { sleep: checked },
      continuous: { continuous: checked },
    };
    return changes[id];
  }

  /**
   * @param {History} history
   * @param {string} scene What the native command calls the scene.
   */
  show(history, scene) {
    const {
      world,
      stats: { awakeBodies: awake, exactBodies: exact, islands, pairs, contacts, joints },
    } = history;
    const { gravity, settings } = world;
    write("hash", world.hash.toString(16).padStart(16, "0"));
    write("proof", proof(history, scene));
    find("reset", HTMLElement).hidden = history.firstEdit === Infinity;
    const counts = { bodies: world.bodyCount, awake, exact, islands, pairs, contacts, joints };
    list(
      "counts",
      Object.entries(counts).map(([name, count]) => [name, count.toLocaleString("en")]),
    );
    for (const [id, value] of Object.entries({
      "gravity-x": gravity.x / settings.lengthUnit,
      "gravity-y": gravity.y / settings.lengthUnit,
      substeps: settings.substeps,
      "contact-hertz": settings.contactHertz,
      speed: this.speed,
    })) {
      input(id).valueAsNumber = value;
      input(id).nextElementSibling?.replaceChildren(String(Number(value.toFixed(1))));
    }
    input("sleep").checked = settings.sleep;
    input("continuous").checked = settings.continuous;
    this.#showTimes();
  }

  #showTimes() {
    const recent = this.#history.slice(-AVERAGE_STEPS);
    const means = STAGES.map((name, stage) => ({
      name,
      time: sum(recent.map((stages) => stages[stage] ?? 0)) / Math.max(recent.length, 1),
    }));
    write("total", sum(means.map(({ time }) => time)).toFixed(2));
    list(
      "stages",
      means.map(({ name, time }) => [name, `${time.toFixed(3)} ms`]),
    );

    const chart = find("chart", HTMLCanvasElement);
    const context = chart.getContext("2d");
    if (!context) return;
    const totals = this.#history.map(sum).sort((a, b) => a - b);
    // The slowest few steps go off the top, so that they do not flatten the rest.
    const ceiling = Math.max(1.25 * (totals[Math.floor(0.9 * totals.length)] ?? 0), 0.5);
    const width = chart.width / CHART_STEPS;
    context.clearRect(0, 0, chart.width, chart.height);
    this.#history.forEach((stages, column) => {
      let top = chart.height;
      stages.forEach((time, stage) => {
        const height = (time / ceiling) * chart.height;
        top -= height;
        context.fillStyle = STAGE_COLORS[stage] ?? "white";
        context.fillRect(column * width, top, width, height);
      });
    });
  }
}
