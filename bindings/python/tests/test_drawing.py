import subprocess
from xml.etree import ElementTree

import matplotlib.figure
import numpy as np
import pygame
import pytest
import sweep2d
from conftest import COMMAND
from matplotlib.backends.backend_agg import FigureCanvasAgg

AWAKE = [0xFF, 0xB4, 0x54]
VIEW = (-4, -1, 4, 7)


def test_a_picture_is_the_one_that_the_command_renders(tmp_path):
    world = sweep2d.World.from_scene("joints")
    world.step(30)
    options = ["--steps=30", "--size=300x200", "--view=-4,-1,4,7", "--output", tmp_path / "a.png"]
    subprocess.run([COMMAND, "render", "joints", *options], check=True)
    assert world.to_png(view=VIEW, size=(300, 200)) == (tmp_path / "a.png").read_bytes()
    assert world._repr_png_().startswith(b"\x89PNG")


def test_every_way_of_drawing_puts_the_ball_in_its_place(world, ball):
    surface, figure = pygame.Surface((80, 80)), matplotlib.figure.Figure((1, 1), dpi=80)
    world.draw_pygame(surface, view=VIEW)
    world.draw_matplotlib(figure.add_axes((0, 0, 1, 1)), view=VIEW)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pictures = world.render(view=VIEW, size=(80, 80)), pygame.surfarray.array3d(surface).swapaxes(0, 1)
    for pixels in (*pictures, np.asarray(canvas.buffer_rgba())[..., :3]):
        rows, columns = np.nonzero((pixels == AWAKE).all(axis=-1))
        assert (rows.mean(), columns.mean()) == pytest.approx((29.5, 39.5), abs=1.5)


def test_a_name_stays_text_in_svg(world):
    world.add_body(name="<script>&", shapes=[sweep2d.circle(1)])
    titles = ElementTree.fromstring(world.to_svg()).findall(".//{*}title")
    assert sorted(title.text for title in titles) == ["<script>&", "ground"]


@pytest.mark.parametrize(
    "options", [{"size": (0, 5)}, {"size": (10**6, 5)}, {"view": (0, 0, 0, 1)}, {"colour": "body"}]
)
def test_a_bad_picture_is_refused(world, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        world.render(**options)
