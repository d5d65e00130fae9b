// Times a step and a read of all poses in each engine, each in a process of its own, taking turns.
//   npm ci && node race.js [--rounds N] [--engines LIST]

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { ENGINES } from "./engines.js";
import { SCENES } from "./scenes.js";

/** The first steps give the compilers time to optimise. The small game takes more, so that it is timed as long. */
const STEPS = { pile: [200, 400], joints: [200, 400], game: [2000, 4000] };

async function measure(engineName, sceneName) {
  const engine = await ENGINES[engineName]();
  const dynamic = [];
  let [count, awake] = [0, 0];
  const add = (definition) => {
    const body = engine.add(definition);
    if ((definition.kind ?? "dynamic") === "dynamic") dynamic.push(body);
    count++;
    return body;
  };
  const play = SCENES[sceneName]({ ...engine, add });
  const [poses, [warmUp, timed], times] = [new Float64Array(3 * count), STEPS[sceneName], { step: 0, read: 0 }];
  for (let step = 0; step < warmUp + timed; step++) {
    const start = performance.now();
    play?.(step);
    engine.step();
    const stepped = performance.now();
    engine.read(poses);
    if (step < warmUp) continue;
    times.read += (performance.now() - stepped) / timed;
    times.step += (stepped - start) / timed;
    if (step % 20 === 0) awake += (20 * dynamic.filter(engine.isAwake).length) / timed;
  }
  const height = poses.reduce((sum, value, index) => (index % 3 === 1 ? sum + value / count : sum), 0);
  return { ...times, total: times.step + times.read, height, awake };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function race(names, rounds) {
  const run = (...chosen) =>
    JSON.parse(execFileSync(process.execPath, [fileURLToPath(import.meta.url), ...chosen], { stdio: "pipe" }));
  console.log(
    "| Scene | Engine | Step (ms) | Read (ms) | Awake | Mean height | Over sweep2d |\n|---|---|--:|--:|--:|--:|--:|",
  );
  for (const scene of Object.keys(SCENES)) {
    const results = Array.from({ length: rounds }, () => names.map((name) => run(name, scene)));
    names.forEach((name, index) => {
      const cell = (key) => median(results.map((round) => round[index][key])).toPrecision(3);
      const ratios = results.map((round) => round[index].total / round[0].total);
      const [middle, least, most] = [median(ratios), Math.min(...ratios), Math.max(...ratios)].map((x) => x.toFixed(2));
      console.log(
        `| ${scene} | ${name} | ${cell("step")} | ${cell("read")} | ${cell("awake")} | ${cell("height")} | ${middle}x (${least} to ${most}) |`,
      );
    });
  }
  for (const file of ["sweep2d.wasm", "scenes.wasm"]) {
    const bytes = readFileSync(new URL(`../dist/${file}`, import.meta.url));
    const kilobytes = [bytes, gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)].map(({ length }) =>
      Math.round(length / 1000),
    );
    console.log(`${file}: ${kilobytes[0]} kB, ${kilobytes[1]} with gzip and ${kilobytes[2]} with Brotli`);
  }
}

const options = {
  rounds: { type: "string", default: "5" },
  engines: { type: "string", default: Object.keys(ENGINES).join() },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
if (positionals.length === 0) race(values.engines.split(","), Number(values.rounds));
else process.stdout.write(JSON.stringify(await measure(...positionals)), () => process.exit());
