import json
import os
import subprocess
from pathlib import Path

import pytest
import sweep2d

REPOSITORY = Path(__file__).parents[3]
EVERY_KEY = REPOSITORY / "scenes/tests/every_key.json"
COMMAND = os.environ.get("SWEEP2D", REPOSITORY / "target/debug/sweep2d")


def command(*arguments):
    """Runs the `sweep2d` command, and returns its JSON lines."""
    done = subprocess.run([COMMAND, *map(str, arguments), "--json"], capture_output=True, text=True, check=True)
    assert "another scene" not in done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def command_hash(*arguments):
    return int(command(*arguments)[-1]["hash"], 16)


@pytest.fixture
def world():
    """Level ground at y = 0."""
    world = sweep2d.World()
    world.add_body(name="ground", kind="static", position=(0, -0.5), shapes=[sweep2d.box(200, 1)])
    return world


@pytest.fixture
def ball(world):
    return world.add_body(name="ball", position=(0, 4), shapes=[sweep2d.circle(0.5, events=True)])
