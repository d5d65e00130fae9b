"""The world."""

from __future__ import annotations

import json
import os
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._body import Body
from ._bulk import BulkReads, BulkWrites
from ._core import Tag
from ._definitions import BodyOptions, Definition, JointKind, JointOptions, Settings
from ._drawing import Drawing
from ._gameplay import Gameplay, Rope
from ._handles import Lineage
from ._joint import Joint
from ._shape import Shape
from ._values import Floats, Vec2, Vector

if TYPE_CHECKING:
    from typing_extensions import Unpack

FilePath: TypeAlias = str | os.PathLike[str]


@dataclass(slots=True)
class ContactEdit:
    """A contact as the hook `edit` gets it. Changes to the last four fields take effect for this step."""

    a: Tag
    b: Tag
    point: Vec2
    normal: Vec2
    """From a to b."""
    distance: float
    enabled: bool
    friction: float
    restitution: float
    surface_speed: float


FilterHook: TypeAlias = Callable[[Tag, Tag], bool] | None
EditHook: TypeAlias = Callable[[ContactEdit], None] | None


class Checkpoint:
    """A world's whole state at one moment, for `World.restore`. It lives in memory only."""

    def __init__(self, world: World) -> None:
        self._state = world._engine.checkpoint()
        self._lineage = world._lineage

    @property
    def step_count(self) -> int:
        """How many steps the world had taken."""
        return self._state.step_count()


def file_bytes(source: FilePath | bytes) -> bytes:
    """The bytes themselves, or those of the file at a path."""
    return bytes(source) if isinstance(source, bytes | bytearray | memoryview) else Path(source).read_bytes()


