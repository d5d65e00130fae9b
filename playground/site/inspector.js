// The panel of times, counts, layers and settings.

import { find, make, write } from "./dom.js";

/** @import { Settings, Stages, Status } from "./engine.js" */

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

export class Inspector {
  /** @type {Stages[]} */
  #history = [];

  clear() {
    this.#history = [];
  }

  /** @param {Stages} stages */
  record(stages) {
    if (this.#history.push(stages) > CHART_STEPS) this.#history.shift();
  }

  get layers() {
    const form = new FormData(find("layers", HTMLFormElement));
    return { layers: form.getAll("layer").map(String), coloring: String(form.get("coloring")) };
  }

  /** Simulated seconds a second. */
  get speed() {
    return input("speed").valueAsNumber;
  }

  /**
   * The settings with one control's value in them. The rest stay exact, even if their sliders cannot show them.
   * @param {Status} status
   * @param {HTMLInputElement} control
   * @returns {Settings | undefined} Nothing if the control is not one of the engine's.
   */
  settingsWith({ settings, length_unit }, { id, valueAsNumber: number, checked }) {
    /** @type {Record<string, Partial<Settings>>} */
    const changes = {
      "gravity-x": { gravity: [number * length_unit, settings.gravity[1]] },
      "gravity-y": { gravity: [settings.gravity[0], number * length_unit] },
      substeps: { substeps: number },
      "contact-hertz": { contact_hertz: number },
      sleep: { sleep: checked },
      continuous: { continuous: checked },
    };
    return changes[id] && { ...settings, ...changes[id] };
  }

  /**
   * @param {Status} status
   * @param {string} scene What the native command calls the scene.
   */
  show({ step, hash, edited, counts, settings, length_unit }, scene) {
    write("hash", hash);
    const command = `sweep2d run ${scene} --steps ${step}`;
    write("proof", edited ? "You have changed this world.\nRewind to undo that." : `The same bits as\n${command}`);
    list("counts", Object.entries(counts).map(([name, count]) => [name, count.toLocaleString("en")]));
    for (const [id, value] of Object.entries({
      "gravity-x": settings.gravity[0] / length_unit,
      "gravity-y": settings.gravity[1] / length_unit,
      substeps: settings.substeps,
      "contact-hertz": settings.contact_hertz,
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
    const means = (recent[0] ?? []).map(([name], stage) => ({
      name,
      time: sum(recent.map((stages) => stages[stage]?.[1] ?? 0)) / recent.length,
    }));
    write("total", sum(means.map(({ time }) => time)).toFixed(2));
    list("stages", means.map(({ name, time }) => [name, `${time.toFixed(3)} ms`]));

    const chart = find("chart", HTMLCanvasElement);
    const context = chart.getContext("2d");
    if (!context) return;
    const totals = this.#history.map((stages) => sum(stages.map(([, time]) => time))).sort((a, b) => a - b);
    // The slowest few steps go off the top, so that they do not flatten the rest.
    const ceiling = Math.max(1.25 * (totals[Math.floor(0.9 * totals.length)] ?? 0), 0.5);
    const width = chart.width / CHART_STEPS;
    context.clearRect(0, 0, chart.width, chart.height);
    this.#history.forEach((stages, column) => {
      let top = chart.height;
      stages.forEach(([, time], stage) => {
        const height = (time / ceiling) * chart.height;
        top -= height;
        context.fillStyle = STAGE_COLORS[stage] ?? "white";
        context.fillRect(column * width, top, width, height);
      });
    });
  }
}
