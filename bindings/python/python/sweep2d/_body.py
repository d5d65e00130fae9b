"""A body in a world."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from ._definitions import BodyKind, Definition, Solver
from ._handles import Handle, Property
from ._joint import Joint
from ._shape import Shape
from ._values import Vec2, Vector


class Contact(NamedTuple):
    """Where a shape of a body touches another shape, as the last step found it."""

    shape: Shape
    other: Shape
    normal: Vec2
    """The direction in which the other shape pushes the body."""
    points: tuple[Vec2, Vec2]
    """They are equal if the shapes touch at one point."""
    distance: float
    """Negative when the shapes overlap."""
    impulse: float
    """Along the normal, in that step."""


class Body(Handle):
    """A body, from `World.add_body`. An edit wakes what it affects."""

    __slots__ = ()

    kind = Property[BodyKind, BodyKind]("What moves it.")
    user_data = Property[int, int]("A 64-bit number that the engine only keeps.")
    linear_damping = Property[float, float]("The rate at which its velocity decays, per second.")
    angular_damping = Property[float, float]("The rate at which its spin decays, per second.")
    gravity = Property[Vec2 | None, Vector | None]("Its own gravity, or `None` for the world's.")
    gravity_scale = Property[float, float]("What its gravity is multiplied by.")
    lock_rotation = Property[bool, bool]("Whether it is kept from turning.")
    lock_x = Property[bool, bool]("Whether its centre of mass keeps its x.")
    lock_y = Property[bool, bool]("Whether its centre of mass keeps its y.")
    bullet = Property[bool, bool]("Whether it is swept against every moving body.")
    can_sleep = Property[bool, bool]("Whether it may fall asleep.")
    enabled = Property[bool, bool]("Whether it takes part.")
    frozen = Property[bool, bool]("Whether it stands still and solid, keeping its velocity for later.")
    solver = Property[Solver | None, Solver | None]("The solver of its mechanism, or `None` for the world's.")

    def __repr__(self) -> str:
        if not self.exists:
            return "<Body, removed>"
        return f"<Body {self.name or self.key!r} at {tuple(self.position)}>"

    def _keys(self) -> dict[str, Any]:
        return dict(json.loads(self.world._engine.body_definition(self._id, False)), shapes=None)

    def _set_key(self, key: str, value: Any) -> None:
        self.world._engine.change_body(self._id, key, {key: value})

    def _read(self, quantity: str) -> tuple[float, ...]:
        return self.world._engine.read_one(quantity, self._id)

    @property
    def exists(self) -> bool:
        """Whether it is still in the world."""
        try:
            return bool(self._read("angle"))
        except ValueError:
            return False

    @property
    def key(self) -> int:
        """Its identity, given or automatic, by which events and ray hits name it."""
        return self.world._engine.body_identity(self._id)[0]

    @property
    def name(self) -> str | None:
        """The name that it was made with."""
        return self.world._engine.body_identity(self._id)[1]

    @property
    def hash(self) -> int:
        """Its part of the world's hash."""
        return self.world._engine.body_identity(self._id)[2]

    @property
    def position(self) -> Vec2:
        """Where its origin is. Setting it is a teleport."""
        return Vec2(*self._read("position"))

    @position.setter
    def position(self, position: Vector) -> None:
        self.world._engine.write_vector("position", self._id, position)

    @property
    def angle(self) -> float:
        """In radians, counted through full turns."""
        return self._read("angle")[0]

    @angle.setter
    def angle(self, angle: float) -> None:
        self.world._engine.write_number("angle", self._id, angle)

    @property
    def velocity(self) -> Vec2:
        """Of its centre of mass."""
        return Vec2(*self._read("velocity"))

    @velocity.setter
    def velocity(self, velocity: Vector) -> None:
        self.world._engine.write_vector("velocity", self._id, velocity)

    @property
    def spin(self) -> float:
        """Its angular velocity, in radians a second."""
        return self._read("spin")[0]

    @spin.setter
    def spin(self, spin: float) -> None:
        self.world._engine.write_number("spin", self._id, spin)

    @property
    def mass(self) -> float:
        """It is 0 unless the body is dynamic. Set `None` to take it from the shapes again."""
        return self._read("mass")[0]

    @mass.setter
    def mass(self, mass: float | None) -> None:
        self._set_key("mass", mass)

    @property
    def inertia(self) -> float:
        """About its centre of mass. Set `None` to take it from the shapes again."""
        return self._read("inertia")[0]

    @inertia.setter
    def inertia(self, inertia: float | None) -> None:
        self._set_key("inertia", inertia)

    @property
    def center_of_mass(self) -> Vec2:
        """In its own frame. Set `None` to take it from the shapes again."""
        return self.to_local(self.world_center)

    @center_of_mass.setter
    def center_of_mass(self, center: Vector | None) -> None:
        self._set_key("center_of_mass", center)

    @property
    def world_center(self) -> Vec2:
        """Its centre of mass in the world."""
        return Vec2(*self._read("world_center"))

    @property
    def effective_gravity(self) -> Vec2:
        """The gravity where it is now, with its own, its scale and the fields that it is in."""
        return Vec2(*self._read("effective_gravity"))

    @property
    def asleep(self) -> bool:
        """Whether it sleeps."""
        return bool(self._read("asleep")[0])

    @property
    def touching(self) -> bool:
        """Whether it has any contacts."""
        return bool(self._read("touching")[0])

    @property
    def shapes(self) -> list[Shape]:
        """Its shapes, in order of insertion. A chain, a concave outline or a region is several."""
        return [Shape(self.world, shape, self._id) for shape in self.world._engine.shapes_of(self._id)]

    @property
    def joints(self) -> list[Joint]:
        """Its joints, in key order."""
        return [Joint(self.world, joint) for joint in self.world._engine.joints(self._id)]

    @property
    def contacts(self) -> list[Contact]:
        """What it touches, awake or asleep."""
        shape = self.world._shape
        return [
            Contact(shape(own), shape(other), Vec2(*normal), (Vec2(*first), Vec2(*second)), distance, impulse)
            for own, other, normal, (first, second), distance, impulse in self.world._engine.contacts(self._id)
        ]

    @property
    def definition(self) -> dict[str, Any]:
        """The keywords with which `World.add_body` would make it again as it is now."""
        return dict(json.loads(self.world._engine.body_definition(self._id, True)))

    def add_shape(self, shape: Definition) -> list[Shape]:
        """Adds a shape, and returns it or the pieces that it is cut into."""
        return [Shape(self.world, piece, self._id) for piece in self.world._engine.add_shape(self._id, shape)]

    def set_pose(self, position: Vector, angle: float) -> None:
        """Teleports it. It keeps its velocity."""
        self.world._engine.write_pose("pose", self._id, position, angle)

    def set_target(self, position: Vector, angle: float) -> None:
        """Sends a kinematic body to a pose within the next step, pushing what is in its way."""
        self.world._engine.write_pose("target", self._id, position, angle)

    def apply_force(self, force: Vector, point: Vector | None = None) -> None:
        """Pushes it throughout the next step, at a point in the world or else at its centre of mass."""
        self._push("force", force, point)

    def apply_impulse(self, impulse: Vector, point: Vector | None = None) -> None:
        """Changes its momentum at once, at a point in the world or else at its centre of mass."""
        self._push("impulse", impulse, point)

    def _push(self, quantity: str, vector: Vector, point: Vector | None) -> None:
        if point is None:
            self.world._engine.write_vector(quantity, self._id, vector)
        else:
            self.world._engine.apply_at(self._id, quantity == "impulse", vector, point)

    def apply_torque(self, torque: float) -> None:
        """Turns it throughout the next step."""
        self.world._engine.write_number("torque", self._id, torque)

    def apply_angular_impulse(self, impulse: float) -> None:
        """Changes its angular momentum at once."""
        self.world._engine.write_number("angular_impulse", self._id, impulse)

    def wake(self) -> None:
        """Wakes its island."""
        self.world._engine.wake(self._id)

    def drop_through(self) -> None:
        """Lets it fall through the one-way platforms that it stands on."""
        self.world._engine.drop_through(self._id)

    def velocity_at(self, point: Vector) -> Vec2:
        """The velocity of the part of it that is at a point in the world."""
        return Vec2(*self.world._engine.velocity_at(self._id, point))

    def to_world(self, point: Vector) -> Vec2:
        """Where a point of its own frame is in the world."""
        return Vec2(*self.world._engine.to_world(self._id, point))

    def to_local(self, point: Vector) -> Vec2:
        """Where a point in the world is in its own frame."""
        return Vec2(*self.world._engine.to_local(self._id, point))
