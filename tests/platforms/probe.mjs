// @ts-check
// Runs the probe's WebAssembly module as if it were the program: node probe.mjs MODULE COMMAND

import { readFileSync } from "node:fs";

/**
 * @typedef {object} Probe
 * @property {(byte: number) => void} probe_push
 * @property {(length: number) => number} probe_run
 * @property {(index: number) => number} probe_byte
 */

/** @type {string[]} */
const [path, command] = process.argv.slice(2);
const { instance } = await WebAssembly.instantiate(readFileSync(path));
const probe = /** @type {Probe} */ (/** @type {unknown} */ (instance.exports));

/** @type {Uint8Array[]} */
const [name, input] = [Buffer.from(command), command === "resume" ? readFileSync(0) : Buffer.alloc(0)];
Buffer.concat([name, input]).forEach((byte) => probe.probe_push(byte));
process.stdout.write(Uint8Array.from({ length: probe.probe_run(name.length) }, (_, index) => probe.probe_byte(index)));
