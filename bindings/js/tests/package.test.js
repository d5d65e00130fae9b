// Installs the packed archive outside the checkout, and uses it in each way that the manual names.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as vite from "vite";
import { launchBrowser, nativeHash, root } from "./support.js";

const [own, project] = [join(root, "bindings/js"), mkdtempSync(join(tmpdir(), "sweep2d-"))];
const run = (program, ...parts) => execFileSync(program, parts, { cwd: project, encoding: "utf8" }).trim();
const write = (name, text) => writeFileSync(join(project, name), text);

write("package.json", '{ "type": "module" }');
run("npm", "pack", "--silent", "--ignore-scripts", own);
run("npm", "install", "--silent", "--offline", "--no-audit", "./sweep2d-0.1.0.tgz");

const browser = await launchBrowser();
after(async () => {
  await browser.close();
  rmSync(project, { recursive: true });
});

/** A program that ends with its hash in `hash`, given `World`, `box` and `circle`. */
const PROGRAM = `
const world = new World({ gravity: [0, -10] });
world.addBody({ kind: "static", position: [0, -0.5], shapes: [box(20, 1)] });
world.addBody({ position: [0, 4], shapes: [circle(0.5, { restitution: 0.8 })] });
world.step(120);
const hash = world.hash.toString(16).padStart(16, "0");`;

const HASH = nativeHash(
  JSON.stringify({
    bodies: [
      { kind: "static", position: [0, -0.5], shapes: [{ kind: "box", size: [20, 1] }] },
      { position: [0, 4], shapes: [{ kind: "circle", radius: 0.5, restitution: 0.8 }] },
    ],
  }),
  120,
);

const program = (from, end, source = "") =>
  `import { init, World, box, circle } from "${from}"; await init(${source}); ${PROGRAM} ${end};`;

