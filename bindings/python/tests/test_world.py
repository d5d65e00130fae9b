"""Bodies, shapes, joints, queries and the helpers for games, through Python's names."""

import math
import threading
import time

import numpy as np
import pytest
import sweep2d
from sweep2d import box, circle

approx = pytest.approx


def test_a_ball_falls_as_gravity_says_and_comes_to_rest_on_the_ground(world, ball):
    world.step(30)
    assert ball.velocity == approx((0, -5), abs=1e-4)
    assert not ball.touching
    world.step(200)
    assert ball.position == approx((0, 0.5), abs=0.005)
    assert ball.asleep
    [contact] = ball.contacts
    assert (contact.other.body.name, contact.normal) == ("ground", approx((0, 1)))


@pytest.mark.parametrize(
    "vector", [(1, 2), [1.0, 2.0], np.array([1, 2], np.int8), np.float32([1, 2]), sweep2d.Vec2(1, 2)]
)
def test_any_two_numbers_are_a_vector(world, vector):
    body = world.add_body(position=vector)
    body.velocity = vector
    assert body.position == body.velocity == (1, 2)
    assert 2 * (body.position + vector) - (1, 1) == (3, 7)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"postion": (0, 1)}, 'did you mean "position"'),
        ({"position": (0, math.nan)}, r"position\[1\].*NaN"),
        ({"position": (0, 1, 2)}, "position: expected two numbers"),
        ({"position": (0, 1e12)}, "position"),
        ({"kind": "solid"}, "unknown body kind"),
        ({"shapes": [circle(-1)]}, r"shapes\[0\].radius"),
        ({"shapes": [sweep2d.polygon([(0, 0), (1, 1), (2, 2)])]}, "no area"),
        ({"name": "ground"}, "already in use"),
        ({"mass": object()}, "mass: expected a number"),
    ],
)
def test_a_bad_definition_names_its_cause_and_adds_nothing(world, options, cause):
    before = world.snapshot()
    with pytest.raises(ValueError, match=cause):
        world.add_body(**options)
    assert world.snapshot() == before


def test_a_removed_body_and_one_of_another_world_are_refused(world, ball):
    stranger, shape = sweep2d.World().add_body(), ball.shapes[0]
    with pytest.raises(ValueError, match="unrelated world"):
        world.positions([stranger])
    world.remove(ball)
    world.add_body(name="ball")
    assert not ball.exists
    assert not shape.exists
    for use in (lambda: ball.position, lambda: shape.friction, lambda: world.remove(ball), lambda: world.spins([ball])):
        with pytest.raises(ValueError, match="not in this world"):
            use()


def test_every_property_reads_back_what_was_set(world, ball):
    joint = world.add_joint("revolute", "ground", ball)
    changes = {
        ball: {
            "user_data": 2**64 - 1,
            "linear_damping": 0.1,
            "angular_damping": 0.2,
            "gravity": (1, 2),
            "gravity_scale": 3,
            "mass": 4,
            "inertia": 5,
            "center_of_mass": (0.25, 0),
            "solver": "exact",
            "angle": 7,
            "spin": 2,
            "position": (3, 4),
            "bullet": True,
            "can_sleep": False,
            "lock_x": True,
            "lock_y": True,
            "lock_rotation": True,
            "frozen": True,
            "enabled": False,
            "kind": "kinematic",
        },
        ball.shapes[0]: {
            "offset": (1, 0),
            "angle": 1,
            "radius": 2,
            "density": 3,
            "friction": 0.1,
            "restitution": 0.2,
            "category": 4,
            "mask": 5,
            "group": -6,
            "rolling_resistance": 0.3,
            "surface_speed": 1,
            "one_way": (0, 1),
            "sensor": True,
            "fluid": {"density": 2},
            "gravity": {"acceleration": [1, 0]},
            "events": False,
            "hooks": True,
            "user_data": 9,
        },
        joint: {
            "anchor_a": (1, 0),
            "anchor_b": (0, 1),
            "limits": (-1, 1),
            "motor": {"speed": 1, "max": 2},
            "motor_speed": 3,
            "spring": {"hertz": 1, "damping": 1},
            "collide": True,
            "break_force": 5,
            "break_torque": 6,
            "user_data": 7,
        },
    }
    for thing, values in changes.items():
        for name, value in values.items():
            assert getattr(thing, name) != value, name
            setattr(thing, name, value)
            assert getattr(thing, name) == value, name
    with pytest.raises(AttributeError):
        ball.postion = (0, 0)


