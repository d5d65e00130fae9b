"""Definitions, which are dicts with the keys of scene files. The manual's page on those gives each key's default."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from . import _engine
from ._values import Points, Vector, real_array

if TYPE_CHECKING:
    from typing_extensions import Unpack

Definition: TypeAlias = Mapping[str, Any]
BodyKind: TypeAlias = Literal["dynamic", "static", "kinematic"]
JointKind: TypeAlias = Literal["revolute", "prismatic", "wheel", "distance", "weld", "motor", "gear", "rack", "pulley"]
Solver: TypeAlias = Literal["auto", "fast", "exact"]
Mixing: TypeAlias = Literal["geometric_mean", "average", "min", "max", "multiply"]


class Settings(TypedDict, total=False):
    """The keywords of a world."""

    gravity: Vector | None
    dt: float
    substeps: int
    sleep: bool
    length_unit: float
    bounce_threshold: float | None
    continuous: bool
    friction_mixing: Mixing
    restitution_mixing: Mixing
    solver: Solver
    contact_hertz: float | None
    contact_damping: float | None
    push_speed: float | None
    contact_margin: float | None
    joint_hertz: float | None
    joint_damping: float | None
    hit_speed: float | None
    sleep_speed: float | None
    sleep_time: float | None
    max_speed: float | None
    max_spin: float | None


class BodyOptions(TypedDict, total=False):
    """The keywords of a body."""

    name: str | None
    key: int | None
    kind: BodyKind
    shapes: Sequence[Definition]
    position: Vector
    angle: float
    velocity: Vector
    spin: float
    linear_damping: float
    angular_damping: float
    gravity: Vector | None
    gravity_scale: float
    lock_rotation: bool
    lock_x: bool
    lock_y: bool
    bullet: bool
    asleep: bool
    can_sleep: bool
    enabled: bool
    frozen: bool
    mass: float | None
    inertia: float | None
    center_of_mass: Vector | None
    solver: Solver | None
    user_data: int


class ShapeOptions(TypedDict, total=False):
    """The keywords of any shape."""

    offset: Vector
    angle: float
    density: float
    friction: float
    restitution: float
    rolling_resistance: float
    category: int
    mask: int
    group: int
    sensor: bool
    events: bool
    surface_speed: float
    one_way: Vector | None
    fluid: Definition | None
    gravity: Definition | None
    hooks: bool
    enabled: bool
    user_data: int


class RoundedOptions(ShapeOptions, total=False):
    """The keywords of a box or a polygon, whose `radius` rounds it outwards."""

    radius: float


class LineOptions(ShapeOptions, total=False):
    """The keywords of a segment. If it is `one_sided`, bodies stay to the right as you walk its points."""

    one_sided: bool


class ChainOptions(LineOptions, total=False):
    """The keywords of a chain."""

    closed: bool


class JointOptions(TypedDict, total=False):
    """The keywords of joints. Each kind takes only some of those after `user_data`."""

    name: str | None
    key: int | None
    anchor_a: Vector
    anchor_b: Vector
    collide: bool
    break_force: float | None
    break_torque: float | None
    user_data: int
    limits: Vector | None
    motor: Definition | None
    spring: Definition | None
    axis: Vector
    angle: float | None
    length: float | None
    velocity: Vector
    spin: float
    max_force: float
    max_torque: float
    ratio: float
    origin: Vector | None
    ground_a: Vector
    ground_b: Vector


def circle(radius: float, **options: Unpack[ShapeOptions]) -> dict[str, Any]:
    """A disc."""
    return {"kind": "circle", "radius": radius, **options}


def box(width: float, height: float, **options: Unpack[RoundedOptions]) -> dict[str, Any]:
    """A rectangle of this full width and height."""
    return {"kind": "box", "size": (width, height), **options}


def polygon(points: Points, **options: Unpack[RoundedOptions]) -> dict[str, Any]:
    """The convex hull of some points."""
    return {"kind": "polygon", "points": points, **options}


def capsule(a: Vector, b: Vector, radius: float, **options: Unpack[ShapeOptions]) -> dict[str, Any]:
    """Two discs about `a` and `b`, and the band between them."""
    return {"kind": "capsule", "points": (a, b), "radius": radius, **options}


def segment(a: Vector, b: Vector, **options: Unpack[LineOptions]) -> dict[str, Any]:
    """A line with no thickness."""
    return {"kind": "segment", "points": (a, b), **options}


def chain(points: Points, **options: Unpack[ChainOptions]) -> dict[str, Any]:
    """Segments that are smooth at their joins, for terrain."""
    return {"kind": "chain", "points": points, **options}


def concave(points: Points, **options: Unpack[ShapeOptions]) -> dict[str, Any]:
    """Any outline that does not cross itself. It is cut into convex pieces."""
    return {"kind": "concave", "points": points, **options}


def region(outlines: Sequence[Points], **options: Unpack[ShapeOptions]) -> dict[str, Any]:
    """The solid that lies inside an odd number of some outlines. It is cut into convex pieces."""
    return {"kind": "region", "outlines": outlines, **options}


def region_from_bitmap(
    solid: ArrayLike, pixel_size: float, tolerance: float, **options: Unpack[ShapeOptions]
) -> dict[str, Any]:
    """The pixels that are not zero, to within `tolerance` pixels.

    The array is an image, with its top row first. It stands upright, with its lower left corner at the origin.
    """
    pixels = real_array("solid", solid, (None, None))[::-1] != 0
    return region(_engine.trace_bitmap(pixels, pixel_size, tolerance), **options)


def region_from_heights(
    heights: ArrayLike, left: float, right: float, base: float, tolerance: float, **options: Unpack[ShapeOptions]
) -> dict[str, Any]:
    """The solid between y = `base` and evenly spaced heights, to within `tolerance` world units."""
    outlines = _engine.trace_heights(real_array("heights", heights, (None,)), (left, right), base, tolerance)
    return region(outlines, **options)
