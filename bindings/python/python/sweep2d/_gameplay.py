"""Explosions, grabs, characters, cuts and ropes."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, TypedDict, cast

import numpy as np

from ._body import Body
from ._definitions import Definition
from ._joint import Joint
from ._queries import Queries, QueryHit
from ._shape import Shape
from ._values import Floats, Vec2, Vector

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _engine
    from ._world import World


class ExplosionOptions(TypedDict, total=False):
    """The keywords of an explosion: how far beyond its radius it fades to nothing, and the categories that it moves."""

    falloff: float
    mask: int


class CharacterOptions(TypedDict, total=False):
    """The keywords of a character's move, as in the manual's page on characters."""

    up: Vector
    top_down: bool
    max_slope: float
    step_height: float
    snap_distance: float
    skin: float
    push_force: float | None
    weight: float
    drop_through: bool
    events: bool


class CarveOptions(TypedDict, total=False):
    """The keywords of a carve: the cutter's angle, and whether what it cuts off a static body becomes dynamic."""

    angle: float
    detach: bool


class RopeOptions(TypedDict, total=False):
    """The keywords of a rope, as in the manual's page on joints."""

    anchor_a: Vector
    anchor_b: Vector
    links: int | None
    radius: float | None
    mass: float | None
    friction: float
    category: int
    mask: int
    group: int
    key: int | None
    user_data: int


class Grab(NamedTuple):
    """A hold on a body."""

    anchor: Vec2
    """In the body's frame."""
    target: Vec2
    max_force: float | None


class Movement(NamedTuple):
    """The result of moving a character."""

    translation: Vec2
    """How far it goes in the next step."""
    carried: Vec2
    """The part of that which comes from the platform or conveyor under it."""
    ground: QueryHit | None
    wall: QueryHit | None
    ceiling: QueryHit | None
    squeezed: bool
    """Whether it overlaps something and has no room to get out."""
    crowded: bool
    """Whether it passed through other characters, because it overlaps so many."""
    touched: list[QueryHit]
    """All that it met on its way or touches at its end."""


class CutReport(NamedTuple):
    """What a carve, a slice or a shatter did to a body."""

    pieces: list[Body]
    """The new bodies, the largest first. The body itself is not among them."""
    removed_shapes: list[Shape]
    added_shapes: list[Shape]
    area: float
    """How much it lost to a cutter."""
    destroyed: bool
    """Whether nothing was left, so that it was removed."""


class Rope:
    """A rope that collides and wraps round corners, from `World.add_rope`."""

    def __init__(self, world: World, parts: _engine.Rope) -> None:
        self.world = world
        self._parts = parts

    @property
    def links(self) -> list[Body]:
        """Its links, from a to b."""
        return [Body(self.world, link) for link in self._parts.links()]

    @property
    def hinges(self) -> list[Joint]:
        """Its hinges, from a to b. The force of any is the rope's tension."""
        return [Joint(self.world, hinge) for hinge in self._parts.hinges()]

    @property
    def length(self) -> float:
        """Its length when taut. To reel it, change this a little before each step."""
        return self.world._engine.rope_length(self._parts)

    @length.setter
    def length(self, length: float) -> None:
        self.world._engine.set_rope_length(self._parts, length)

    @property
    def strands(self) -> list[Floats]:
        """The points of each unbroken stretch, for drawing. A whole rope has one."""
        return [np.array(strand) for strand in self.world._engine.rope_strands(self._parts)]


class Gameplay(Queries):
    """The helpers for games of `World`."""

    __slots__ = ()

    def explode(
        self, center: Vector, radius: float, strength: float, **options: Unpack[ExplosionOptions]
    ) -> list[Body]:
        """Gives each shape in reach an impulse of `strength` for each unit of its width. Returns what it moved."""
        moved = self._engine.explode({"center": center, "radius": radius, "strength": strength, **options})
        return [self._body(body) for body in moved]

    def grab(self, body: Body, point: Vector) -> None:
        """Takes hold of a body at a point in the world, as with a mouse."""
        self._engine.grab(self._id(body), point)

    def drag(self, body: Body, target: Vector) -> None:
        """Moves the target of a body's grab."""
        self._engine.drag(self._id(body), target)

    def set_grab_force(self, body: Body, max_force: float | None) -> None:
        """Caps the force of a body's grab."""
        self._engine.set_grab_force(self._id(body), max_force)

    def release(self, body: Body) -> bool:
        """Lets go of a body, and says whether it was held."""
        return self._engine.release(self._id(body))

    @property
    def grabs(self) -> dict[Body, Grab]:
        """The bodies that are held."""
        return {self._body(body): Grab(Vec2(*at), Vec2(*to), force) for body, at, to, force in self._engine.grabs()}

    def move_character(
        self, body: Body, desired: Vector, *, extend: bool = False, **options: Unpack[CharacterOptions]
    ) -> Movement:
        """Moves a kinematic body in the next step, by as much of `desired` as there is room for.

        With `extend`, it goes on from where an earlier move in this step has sent it, as for a knock-back.
        """
        moved = self._engine.move_character(self._id(body), desired, bool(extend), dict(options))
        translation, carried, met, squeezed, crowded, touched = moved
        ground, wall, ceiling = (hit and self._hit(hit) for hit in met)
        hits = [self._hit(hit) for hit in touched]
        return Movement(Vec2(*translation), Vec2(*carried), ground, wall, ceiling, squeezed, crowded, hits)

    def _cut(self, body: Body, cut: _engine._Cut) -> CutReport:
        pieces, removed, added, area, destroyed = cut
        gone, new = ([Shape(cast("World", self), shape, body._id) for shape in shapes] for shapes in (removed, added))
        return CutReport([self._body(piece) for piece in pieces], gone, new, area, destroyed)

    def carve(self, body: Body, shape: Definition, position: Vector, **options: Unpack[CarveOptions]) -> CutReport:
        """Takes a shape at a place in the world out of a body."""
        return self._cut(body, self._engine.carve(self._id(body), shape, position, dict(options)))

    def slice(self, body: Body, start: Vector, end: Vector) -> CutReport:
        """Cuts a body along a line in the world."""
        return self._cut(body, self._engine.slice(self._id(body), start, end))

    def shatter(self, body: Body, point: Vector, pieces: int) -> CutReport:
        """Breaks a body into pieces, which are smaller near a point in the world."""
        return self._cut(body, self._engine.shatter(self._id(body), point, pieces))

    def add_rope(self, a: Body, b: Body, **options: Unpack[RopeOptions]) -> Rope:
        """Adds a rope that is hooked to `a` and held by `b`."""
        return Rope(cast("World", self), self._engine.add_rope(self._id(a), self._id(b), dict(options)))
