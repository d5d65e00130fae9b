"""What every part of `World` needs: the engine's world, and Python's objects for its handles."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from ._body import Body
from ._handles import Lineage
from ._shape import Shape

if TYPE_CHECKING:
    from ._engine import World as EngineWorld
    from ._engine import _Tag as EngineTag
    from ._world import World


class Tag(NamedTuple):
    """A shape as a hook or a predicate gets it. Those cannot use the world, so here is what they may need to know."""

    shape: Shape
    body: Body
    key: int
    """The body's key."""
    number: int
    """The shape's number within its body."""
    user_data: int
    body_data: int
    """The body's user data."""


class Core:
    """The base of `World`."""

    __slots__ = ()
    _engine: EngineWorld
    _lineage: Lineage

    def _body(self, handle: int) -> Body:
        return Body(cast("World", self), handle)

    def _shape(self, tag: EngineTag) -> Shape:
        return Shape(cast("World", self), tag[0], tag[1])

    def _tag(self, tag: EngineTag) -> Tag:
        return Tag(self._shape(tag), self._body(tag[1]), *tag[2:])

    def _id(self, body: Body) -> int:
        return Body._handle(body, self._lineage)
