"""Teaches the walker to walk by an evolution strategy, with a world for each member of the population, and films it.

    pip install pillow
    python examples/evolve_walker.py walker.gif

The method is that of Salimans, Ho, Chen, Sidor and Sutskever (2017): mirrored noise on the weights of a small network,
and a step along the noise weighted by the rank of its return.
"""

import argparse

import gymnasium
import numpy as np
import sweep2d.envs  # noqa: F401
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[np.float64]

POPULATION, NOISE, LEARNING_RATE = 192, 0.1, 0.03
INPUTS, HIDDEN, OUTPUTS = 25, 24, 4
WEIGHTS = (INPUTS + OUTPUTS) * HIDDEN


def act(weights: Array, observations: Array) -> Array:
    """Each row of weights is a network with one hidden layer, and acts on its own row of observations."""
    first = weights[:, : INPUTS * HIDDEN].reshape(-1, INPUTS, HIDDEN)
    second = weights[:, INPUTS * HIDDEN :].reshape(-1, HIDDEN, OUTPUTS)
    inputs = np.column_stack([observations, np.ones(len(observations))])[:, None].astype(weights.dtype)
    actions: Array = np.tanh(np.tanh(inputs @ first) @ second)[:, 0]
    return actions


def returns_of(weights: Array, steps: int, seed: int, fall_cost: float = 100) -> Array:
    """The return of one episode of each network."""
    env = gymnasium.make_vec("sweep2d/Walker-v0", len(weights))
    observations, _ = env.reset(seed=seed)
    returns, running = np.zeros(len(weights)), np.ones(len(weights), bool)
    for _ in range(steps):
        observations, rewards, terminated, _, _ = env.step(act(weights, observations))
        returns += np.where(rewards == -100, -fall_cost, rewards) * running
        running &= ~terminated
        if not running.any():
            break
    return returns


def evolve(generations: int) -> Array:
    """Early episodes are short and falls cheap, since a walker that fears falling only learns to stand still."""
    random = np.random.default_rng(0)
    weights, momentum = 0.1 * random.normal(size=WEIGHTS), np.zeros(WEIGHTS)
    for generation in range(generations):
        progress, noise = generation / generations, random.normal(size=(POPULATION // 2, WEIGHTS))
        noise = np.concatenate([noise, -noise])
        returns = returns_of(
            (weights + NOISE * noise).astype(np.float32), int(200 + 600 * progress), generation, 30 * progress
        )
        ranks = returns.argsort().argsort() / (POPULATION - 1) - 0.5
        momentum = 0.8 * momentum + ranks @ noise
        weights += LEARNING_RATE * (1 - 0.7 * progress) * momentum / momentum.std()
        if generation % 20 == 0:
            print(f"Generation {generation}: mean return {returns.mean():.0f}", flush=True)
    return weights


def film(weights: Array, path: str) -> None:
    """Writes the first eight seconds of one episode."""
    env, frames = gymnasium.make("sweep2d/Walker-v0", render_mode="rgb_array"), []
    observation, _ = env.reset(seed=0)
    for step in range(400):
        observation, *_ = env.step(act(weights[None], observation[None])[0])
        if step % 2 == 0:
            frames.append(Image.fromarray(np.array(env.render())).crop((0, 180, 480, 360)))
    frames = [frame.quantize(palette=frames[0].quantize(16), dither=Image.Dither.NONE) for frame in frames]
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=40, loop=0)


def main() -> None:
    """Trains, tries the result on 100 new grounds, and films it."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gif")
    parser.add_argument("--generations", type=int, default=200)
    options = parser.parse_args()
    weights = evolve(options.generations)
    returns = returns_of(np.tile(weights, (100, 1)), 1600, seed=10**6)
    print(f"Over 100 whole episodes: {returns.mean():.0f} ± {returns.std():.0f}")
    film(weights, options.gif)


if __name__ == "__main__":
    main()
