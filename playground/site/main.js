// Wires the page's controls to the player.

import { find, make, write } from "./dom.js";
import { Engine } from "./engine.js";
import { watchGestures } from "./gestures.js";
import { Player } from "./player.js";

/** @import { Catalog } from "./engine.js" */
/** @import { Source } from "./player.js" */

const FIRST_SCENE = "tumbler";

/** @type {Record<string, string>} */
const GROUP_TITLES = {
  Suite: "Benchmarks",
  Workload: "Workloads",
  General: "Mixtures",
  Stress: "Hard to solve",
  Machine: "Machines",
};

const errorBox = find("error", HTMLElement);

/**
 * @param {unknown} error
 * @param {string} subject The scene that the error is about, if any.
 */
function showError(error, subject = "") {
  let message = error instanceof Error ? error.message : String(error);
  if (error instanceof WebAssembly.RuntimeError) {
    message = `The engine has stopped, perhaps for lack of memory (${message}). Reload the page.`;
  }
  write("error-text", subject ? `${subject}: ${message}` : message);
  errorBox.hidden = false;
}

function hidePanels() {
  for (const panel of document.querySelectorAll(".shown")) panel.classList.remove("shown");
}

/**
 * @param {Player} player
 * @param {Source} source
 */
function open(player, source) {
  hidePanels();
  try {
    player.open(source);
  } catch (error) {
    showError(error, source.name);
    return;
  }
  errorBox.hidden = true;
  for (const button of find("scenes", HTMLElement).querySelectorAll("button")) {
    button.ariaCurrent = String(!source.file && button.value === source.name);
  }
  history.replaceState(null, "", source.file ? location.pathname : `?scene=${source.name}`);
}

/**
 * @param {Player} player
 * @param {Catalog} catalog
 */
function bindSceneMenu(player, { scenes, max_file_bytes }) {
  const menu = find("scenes", HTMLElement);
  scenes.forEach((scene, index) => {
    if (scene.group !== scenes[index - 1]?.group) menu.append(make("h3", GROUP_TITLES[scene.group] ?? scene.group));
    const button = make("button", scene.name.replaceAll("_", " "));
    Object.assign(button, { title: scene.about, value: scene.name });
    button.addEventListener("click", () => open(player, scene));
    menu.append(button);
  });

  /** @param {File | undefined} file */
  const openFile = async (file) => {
    if (!file) return;
    // One byte past the limit is enough for the reader to refuse it.
    const bytes = await file.slice(0, max_file_bytes + 1).arrayBuffer();
    open(player, { name: file.name, about: "your scene file", file: new Uint8Array(bytes) });
  };
  const picker = find("file", HTMLInputElement);
  picker.addEventListener("change", () => openFile(picker.files?.[0]).finally(() => (picker.value = "")));
  addEventListener("dragover", (event) => {
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    void openFile(event.dataTransfer?.files[0]);
  });
}

/** @param {Player} player */
function bindPlaybackControls(player) {
  const actions = [
    { id: "play", key: " ", act: () => (player.playing = !player.playing) },
    { id: "back", key: "ArrowLeft", act: () => player.stepOnce(-1) },
    { id: "forward", key: "ArrowRight", act: () => player.stepOnce(1) },
    { id: "restart", key: "r", act: () => player.source && open(player, player.source) },
    { id: "fit", key: "f", act: () => player.fit() },
  ];
  for (const { id, act } of actions) find(id, HTMLElement).addEventListener("click", act);
  addEventListener("keydown", (event) => {
    const action = actions.find(({ key }) => key === event.key);
    // A focused control keeps the space bar and the arrow keys for itself. Letters are always shortcuts.
    const isForControl = event.target !== document.body && !/^[a-z]$/.test(event.key);
    if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action.act();
  });
  // A control that was clicked with a pointer gives up the focus, so that the shortcuts go on working.
  addEventListener("click", ({ detail }) => {
    if (detail > 0 && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  const timeline = find("timeline", HTMLInputElement);
  timeline.addEventListener("pointerdown", () => (player.playing = false));
  timeline.addEventListener("input", () => player.seek(timeline.valueAsNumber));
}

/**
 * @param {Player} player
 * @param {Engine} engine
 * @param {HTMLCanvasElement} canvas
 */
function bindWorldEdits(player, engine, canvas) {
  watchGestures(canvas, player.camera, {
    grab(at, radius) {
      hidePanels();
      const grabbed = engine.execute("grab", { at, max_distance: radius });
      if (grabbed) player.playing = true;
      return grabbed;
    },
    drag: (to) => engine.execute("drag", { to }),
    release() {
      engine.execute("release", {});
      player.invalidate();
    },
  });
  find("settings", HTMLElement).addEventListener("input", ({ target }) => {
    player.invalidate();
    if (!(target instanceof HTMLInputElement)) return;
    const settings = player.inspector.settingsWith(engine.execute("status", {}), target);
    if (settings) engine.execute("set", settings);
  });
}

addEventListener("error", (event) => showError(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => showError(event.reason));
find("dismiss", HTMLElement).addEventListener("click", () => (errorBox.hidden = true));
for (const button of document.querySelectorAll("button")) {
  const { panel } = button.dataset;
  if (panel) button.addEventListener("click", () => find(panel, HTMLElement).classList.toggle("shown"));
}

const engine = await Engine.load();
const canvas = find("canvas", HTMLCanvasElement);
const player = new Player(engine, canvas);
const catalog = engine.execute("catalog", {});
bindSceneMenu(player, catalog);
bindPlaybackControls(player);
bindWorldEdits(player, engine, canvas);

const query = new URLSearchParams(location.search);
const name = query.get("scene") ?? FIRST_SCENE;
player.playing = !query.has("paused");
open(player, catalog.scenes.find((scene) => scene.name === name) ?? { name, about: "" });

requestAnimationFrame(function tick(now) {
  requestAnimationFrame(tick);
  try {
    player.frame(now);
  } catch (error) {
    player.playing = false;
    showError(error);
  }
});
