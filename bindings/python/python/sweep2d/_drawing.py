"""Pictures of a world: pixels, files, notebooks, matplotlib and pygame."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from ._core import Core

if TYPE_CHECKING:
    import pygame
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

SENSOR_OPACITY = 0.15


class DrawOptions(TypedDict, total=False):
    """The keywords of a picture. By default it shows the shapes and joints around what moves."""

    view: Sequence[float] | None
    """The left, bottom, right and top of the part of the world to show."""
    size: Sequence[int] | None
    """The width and height in pixels. By default it has the view's shape, within 640 by 480."""
    color: Literal["state", "island", "body"]
    shapes: bool
    joints: bool
    contacts: bool
    bounds: bool
    strips: bool


class Drawing(Core):
    """The pictures of `World`."""

    __slots__ = ()

    def render(self, **options: Unpack[DrawOptions]) -> NDArray[np.uint8]:
        """Draws it as `sweep2d render` does, in an RGB array of the shape (height, width, 3)."""
        pixels, (width, height) = self._engine.pixels(dict(options))
        return pixels.reshape(height, width, 3)

    def to_png(self, **options: Unpack[DrawOptions]) -> bytes:
        """The same picture as the bytes of a PNG file."""
        return self._engine.png(dict(options))

    def to_svg(self, **options: Unpack[DrawOptions]) -> str:
        """The same picture as SVG, in which a shape's title is its body's name."""
        return self._engine.svg(dict(options)).decode()

    def _repr_png_(self) -> bytes:
        return self.to_png()

    def draw_matplotlib(self, axes: Axes | None = None, **options: Unpack[DrawOptions]) -> Axes:
        """Draws it in world coordinates on these axes, or on pyplot's current ones. Returns the axes."""
        from matplotlib import pyplot
        from matplotlib.collections import PolyCollection

        axes = axes or pyplot.gca()
        figures, ((left, bottom), (right, top)), background = self._engine.figures(dict(options))
        colors = np.array([color for _, color, _ in figures]).reshape(-1, 3) / 255
        fills = np.column_stack([colors, [SENSOR_OPACITY if sensor else 1 for _, _, sensor in figures]])
        is_solid = np.array([len(points) > 2 and not sensor for points, _, sensor in figures], bool)
        edges = np.where(is_solid[:, None], 0.5 * colors, colors)
        outlines = [points for points, _, _ in figures]
        axes.add_collection(PolyCollection(outlines, facecolors=fills, edgecolors=edges, linewidths=0.8))
        dots = [index for index, points in enumerate(outlines) if len(points) == 1]
        if dots:
            x, y = np.transpose([outlines[index][0] for index in dots])
            axes.scatter(x, y, s=6, c=colors[dots], zorder=2)
        axes.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", facecolor=background)
        return axes

    def draw_pygame(self, surface: pygame.Surface, **options: Unpack[DrawOptions]) -> None:
        """Draws it over what is on a surface, with the view fitted to the whole surface."""
        import pygame

        width, height = surface.get_size()
        figures, ((left, _), (right, top)), _ = self._engine.figures({**options, "size": (width, height)})
        scale = width / (right - left)
        for points, color, sensor in figures:
            pixels = [((x - left) * scale, (top - y) * scale) for x, y in points]
            if len(pixels) == 1:
                pygame.draw.circle(surface, color, pixels[0], 2)
            elif len(pixels) == 2:
                pygame.draw.aaline(surface, color, pixels[0], pixels[1])
            elif sensor:
                pygame.draw.aalines(surface, color, True, pixels)
            else:
                pygame.draw.polygon(surface, color, pixels)
                pygame.draw.aalines(surface, [channel // 2 for channel in color], True, pixels)
