import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, normalize } from "node:path";

const site = new URL("../site/", import.meta.url);

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".gif": "image/gif",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** @param {string} name */
const read = (name) => readFile(new URL(name, site)).catch(() => false);

/**
 * Serves the files of site/, and no others, on loopback.
 * @param {number} port 0 for any that is free.
 */
export async function serve(port) {
  const server = createServer(async (request, response) => {
    const name = request.url?.split("?")[0]?.slice(1) || "index.html";
    const body = (await readdir(site, { recursive: true })).includes(normalize(name)) && (await read(name));
    response.writeHead(body ? 200 : 404, {
      "Content-Type": (body && TYPES[extname(name)]) || "text/plain",
      "Cache-Control": "no-cache",
      // An isolated page gets a finer clock, which the times of the stages need.
      "Cross-Origin-Opener-Policy": "same-origin",
      "Cross-Origin-Embedder-Policy": "require-corp",
    });
    response.end(body || "Not found");
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { server, url: `http://127.0.0.1:${address.port}/` };
}
