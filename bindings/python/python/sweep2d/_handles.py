"""What bodies, shapes and joints have in common: a handle into a world, and properties that are read through it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast, overload

from ._values import Vec2

if TYPE_CHECKING:
    from typing_extensions import Self

    from ._world import World

Got = TypeVar("Got")
Given = TypeVar("Given")

Lineage = frozenset[int]
"""Random numbers for the worlds whose handles a world takes: the one that it was copied from, or itself."""


class Handle:
    """Names one thing in a world and in that world's copies. Once the thing is gone, any use is a `ValueError`."""

    __slots__ = ("_id", "world")

    def __init__(self, world: World, handle: int) -> None:
        self.world = world
        """The world that it reads and edits."""
        self._id = handle

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, type(self)):
            return NotImplemented
        return self._id == other._id and not self.world._lineage.isdisjoint(other.world._lineage)

    def __hash__(self) -> int:
        return hash(self._id)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.world, self._id)

    def _keys(self) -> dict[str, Any]:
        raise NotImplementedError

    def _set_key(self, key: str, value: Any) -> None:
        raise NotImplementedError

    @classmethod
    def _handle(cls, thing: Any, lineage: Lineage) -> int:
        """The engine's handle of something that must be of this class, and from a world of this lineage."""
        if not isinstance(thing, cls):
            raise TypeError(f"expected a {cls.__name__}, found {type(thing).__name__}")
        if thing.world._lineage is not lineage and lineage.isdisjoint(thing.world._lineage):
            raise ValueError(f"the {cls.__name__.lower()} is from an unrelated world")
        return thing._id

    @classmethod
    def _handles(cls, things: Iterable[Any], lineage: Lineage) -> list[int]:
        if isinstance(things, cls):
            raise TypeError(f"expected a list, found one {cls.__name__}")
        return [cls._handle(thing, lineage) for thing in things]


class Property(Generic[Got, Given]):
    """A property that is a key of its owner's definition."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, thing: None, owner: type) -> Self: ...
    @overload
    def __get__(self, thing: Handle, owner: type) -> Got: ...
    def __get__(self, thing: Handle | None, owner: type) -> Self | Got:
        return self if thing is None else cast(Got, self.read(thing))

    def __set__(self, thing: Handle, value: Given) -> None:
        thing._set_key(self.name, value)

    def read(self, thing: Handle) -> Any:
        """The key's value, or `None` if this kind of thing has no such key."""
        value = thing._keys().get(self.name)
        return Vec2(*map(float, value)) if isinstance(value, list) else value
