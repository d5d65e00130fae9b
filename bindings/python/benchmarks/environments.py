"""Steps a second of our environments and of EnvPool's, with random actions and resets, in turns within one run.

python benchmarks/environments.py [--envs 1024] [--rounds 5] [--seconds 1]
"""

import argparse
import functools
import statistics
import time
from typing import Any

import envpool
import gymnasium
import numpy as np
import sweep2d
import sweep2d.envs

TASKS = {"sweep2d/Lander-v0": "LunarLander-v3", "sweep2d/Walker-v0": "BipedalWalker-v3"}
RIVAL_SIZES = (64, 1024)
"""EnvPool is run at each of these numbers of environments, and its best counts."""
WARM_UP_STEPS = 150
"""By then the first episodes have ended, so resets and contacts are as common as they will be."""


class Runner:
    """A vector environment that has been warmed up."""

    def __init__(self, env: Any, space: gymnasium.Space[Any], count: int) -> None:
        self.env, self.space, self.count, self.random = env, space, count, np.random.default_rng(0)
        env.reset()
        for _ in range(WARM_UP_STEPS):
            self.step()

    def step(self) -> None:
        """Takes one step with new random actions."""
        if isinstance(self.space, gymnasium.spaces.Discrete):
            self.env.step(self.random.integers(self.space.n, size=self.count, dtype=np.int32))
        else:
            self.env.step(2 * self.random.random((self.count, *(self.space.shape or ())), np.float32) - 1)

    def rate(self, seconds: float) -> float:
        """Steps of one environment a second."""
        start, steps = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < seconds:
            self.step()
            steps += self.count
        return steps / elapsed


def ours(name: str, count: int, threads: int) -> Runner:
    """One of our environments on this many threads."""
    env = gymnasium.make_vec(name, count, make_batch=functools.partial(sweep2d.Batch, max_threads=threads))
    return Runner(env, env.single_action_space, count)


def rival(name: str, count: int) -> Runner:
    """One of EnvPool's on one thread."""
    env = envpool.make(name, "gymnasium", num_envs=count, num_threads=1)
    return Runner(env, env.action_space, count)


def spread(ratios: list[float]) -> str:
    """The median, with the least and the greatest."""
    return f"{statistics.median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"


def main() -> None:
    """Prints the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--envs", type=int, default=1024)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1.0)
    options = parser.parse_args()
    print("| Task | EnvPool | sweep2d | Ratio | On two threads | Two over one |\n|---|--:|--:|--:|--:|--:|")
    for name, rival_name in TASKS.items():
        runners = [
            ours(name, options.envs, 1),
            ours(name, options.envs, 2),
            *(rival(rival_name, n) for n in RIVAL_SIZES),
        ]
        rates = np.array([[runner.rate(options.seconds) for runner in runners] for _ in range(options.rounds)])
        one, two, theirs = rates[:, 0], rates[:, 1], rates[:, 2 + np.median(rates[:, 2:], axis=0).argmax()]
        print(
            f"| {name} | {np.median(theirs):,.0f} | {np.median(one):,.0f} | {spread(list(one / theirs))} "
            f"| {np.median(two):,.0f} | {spread(list(two / one))} |"
        )


if __name__ == "__main__":
    main()