def test_definitions_make_the_same_world_again(world, ball):
    world.add_joint("distance", "ground", ball, name="rod", anchor_a=(1, 6))
    again = sweep2d.World(**world.settings)
    for body in world.bodies:
        again.add_body(**body.definition)
    again.add_joint(**{**world.joint("rod").definition, "a": "ground", "b": "ball"})
    from_scene = sweep2d.World.from_scene(world.to_scene())
    for each in (world, again, from_scene):
        each.step(50)
    assert world.hash == again.hash == from_scene.hash


def test_arrays_are_in_key_order_and_take_any_real_dtype(world):
    late, early = world.add_body(key=9, position=(9, 0)), world.add_body(key=3, position=(3, 0))
    assert world.positions().tolist() == [[3, 0], [9, 0], [0, -0.5]]
    assert world.body_keys().tolist() == [body.key for body in world.bodies]
    for dtype in (np.uint8, np.int64, np.float16, ">f8", np.longdouble):
        world.set_velocities([late, early], np.array([[1, 3], [2, 4]], dtype).T)
        assert world.motions([late]).tolist() == [[9, 0, 0, 1, 2, 0]]
        late.velocity = 0, 0
    assert world.positions([]).shape == (0, 2)
    world.set_positions([], [])
    for wrong in ([1, 2], np.zeros((3, 2)), np.zeros((2, 2), complex), [[1, 2], [3]], [[1, 2], [3, math.inf]], "no"):
        with pytest.raises(ValueError, match="velocity"):
            world.set_velocities([late, early], wrong)
    assert late.velocity == (0, 0)


def test_events_are_gathered_over_all_steps_of_a_call(world, ball):
    world.step(300)
    events = world.events
    [landing], [hit] = events.contact_begins, events.hits
    assert (world.body(landing.a).name, world.shape(landing.b, landing.shape_b)) == ("ground", ball.shapes[0])
    assert landing.step == approx(60 * math.sqrt(2 * 3.5 / 10), abs=2)
    assert hit.speed == approx(math.sqrt(2 * 10 * 3.5), rel=0.05)
    assert events.slept.body.tolist() == [ball.key]
    world.step()
    assert not any(len(records) for records in world.events)


def test_a_joint_breaks_with_an_event_and_a_capped_body_warns(world, ball):
    rod = world.add_joint("distance", "ground", ball, anchor_a=(0, 9), break_force=1)
    key, ball.velocity = rod.key, (1e4, 0)
    world.step(2)
    assert world.events.broken_joints.joint.tolist() == [key]
    assert not rod.exists
    assert (world.warnings[0].kind, world.warnings[0].body) == ("speed_capped", ball.key)


def test_queries_find_what_is_there(world, ball):
    hit = world.cast_ray((0, 9), (0, -9))
    assert (hit.body, hit.point, hit.normal, hit.distance) == (ball, (0, 4.5), (0, 1), 4.5)
    for filter in ({"exclude": ball}, {"kinds": ["static"]}, {"predicate": lambda tag: tag.body != ball}):
        assert world.cast_ray((0, 9), (0, -9), **filter).distance == 9
    assert [hit.distance for hit in world.cast_ray_all((0, 9), (0, -9))] == [4.5, 9]
    assert not world.cast_ray_any((0, 9), (0, -9), mask=2)
    assert world.cast_shape(box(1, 1), (5, 9), (0, -18)).distance == approx(8.5, abs=0.01)
    assert world.closest_point((3, 4)).distance == 2.5
    assert world.overlap_point((0, 4)) == world.overlap_box((0, 1), (9, 9)) == ball.shapes
    assert len(world.overlap_shape(circle(2), (0, 1.9))) == 2
    hits = world.cast_rays([(0, 9), (5, 9), (5, 9)], [(0, -9), (5, -9), (5, 8)])
    assert hits.distance.tolist() == [4.5, 9, math.inf]
    assert world.shape(hits.body[0], hits.shape_number[0]) == ball.shapes[0]
    assert hits.body[2] != world.add_body(key=0).key
    assert len(world.cast_rays([], [])) == 0
    assert hits.body[0] == ball.key