/** Serves a folder on loopback, with no type for WebAssembly, as a careless host would. */
async function serve(context, folder) {
  const server = createServer((request, response) => {
    const type = { ".js": "text/javascript", ".html": "text/html" }[extname(request.url)] ?? "text/plain";
    try {
      const body = readFileSync(join(folder, new URL(request.url, "http://host").pathname));
      response.writeHead(200, { "Content-Type": type }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Opens a page. The test fails if a script on it does. */
async function visit(context, url) {
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(error));
  context.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  await page.goto(url);
  return page;
}

async function titleOf(context, url) {
  const page = await visit(context, url);
  await page.waitForFunction(() => document.title !== "");
  return page.title();
}

/** A logger for Vite that fails at any warning. */
const strict = () => Object.assign(vite.createLogger("error"), { warn: assert.fail, warnOnce: assert.fail });

test("in Node, also in a worker that is handed a compiled module", () => {
  write("plain.js", program("sweep2d", "console.log(hash)"));
  write("scenes.js", program("sweep2d/scenes", "console.log(hash)"));
  write(
    "thread.js",
    `import { workerData } from "node:worker_threads"; ${program("sweep2d", "console.log(hash)", "workerData")}`,
  );
  write(
    "parent.js",
    `
    import { readFileSync } from "node:fs";
    import { Worker } from "node:worker_threads";
    const workerData = new WebAssembly.Module(readFileSync(new URL(import.meta.resolve("sweep2d/sweep2d.wasm"))));
    new Worker("./thread.js", { workerData });`,
  );
  for (const file of ["plain.js", "scenes.js", "parent.js"]) assert.equal(run(process.execPath, file), HASH, file);
});

test("its types accept the manual's programs and refuse mistakes, with no DOM", () => {
  write(
    "typed.ts",
    `${program("sweep2d", "const count: bigint = world.hash")}
    import { SceneWorld } from "sweep2d/scenes";
    const [a, b] = world.bodies, poses: Float32Array = world.poses(new Float32Array(6));
    let some = new Float64Array(0);
    some = world.poses([a, b], some);
    a.position = [1, 2];
    world.addJoint("wheel", a, b, { axis: b.position }).change({ motor: null });
    SceneWorld.builtin("car").copy().body("chassis")?.applyForce([1, 0]);
    // @ts-expect-error
    world.addJoint("weld", a, b, { axis: [0, 1] });
    // @ts-expect-error
    world.addBody({ kind: "fixed" });
    // @ts-expect-error
    world.pointer;`,
  );
  const options = ["--noEmit", "--strict", "--target", "es2022", "--lib", "es2022", "--module", "nodenext"];
  try {
    run(process.execPath, join(own, "node_modules/typescript/bin/tsc"), ...options, "typed.ts");
  } catch (error) {
    assert.fail(error.stdout);
  }
});

test("from a plain script tag: as a module, as a global with no server, and in a classic worker", async (context) => {
  const [url, dist] = [await serve(context, project), "./node_modules/sweep2d/dist"];
  const global = (end) => `sweep2d.init().then(() => { const { World, box, circle } = sweep2d; ${PROGRAM} ${end}; });`;
  write("module.html", `<script type="module">${program(`${dist}/index.js`, "document.title = hash")}</script>`);
  write(
    "global.html",
    `<script src="${dist}/sweep2d.global.js"></script><script>${global("document.title = hash")}</script>`,
  );
  write("classic.js", `importScripts("${dist}/sweep2d.global.js"); ${global("postMessage(hash)")}`);
  write("classic.html", '<script>new Worker("classic.js").onmessage = ({ data }) => (document.title = data);</script>');
  for (const page of [`${url}/module.html`, pathToFileURL(join(project, "global.html")).href, `${url}/classic.html`]) {
    assert.equal(await titleOf(context, page), HASH, page);
  }
});

test("with Vite and no configuration, built and in development, on the page and in a worker", async (context) => {
  // Vite's workers cannot await at their top level unless it is told so.
  write(
    "worker.js",
    `import { init, World, box, circle } from "sweep2d"; init().then(() => { ${PROGRAM} postMessage(hash); });`,
  );
  const worker = 'new Worker(new URL("./worker.js", import.meta.url), { type: "module" })';
  write("main.js", program("sweep2d", `${worker}.onmessage = ({ data }) => (document.title = hash + " " + data)`));
  write("index.html", '<script type="module" src="./main.js"></script>');
  await vite.build({ root: project, logLevel: "warn", customLogger: strict() });
  assert.equal(await titleOf(context, `${await serve(context, join(project, "dist"))}/index.html`), `${HASH} ${HASH}`);

  const optimizeDeps = { entries: "index.html" };
  const server = await vite.createServer({
    root: project,
    logLevel: "error",
    optimizeDeps,
    server: { host: "127.0.0.1", port: 0 },
  });
  context.after(() => server.close());
  await server.listen();
  assert.equal(await titleOf(context, server.resolvedUrls.local[0]), `${HASH} ${HASH}`);
});

test("the canvas example draws its crates, and its ball hits them", async (context) => {
  const folder = join(project, "canvas");
  cpSync(join(own, "examples/canvas"), folder, { recursive: true });
  await vite.build({ root: folder, logLevel: "warn", customLogger: strict() });
  const page = await visit(context, `${await serve(context, join(folder, "dist"))}/index.html`);
  await page.waitForFunction(() => Number(document.querySelector("output").value) > 0);
  const marks = await page.evaluate(() => {
    const { data } = document.querySelector("canvas").getContext("2d").getImageData(0, 0, 800, 500);
    return new Uint32Array(data.buffer).filter((pixel) => pixel === 0xffffffff).length;
  });
  // Each of 78 crates has a mark of 15 by 4 pixels, of which the edges are blended.
  assert.ok(marks > 78 * 25 && marks <= 78 * 60, `${marks} white pixels`);
});

test("the manual's programs run", () => {
  for (const page of ["docs/javascript.md", "bindings/js/README.md"]) {
    const blocks = [...readFileSync(join(root, page), "utf8").matchAll(/^```js\n(.*?)^```$/gms)].map(
      ([, code]) => code,
    );
    // A block that begins with `init` starts a program, and any other goes on from the one before.
    const programs = blocks.join("").split(/(?=^import .*\binit\b)/m);
    assert.ok(blocks.length > 0, page);
    for (const text of programs) {
      write("page.js", text);
      run(process.execPath, "page.js");
    }
  }
});
