"""The engine's batch, cut into shards that Ray actors hold."""

from __future__ import annotations

import copy
import operator
import pickle
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
import ray
from numpy.typing import NDArray
from ray.exceptions import RayActorError

from .. import _engine
from .._records import EVENT_TYPES
from .._values import Flags, Floats

Call: TypeAlias = tuple[str, tuple[Any, ...]]
"""The name of a method of the engine's batch, and its arguments."""

MAX_RESTARTS = 3
"""How often one call restarts a shard. If it dies more often than that, the call is probably the cause."""


def check_connected() -> None:
    """Ray would otherwise start a cluster of its own, with defaults that reach out to the network."""
    if not ray.is_initialized():
        raise RuntimeError("call ray.init before using sweep2d.ray")


class Worker:
    """The actor of one shard."""

    def load(self, snapshot: bytes, calls: list[Call]) -> None:
        """Takes a snapshot, and repeats the calls since."""
        self.batch: _engine.Batch = pickle.loads(snapshot)
        for name, arguments in calls:
            getattr(self.batch, name)(*arguments)

    def call(self, name: str, arguments: tuple[Any, ...]) -> Any:
        """Returns a refusal in place of raising it, since Ray would wrap it."""
        try:
            return pickle.dumps(self.batch) if name == "snapshot" else getattr(self.batch, name)(*arguments)
        except ValueError as refusal:
            return refusal


class Shard:
    """Some worlds, with all that is needed to bring them back: a snapshot and the calls since."""

    def __init__(self, worlds: range, snapshot: bytes, cpus: float) -> None:
        self.worlds, self.snapshot, self.cpus = worlds, snapshot, cpus
        self.calls: list[Call] = []
        self.max_threads: int | None = None
        self.actor: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "calls": list(self.calls), "actor": None}

    def close(self) -> None:
        """Ends its actor. The next call starts another."""
        if self.actor is not None:
            ray.kill(self.actor)
        self.actor = None

    def send(self, call: Call) -> Any:
        """Starts a call, and returns a reference to its answer."""
        if self.actor is None:
            check_connected()
            self.actor = ray.remote(Worker).options(num_cpus=self.cpus, scheduling_strategy="SPREAD").remote()
            self.actor.load.remote(self.snapshot, [("set_max_threads", (self.max_threads,)), *self.calls])
        return self.actor.call.remote(*call)

    def receive(self, call: Call, answer: Any) -> Any:
        """Waits for the answer to a call, and makes the call again in a new actor if this one has died."""
        for _ in range(MAX_RESTARTS):
            try:
                return ray.get(answer)
            except RayActorError:
                self.close()
                answer = self.send(call)
        return ray.get(answer)


