// Wires the page's controls to the player.

import { builtinScenes, init } from "sweep2d/scenes";
import { find, make, write } from "./dom.js";
import { watchGestures } from "./gestures.js";
import { bindKeys } from "./keys.js";
import { bindPanels, showPanel } from "./panels.js";
import { Player } from "./player.js";

/** @import { Source } from "./player.js" */

const FIRST_SCENE = "demolition";

/** The most that the scene reader takes. */
const MAX_FILE_BYTES = 2 ** 30;

/** The groups of scenes, in the order of the menu. */
const GROUP_TITLES = {
  machine: "Machines",
  feature: "Features",
  stress: "Hard to solve",
  suite: "Benchmarks",
  workload: "Workloads",
  general: "Mixtures",
};

const errorBox = find("error", HTMLElement);

/**
 * @param {unknown} error
 * @param {string} subject The file that the error is about, if any.
 */
function showError(error, subject = "") {
  let message = error instanceof Error ? error.message : String(error);
  if (error instanceof WebAssembly.RuntimeError) {
    message = `The engine has stopped, perhaps for lack of memory (${message}). Reload the page.`;
  }
  write("error-text", subject ? `${subject}: ${message}` : message);
  errorBox.hidden = false;
}

/**
 * @param {Player} player
 * @param {Source} source
 */
function open(player, source) {
  showPanel();
  try {
    player.open(source);
    errorBox.hidden = true;
  } catch (error) {
    showError(error, source.file && source.name);
  }
}

/**
 * Keeps the menu and the address on the open scene, and the address on whether it is paused.
 * @param {Player} player
 */
function showPlace({ source, playing }) {
  const name = source?.file ? undefined : source?.name;
  for (const button of find("scenes", HTMLElement).querySelectorAll("button")) {
    button.ariaCurrent = String(button.value === name);
  }
  const query = [name && `scene=${name}`, !playing && "paused"].filter(Boolean).join("&");
  if (source) history.replaceState(null, "", query ? `?${query}` : location.pathname);
}

/** @param {Player} player */
function bindSceneMenu(player) {
  const menu = find("scenes", HTMLElement);
  const scenes = builtinScenes();
  for (const [group, title] of Object.entries(GROUP_TITLES)) {
    menu.append(make("h3", title));
    for (const scene of scenes.filter((scene) => scene.group === group)) {
      const button = make("button", scene.name.replaceAll("_", " "));
      Object.assign(button, { title: scene.about, value: scene.name });
      button.addEventListener("click", () => open(player, scene));
      menu.append(button);
    }
  }

  /** @param {File | undefined} file */
  const openFile = async (file) => {
    if (!file) return;
    if (file.size >= MAX_FILE_BYTES) return showError("a scene file must be under 1 GiB", file.name);
    open(player, { name: file.name, about: "your scene file", file: new Uint8Array(await file.arrayBuffer()) });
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
function bindControls(player) {
  /** @type {Record<string, () => void>} */
  const keys = { escape: () => showPanel() };
  for (const { id, key, act } of [
    { id: "play", key: " ", act: () => (player.playing = !player.playing) },
    { id: "back", key: "arrowleft", act: () => player.stepOnce(-1) },
    { id: "forward", key: "arrowright", act: () => player.stepOnce(1) },
    { id: "restart", key: "r", act: () => player.restart() },
    { id: "fit", key: "f", act: () => player.fit() },
  ]) {
    find(id, HTMLElement).addEventListener("click", act);
    keys[key] = act;
  }
  const tools = [...find("tools", HTMLElement).querySelectorAll("button")];
  tools.forEach((button, index) => {
    const choose = () => {
      player.tool = button.value;
      for (const other of tools) other.ariaPressed = String(other === button);
      write("hint", button.title);
    };
    button.addEventListener("click", choose);
    keys[index + 1] = choose;
  });
  tools[0]?.click();
  bindKeys(keys);

  const timeline = find("timeline", HTMLInputElement);
  timeline.addEventListener("pointerdown", () => (player.playing = false));
  timeline.addEventListener("input", () => player.seek(timeline.valueAsNumber));
  find("reset", HTMLElement).addEventListener("click", () => player.source && open(player, player.source));
  find("settings", HTMLElement).addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement) player.takeSetting(target);
  });
}

addEventListener("error", (event) => showError(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => showError(event.reason));
find("dismiss", HTMLElement).addEventListener("click", () => (errorBox.hidden = true));
bindPanels();

await init();
const canvas = find("canvas", HTMLCanvasElement);
const player = new Player(canvas);
player.addEventListener("change", () => showPlace(player));
bindSceneMenu(player);
bindControls(player);
watchGestures(canvas, player);

const query = new URLSearchParams(location.search);
/** @param {string} name */
const builtin = (name) => builtinScenes().find((scene) => scene.name === name) ?? { name, about: "" };
player.playing = !query.has("paused");
open(player, builtin(query.get("scene") ?? FIRST_SCENE));
// The error about a wrong name stays up over the first scene.
if (!player.source) player.open(builtin(FIRST_SCENE));

requestAnimationFrame(function tick(now) {
  requestAnimationFrame(tick);
  try {
    player.frame(now);
  } catch (error) {
    player.playing = false;
    showError(error);
  }
});