def test_hooks_pass_and_change_contacts(world, ball):
    ball.shapes[0].hooks = True
    through, bouncy = world.copy(), world.copy()
    through.step(90, filter=lambda a, b: b.key != ball.key)
    bouncy.step(60, edit=lambda contact: setattr(contact, "restitution", 1))
    assert through.body(ball).position.y < -1
    assert bouncy.body(ball).velocity.y > 5
    with pytest.raises(RuntimeError, match="callback"):
        world.step(90, edit=lambda contact: ball.position)
    assert world.step_count == approx(51, abs=2)
    world.validate()


def test_a_character_stops_at_a_wall(world):
    wall = world.add_body(kind="static", position=(3, 1), shapes=[box(1, 2)])
    hero = world.add_body(kind="kinematic", position=(0, 0.52), shapes=[circle(0.5)])
    moved = world.move_character(hero, (5, -0.1), skin=0.02)
    world.step()
    assert (moved.wall.body, moved.ground.body.name) == (wall, "ground")
    assert hero.position.x == approx(1.98, abs=0.005)


def test_cuts_keep_mass(world):
    image = np.zeros((20, 40))
    image[10:] = 1
    slab = world.add_body(position=(0, 5), shapes=[sweep2d.region_from_bitmap(image, 0.1, 0)])
    assert slab.world_center == approx((2, 5.5), abs=0.01)
    mass = slab.mass
    [half] = world.slice(slab, (1, 0), (1, 9)).pieces
    shards = world.shatter(half, (0.5, 5.5), 4).pieces
    lost = world.carve(slab, box(1, 0.5), (2.5, 5.5)).area
    assert lost == approx(0.5, rel=1e-3)
    assert sum(body.mass for body in [slab, half, *shards]) + lost == approx(mass, rel=1e-3)
    hill = world.add_body(shapes=[sweep2d.region_from_heights([1, 2, 1], 0, 2, 0, 0.01)])
    assert hill.mass == approx(3)


def test_a_grab_an_explosion_and_a_rope_move_a_body(world, ball):
    world.grab(ball, ball.position)
    world.drag(ball, (3, 6))
    world.step(90)
    assert ball.position == approx((3, 6), abs=0.05)
    assert list(world.grabs) == [ball]
    assert world.release(ball)
    rope = world.add_rope(world.body("ground"), ball, anchor_a=(3, 10.5))
    world.step(120)
    assert ball.position.y == approx(10 - rope.length, abs=0.05)
    world.remove(rope)
    assert world.explode((2, 6), 2, 5) == [ball]
    assert ball.velocity.x > 1


def test_a_clock_gives_the_same_result_at_any_frame_rate(world, ball):
    hashes = set()
    for rate in (20, 50, 200):
        copy, clock = world.copy(), sweep2d.Clock()
        assert sum(clock.advance(copy, 1 / rate).steps for _ in range(rate // 2)) == 30
        hashes.add(copy.hash)
        assert clock.poses(copy, [ball])[0, 1] > copy.body(ball).position.y
    assert len(hashes) == 1


def test_another_thread_runs_while_a_world_steps():
    world, ticks = sweep2d.World.from_scene("busy"), 0
    stepper = threading.Thread(target=world.step, args=(10_000,))
    stepper.start()
    while stepper.is_alive():
        ticks += 1
        time.sleep(0.001)
    # With the lock held for the call, this thread would run once before it and once after.
    assert ticks > 5
