"""Walk on two legs over rolling ground.

The observations are the hull's angle, spin and velocity; for each leg, the angles and speeds of its hip and knee and
whether its shin touches; and ten distances to the ground. An action is the torque of each hip and knee, from -1 to 1.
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
HULL = np.array([(-30, 9), (6, 9), (34, 1), (34, -8), (-30, -8)]) * PIXEL
HIP, LIMB = -8 * PIXEL, 34 * PIXEL
"""The hips' height on the hull, and the length of a thigh or a shin."""
MAX_TORQUE, MAX_SPEEDS = 80, np.array([4, 6, 4, 6])
JOINT_ZEROS = np.array([-0.05, -1, 0.05, -1])
"""The angles of the hips and knees that are observed as 0."""

GROUND_HEIGHT = 100 * PIXEL
GROUND_X = np.arange(201) * 14 * PIXEL
FLAT_POINTS, START, FINISH = 21, GROUND_X[10], GROUND_X[190]
GROUNDS_AT_ONCE = 256
STRETCH = 25
"""The ground is laid this many segments at a time as it comes into sight, since most walkers fall near the start."""

LIDAR_RANGE = 160 * PIXEL
LIDAR = LIDAR_RANGE * np.array([(np.sin(angle), -np.cos(angle)) for angle in 0.15 * np.arange(10)])


def rolling_grounds(random: np.random.Generator, count: int) -> Floats:
    """The heights of some grounds. The slope wanders, is drawn back to the first height, and now and then pauses."""
    heights, slope = np.full((len(GROUND_X), count), GROUND_HEIGHT), np.zeros(count)
    bumps, pauses = random.uniform(-PIXEL, PIXEL, heights.shape), random.random(heights.shape) < 1 / 7
    for at in range(FLAT_POINTS, len(GROUND_X)):
        slope = np.where(pauses[at], slope, 0.8 * slope + 0.01 * np.sign(GROUND_HEIGHT - heights[at - 1]) + bumps[at])
        heights[at] = heights[at - 1] + slope * ~pauses[at]
    return heights.T


class WalkerVector(BatchEnv):
    """Many walkers. Further keywords are those of `BatchEnv`."""

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        world = World(dt=1 / FPS, solver="fast")
        self.ground = world.add_body(kind="static")
        start = complex(START, GROUND_HEIGHT + 2 * LIMB - HIP + 0.01)
        hull = polygon(HULL, density=5, friction=0.1, group=-1)
        self.hull = world.add_body(position=(start.real, start.imag), shapes=[hull])
        self.shins, self.joints = [], []
        # It starts on its feet with its knees slightly bent. Vectors are complex numbers, so that `exp` turns them.
        for zero, lean in ((JOINT_ZEROS[0], 0.04), (JOINT_ZEROS[2], 0.08)):
            parent, anchor, top = self.hull, HIP, start + 1j * HIP
            for width, angle, limits in ((8, lean, (zero - 0.8, zero + 1.1)), (6.4, lean - 0.14, (-1.6, -0.1))):
                down = -1j * LIMB * np.exp(1j * angle)
                middle, shape = top + down / 2, box(width * PIXEL, LIMB, friction=0.2, group=-1)
                limb = world.add_body(position=(middle.real, middle.imag), angle=angle, shapes=[shape])
                joint = world.add_joint(
                    "revolute", parent, limb, anchor_a=(0, anchor), anchor_b=(0, LIMB / 2), limits=limits
                )
                self.joints.append(joint)
                parent, anchor, top = limb, -LIMB / 2, top + down
            self.shins.append(parent)

        low = np.array([-np.pi, -5, -5, -5] + 2 * [-np.pi, -5, -np.pi, -5, 0] + 10 * [-1], np.float32)
        observations = spaces.Box(low, np.where(low == 0, np.float32(5), -low))
        super().__init__(world, observations, spaces.Box(-1, 1, (4,), np.float32), num_envs, **options)
        self.mass = self.hull.mass
        self.sight = 600 * PIXEL if self.render_mode else LIDAR_RANGE
        self.spare_grounds, self.grounds = np.empty((0, len(GROUND_X))), np.empty((num_envs, len(GROUND_X)))
        self.laid = np.zeros(num_envs, np.intp)

    def begin(self, mask: Flags) -> None:
        """Draws new ground, and nudges the hull. Grounds are made many at once, which costs NumPy no more than one."""
        new = self.batch.only(mask)
        if len(new) == self.num_envs or len(new) > len(self.spare_grounds):
            spare = 0 if len(new) == self.num_envs else GROUNDS_AT_ONCE
            self.spare_grounds = rolling_grounds(self.np_random, len(new) + spare)
        self.grounds[mask], self.spare_grounds = np.split(self.spare_grounds, [len(new)])
        self.laid[mask] = 0
        new.set_velocities([self.hull], self.np_random.uniform(-5, 5, (len(new), 1, 1)) * (1 / self.mass / FPS, 0))

    def lay_ground(self, x: Floats) -> None:
        """Lays the ground as far as it can be seen from `x`."""
        while (short := GROUND_X[self.laid] < np.minimum(x + self.sight, GROUND_X[-1])).any():
            stretch = self.laid[short, None] + np.arange(STRETCH + 1)
            points = np.stack([GROUND_X[stretch], self.grounds[np.flatnonzero(short)[:, None], stretch]], axis=-1)
            self.batch.only(short).add_chains(self.ground, points, friction=2.5)
            self.laid[short] += STRETCH

    def act(self, actions: Floats) -> Floats:
        """Each motor aims for its top speed, with as much torque as the action gives it."""
        torques = MAX_TORQUE * np.minimum(np.abs(actions), 1)
        self.batch.set_motors(self.joints, np.stack([MAX_SPEEDS * np.sign(actions), torques], axis=-1))
        costs: Floats = 0.00035 * np.einsum("ij->i", torques)
        return costs

    def observe(self) -> tuple[Floats, Floats]:
        """It is better to be far along, with the hull level."""
        motion = self.batch.motions([self.hull])[:, 0]
        self.x, _, angle, speed_x, speed_y, spin = motion.T
        self.lay_ground(self.x)
        self.fallen, *shins = self.batch.touching([self.hull, *self.shins]).T
        angles = (self.batch.joint_angles(self.joints) - JOINT_ZEROS).T
        speeds = (self.batch.joint_spins(self.joints) / MAX_SPEEDS).T
        starts = np.repeat(motion[:, None, :2], len(LIDAR), axis=1)
        distances = self.batch.cast_rays(starts, starts + LIDAR, kinds=["static"]).distance.T

        hull = [angle, spin * (2 / FPS), speed_x * (6 / FPS), speed_y * (4 / FPS)]
        legs = [
            (angles[hip], speeds[hip], angles[hip + 1], speeds[hip + 1], shin)
            for hip, shin in zip((0, 2), shins, strict=True)
        ]
        observations = np.array([*hull, *legs[0], *legs[1], *np.minimum(distances * (1 / LIDAR_RANGE), 1)])
        return observations.T, 130 * PIXEL * self.x - 5 * np.abs(angle)

    def judge(self, rewards: Floats) -> Flags:
        """A fall, or backing off the ground, costs 100. The episode also ends at the finish."""
        failed = self.fallen | (self.x < 0)
        rewards[failed] = -100
        ended: Flags = failed | (self.x > FINISH)
        return ended

    def view(self, world: World) -> Sequence[float]:
        """It follows the hull."""
        left = world.body(self.hull).position.x - 4
        return left, 0, left + 600 * PIXEL, 400 * PIXEL


class Walker(SingleEnv):
    """One walker."""

    vector_type = WalkerVector
