"""Land a rocket on the pad between hills.

The observations are x, y, their rates, the angle, the spin, and whether each leg touches. A discrete action fires
nothing, the left engine, the main one or the right one. A continuous action is the main throttle and the side throttle.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from .. import World, box, polygon
from .._values import Flags, Floats
from .base import FPS, BatchEnv, SingleEnv

PIXEL = 1 / 30
"""The task was drawn in pixels, at 30 to a metre."""
WIDTH, HEIGHT = 600 * PIXEL, 400 * PIXEL
PAD_HEIGHT = HEIGHT / 4
HULL = np.array([(-14, 17), (-17, 0), (-17, -10), (17, -10), (17, 0), (14, 17)]) * PIXEL

THROTTLES = np.array([(0.0, 0.0, 1.0, 0.0), (0.0, -1.0, 0.0, 1.0)])
"""The main and the side throttle of each discrete action."""

SPIN_PER_SPEED = -0.113
"""The first shove also sets Gymnasium's lander turning, by this much for each metre a second along x."""

REST_SPEED, REST_SPIN, REST_STEPS = 0.01, np.radians(2), FPS // 2
"""When a landing is over. The legs' motors keep the lander awake, so sleep cannot tell."""


class LanderVector(BatchEnv):
    """Many landers. Further keywords are those of `BatchEnv`."""

    def __init__(self, num_envs: int = 1, continuous: bool = False, gravity: float = -10.0, **options: Any) -> None:
        # The hull has 70 times a leg's mass. With the default substeps, each puff leaves it swaying for seconds.
        world = World(gravity=(0, gravity), dt=1 / FPS, solver="fast", substeps=16)
        self.ground = world.add_body(kind="static")
        start = complex(WIDTH / 2, HEIGHT)
        hull = polygon(HULL, density=5, friction=0.1, group=-1)
        self.hull = world.add_body(position=(start.real, start.imag), shapes=[hull])
        self.bodies = [self.hull]
        for side in (-1, 1):
            # A motor holds each leg out against its limit, and gives way in a hard landing.
            angle, anchor = -0.35 * side, complex(20 * side, 18) * PIXEL
            place, shape = start - anchor * np.exp(1j * angle), box(4 * PIXEL, 16 * PIXEL, friction=0.2, group=-1)
            leg = world.add_body(position=(place.real, place.imag), angle=angle, shapes=[shape])
            limits, motor = sorted([angle, -0.85 * side]), {"speed": 0.3 * side, "max": 40}
            world.add_joint("revolute", self.hull, leg, anchor_b=(anchor.real, anchor.imag), limits=limits, motor=motor)
            self.bodies.append(leg)

        high = np.array([2.5, 2.5, 10, 10, 2 * np.pi, 10, 1, 1], np.float32)
        observations = spaces.Box(np.append(-high[:6], np.zeros(2, np.float32)), high)
        actions = spaces.Box(-1, 1, (2,), np.float32) if continuous else spaces.Discrete(4)
        super().__init__(world, observations, actions, num_envs, **options)
        self.continuous, self.gravity = continuous, gravity
        self.mass, self.center = sum(body.mass for body in self.bodies), complex(*self.hull.center_of_mass)
        self.tangents = np.array(
            [(-y, x) for x, y in (body.world_center - self.hull.world_center for body in self.bodies)]
        )
        self.resting_steps, self.failed = np.zeros(num_envs, np.int64), np.zeros(num_envs, np.bool_)

    def begin(self, mask: Flags) -> None:
        """Makes new hills, and gives the lander a random shove."""
        new = self.batch.only(mask)
        peaks = self.np_random.uniform(0, HEIGHT / 2, (len(new), 13))
        peaks[:, 4:9] = PAD_HEIGHT
        points = np.empty((len(new), 11, 2))
        points[..., 0], points[..., 1] = (
            np.linspace(0, WIDTH, 11),
            0.33 * (peaks[:, :-2] + peaks[:, 1:-1] + peaks[:, 2:]),
        )
        new.add_chains(self.ground, points, friction=0.1)
        velocity = (self.np_random.uniform(-1000, 1000, (len(new), 1, 2)) / self.mass + (0, self.gravity)) / FPS
        spin = SPIN_PER_SPEED * velocity[..., 0]
        new.set_velocities(self.bodies, velocity + spin[..., None] * self.tangents)
        new.set_spins(self.bodies, np.repeat(spin, 3, axis=1))
        self.resting_steps[mask], self.failed[mask] = 0, False

    def act(self, actions: Floats) -> Floats:
        """Fires the engines. Vectors are complex numbers here, so that a product with `turn` rotates them."""
        if self.continuous:
            main, side = np.clip(actions, -1, 1).T
            main, side = np.where(main > 0, (main + 1) / 2, 0), np.where(np.abs(side) > 0.5, side, 0)
        else:
            choices = np.clip(actions, 0, 3).astype(np.intp)
            if (choices != actions).any():
                raise ValueError("actions: expected 0, 1, 2 or 3")
            main, side = THROTTLES.take(choices, axis=1)
        angle = self.motion[2].astype(np.float32)
        turn = np.cos(angle) + 1j * np.sin(angle)
        along, across = self.np_random.uniform(-PIXEL, PIXEL, (2, self.num_envs))
        # Each engine pushes from its trembling nozzle towards the hull's origin, in proportion to the distance.
        main_nozzle = -turn * (across + 1j * (4 * PIXEL + 2 * along))
        side_nozzle = -turn * (3 * across + 12 * PIXEL * np.sign(side) + 1j * along)
        main_impulse, side_impulse = -13 * main * main_nozzle, -0.6 * np.abs(side) * side_nozzle
        side_mount = (-17 * turn.imag + 14j * turn.real) * PIXEL
        impulse = main_impulse + side_impulse
        moment = (side_mount.conj() * side_impulse - (turn * self.center).conj() * impulse).imag
        self.batch.apply_impulses([self.hull], impulse.view(np.float64).reshape(-1, 1, 2))
        self.batch.apply_angular_impulses([self.hull], moment[:, None])
        costs: Floats = 0.3 * main + 0.03 * np.abs(side)
        return costs

    def observe(self) -> tuple[Floats, Floats]:
        """It is better to be near the pad, slow, upright and on both legs."""
        self.motion = self.batch.motions([self.hull])[:, 0].T.copy()
        self.touching = self.batch.touching(self.bodies).T
        (x, y, angle, speed_x, speed_y, spin), (_, right, left) = self.motion, self.touching
        # Lengths are in halves of the field, from where the hull is once it has landed.
        x, y = (x - WIDTH / 2) * (2 / WIDTH), (y - PAD_HEIGHT - 18 * PIXEL) * (2 / HEIGHT)
        speed_x, speed_y = speed_x * (WIDTH / 2 / FPS), speed_y * (HEIGHT / 2 / FPS)
        error = np.sqrt(x * x + y * y) + np.sqrt(speed_x * speed_x + speed_y * speed_y) + np.abs(angle)
        observations = np.array([x, y, speed_x, speed_y, angle, spin * (20 / FPS), right, left])
        return observations.T, 10.0 * right + 10.0 * left - 100 * error

    def judge(self, rewards: Floats) -> Flags:
        """A crash or leaving the picture costs 100, and coming to rest earns 100."""
        x, _, _, speed_x, speed_y, spin = self.motion
        at_rest = (speed_x * speed_x + speed_y * speed_y < REST_SPEED**2) & (np.abs(spin) < REST_SPIN)
        self.resting_steps = (self.resting_steps + 1) * at_rest
        self.failed |= self.touching[0] | (np.abs(x - WIDTH / 2) >= WIDTH / 2)
        landed: Flags = self.resting_steps >= REST_STEPS
        rewards[landed], rewards[self.failed] = 100, -100
        return self.failed | landed

    def view(self, world: World) -> Sequence[float]:
        """The whole field."""
        return 0, 0, WIDTH, HEIGHT


class Lander(SingleEnv):
    """One lander. Its keywords are `continuous` and `gravity`."""

    vector_type = LanderVector

    @property
    def continuous(self) -> bool:
        """Whether its actions are throttles. Gymnasium's `heuristic` asks for this."""
        return isinstance(self.action_space, spaces.Box)
