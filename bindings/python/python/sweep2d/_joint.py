"""A joint in a world."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from ._definitions import Definition, JointKind, JointOptions
from ._handles import Handle, Property
from ._values import Vec2, Vector

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._body import Body


class Joint(Handle):
    """A joint, from `World.add_joint`. An edit wakes its bodies."""

    __slots__ = ()

    anchor_a = Property[Vec2, Vector]("Where it holds a, in a's frame.")
    anchor_b = Property[Vec2, Vector]("Where it holds b, in b's frame.")
    limits = Property[tuple[float, float] | None, Vector | None]("Its lowest and highest angle or travel.")
    motor = Property[Definition | None, Definition | None]("A copy of its motor: `speed` and `max`.")
    spring = Property[Definition | None, Definition | None]("A copy of its spring.")
    collide = Property[bool, bool]("Whether its two bodies collide.")
    break_force = Property[float | None, float | None]("The force beyond which it breaks.")
    break_torque = Property[float | None, float | None]("The torque beyond which it breaks.")
    user_data = Property[int, int]("A 64-bit number that the engine only keeps.")

    def __repr__(self) -> str:
        return f"<Joint {self.name or self.key!r}, {self.kind}>" if self.exists else "<Joint, removed>"

    def _keys(self) -> dict[str, Any]:
        return dict(json.loads(self.world._engine.joint_definition(self._id)))

    def _set_key(self, key: str, value: Any) -> None:
        self.change(**{key: value})

    def _read(self, quantity: str) -> tuple[float, ...]:
        return self.world._engine.read_one(quantity, self._id)

    @property
    def exists(self) -> bool:
        """Whether it is still in the world: it has not broken, and neither it nor a body of it has been removed."""
        try:
            return bool(self._read("joint_angle"))
        except ValueError:
            return False

    @property
    def key(self) -> int:
        """Its identity among joints, by which events name it."""
        return self.world._engine.joint_identity(self._id)[0]

    @property
    def name(self) -> str | None:
        """The name that it was made with."""
        return self.world._engine.joint_identity(self._id)[1]

    @property
    def kind(self) -> JointKind:
        """What it allows."""
        kind: JointKind = self._keys()["kind"]
        return kind

    @property
    def a(self) -> Body:
        """Its first body."""
        return self.world._body(self.world._engine.joint_identity(self._id)[2][0])

    @property
    def b(self) -> Body:
        """Its second body."""
        return self.world._body(self.world._engine.joint_identity(self._id)[2][1])

    @property
    def anchors(self) -> tuple[Vec2, Vec2]:
        """Where its two anchors are in the world."""
        a_x, a_y, b_x, b_y = self._read("joint_anchors")
        return Vec2(a_x, a_y), Vec2(b_x, b_y)

    @property
    def angle(self) -> float:
        """The present angle of b minus that of a, counted through full turns."""
        return self._read("joint_angle")[0]

    @property
    def spin(self) -> float:
        """The present spin of b minus that of a."""
        return self._read("joint_spin")[0]

    @property
    def travel(self) -> float:
        """How far anchor b is from anchor a: along the axis if it has one."""
        return self._read("joint_travel")[0]

    @property
    def force(self) -> Vec2:
        """The force that it applied to b when it was last solved."""
        return Vec2(*self._read("joint_force"))

    @property
    def torque(self) -> float:
        """The torque that it applied to b, apart from that of the force."""
        return self._read("joint_torque")[0]

    @property
    def motor_speed(self) -> float | None:
        """The speed of its motor. It can be set only if there is one."""
        motor = self.motor
        return None if motor is None else float(motor["speed"])

    @motor_speed.setter
    def motor_speed(self, speed: float) -> None:
        self.world._engine.write_number("motor_speed", self._id, speed)

    @property
    def length(self) -> float | None:
        """The length of a rod, a spring or a pulley. On a rope, setting it changes the high limit."""
        length: float | None = self._keys().get("length")
        return length

    @length.setter
    def length(self, length: float) -> None:
        self.world._engine.set_joint_length(self._id, length)

    @property
    def definition(self) -> dict[str, Any]:
        """The keywords with which `World.add_joint` would make it again."""
        return {**self._keys(), "a": self.a, "b": self.b}

    def change(self, **options: Unpack[JointOptions]) -> None:
        """Changes any keys of its definition at once, such as the `velocity` and `spin` of a motor joint."""
        self.world._engine.replace_joint(self._id, {**self._keys(), **options})
