"""Gymnasium environments. Importing this registers `sweep2d/Lander-v0` and `sweep2d/Walker-v0`.

They have the observations, actions and rewards of Gymnasium's `LunarLander-v3` and `BipedalWalker-v3`, which Oleg
Klimov designed. For a task of your own, copy `lander.py` or `walker.py`.
"""

import gymnasium

from .base import BatchEnv, SingleEnv
from .lander import Lander, LanderVector
from .walker import Walker, WalkerVector

__all__ = ["BatchEnv", "Lander", "LanderVector", "SingleEnv", "Walker", "WalkerVector"]

for _name, _steps, _solved in [("Lander", 1000, 200), ("Walker", 1600, 300)]:
    gymnasium.register(
        f"sweep2d/{_name}-v0",
        entry_point=f"sweep2d.envs:{_name}",
        vector_entry_point=f"sweep2d.envs:{_name}Vector",
        max_episode_steps=_steps,
        reward_threshold=_solved,
    )
