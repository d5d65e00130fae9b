"""Spreads a batch or a parameter sweep over a Ray cluster. Call `ray.init` first, with sweep2d installed on every node.

Results do not depend on how the work is split, or on whether a worker dies.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import ray

from .. import _batch
from .._world import World
from ._shards import ShardedBatch, check_connected

if TYPE_CHECKING:
    from .. import _engine

__all__ = ["Batch", "sweep"]

Parameter = TypeVar("Parameter")
Result = TypeVar("Result")


class Batch(_batch.Batch):
    """A `sweep2d.Batch` whose worlds live in Ray actors, each of which has one *shard* of them.

    By default there is a shard for each node. An actor asks for `cpus_per_shard`, and `max_threads` caps its threads.
    Each shard sends this process a snapshot once `snapshot_every` calls have changed it. If its actor dies, a new one
    takes that snapshot and repeats the calls since.

    `batch[index]` is a copy of a world, so editing it does not change the batch. A copy or a pickle of the batch has
    actors of its own.
    """

    def __init__(
        self,
        template: World | Iterable[World],
        count: int | None = None,
        *,
        max_threads: int | None = None,
        shards: int | None = None,
        cpus_per_shard: float = 1,
        snapshot_every: int = 1000,
    ) -> None:
        self._layout = shards, cpus_per_shard, snapshot_every
        super().__init__(template, count, max_threads=max_threads)

    def _start(self, templates: list[_engine.World], count: int) -> ShardedBatch:
        return ShardedBatch.start(templates, count, *self._layout)

    @property
    def actors(self) -> list[Any]:
        """The present actor of each shard."""
        return [shard.actor for shard in self._engine.shards]

    def close(self) -> None:
        """Ends its actors, as dropping it also does. Any later call starts them again."""
        self._engine.close()


def sweep(
    function: Callable[[Parameter], Result], parameters: Iterable[Parameter], *, chunk_size: int = 1
) -> list[Result]:
    """Returns `[function(each) for each in parameters]`, worked out on the cluster, `chunk_size` to a task.

    Worlds can be among the parameters and the results, and the function can hold one to copy. A task whose worker dies
    starts again. Each task has its own copy of the function, which should therefore not change what it holds.
    """
    check_connected()
    if chunk_size < 1:
        raise ValueError(f"chunk_size: expected 1 or more, found {chunk_size}")
    listed, shared = list(parameters), ray.put(function)
    chunks = (listed[first : first + chunk_size] for first in range(0, len(listed), chunk_size))
    return [result for results in ray.get([_apply.remote(shared, chunk) for chunk in chunks]) for result in results]


@ray.remote(scheduling_strategy="SPREAD")
def _apply(function: Any, parameters: list[Any]) -> list[Any]:
    return [function(each) for each in parameters]
