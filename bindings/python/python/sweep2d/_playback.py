"""Two ways to drive a world: by the frames of a game, and from a recording."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple, TypedDict

import numpy as np

from . import _engine
from ._body import Body
from ._values import Floats
from ._world import FilePath, World, engine_world, file_bytes, new_lineage

if TYPE_CHECKING:
    from typing_extensions import Unpack


class ClockOptions(TypedDict, total=False):
    """The keywords of a clock."""

    max_steps: int
    """The most steps in one frame. The rest are dropped."""
    time_scale: float
    """Simulated seconds for each real one."""
    paused: bool
    smoothing: Literal["interpolate", "extrapolate", "off"]


class Frame(NamedTuple):
    """What a clock did in one frame."""

    steps: int
    fraction: float
    """The time that is left over for the next frame, as a share of a step."""
    dropped: float
    """The seconds that were given up at the cap on steps."""


class Clock:
    """Runs a world's fixed steps as frames of any length pass, so that the result is the same at every frame rate."""

    def __init__(self, **options: Unpack[ClockOptions]) -> None:
        self._engine = _engine.Clock()
        self.change(**options)

    def change(self, **options: Unpack[ClockOptions]) -> None:
        """Changes some of its keywords."""
        self._engine.change(dict(options))

    @property
    def time_scale(self) -> float:
        """Simulated seconds for each real one."""
        return self._engine.pace()[0]

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self.change(time_scale=scale)

    @property
    def paused(self) -> bool:
        """Whether frames take no time."""
        return self._engine.pace()[1]

    @paused.setter
    def paused(self, paused: bool) -> None:
        self.change(paused=paused)

    def single_step(self) -> None:
        """Adds one step to the next frame, paused or not."""
        self._engine.single_step()

    def advance(self, world: World, seconds: float) -> Frame:
        """Runs the steps that are due after a frame of this length. A force is held for the time of the frame."""
        return Frame(*self._engine.advance(engine_world(world), seconds))

    def poses(self, world: World, bodies: Iterable[Body] | None = None) -> Floats:
        """The x, y and angle at which to draw each body now, between two steps: (bodies, 3)."""
        engine = engine_world(world)
        handles = engine.bodies() if bodies is None else Body._handles(bodies, world._lineage)
        return np.array(self._engine.poses(engine, handles), np.float64).reshape(-1, 3)


class Replay:
    """Plays a recording from `World.stop_recording` or `sweep2d run --record`, and checks the hash of every step."""

    def __init__(self, recording: FilePath | bytes) -> None:
        self._engine = _engine.Replay(file_bytes(recording))
        self._lineage = new_lineage()

    @property
    def frame(self) -> int:
        """How many steps have been played."""
        return self._engine.progress()[0]

    @property
    def frames(self) -> int:
        """How many steps it holds."""
        return self._engine.progress()[1]

    @property
    def is_complete(self) -> bool:
        """Whether the recording was stopped, and not cut off."""
        return self._engine.progress()[2]

    @property
    def notes(self) -> list[bytes]:
        """All that `World.record_note` added, among the notes that hold the names."""
        return self._engine.notes()

    @property
    def world(self) -> World:
        """A copy of the world as far as it has been played."""
        return World._of(self._engine.world(), self._lineage)

    def step(self) -> bool:
        """Plays the next step, and says whether there was one. A wrong hash is a `ValueError`."""
        return self._engine.step()

    def seek(self, frame: int) -> None:
        """Goes to just after this many steps, forwards or back."""
        self._engine.seek(frame)