class ShardedBatch:
    """It has the methods of `_engine.Batch`. Each splits its arrays by world, and joins the answers."""

    def __init__(self, shards: list[Shard], snapshot_every: int) -> None:
        self.shards, self.snapshot_every = shards, snapshot_every

    @classmethod
    def start(
        cls, templates: list[_engine.World], count: int, shards: int | None, cpus: float, snapshot_every: int
    ) -> ShardedBatch:
        """Cuts `count` copies of one template, or one copy of each, into shards of nearly equal length."""
        check_connected()
        if shards is None:
            shards = max(1, sum(node["Alive"] and node["Resources"].get("CPU", 0) >= cpus for node in ray.nodes()))  # type: ignore[no-untyped-call]
        for name, value, least in (("count", count, 0), ("shards", shards, 1), ("snapshot_every", snapshot_every, 1)):
            if operator.index(value) < least:
                raise ValueError(f"{name}: expected {least} or more, found {value}")
        if len(templates) not in (1, count):
            raise ValueError(f"count: {count} worlds cannot be made from {len(templates)}")
        shards = max(1, min(shards, count))
        cut = [range(count * index // shards, count * (index + 1) // shards) for index in range(shards)]
        own = [templates if len(templates) == 1 else templates[worlds.start : worlds.stop] for worlds in cut]
        snapshots = [pickle.dumps(NewBatch(templates, len(worlds))) for templates, worlds in zip(own, cut, strict=True)]
        return cls(
            [Shard(worlds, snapshot, cpus) for worlds, snapshot in zip(cut, snapshots, strict=True)], snapshot_every
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return ShardedBatch, ([copy.copy(shard) for shard in self.shards], self.snapshot_every)

    def close(self) -> None:
        """Ends every actor."""
        for shard in self.shards:
            shard.close()

    def _ask_each(self, calls: Sequence[Call]) -> list[Any]:
        sent = [shard.send(call) for shard, call in zip(self.shards, calls, strict=True)]
        return [shard.receive(call, answer) for shard, call, answer in zip(self.shards, calls, sent, strict=True)]

    def _raise_refusal(self, answers: list[Any]) -> list[Any]:
        """A shard counts its worlds from 0, so the index in a refusal is corrected."""
        for shard, answer in zip(self.shards, answers, strict=True):
            if isinstance(answer, ValueError):
                place, _, cause = str(answer).partition(": ")
                index = place.removeprefix("world ")
                raise ValueError(f"world {shard.worlds[int(index)]}: {cause}") if index.isdigit() else answer
        return answers

    def _ask(self, name: str, *arguments: Any) -> list[Any]:
        return self._raise_refusal(self._ask_each([(name, arguments)] * len(self.shards)))

    def _change(self, name: str, arguments: Callable[[range], tuple[Any, ...]]) -> None:
        """Makes a call in every shard or in none. One that is closed comes back without the call."""
        calls = [(name, arguments(shard.worlds)) for shard in self.shards]
        if name == "step" and len(self.shards[0].calls) >= self.snapshot_every:
            self._take_snapshots()
        answers = None
        try:
            answers = self._ask_each(calls)
            self._raise_refusal(answers)
        except BaseException:
            for index, shard in enumerate(self.shards):
                if answers is None or name == "step" or not isinstance(answers[index], ValueError):
                    shard.close()
            raise
        for shard, call in zip(self.shards, calls, strict=True):
            shard.calls.append(call)

    def _take_snapshots(self) -> None:
        """This comes just before a step, since a snapshot does not hold the events of the step before it."""
        for shard, snapshot in zip(self.shards, self._ask("snapshot"), strict=True):
            shard.snapshot, shard.calls = snapshot, []

    def _rows(self, numbers: Floats, mask: Flags | None, worlds: range) -> Floats:
        """A copy of the rows of some worlds, in an array that has a row for each flag that is set."""
        selected = np.ones(self.shards[-1].worlds.stop, np.bool_) if mask is None else mask
        width = len(numbers) // max(1, int(np.count_nonzero(selected)))
        first, last = (width * np.count_nonzero(selected[:end]) for end in (worlds.start, worlds.stop))
        return numbers[first:last].copy()

    def world(self, index: int) -> Any:
        """A copy of one world."""
        shard = next(shard for shard in self.shards if index in shard.worlds)
        call = ("world", (index - shard.worlds.start,))
        return shard.receive(call, shard.send(call))

    def set_max_threads(self, threads: int | None) -> None:
        """A new actor is told too."""
        self._ask("set_max_threads", threads)
        for shard in self.shards:
            shard.max_threads = threads

    def step(self, steps: int) -> None:
        """All shards step at once."""
        self._change("step", lambda _: (steps,))

    def reset(self, mask: Flags | None, template: _engine.World | None) -> None:
        """The template is copied, since the call may be repeated later."""
        self._change("reset", lambda worlds: (flags_of(mask, worlds), template and template.copy()))

    def write(self, name: str, handles: list[int], numbers: Floats, mask: Flags | None) -> None:
        """Each shard gets its own rows."""
        self._change("write", lambda worlds: (name, handles, self._rows(numbers, mask, worlds), flags_of(mask, worlds)))

    def add_chains(self, body: int, points: Floats, segment: Any, mask: Flags | None) -> None:
        """Each shard gets its own rows."""
        kept = copy.deepcopy(segment)
        self._change(
            "add_chains", lambda worlds: (body, self._rows(points, mask, worlds), kept, flags_of(mask, worlds))
        )

    def read(self, name: str, handles: list[int] | None) -> NDArray[Any]:
        """With no handles, every shard reads those of the batch's first world."""
        if handles is None and self.shards[0].worlds:
            first = self.world(0)
            handles = first.joints(None) if name.startswith("joint") else first.bodies()
        return np.concatenate(self._ask("read", name, handles))

    def hashes_and_steps(self) -> NDArray[Any]:
        """Two numbers for each world."""
        return np.concatenate(self._ask("hashes_and_steps"))

    def cast_rays(self, starts: Floats, ends: Floats, options: dict[str, Any]) -> NDArray[Any]:
        """Each shard gets its own rays."""
        rays = [[self._rows(points, None, shard.worlds) for points in (starts, ends)] for shard in self.shards]
        return np.concatenate(self._raise_refusal(self._ask_each([("cast_rays", (*own, options)) for own in rays])))

    def events(self) -> list[NDArray[Any]]:
        """With the worlds counted through the whole batch."""
        answers = [[words.copy() for words in lists] for lists in self._ask("events")]
        for shard, lists in zip(self.shards, answers, strict=True):
            for words, kind in zip(lists, EVENT_TYPES, strict=True):
                words.view(kind)["world"] += shard.worlds.start
        return [np.concatenate(parts) for parts in zip(*answers, strict=True)]

    def warnings(self) -> list[tuple[Any, ...]]:
        """With the worlds counted through the whole batch."""
        answers = zip(self.shards, self._ask("warnings"), strict=True)
        return [(shard.worlds[index], *rest) for shard, warnings in answers for index, *rest in warnings]


class NewBatch:
    """Unpickles as a new batch of the engine's, so that its worlds are first made on the node that holds them."""

    def __init__(self, templates: list[_engine.World], count: int) -> None:
        self.arguments = templates, count

    def __reduce__(self) -> tuple[Any, ...]:
        return _engine.Batch, self.arguments


def flags_of(mask: Flags | None, worlds: range) -> Flags | None:
    """The flags of one shard's worlds."""
    return None if mask is None else mask[worlds.start : worlds.stop].copy()
