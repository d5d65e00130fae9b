"""Trains PPO through Stable-Baselines3 on our lander and on Gymnasium's, and draws both learning curves.

    pip install stable-baselines3 matplotlib "gymnasium[box2d]"
    python examples/train_ppo.py curves.png

Two thirds of PPO's time is spent outside the environment, so this shows that the task is the same, and not its speed.
"""

import argparse
from typing import Any

import gymnasium
import numpy as np
import sweep2d.envs  # noqa: F401
import torch
from gymnasium.vector import AutoresetMode
from matplotlib.figure import Figure
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

ENVS, ROLLOUT = 16, 1024
LANDERS = ["sweep2d/Lander-v0", "LunarLander-v3"]


class Adapter(VecEnv):  # type: ignore[misc]
    """One of sweep2d's vector environments, as Stable-Baselines3 wants it: an ended episode starts again at once."""

    def __init__(self, name: str, count: int, seed: int) -> None:
        self.env, self.first_seed = gymnasium.make_vec(name, count, autoreset_mode=AutoresetMode.DISABLED), seed
        super().__init__(count, self.env.single_observation_space, self.env.single_action_space)

    def reset(self) -> Any:
        """Starts every episode."""
        return self.env.reset(seed=self.first_seed)[0]

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keeps the actions for `step_wait`."""
        self.actions = actions

    def step_wait(self) -> tuple[Any, ...]:
        """Takes the step."""
        observations, rewards, terminated, truncated, _ = self.env.step(self.actions)
        ended = terminated | truncated
        infos: list[dict[str, Any]] = [{} for _ in ended]
        for index in np.flatnonzero(ended):
            infos[index] = {"terminal_observation": observations[index], "TimeLimit.truncated": not terminated[index]}
        if ended.any():
            observations, _ = self.env.reset(options={"reset_mask": ended})
        return observations, rewards, ended, infos

    def close(self) -> None:
        """Closes the environment."""
        self.env.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        """All worlds share their attributes."""
        return [getattr(self.env, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        """All worlds share their attributes."""
        setattr(self.env, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> list[Any]:
        """Calls a method once, for all worlds."""
        return [getattr(self.env, method_name)(*args, **kwargs)] * len(self._get_indices(indices))

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """No world has a wrapper of its own."""
        return [False for _ in self._get_indices(indices)]


def make(name: str, seed: int) -> Any:
    """A lander that logs its episodes."""
    return VecMonitor(Adapter(name, ENVS, seed)) if name.startswith("sweep2d") else make_vec_env(name, ENVS, seed=seed)


def train(name: str, steps: int) -> tuple[Any, list[tuple[int, float]]]:
    """The agent, and after each rollout the mean return of the last 100 episodes."""
    model = PPO("MlpPolicy", make(name, 0), n_steps=ROLLOUT, batch_size=256, n_epochs=8, gamma=0.999, gae_lambda=0.98,
                ent_coef=0.01, learning_rate=6e-4, seed=0)  # fmt: skip
    curve = []
    while model.num_timesteps < steps:
        model.learn(ENVS * ROLLOUT, reset_num_timesteps=False)
        curve.append((model.num_timesteps, float(np.mean([episode["r"] for episode in model.ep_info_buffer]))))
    return model, curve


def main() -> None:
    """Trains on each lander, and tries each agent on both."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture")
    parser.add_argument("--steps", type=int, default=1_500_000)
    options = parser.parse_args()
    torch.set_num_threads(1)
    figure = Figure((7, 3.5), layout="constrained")
    axes = figure.subplots()
    for name in LANDERS:
        model, curve = train(name, options.steps)
        axes.plot(*zip(*curve, strict=True), label=name)
        for other in LANDERS:
            mean, deviation = evaluate_policy(model, make(other, 1000), 100)
            print(f"Trained on {name}, tried on {other}: {mean:.0f} ± {deviation:.0f}", flush=True)
    axes.axhline(200, color="grey", linestyle=":", label="solved")
    axes.set(xlabel="Steps", ylabel="Mean return of the last 100 episodes")
    axes.legend()
    figure.savefig(options.picture)


if __name__ == "__main__":
    main()
