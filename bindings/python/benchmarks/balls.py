"""1,000 balls in a box, in sweep2d and in Pymunk, in turns within one run, on one thread.

Both take steps of 1/60 s with sleep off, and are otherwise on their defaults. Pymunk then takes 10 iterations and no
substeps, and sweep2d 4 substeps. Pymunk's poses are read through `pymunk.batch`.
"""

import pickle
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pymunk
import pymunk.batch
import sweep2d

BALLS, RADIUS, SIDE = 1000, 0.5, 50.0
STEPS, ROUNDS = 600, 5
CORNERS = [(0.0, 0.0), (SIDE, 0.0), (SIDE, SIDE), (0.0, SIDE)]
WALLS = list(zip(CORNERS, CORNERS[1:] + CORNERS[:1], strict=True))
SCENES = {"falling into a pile": (-10.0, 0.0), "bouncing with no gravity": (0.0, 0.9)}
"""The gravity and the restitution."""


def starts() -> list[tuple[tuple[float, float], tuple[float, float]]]:
    """The position and the velocity of each ball."""
    velocities = np.random.default_rng(0).uniform(-5, 5, (BALLS, 2)).tolist()
    return [((2 + 1.45 * (at % 32), 2 + 1.45 * (at // 32)), (x, y)) for at, (x, y) in enumerate(velocities)]


def ours(gravity: float, restitution: float) -> tuple[Any, Callable[[], Any]]:
    """A world, and a function that steps it and reads all poses."""
    world = sweep2d.World(gravity=(0, gravity), sleep=False)
    world.max_threads = 1
    world.add_body(kind="static", shapes=[sweep2d.capsule(a, b, RADIUS, restitution=restitution) for a, b in WALLS])
    for position, velocity in starts():
        world.add_body(position=position, velocity=velocity, shapes=[sweep2d.circle(RADIUS, restitution=restitution)])

    def frame() -> Any:
        world.step()
        return world.poses()

    return world, frame


def rival(gravity: float, restitution: float) -> tuple[Any, Callable[[], Any]]:
    """The same in Pymunk, which multiplies the coefficients of two shapes."""
    space = pymunk.Space()
    space.gravity = 0, gravity
    shapes = [pymunk.Segment(space.static_body, a, b, RADIUS) for a, b in WALLS]
    for position, velocity in starts():
        body = pymunk.Body()
        body.position, body.velocity = position, velocity
        shapes.append(pymunk.Circle(body, RADIUS))
        space.add(body)
    for shape in shapes:
        shape.density, shape.friction, shape.elasticity = 1, 0.6**0.5, restitution**0.5
    space.add(*shapes)
    buffer, fields = pymunk.batch.Buffer(), pymunk.batch.BodyFields.POSITION | pymunk.batch.BodyFields.ANGLE

    def frame() -> Any:
        space.step(1 / 60)
        buffer.clear()
        pymunk.batch.get_space_bodies(space, fields, buffer)
        return np.frombuffer(buffer.float_buf())

    return space, frame


def measure(world: Any, frame: Callable[[], Any]) -> tuple[float, float]:
    """The milliseconds of a mean frame, and then of a pickle's round trip."""
    start = time.perf_counter()
    for _ in range(STEPS):
        frame()
    stepped = time.perf_counter()
    pickle.loads(pickle.dumps(world))
    return 1e3 * (stepped - start) / STEPS, 1e3 * (time.perf_counter() - stepped)


def main() -> None:
    """Prints the table."""
    print("| Balls | Job | Pymunk (ms) | sweep2d (ms) | Ratio |\n|---|---|--:|--:|--:|")
    for name, scene in SCENES.items():
        rounds = [(measure(*rival(*scene)), measure(*ours(*scene))) for _ in range(ROUNDS)]
        for index, job in enumerate(["step and read", "pickle and unpickle"]):
            theirs, own = ([times[side][index] for times in rounds] for side in (0, 1))
            ratios = sorted(a / b for a, b in zip(theirs, own, strict=True))
            print(
                f"| {name} | {job} | {statistics.median(theirs):.3g} | {statistics.median(own):.3g} "
                f"| {statistics.median(ratios):.1f}x ({ratios[0]:.1f} to {ratios[-1]:.1f}) |"
            )


if __name__ == "__main__":
    main()
