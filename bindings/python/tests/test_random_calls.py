"""No call crashes the interpreter. Every public method and property gets seeded random values, good and bad."""

import contextlib
import inspect
import math
import os
import pickle
import random
import signal
import threading
import typing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import sweep2d
from sweep2d import _definitions, _drawing, _gameplay, _playback, _queries

SEEDS = range(int(os.environ.get("SWEEP2D_SEEDS", 8)))
KEYWORDS = {
    name: list(kind.__annotations__)
    for module in (_definitions, _drawing, _gameplay, _playback, _queries)
    for name, kind in vars(module).items()
    if typing.is_typeddict(kind)
}
LEFT_OUT = {"save", "load", "from_scene", "draw_pygame", "draw_matplotlib"}
"""They would touch files or windows."""
LOOP = []
LOOP.append(LOOP)
BAD = [
    None,
    -1,
    0,
    math.nan,
    math.inf,
    -1e38,
    1e-40,
    2**64,
    10**400,
    "",
    "\ud800",
    b"x",
    (),
    (1,),
    (math.nan, 0),
    (1e30, 1e30),
]
BAD += [LOOP, {}, {"kind": 1}, object(), 1j, np.zeros((0, 2)), np.zeros((2, 2, 2)), np.array(["a", "b"]), np.array(3.0)]


class Driver:
    def __init__(self, seed, world):
        self.random, self.things = random.Random(seed), [world, sweep2d.Batch(world, 3), sweep2d.Clock()]
        self.keep([world.bodies, world.joints, world.shapes, sweep2d.World().add_body()])
        self.accepted = 0

    def keep(self, value):
        """Handles stay in the list after what they name has gone."""
        if isinstance(value, list | tuple):
            for item in value[:5]:
                self.keep(item)
        elif type(value).__module__.startswith("sweep2d"):
            self.things.append(value)

    def of(self, kind):
        return self.random.choice([thing for thing in self.things if isinstance(thing, kind)] or BAD)

    def value(self, name, annotation=""):
        pick, number = self.random.choice, lambda: self.random.uniform(-1, 4)
        vector = number(), number()
        if self.random.random() < 0.12:
            return pick(BAD)
        if name in ("bodies", "joints") and annotation:
            return [self.of(sweep2d.Body if name == "bodies" else sweep2d.Joint)]
        for kind in (sweep2d.Body, sweep2d.World, sweep2d.Checkpoint):
            if kind.__name__ in annotation.split(" | "):
                return pick(self.things) if name == "thing" else self.of(kind)
        if name in ("shape", "shapes"):
            shape = pick(
                [sweep2d.circle(number(), hooks=True), sweep2d.box(*vector), sweep2d.chain([(0, 0), vector, (5, 0)])]
            )
            return shape if name == "shape" else [shape]
        if "ArrayLike" in annotation:
            shape = pick([(1,), (1, 2), (1, 3), (3,), (3, 1), (3, 1, 2), (3, 1, 3), (3, 4, 2)])
            return np.random.default_rng(self.random.getrandbits(32)).uniform(0, 2, shape).astype(pick("fdi?"))
        if "Hook" in annotation or name == "predicate":
            return pick([None, lambda *_: True, lambda *_: 1 / 0, lambda *_: self.things[0].step()])
        if name == "kind":
            return pick(["static", "dynamic", "kinematic", "revolute", "weld", "distance"])
        if "Vector" in annotation:
            return vector
        if annotation in ("int", "float"):
            return pick([0, 1, 3]) if annotation == "int" else number() / 10
        return pick([True, False, 2, number(), vector, "exact", {"speed": 1, "max": 2}])

    def call(self):
        thing = self.random.choice(self.things[:2] if self.random.random() < 0.5 else self.things)
        name = self.random.choice(
            [name for name in dir(type(thing)) if name[0] != "_" and name not in LEFT_OUT] or ["x"]
        )
        member = inspect.getattr_static(thing, name, None)
        refusals = ValueError, TypeError, ZeroDivisionError
        try:
            if inspect.isfunction(member):
                self.keep(self.call_method(getattr(thing, name)))
            elif name == "world" or self.random.random() < 0.5:
                self.keep(getattr(thing, name))
                repr(thing)
            else:
                with contextlib.suppress(AttributeError):
                    setattr(thing, name, self.value(name))
            self.accepted += 1
        except refusals:
            pass
        except RuntimeError as error:
            assert "callback" in str(error)

    def call_method(self, method):
        arguments = {}
        for name, parameter in inspect.signature(method).parameters.items():
            if parameter.kind == parameter.VAR_KEYWORD:
                keys = self.random.sample(KEYWORDS[parameter.annotation[len("Unpack[") : -1]], 2)
                keys = keys[: self.random.randrange(3)] + ["shapes"] * (method.__name__ == "add_body")
                arguments |= {key: self.value(key) for key in keys}
            elif parameter.default is parameter.empty or self.random.random() < 0.5:
                arguments[name] = self.value(name, parameter.annotation)
        return method(**arguments)

    def run(self, calls):
        for _ in range(calls):
            self.call()
        assert self.accepted > calls / 3


def check(world):
    world.validate()
    clone = pickle.loads(pickle.dumps(world))
    for each in (world, clone):
        with contextlib.suppress(ValueError):
            each.step(3)
    assert clone.difference(world) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_random_calls_leave_a_valid_world(seed):
    world = sweep2d.World.from_scene(["joints", "editing", "sensors", "car"][seed % 4])
    driver = Driver(seed, world)
    driver.run(2500)
    for each in (world, *driver.things[1]):
        check(each)


@pytest.mark.parametrize("seed", SEEDS[:3])
def test_two_threads_can_make_random_calls_on_one_world_and_one_batch(seed):
    world = sweep2d.World.from_scene("joints")
    drivers = [Driver(2 * seed, world), Driver(2 * seed + 1, world)]
    drivers[1].things[1:3] = drivers[0].things[1:3]
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda driver: driver.run(1500), drivers))
    check(world)


def test_steps_from_two_threads_add_up():
    shared, alone = sweep2d.World.from_scene("busy"), sweep2d.World.from_scene("busy")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(shared.step, [3] * 100))
    alone.step(300)
    assert shared.hash == alone.hash


def test_ctrl_c_ends_a_long_call():
    # A shell's background jobs start with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    world = sweep2d.World.from_scene("busy")
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        world.step(10**15)
    world.validate()
