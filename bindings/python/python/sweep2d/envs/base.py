"""Episodes, seeding and rendering for any task that is written over a `Batch`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from .._batch import Batch
from .._values import Flags, Floats, flag_array, real_array
from .._world import World

Array: TypeAlias = NDArray[Any]
Info: TypeAlias = dict[str, Any]

FPS = 50


class BatchEnv(VectorEnv[Array, Array, Array]):
    """A vector environment with one world for each episode. A task gives the four methods that have no body here.

    By default an episode that has ended starts again in the next step, which ignores its action. With `autoreset_mode`
    disabled, call `reset(options={"reset_mask": ended})`. `make_batch` is called with the template and the count.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": FPS, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        template: World,
        observation_space: gymnasium.Space[Any],
        action_space: gymnasium.Space[Any],
        num_envs: int,
        *,
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        make_batch: Callable[[World, int], Batch] = Batch,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise ValueError(f"render_mode: expected None or 'rgb_array', found {render_mode!r}")
        if AutoresetMode(autoreset_mode) == AutoresetMode.SAME_STEP:
            raise ValueError("autoreset_mode: expected NEXT_STEP or DISABLED, found SAME_STEP")
        self.batch = make_batch(template, num_envs)
        self.num_envs, self.render_mode = num_envs, render_mode
        self.metadata = {**self.metadata, "autoreset_mode": AutoresetMode(autoreset_mode)}
        self.single_observation_space, self.single_action_space = observation_space, action_space
        self.observation_space = batch_space(observation_space, num_envs)
        self.action_space = batch_space(action_space, num_envs)
        self._max_steps = max_episode_steps or np.inf
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, np.bool_)
        self._potential: Floats | None = None

    def begin(self, mask: Flags) -> None:
        """Varies the worlds that have just been reset, with `self.np_random`."""
        raise NotImplementedError

    def act(self, actions: Floats) -> Floats:
        """Applies the actions to the worlds, and returns what each costs."""
        raise NotImplementedError

    def observe(self) -> tuple[Floats, Floats]:
        """Returns the observations, and each world's potential, whose rise is rewarded."""
        raise NotImplementedError

    def judge(self, rewards: Floats) -> Flags:
        """Returns which episodes are over after the last `observe`, and may overwrite their rewards."""
        raise NotImplementedError

    def view(self, world: World) -> Sequence[float] | None:
        """The left, bottom, right and top of what a picture of one world shows."""
        return None

    def _restart(self, mask: Flags) -> None:
        self.batch.reset(mask)
        self.begin(mask)
        self._steps[mask] = 0
        self._ended &= ~mask

    def reset(self, *, seed: int | Sequence[int] | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Starts every episode, or those in `options["reset_mask"]`. One generator serves all worlds."""
        if isinstance(seed, Sequence):
            seed = int(np.random.SeedSequence(seed).generate_state(1)[0])
        super().reset(seed=seed)
        mask = (options or {}).get("reset_mask") if self._potential is not None else None
        self._restart(
            np.ones(self.num_envs, np.bool_) if mask is None else flag_array("reset_mask", mask, self.num_envs)
        )
        observations, self._potential = self.observe()
        return observations.astype(np.float32, order="C"), {}

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Array, Array, Info]:
        """Takes one step in every world."""
        if self._potential is None:
            raise gymnasium.error.ResetNeeded("call reset before step")
        numbers = real_array("actions", actions, self.action_space.shape or ())
        if np.isnan(numbers).any():
            raise ValueError("actions: expected numbers, found NaN")
        costs = self.act(numbers)
        self.batch.step()
        self._steps += 1
        restarted = self._ended & (self.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP)
        if restarted.any():
            self._restart(restarted)
        observations, potential = self.observe()
        rewards, self._potential = potential - self._potential - costs, potential
        terminated = self.judge(rewards) & ~restarted
        truncated = self._steps >= self._max_steps
        rewards[restarted] = 0
        self._ended = terminated | truncated
        return observations.astype(np.float32, order="C"), rewards, terminated, truncated, {}

    def close_extras(self, **_: Any) -> None:
        """Ends the actors of a batch that is on a cluster."""
        self.batch.close()

    def render(self) -> tuple[Any, ...] | None:
        """A picture of each world, if there is a render mode."""
        if self.render_mode is None:
            return None
        return tuple(world.render(view=self.view(world), size=(600, 400), joints=False) for world in self.batch)


class SingleEnv(gymnasium.Env[Array, Any]):
    """An ordinary environment, which is a `BatchEnv` of one world. A subclass names that in `vector_type`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": FPS}  # noqa: RUF012
    vector_type: ClassVar[Callable[..., BatchEnv]]

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        self.vector = type(self).vector_type(
            1, render_mode=render_mode, autoreset_mode=AutoresetMode.DISABLED, **options
        )
        self.observation_space, self.action_space = (
            self.vector.single_observation_space,
            self.vector.single_action_space,
        )
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Starts an episode."""
        super().reset(seed=seed)
        self.vector.np_random = self.np_random
        return self.vector.reset()[0][0], {}

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        """Takes one step."""
        numbers = real_array("action", action, self.action_space.shape or ())
        observations, rewards, terminated, truncated, _ = self.vector.step(numbers[None])
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), {}

    def render(self) -> Any:
        """A picture of the world, if there is a render mode."""
        pictures = self.vector.render()
        return pictures and pictures[0]
