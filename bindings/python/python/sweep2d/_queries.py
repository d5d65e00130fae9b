"""Rays, casts and overlaps. They see every edit at once, and where shapes tie the lowest key wins."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from ._body import Body
from ._core import Core, Tag
from ._definitions import BodyKind, Definition
from ._shape import Shape
from ._values import Vec2, Vector

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _engine


class Filter(TypedDict, total=False):
    """The keywords of a query. By default it sees every enabled shape but sensors."""

    mask: int
    """The categories that it sees."""
    solids: bool
    sensors: bool
    kinds: Sequence[BodyKind]
    exclude: Body | None
    skip_inside: bool
    """Whether it passes through the shapes that it starts in, instead of hitting them at distance 0."""
    predicate: Callable[[Tag], bool]
    """A further test of each shape. It cannot use the world, and a batch takes none."""


class QueryHit(NamedTuple):
    """Where a query met a shape."""

    shape: Shape
    body: Body
    point: Vec2
    normal: Vec2
    """Out of the shape's surface."""
    distance: float


def engine_filter(owner: Any, filter: Filter) -> dict[str, Any]:
    """A filter with handles in place of objects."""
    options: dict[str, Any] = dict(filter)
    if isinstance(filter.get("kinds"), str):
        options["kinds"] = [filter["kinds"]]
    if filter.get("exclude") is not None:
        options["exclude"] = Body._handle(filter["exclude"], owner._lineage)
    if "predicate" in filter:
        options["predicate"] = lambda tag: filter["predicate"](owner._tag(tag))
    return options


class Queries(Core):
    """The queries of `World`."""

    __slots__ = ()

    def _hit(self, hit: _engine._Hit) -> QueryHit:
        tag, point, normal, distance = hit
        return QueryHit(self._shape(tag), self._body(tag[1]), Vec2(*point), Vec2(*normal), distance)

    def cast_ray(self, start: Vector, end: Vector, **filter: Unpack[Filter]) -> QueryHit | None:
        """The first shape that a ray meets."""
        hit = self._engine.cast_ray(start, end, engine_filter(self, filter))
        return hit and self._hit(hit)

    def cast_ray_any(self, start: Vector, end: Vector, **filter: Unpack[Filter]) -> bool:
        """Whether a ray meets anything."""
        return self._engine.cast_ray_any(start, end, engine_filter(self, filter))

    def cast_ray_all(self, start: Vector, end: Vector, **filter: Unpack[Filter]) -> list[QueryHit]:
        """Where a ray enters each shape on its way, nearest first."""
        return [self._hit(hit) for hit in self._engine.cast_ray_all(start, end, engine_filter(self, filter))]

    def cast_shape(
        self, shape: Definition, position: Vector, translation: Vector, angle: float = 0.0, **filter: Unpack[Filter]
    ) -> QueryHit | None:
        """The first thing that a shape would touch as it moves by `translation` without turning."""
        hit = self._engine.cast_shape(shape, position, translation, angle, engine_filter(self, filter))
        return hit and self._hit(hit)

    def closest_point(self, point: Vector, max_distance: float = math.inf, **filter: Unpack[Filter]) -> QueryHit | None:
        """The nearest place on any shape."""
        hit = self._engine.closest_point(point, max_distance, engine_filter(self, filter))
        return hit and self._hit(hit)

    def overlap_point(self, point: Vector, **filter: Unpack[Filter]) -> list[Shape]:
        """The shapes that contain a point, in key order."""
        return [self._shape(tag) for tag in self._engine.overlap_point(point, engine_filter(self, filter))]

    def overlap_box(self, corner: Vector, opposite: Vector, **filter: Unpack[Filter]) -> list[Shape]:
        """The shapes that touch an upright box, in key order."""
        return [self._shape(tag) for tag in self._engine.overlap_box(corner, opposite, engine_filter(self, filter))]

    def overlap_shape(
        self, shape: Definition, position: Vector, angle: float = 0.0, **filter: Unpack[Filter]
    ) -> list[Shape]:
        """The shapes that a shape would touch, in key order."""
        tags = self._engine.overlap_shape(shape, position, angle, engine_filter(self, filter))
        return [self._shape(tag) for tag in tags]
