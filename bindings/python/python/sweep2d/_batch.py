"""Many worlds in one call."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._body import Body
from ._bulk import BulkReads, BulkWrites
from ._definitions import LineOptions, segment
from ._values import Flags, Floats, flag_array, real_array
from ._world import World, engine_world

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


class Selection(BulkWrites):
    """Some worlds of a batch, from `Batch.only`. The first axis of each array is for these worlds alone."""

    __slots__ = ("_engine", "_lineage", "_mask", "_worlds_axis")
    _engine: Any

    def __init__(self, batch: Batch, mask: Flags | None) -> None:
        self._engine, self._lineage, self._mask = batch._engine, batch._lineage, mask
        self._worlds_axis = batch._worlds_axis if mask is None else (int(np.count_nonzero(mask)),)

    def __len__(self) -> int:
        return self._worlds_axis[0]

    def _write_numbers(self, quantity: str, handles: list[int], numbers: Floats) -> None:
        self._engine.write(quantity, handles, numbers, self._mask)

    def add_chains(self, body: Body, points: ArrayLike, **options: Unpack[LineOptions]) -> None:
        """Gives a body an open chain of its own in each world, as terrain. The shape is (worlds, points, 2)."""
        numbers = real_array("points", points, (len(self), None, 2)).ravel()
        model = segment((0, 0), (1, 0), **options)
        self._engine.add_chains(Body._handle(body, self._lineage), numbers, model, self._mask)


class Batch(Selection, BulkReads):
    """Many worlds, which step together on all cores. Each gets the bits that it would get alone.

    It holds `count` copies of one world, or one copy of each of several that were built by the same calls. A body or a
    joint of those names its counterpart in every copy. The arrays of `World` gain a first axis, for the worlds.
    """

    __slots__ = ("__weakref__", "_max_threads")
    _max_threads: int | None

    def __init__(
        self, template: World | Iterable[World], count: int | None = None, *, max_threads: int | None = None
    ) -> None:
        templates = [template] if isinstance(template, World) else list(template)
        engines = [engine_world(world) for world in templates]
        count = len(templates) if count is None else count
        self._engine, self._mask = self._start(engines, count), None
        self._worlds_axis = (operator.index(count),)
        self._lineage = (
            templates[0]._lineage.union(*(world._lineage for world in templates)) if templates else frozenset()
        )
        self.max_threads = max_threads

    def _start(self, templates: list[_engine.World], count: int) -> Any:
        return _engine.Batch(templates, count)

    def __getitem__(self, index: int) -> World:
        """One of its worlds. What you do to it is done in the batch. Its `events` are those of its last step only."""
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"a batch of {len(self)} worlds has no world {index}")
        return World._of(self._engine.world(operator.index(index) % len(self)), self._lineage)

    def __iter__(self) -> Iterator[World]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        return f"<Batch of {len(self)} worlds>"

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.copy()

    def __getstate__(self) -> dict[str, Any]:
        names = *Selection.__slots__, "_max_threads", *getattr(self, "__dict__", ())
        return {name: getattr(self, name) for name in names}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self.max_threads = self._max_threads

    def copy(self) -> Self:
        """A batch that goes on as this one would."""
        copy, (make, arguments) = object.__new__(type(self)), self._engine.__reduce__()
        copy.__setstate__({**self.__getstate__(), "_engine": make(*arguments)})
        return copy

    @property
    def max_threads(self) -> int | None:
        """The most threads that its calls use, or `None` for all cores. It changes no result."""
        return self._max_threads

    @max_threads.setter
    def max_threads(self, threads: int | None) -> None:
        self._engine.set_max_threads(threads)
        self._max_threads = threads

    def step(self, steps: int = 1) -> None:
        """Takes steps in every world, with the interpreter's lock released."""
        self._engine.step(steps)

    def reset(self, mask: ArrayLike | None = None, template: World | None = None) -> None:
        """Puts the worlds whose flags are set, or all, back as they began, or makes them copies of `template`."""
        flags = None if mask is None else flag_array("mask", mask, len(self))
        self._engine.reset(flags, None if template is None else engine_world(template))
        if template is not None:
            self._lineage |= template._lineage

    def only(self, mask: ArrayLike) -> Selection:
        """The worlds whose flags are set, to write to."""
        return Selection(self, flag_array("mask", mask, len(self)))

    def close(self) -> None:
        """Frees what it holds outside this process. Only `sweep2d.ray.Batch` has any."""

    def hashes(self) -> NDArray[np.uint64]:
        """Each world's hash."""
        return np.array(self._engine.hashes_and_steps()[0::2], np.uint64)

    def step_counts(self) -> NDArray[np.int64]:
        """How many steps each world has taken. A reset puts that back too."""
        return np.array(self._engine.hashes_and_steps()[1::2], np.int64)
