"""A fast, deterministic 2D rigid-body physics engine.

>>> import sweep2d
>>> world = sweep2d.World(gravity=(0, -10))
>>> ground = world.add_body(kind="static", position=(0, -0.5), shapes=[sweep2d.box(20, 1)])
>>> ball = world.add_body(position=(0, 4), shapes=[sweep2d.circle(0.5)])
>>> world.step(120)
>>> round(ball.position.y, 2)
0.5

Units are metres, kilograms, seconds and radians. `sweep2d.envs` has Gymnasium environments, and `sweep2d.ray` spreads
work over a cluster.
"""

from ._batch import Batch, Selection
from ._body import Body, Contact
from ._core import Tag
from ._definitions import (
    box,
    capsule,
    chain,
    circle,
    concave,
    polygon,
    region,
    region_from_bitmap,
    region_from_heights,
    segment,
)
from ._engine import SIMULATION_VERSION
from ._engine import VERSION as __version__
from ._gameplay import CutReport, Grab, Movement, Rope
from ._joint import Joint
from ._playback import Clock, Frame, Replay
from ._queries import QueryHit
from ._records import Events, StepWarning
from ._shape import Shape
from ._values import Vec2
from ._world import Checkpoint, ContactEdit, World

__all__ = [
    "SIMULATION_VERSION",
    "Batch",
    "Body",
    "Checkpoint",
    "Clock",
    "Contact",
    "ContactEdit",
    "CutReport",
    "Events",
    "Frame",
    "Grab",
    "Joint",
    "Movement",
    "QueryHit",
    "Replay",
    "Rope",
    "Selection",
    "Shape",
    "StepWarning",
    "Tag",
    "Vec2",
    "World",
    "__version__",
    "box",
    "capsule",
    "chain",
    "circle",
    "concave",
    "polygon",
    "region",
    "region_from_bitmap",
    "region_from_heights",
    "segment",
]
