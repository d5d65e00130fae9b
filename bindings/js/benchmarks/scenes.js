// The scenes of the race. Each builds itself through an engine of `engines.js`, and may return what a game does each step.

/** 820 boxes in a pyramid that never sleeps. */
function pile(engine) {
  const rows = 40;
  engine.start({ gravity: -10, sleep: false });
  engine.add({ kind: "static", x: 0, y: -0.5, size: [100, 1] });
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < rows - row; column++) {
      engine.add({ x: column + (row - rows) / 2, y: row + 0.5, size: [1, 1] });
    }
  }
}

/** A net of 900 balls and 1,740 hinges, which hangs from the middle of its top row. */
function joints(engine) {
  const side = 30;
  const balls = [];
  engine.start({ gravity: -10, sleep: false });
  for (let index = 0; index < side * side; index++) {
    const [column, row] = [index % side, Math.floor(index / side)];
    const kind = row === 0 && Math.abs(column - side / 2) <= 3 ? "static" : "dynamic";
    balls.push(engine.add({ kind, x: column, y: -row, radius: 0.4, isGhost: true }));
    if (column > 0) engine.hinge(balls[index - 1], balls[index], [0.5, 0], [-0.5, 0]);
    if (row > 0) engine.hinge(balls[index - side], balls[index], [0, -0.5], [0, 0.5]);
  }
}

/** A room with 60 crates and 40 bouncy balls, swept by a paddle. Twenty of the balls are thrown again every two seconds. */
function game(engine) {
  engine.start({ gravity: -10, sleep: true });
  for (const [x, y, size] of [
    [0, -1, [44, 2]],
    [0, 31, [44, 2]],
    [-21, 15, [2, 30]],
    [21, 15, [2, 30]],
  ]) {
    engine.add({ kind: "static", x, y, size });
  }
  for (let crate = 0; crate < 60; crate++)
    engine.add({ x: (crate % 12) * 3 - 16, y: 0.5 + Math.floor(crate / 12), size: [1, 1] });
  const ball = (_, index) =>
    engine.add({ x: (index % 20) * 1.8 - 17, y: 12 + Math.floor(index / 20) * 2, radius: 0.4, restitution: 0.7 });
  const balls = Array.from({ length: 40 }, ball);
  const paddle = engine.add({ kind: "kinematic", x: 0, y: 7, size: [6, 0.6] });
  return (step) => {
    engine.setVelocity(paddle, 8 * Math.cos(step / 60), 0);
    if (step % 6 === 0) engine.setVelocity(balls[(step / 6) % 20], 12 * Math.sin(step), 14);
  };
}

export const SCENES = { pile, joints, game };
