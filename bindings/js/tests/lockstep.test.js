import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { promisify } from "node:util";
import { buildProgram, root } from "./support.js";

test("a native server and a client that rolls back agree on every hash", async (context) => {
  const program = process.env.SWEEP2D_LOCKSTEP ?? buildProgram("sweep2d-lockstep");
  const server = spawn(program, { stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill());
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const port = (await lines.next()).value;
  const { stdout } = await promisify(execFile)(process.execPath, [
    join(root, "bindings/js/examples/lockstep.js"),
    port,
  ]);
  const [, rollbacks, hash] = stdout.match(/^600 hashes agreed after (\d+) rollbacks, and the last is (\w+)/);
  assert.ok(Number(rollbacks) > 5);
  assert.equal((await lines.next()).value, `600 steps, and the hash is ${hash}`);
});
