"""A shape in a world."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from ._definitions import Definition
from ._handles import Handle, Property
from ._values import Vec2, Vector

if TYPE_CHECKING:
    from ._body import Body
    from ._world import World


class Shape(Handle):
    """A shape, from `Body.shapes` or a query. After an edit it keeps its contacts, and its body's mass is updated."""

    __slots__ = ("_body",)

    offset = Property[Vec2, Vector]("Where its origin is in its body's frame.")
    angle = Property[float, float]("How far it is turned in its body's frame.")
    radius = Property[float | None, float]("Of a circle or a capsule, or of the corners of a box or a polygon.")
    density = Property[float, float]("Mass per square unit.")
    friction = Property[float, float]("Its coefficient of friction.")
    restitution = Property[float, float]("The share of its approach speed that a body keeps in a bounce.")
    rolling_resistance = Property[float, float]("The torque against rolling, as a share of load times radius.")
    surface_speed = Property[float, float]("Its speed as a conveyor. Positive moves the top along +x.")
    category = Property[int, int]("What it is, as bits.")
    mask = Property[int, int]("The categories that it meets.")
    group = Property[int, int]("Shapes that share a positive group always meet, and a negative one never.")
    one_way = Property[Vec2 | None, Vector | None]("The direction, in its body's frame, from which it is solid.")
    sensor = Property[bool, bool]("Whether it only reports overlaps.")
    fluid = Property[Definition | None, Definition | None]("What fills a sensor.")
    gravity = Property[Definition | None, Definition | None]("The field that a sensor holds.")
    events = Property[bool, bool]("Whether its contacts report begins, ends and hits.")
    hooks = Property[bool, bool]("Whether its contacts are passed to the hooks of a step.")
    enabled = Property[bool, bool]("Whether it takes part.")
    user_data = Property[int, int]("A 64-bit number that the engine only keeps.")

    def __init__(self, world: World, handle: int, body: int) -> None:
        super().__init__(world, handle)
        self._body = body

    def __reduce__(self) -> tuple[Any, ...]:
        return Shape, (self.world, self._id, self._body)

    def __repr__(self) -> str:
        return f"<Shape {self.number}, a {self.kind}, of {self.body}>" if self.exists else "<Shape, removed>"

    def _keys(self) -> dict[str, Any]:
        return self.definition

    def _set_key(self, key: str, value: Any) -> None:
        self.replace({**self.definition, key: value})

    @property
    def exists(self) -> bool:
        """Whether it is still in the world."""
        try:
            return bool(self.world._engine.shape_tag(self._id))
        except ValueError:
            return False

    @property
    def body(self) -> Body:
        """Its body."""
        return self.world._body(self._body)

    @property
    def number(self) -> int:
        """Its number within its body, by which events and ray hits name it."""
        return self.world._engine.shape_tag(self._id)[3]

    @property
    def kind(self) -> str:
        """One of circle, box, polygon, capsule and segment."""
        return str(self.definition["kind"])

    @property
    def overlaps(self) -> list[Shape]:
        """What overlapped a sensor at the end of the last step. For any other shape, the sensors that it overlapped."""
        return [self.world._shape(tag) for tag in self.world._engine.sensor_overlaps(self._id)]

    @property
    def definition(self) -> dict[str, Any]:
        """The definition that would make it again."""
        return dict(json.loads(self.world._engine.shape_definition(self._id)))

    def replace(self, shape: Definition) -> None:
        """Changes its whole definition."""
        self.world._engine.replace_shape(self._id, shape)

    def scale(self, factor: float) -> None:
        """Grows it about its body's origin."""
        self.world._engine.scale_shape(self._id, factor)

    def mirror(self) -> None:
        """Mirrors it across its body's y axis."""
        self.world._engine.mirror_shape(self._id)
