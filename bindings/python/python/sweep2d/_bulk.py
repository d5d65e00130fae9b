"""Arrays of many bodies, joints or rays, for a world and for each world of a batch.

A world's arrays have one row for each body, joint or ray. A batch's have one more axis in front, for its worlds.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._body import Body
from ._handles import Handle, Lineage
from ._joint import Joint
from ._queries import Filter, engine_filter
from ._records import RAY_HIT, Events, Records, StepWarning, read_events
from ._values import Flags, Floats, real_array

if TYPE_CHECKING:
    from typing_extensions import Unpack

Bodies = Iterable[Body]
Joints = Iterable[Joint]


class BulkWrites:
    """Each takes any real dtype. Everything is checked first, so a call that raises has changed nothing."""

    __slots__ = ()
    _lineage: Lineage
    _worlds_axis: tuple[int, ...]

    def _write_numbers(self, quantity: str, handles: list[int], numbers: Floats) -> None:
        raise NotImplementedError

    def _write(self, quantity: str, kind: type[Handle], things: Iterable[Any], values: ArrayLike, *width: int) -> None:
        handles = kind._handles(things, self._lineage)
        numbers = real_array(quantity, values, (*self._worlds_axis, len(handles), *width))
        self._write_numbers(quantity, handles, numbers.ravel())

    def set_poses(self, bodies: Bodies, poses: ArrayLike) -> None:
        """Teleports bodies to x, y and angle. The shape is (..., bodies, 3)."""
        self._write("pose", Body, bodies, poses, 3)

    def set_positions(self, bodies: Bodies, positions: ArrayLike) -> None:
        """Teleports bodies. The shape is (..., bodies, 2)."""
        self._write("position", Body, bodies, positions, 2)

    def set_angles(self, bodies: Bodies, angles: ArrayLike) -> None:
        """Turns bodies about their origins. The shape is (..., bodies)."""
        self._write("angle", Body, bodies, angles)

    def set_targets(self, bodies: Bodies, poses: ArrayLike) -> None:
        """Sends kinematic bodies to x, y and angle within the next step. The shape is (..., bodies, 3)."""
        self._write("target", Body, bodies, poses, 3)

    def set_velocities(self, bodies: Bodies, velocities: ArrayLike) -> None:
        """The shape is (..., bodies, 2)."""
        self._write("velocity", Body, bodies, velocities, 2)

    def set_spins(self, bodies: Bodies, spins: ArrayLike) -> None:
        """The shape is (..., bodies)."""
        self._write("spin", Body, bodies, spins)

    def apply_forces(self, bodies: Bodies, forces: ArrayLike) -> None:
        """Pushes at the centres of mass throughout the next step. The shape is (..., bodies, 2)."""
        self._write("force", Body, bodies, forces, 2)

    def apply_torques(self, bodies: Bodies, torques: ArrayLike) -> None:
        """Turns bodies throughout the next step. The shape is (..., bodies)."""
        self._write("torque", Body, bodies, torques)

    def apply_impulses(self, bodies: Bodies, impulses: ArrayLike) -> None:
        """Changes momenta at once. The shape is (..., bodies, 2)."""
        self._write("impulse", Body, bodies, impulses, 2)

    def apply_angular_impulses(self, bodies: Bodies, impulses: ArrayLike) -> None:
        """Changes angular momenta at once. The shape is (..., bodies)."""
        self._write("angular_impulse", Body, bodies, impulses)

    def set_motor_speeds(self, joints: Joints, speeds: ArrayLike) -> None:
        """Each joint must have a motor. The shape is (..., joints)."""
        self._write("motor_speed", Joint, joints, speeds)

    def set_motors(self, joints: Joints, motors: ArrayLike) -> None:
        """Gives joints motors of a speed and a greatest torque or force. The shape is (..., joints, 2)."""
        self._write("motor", Joint, joints, motors, 2)


class BulkReads:
    """Each returns a new array. With no bodies or joints given, it reads all of them in key order.

    In a batch, those are the ones that its first world has.
    """

    __slots__ = ()
    _lineage: Lineage
    _worlds_axis: tuple[int, ...]
    _engine: Any

    def _read(self, quantity: str, kind: type[Handle], things: Iterable[Any] | None, *width: int) -> Floats:
        handles = None if things is None else kind._handles(things, self._lineage)
        numbers: Floats = self._engine.read(quantity, handles)
        return numbers.reshape(*self._worlds_axis, -1 if numbers.size else len(handles or ()), *width)

    def poses(self, bodies: Bodies | None = None) -> Floats:
        """The x, y and angle of each body: (..., bodies, 3)."""
        return self._read("pose", Body, bodies, 3)

    def positions(self, bodies: Bodies | None = None) -> Floats:
        """Each body's origin: (..., bodies, 2)."""
        return self._read("position", Body, bodies, 2)

    def angles(self, bodies: Bodies | None = None) -> Floats:
        """Each body's angle: (..., bodies)."""
        return self._read("angle", Body, bodies)

    def velocities(self, bodies: Bodies | None = None) -> Floats:
        """The velocity of each body's centre of mass: (..., bodies, 2)."""
        return self._read("velocity", Body, bodies, 2)

    def spins(self, bodies: Bodies | None = None) -> Floats:
        """Each body's angular velocity: (..., bodies)."""
        return self._read("spin", Body, bodies)

    def motions(self, bodies: Bodies | None = None) -> Floats:
        """Each body's x, y and angle, and then their three rates, in one pass: (..., bodies, 6)."""
        return self._read("motion", Body, bodies, 6)

    def touching(self, bodies: Bodies | None = None) -> Flags:
        """Whether each body has a contact: (..., bodies)."""
        return self._read("touching", Body, bodies).astype(np.bool_)

    def asleep(self, bodies: Bodies | None = None) -> Flags:
        """Whether each body sleeps: (..., bodies)."""
        return self._read("asleep", Body, bodies).astype(np.bool_)

    def joint_angles(self, joints: Joints | None = None) -> Floats:
        """The angle of each joint's b minus that of its a: (..., joints)."""
        return self._read("joint_angle", Joint, joints)

    def joint_spins(self, joints: Joints | None = None) -> Floats:
        """The spin of each joint's b minus that of its a: (..., joints)."""
        return self._read("joint_spin", Joint, joints)

    def joint_travels(self, joints: Joints | None = None) -> Floats:
        """How far each joint's anchors are apart, along its axis if it has one: (..., joints)."""
        return self._read("joint_travel", Joint, joints)

    def joint_forces(self, joints: Joints | None = None) -> Floats:
        """The force that each joint applied to its b: (..., joints, 2)."""
        return self._read("joint_force", Joint, joints, 2)

    def joint_torques(self, joints: Joints | None = None) -> Floats:
        """The torque that each joint applied to its b: (..., joints)."""
        return self._read("joint_torque", Joint, joints)

    def cast_rays(self, starts: ArrayLike, ends: ArrayLike, **filter: Unpack[Filter]) -> Records:
        """The first thing that each ray meets. The starts and the ends are (..., rays, 2), and the result (..., rays).

        A record has `distance`, `point`, `normal`, the key of the `body` and its `shape_number`. A miss has an
        infinite distance, the ray's end as its point, and a key that no body has.
        """
        starts = real_array("starts", starts, (*self._worlds_axis, None, 2))
        ends = real_array("ends", ends, starts.shape)
        words: NDArray[np.uint64] = self._engine.cast_rays(starts.ravel(), ends.ravel(), engine_filter(self, filter))
        return words.view(RAY_HIT).reshape(starts.shape[:-1]).view(np.recarray)

    @property
    def events(self) -> Events:
        """What happened in all the steps of the last call that stepped."""
        return read_events(self._engine.events())

    @property
    def warnings(self) -> list[StepWarning]:
        """Up to 1,000 things that those steps could not simulate as asked."""
        return sorted(map(StepWarning._make, self._engine.warnings()), key=lambda warning: warning.world)
