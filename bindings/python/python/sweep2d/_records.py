"""Events and the hits of many rays, as NumPy record arrays. A body or a joint in them is its key."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Records: TypeAlias = np.recarray[Any, np.dtype[np.void]]

_WHEN: list[Any] = [("world", "i8"), ("step", "i8")]
_PAIR: list[Any] = [*_WHEN, ("a", "u8"), ("b", "u8"), ("shape_a", "i8"), ("shape_b", "i8")]
_PLACE: list[Any] = [("point", "f8", 2), ("normal", "f8", 2)]
_HIT: list[Any] = [*_PAIR, *_PLACE, ("speed", "f8"), ("impulse", "f8")]
_BODY: list[Any] = [*_WHEN, ("body", "u8")]
_BREAK: list[Any] = [*_WHEN, ("joint", "u8"), ("a", "u8"), ("b", "u8"), ("force", "f8"), ("torque", "f8")]

EVENT_TYPES = [np.dtype(fields) for fields in (_PAIR, _PAIR, _PAIR, _PAIR, _HIT, _BODY, _BODY, _BREAK)]
RAY_HIT = np.dtype([("body", "u8"), ("shape_number", "i8"), *_PLACE, ("distance", "f8")])


class Events(NamedTuple):
    """What happened in all the steps of the last call that stepped.

    Every record has `world`, an index in the batch, and `step`, the step count after the event. They are sorted by
    those, and then by key. A pair has the keys `a` and `b`, and the shapes' numbers `shape_a` and `shape_b`.
    """

    contact_begins: Records
    """Pairs that began to touch, of which one has `events`."""
    contact_ends: Records
    """Pairs that ceased to touch."""
    sensor_begins: Records
    """Pairs that began to overlap. `a` has the sensor."""
    sensor_ends: Records
    """Pairs that ceased to overlap."""
    hits: Records
    """Pairs that met at `hit_speed` or more, with `point`, `normal` from a to b, `speed` and `impulse`."""
    slept: Records
    """Each `body` that fell asleep."""
    woke: Records
    """Each `body` that woke."""
    broken_joints: Records
    """Each `joint` that broke, with its bodies `a` and `b`, and the greatest `force` and `torque` on it."""


class StepWarning(NamedTuple):
    """Something that a step could not simulate as asked."""

    world: int
    step: int
    kind: Literal["speed_capped", "edge_of_world", "crowded", "too_large_for_exact", "shape_too_large", "float_mode"]
    body: int | None
    """The key of the body that it is about, if any."""
    message: str


def read_events(lists: Sequence[NDArray[np.uint64]]) -> Events:
    """Views the engine's rows of words. Threads log a batch's worlds in any order, so they are sorted."""
    records = (words.view(kind) for words, kind in zip(lists, EVENT_TYPES, strict=True))
    return Events(*(each[np.argsort(each["world"], kind="stable")].view(np.recarray) for each in records))
