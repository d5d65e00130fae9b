// The page's side of src/protocol.rs.

/** @typedef {[number, number]} Point */
/** @typedef {[name: string, milliseconds: number][]} Stages */
/** @typedef {{ view: [Point, Point] }} Opened */
/** @typedef {{ scenes: { name: string, group: string, about: string }[], max_file_bytes: number }} Catalog */
/** @typedef {{ gravity: Point, substeps: number, contact_hertz: number, sleep: boolean, continuous: boolean }} Settings */
/** @typedef {{ center: Point, scale: number, size: Point, layers: string[], coloring: string }} DrawOptions */
/** @typedef {{ quads: number, width: number, texels: Float32Array }} DrawList */

/**
 * @typedef {object} Status
 * @property {number} step
 * @property {number} first The earliest step that `seek` can go to.
 * @property {number} last The latest.
 * @property {string} hash
 * @property {boolean} edited Whether the user has changed the world before this moment.
 * @property {number} dt Seconds a step.
 * @property {number} length_unit World units a metre.
 * @property {Record<string, number>} counts
 * @property {Settings} settings
 */

/**
 * Each command's arguments, and its reply.
 * @typedef {object} Commands
 * @property {[object, Catalog]} catalog
 * @property {[{ name: string }, Opened]} builtin
 * @property {[object, Status]} status
 * @property {[object, Stages]} step
 * @property {[{ step: number }, null]} seek
 * @property {[{ at: Point, max_distance: number }, boolean]} grab
 * @property {[{ to: Point }, boolean]} drag
 * @property {[object, boolean]} release
 * @property {[Settings, boolean]} set
 * @property {[DrawOptions, { quads: number, address: number, texels: number, width: number }]} draw
 */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} open
 * @property {() => number} execute
 * @property {() => number} reply
 */

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Engine {
  #exports;

  /** @param {Exports} exports */
  constructor(exports) {
    this.#exports = exports;
  }

  static async load() {
    const response = await fetch(new URL("engine.wasm", import.meta.url));
    if (!response.ok) throw new Error("engine.wasm is missing. Build it with `npm run build`.");
    const imports = { page: { milliseconds: () => performance.now() } };
    const { instance } = await WebAssembly.instantiate(await response.arrayBuffer(), imports);
    return new Engine(/** @type {Exports} */ (instance.exports));
  }

  /**
   * Sends a request and returns the reply. If the engine refuses it, throws an error with the engine's message.
   * @param {"open" | "execute"} entry
   * @param {Uint8Array} bytes
   * @returns {unknown}
   */
  #send(entry, bytes) {
    const wasm = this.#exports;
    // Addresses arrive as signed integers, hence `>>> 0`. Any call may grow the memory, so no view of it is kept.
    const address = wasm.reserve(bytes.length) >>> 0;
    new Uint8Array(wasm.memory.buffer, address, bytes.length).set(bytes);
    const length = wasm[entry]();
    const reply = JSON.parse(decoder.decode(new Uint8Array(wasm.memory.buffer, wasm.reply() >>> 0, length)));
    if (reply?.error) throw new Error(reply.error);
    return reply;
  }

  /**
   * Opens a scene file.
   * @param {Uint8Array} file
   */
  open(file) {
    return /** @type {Opened} */ (this.#send("open", file));
  }

  /**
   * @template {keyof Commands} K
   * @param {K} command
   * @param {Commands[K][0]} fields
   * @returns {Commands[K][1]}
   */
  execute(command, fields) {
    const request = encoder.encode(JSON.stringify({ do: command, ...fields }));
    return /** @type {Commands[K][1]} */ (this.#send("execute", request));
  }

  /**
   * @param {DrawOptions} options
   * @returns {DrawList} A view of the engine's memory, valid until the next call.
   */
  draw(options) {
    const { quads, address, texels, width } = this.execute("draw", options);
    return { quads, width, texels: new Float32Array(this.#exports.memory.buffer, address, 4 * texels) };
  }
}