class World(Gameplay, Drawing, BulkReads, BulkWrites):
    """Bodies, their shapes and their joints. Its keywords are the `world` keys of a scene file.

    A bad value is a `ValueError` that names the cause, and changes nothing. A copy or a pickle goes on bit for bit, and
    takes the bodies and joints of its original. Calls from several threads take turns.
    """

    __slots__ = ("__weakref__", "_engine", "_lineage")
    _worlds_axis = ()

    def __init__(self, **settings: Unpack[Settings]) -> None:
        self._engine, self._lineage = _engine.World(), new_lineage()
        self._engine.set_settings(settings)

    @classmethod
    def _of(cls, engine: _engine.World, lineage: Lineage | None = None) -> World:
        world = cls.__new__(cls)
        world._engine, world._lineage = engine, lineage or new_lineage()
        return world

    def __copy__(self) -> World:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> World:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return self._of, (self._engine, self._lineage)

    def __repr__(self) -> str:
        bodies, _, joints = self._engine.counts()
        return f"<World of {bodies} bodies and {joints} joints, at step {self.step_count}>"

    def _write_numbers(self, quantity: str, handles: list[int], numbers: Floats) -> None:
        self._engine.write(quantity, handles, numbers)

    # Scenes and files.

    @classmethod
    def from_scene(cls, scene: FilePath | bytes | Definition, *, resume: FilePath | bytes | None = None) -> World:
        """Makes a scene's world, which plays the scene's actions as it steps.

        The scene is a file's path or bytes, a dict, or the name of a built-in scene. With a snapshot to `resume`, the
        world is the snapshot's and goes on with the actions from its step. An action on a body that is gone is skipped.
        """
        if isinstance(scene, str) and not Path(scene).is_file() and (text := _engine.builtin_scene(scene)):
            scene = text.encode()
        snapshot = None if resume is None else file_bytes(resume)
        return cls._of(_engine.World.from_scene(scene if isinstance(scene, Mapping) else file_bytes(scene), snapshot))

    def to_scene(self) -> dict[str, Any]:
        """The scene that would make its bodies and joints again as they are now. It has no contacts and no actions."""
        return dict(json.loads(self._engine.to_scene()))

    @classmethod
    def load(cls, snapshot: FilePath | bytes) -> World:
        """Reads a snapshot, such as `sweep2d run --save` writes. Find its bodies by name or by key."""
        return cls.from_scene({"bodies": []}, resume=snapshot)

    def save(self, path: FilePath) -> None:
        """Writes a snapshot with its names. A failure leaves what was there before."""
        self._engine.save(path)

    def snapshot(self) -> bytes:
        """The bytes that `save` writes, which are the same on every platform."""
        return self._engine.snapshot()

    def copy(self) -> World:
        """A world that goes on as this one would. It does not record."""
        return self._of(self._engine.copy(), self._lineage)

    def checkpoint(self) -> Checkpoint:
        """Saves its state for a rollback. The cost grows with what is awake."""
        return Checkpoint(self)

    def restore(self, checkpoint: Checkpoint) -> None:
        """Undoes everything since a checkpoint. Bodies from before it exist again, and those made since do not."""
        if not isinstance(checkpoint, Checkpoint):
            raise TypeError(f"expected a Checkpoint, found {type(checkpoint).__name__}")
        self._engine.restore(checkpoint._state)
        self._lineage |= checkpoint._lineage

    def difference(self, other: World) -> str | None:
        """The first thing in which this world and another differ, in words."""
        return self._engine.difference(engine_world(other))

    def start_recording(self) -> None:
        """Starts a recording of every edit and step, for `Replay` and `sweep2d replay`."""
        self._engine.start_recording()

    @property
    def is_recording(self) -> bool:
        """Whether it is recording."""
        return self._engine.is_recording()

    def record_note(self, note: bytes) -> None:
        """Adds bytes of your own to the recording."""
        self._engine.record_note(note)

    def flush_recording(self) -> bytes:
        """Takes the bytes that have been recorded so far, to append to a file."""
        return self._engine.flush_recording()

    def stop_recording(self) -> bytes | None:
        """Ends the recording, if there is one, and returns the bytes that have not been flushed."""
        return self._engine.stop_recording()

    # Settings.

    @property
    def settings(self) -> dict[str, Any]:
        """A copy of its settings. `None` leaves one to the engine."""
        return dict(json.loads(self._engine.settings()))

    def change(self, **settings: Unpack[Settings]) -> None:
        """Changes some settings, which wakes every body."""
        self._engine.set_settings({**self.settings, **settings})

    @property
    def gravity(self) -> Vec2:
        """In units a second squared."""
        return Vec2(*self._engine.gravity())

    @gravity.setter
    def gravity(self, gravity: Vector) -> None:
        self._engine.set_gravity(gravity)

    @property
    def dt(self) -> float:
        """The length of a step, in seconds."""
        return float(self.settings["dt"])

    @property
    def max_threads(self) -> int | None:
        """The most threads that a large step uses, or `None` for all cores. It changes no result."""
        return self._engine.max_threads()

    @max_threads.setter
    def max_threads(self, threads: int | None) -> None:
        self._engine.set_max_threads(threads)

    @property
    def sharing(self) -> str:
        """With "auto", a large step uses other threads only while that measures faster."""
        return self._engine.sharing()

    @sharing.setter
    def sharing(self, sharing: Literal["auto", "always"]) -> None:
        self._engine.set_sharing(sharing)

    @property
    def simd(self) -> str:
        """The instructions that steps use. They change no result."""
        return self._engine.simd()

    @simd.setter
    def simd(self, simd: Literal["auto", "portable", "avx2", "avx512"]) -> None:
        self._engine.set_simd(simd)

    # Bodies and joints.

    def add_body(self, **options: Unpack[BodyOptions]) -> Body:
        """Adds a body with its `shapes`. It is dynamic unless it has another `kind`."""
        return Body(self, self._engine.add_body(options))

    def add_joint(self, kind: JointKind, a: Body | str, b: Body | str, **options: Unpack[JointOptions]) -> Joint:
        """Joins two bodies, which can also be given by name."""
        first, second = (self._id(self.body(body) if isinstance(body, str) else body) for body in (a, b))
        return Joint(self, self._engine.add_joint(first, second, {"kind": kind, "a": "", "b": "", **options}))

    def remove(self, thing: Body | Shape | Joint | Rope) -> None:
        """Removes a shape, a joint, a rope, or a body with its shapes and joints."""
        if isinstance(thing, Shape):
            self._engine.remove_shape(Shape._handle(thing, self._lineage))
        elif isinstance(thing, Joint):
            self._engine.remove_joint(Joint._handle(thing, self._lineage))
        elif isinstance(thing, Rope):
            self._id(thing.links[0])
            if not self._engine.remove_rope(thing._parts):
                raise ValueError("the rope is not in this world")
        else:
            self._engine.remove_body(self._id(thing))

    def body(self, which: str | int | np.integer[Any] | Body) -> Body:
        """The body with this name or key, or this world's counterpart of a body of its original or a copy."""
        handle = self._id(which) if isinstance(which, Body) else self._engine.find_body(which)
        if handle is None or not Body(self, handle).exists:
            raise ValueError(f"there is no body {which!r} in this world")
        return Body(self, handle)

    def joint(self, which: str | int | np.integer[Any] | Joint) -> Joint:
        """The joint with this name or key, or this world's counterpart of a joint of its original or a copy."""
        handle = Joint._handle(which, self._lineage) if isinstance(which, Joint) else self._engine.find_joint(which)
        if handle is None or not Joint(self, handle).exists:
            raise ValueError(f"there is no joint {which!r} in this world")
        return Joint(self, handle)

    def shape(self, key: int | np.integer[Any], number: int | np.integer[Any]) -> Shape:
        """The shape that an event or a ray hit names, by its body's key and its number."""
        handle = self._engine.find_shape(key, number)
        if handle is None:
            raise ValueError(f"there is no shape {number} of a body {key} in this world")
        return self._shape(self._engine.shape_tag(handle))

    @property
    def bodies(self) -> list[Body]:
        """All its bodies, in key order. Without keys of your own, that is the order of creation."""
        return [Body(self, body) for body in self._engine.bodies()]

    @property
    def joints(self) -> list[Joint]:
        """All its joints, in key order."""
        return [Joint(self, joint) for joint in self._engine.joints(None)]

    @property
    def shapes(self) -> list[Shape]:
        """All its shapes, body by body."""
        return [shape for body in self.bodies for shape in body.shapes]

    def body_keys(self) -> NDArray[np.uint64]:
        """The key of each row of `positions()` and its kin. They are sorted, so `searchsorted` finds a key's row."""
        return self._engine.keys()

    # Steps.

    def step(self, steps: int = 1, *, filter: FilterHook = None, edit: EditHook = None) -> None:
        """Takes steps of `dt`, with the interpreter's lock released.

        For shapes that have `hooks`, `filter` says whether a pair collides and `edit` can change its contact. They
        cannot use the world. If one raises, the step is finished first.
        """
        if isinstance(steps, float):
            raise ValueError(f"steps: expected a whole number, found {steps}; `step_by` takes seconds")
        self._engine.step(steps, *self._hooks(filter, edit))

    def step_by(self, seconds: float, *, filter: FilterHook = None, edit: EditHook = None) -> None:
        """Takes one step of any length. The result depends on the lengths, so prefer a `Clock`."""
        self._engine.step_by(seconds, *self._hooks(filter, edit))

    def _hooks(self, filter: FilterHook, edit: EditHook) -> tuple[Any, Any]:
        def edited(a: _engine._Tag, b: _engine._Tag, point: Any, normal: Any, *numbers: Any) -> ContactEdit:
            contact = ContactEdit(self._tag(a), self._tag(b), Vec2(*point), Vec2(*normal), *numbers)
            if edit is not None:
                edit(contact)
            return contact

        return filter and (lambda *tags: filter(*map(self._tag, tags))), edit and edited

    @property
    def step_count(self) -> int:
        """How many steps it has taken."""
        return self._engine.step_count()

    @property
    def hash(self) -> int:
        """A hash of every body's key, pose, velocity and sleep, which is the same on every platform."""
        return self._engine.hash()

    def keep_hashes(self, steps: int) -> None:
        """Keeps the hash after each of the last `steps` steps, from now on. A pickle does not hold them."""
        self._engine.keep_hashes(steps)

    def hash_at(self, step: int) -> int | None:
        """Its hash just after its step count reached `step`, if that is kept."""
        return self._engine.hash_at(step)

    @property
    def stats(self) -> dict[str, float]:
        """The seconds that each stage of the last step took, and how much it had to do."""
        return self._engine.stats()

    def validate(self) -> None:
        """Checks the engine's own bookkeeping, for tests and bug reports."""
        self._engine.validate()


def new_lineage() -> Lineage:
    """The lineage of a world that is no copy."""
    return frozenset([secrets.randbits(64)])


def engine_world(world: World) -> _engine.World:
    """The engine's part of something that must be a world."""
    if not isinstance(world, World):
        raise TypeError(f"expected a World, found {type(world).__name__}")
    return world._engine
