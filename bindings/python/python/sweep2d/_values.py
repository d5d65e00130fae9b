"""Vectors and arrays as they go in and out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Vector: TypeAlias = Sequence[float] | NDArray[Any]
"""Two numbers: a tuple, a list, an array, or another library's vector."""
Points: TypeAlias = Sequence[Vector] | NDArray[Any]


class Vec2(NamedTuple):
    """A point or a vector. It is a tuple, but `+`, `-`, `*` and `/` do arithmetic."""

    x: float
    y: float

    def __add__(self, other: Vector) -> Vec2:  # type: ignore[override]
        x, y = other
        return Vec2(self.x + x, self.y + y)

    def __radd__(self, other: Vector) -> Vec2:
        return self + other

    def __sub__(self, other: Vector) -> Vec2:
        x, y = other
        return Vec2(self.x - x, self.y - y)

    def __rsub__(self, other: Vector) -> Vec2:
        return -self + other

    def __mul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return Vec2(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> Vec2:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec2:
        return Vec2(self.x / divisor, self.y / divisor)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)

    @property
    def length(self) -> float:
        """Its length."""
        return math.hypot(self.x, self.y)


def real_array(name: str, values: ArrayLike, shape: tuple[int | None, ...]) -> Floats:
    """The values in double precision, if they are real and have this shape. `None` stands for any length."""
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    if array.dtype.kind not in "buif":
        raise ValueError(f"{name}: expected real numbers, found {array.dtype}")
    if array.shape != shape:
        if array.shape == (0,) and (0 in shape or shape[:1] == (None,)):
            return np.empty([length or 0 for length in shape])
        if array.ndim != len(shape) or any(n not in (None, found) for n, found in zip(shape, array.shape, strict=True)):
            raise ValueError(f"{name}: expected the shape {str(shape).replace('None', 'any')}, found {array.shape}")
    return np.require(array, np.float64, ["C", "A"])


def flag_array(name: str, flags: ArrayLike, length: int) -> Flags:
    """One flag for each world. Zeros and ones also serve, but other numbers could be meant as indices."""
    array = np.asarray(flags)
    if array.dtype != np.bool_ or array.shape != (length,):
        array = real_array(name, array, (length,))
        if not np.isin(array, (0, 1)).all():
            raise ValueError(f"{name}: expected True or False for each world, found other numbers")
    return np.array(array, np.bool_)
