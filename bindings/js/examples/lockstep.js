// A client for the server in `examples/lockstep`. It plays ahead of the server by guessing the bot's inputs, rolls back when
// a guess was wrong, and checks every hash:  node lockstep.js PORT

import { connect } from "node:net";
import { createInterface } from "node:readline";
import { init, World } from "sweep2d";

const [STEPS, AHEAD, PLAYERS] = [600, 6, [1, 2]];

await init();
const server = connect({ host: "127.0.0.1", port: Number(process.argv[2]), noDelay: true });
const lines = createInterface({ input: server })[Symbol.asyncIterator]();
const receive = async () => String((await lines.next()).value);

const world = World.load(Buffer.from(await receive(), "hex"));
const balls = PLAYERS.map((key) => world.body(key));
world.keepHashes(AHEAD + 1);

/** The state before each step that may yet be played again. */
const checkpoints = Array.from({ length: AHEAD }, () => world.checkpoint());
/** @type {number[]} Our input for each step. */
const ours = [];
/** @type {number[]} The bot's, as far as they are known. The guess for the rest is its last. */
const bots = [];

function play() {
  const step = world.stepCount;
  world.checkpoint(checkpoints[step % AHEAD]);
  const inputs = [ours[step], bots[step] ?? bots.at(-1) ?? 0];
  balls.forEach((ball, player) => ball?.applyForce([200 * (inputs[player] ?? 0), 0]));
  world.step();
}

let rollbacks = 0;
for (let confirmed = 0; confirmed < STEPS; confirmed++) {
  while (ours.length < Math.min(confirmed + AHEAD, STEPS)) {
    ours.push(Math.round(Math.sin(ours.length / 50)));
    server.write(`${ours.at(-1)}\n`);
    play();
  }

  const [bot = "", hash = ""] = (await receive()).split(" ");
  const guess = bots.at(-1) ?? 0;
  bots.push(Number(bot));
  const before = checkpoints[confirmed % AHEAD];
  if (Number(bot) !== guess && before) {
    world.restore(before);
    while (world.stepCount < ours.length) play();
    rollbacks++;
  }
  if (world.hashAt(confirmed + 1) !== BigInt(`0x${hash}`)) throw new Error(`out of sync at step ${confirmed + 1}`);
}
server.end();
console.log(
  `${STEPS} hashes agreed after ${rollbacks} rollbacks, and the last is ${world.hash.toString(16).padStart(16, "0")}`,
);
