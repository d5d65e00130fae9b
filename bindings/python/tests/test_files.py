"""Scenes, snapshots, recordings and pickles agree with the command."""

import copy
import json
import multiprocessing
import pickle

import pytest
import sweep2d
from conftest import EVERY_KEY, command, command_hash
from sweep2d import World


@pytest.mark.parametrize("scene", [EVERY_KEY, "editing", "craters", "character", "car", "shards", "grapple"])
def test_a_scene_gives_the_hash_of_the_command_through_any_number_of_pickles(scene):
    world = World.from_scene(scene)
    for steps in [0, 1, 1, 3, 1, 1, 2, 40, 71, 120]:
        world.step(steps)
        world = pickle.loads(pickle.dumps(world)) if steps != 2 else copy.deepcopy(world)
    assert world.hash == command_hash("run", scene, "--steps", 240)


def test_calls_for_every_shape_joint_and_edit_give_the_snapshot_of_the_command(tmp_path):
    scene = json.loads(EVERY_KEY.read_text())
    added = [action for action in scene["actions"] if action["do"] == "add"]
    world = World(**scene["world"])
    a, b, c, _, f, _ = (world.add_body(**body) for body in scene["bodies"])
    pin, *_ = [world.add_joint(**joint) for joint in scene["joints"]]
    world.step()
    d = world.add_body(**added[0]["bodies"][0])
    world.add_joint(**added[0]["joints"][0])
    world.step()
    d.position, d.angle, d.velocity, d.spin = (1, 2), 3, (4, 5), 6
    pin.motor_speed = -1
    c.solver, c.gravity, c.lock_x, c.lock_y = "auto", (1, 0), True, False
    world.step()
    b.apply_impulse((1, 0), point=(100000, 1))
    world.step()
    world.gravity = 0, 1
    world.step()
    world.explode((0, 0), 1, 2, falloff=3, mask=4)
    b.drop_through()
    for shape in a.shapes[1:4]:
        shape.enabled = False
        shape.scale(2)
        shape.mirror()
    f.kind, f.enabled, f.frozen = "static", False, False
    pin.change(limits=None, spring={"hertz": 1, "damping": 1})
    b.apply_force((1, 0), point=(100000, 1))
    b.apply_torque(2)
    d.set_target(d.position + ((2, 2) - d.position) / 2, d.angle + (1 - d.angle) / 2)
    world.step()
    frame = world.add_body(**added[1]["bodies"][0])
    world.carve(frame, sweep2d.circle(1), (4, 4), detach=True)
    world.slice(frame, (3, -1), (3, 5))
    world.shatter(frame, (0, 0), 3)
    world.remove(b)
    d.set_target((2, 2), 1)
    world.step()
    [walk] = (action for action in scene["actions"] if action["do"] == "walk")
    character = {key: value for key, value in walk.items() if key not in ("after", "do", "name", "velocity", "steps")}
    for _ in range(2):
        world.move_character(d, (world.dt, 0), **character)
        world.step()
    world.step()

    saved, played = tmp_path / "saved", World.from_scene(scene)
    played.step(10)
    assert world.hash == command_hash("run", EVERY_KEY, "--save", saved)
    assert world.difference(World.load(saved)) is None
    assert played.snapshot() == saved.read_bytes()


def test_the_command_and_python_go_on_from_each_others_snapshots(tmp_path):
    theirs, ours = tmp_path / "theirs", tmp_path / "ours"
    command("run", "editing", "--steps", 100, "--save", theirs)
    world = World.from_scene("editing", resume=theirs)
    world.step(100)
    world.save(ours)
    assert command_hash("run", "editing", "--resume", ours, "--steps", 300) == command_hash(
        "run", "editing", "--steps", 300
    )


def test_the_command_and_python_play_each_others_recordings(tmp_path, world, ball):
    world.start_recording()
    world.step(20)
    world.add_body(name="late é", position=(0, 9), shapes=[sweep2d.box(1, 1)])
    world.step(60)
    (tmp_path / "ours").write_bytes(world.flush_recording() + world.stop_recording())
    *_, state, summary = command("replay", tmp_path / "ours")
    assert [body["name"] for body in state["bodies"]] == ["ground", "ball", "late é"]
    assert int(summary["hash"], 16) == world.hash

    last_hash = command_hash("run", EVERY_KEY, "--record", tmp_path / "theirs")
    replay = sweep2d.Replay(tmp_path / "theirs")
    replay.seek(replay.frames)
    assert (replay.frame, replay.world.hash, replay.world.body("d").kind) == (10, last_hash, "kinematic")


def test_a_rollback_also_rewinds_names_and_actions():
    world = World.from_scene(EVERY_KEY)
    start = world.checkpoint()
    world.step(10)
    first, late = world.hash, world.body("d")
    world.restore(start)
    assert (late.exists, world.body("b").exists) == (False, True)
    world.step(10)
    assert world.hash == first


def test_a_pickle_keeps_bodies_and_goes_on_after_any_edit():
    world = World.from_scene(EVERY_KEY)
    world.remove(world.body("b"))
    own = world.add_body(name="b", position=(5, 5), shapes=[sweep2d.circle(1)])
    rope = world.add_rope(world.add_body(position=(5, 9)), own)
    clone, cloned_body, cloned_rope = pickle.loads(pickle.dumps((world, own, rope)))
    for each in (world, clone):
        each.step(10)
    assert clone.difference(world) is None
    assert (cloned_body.world, cloned_body.name, cloned_rope.length) == (clone, "b", rope.length)


def final_hash(world):
    world.step(20)
    return world.hash


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_worlds_go_on_in_other_processes_after_this_one_has_used_its_threads(method):
    world = World.from_scene("tumbler")
    world.sharing = "always"
    world.step(5)
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(final_hash, [world]).get(60) == final_hash(world)


def test_bad_files_name_their_cause(tmp_path, world):
    (tmp_path / "scene.json").write_text('// A comment\n{"bodies": [{"postion": [0, 1]},]}', encoding="utf-16")
    with pytest.raises(ValueError, match=r"line 2.*postion"):
        World.from_scene(tmp_path / "scene.json")
    with pytest.raises(FileNotFoundError):
        World.from_scene("no_such_scene")
    with pytest.raises(ValueError, match="cut off"):
        World.load(world.snapshot()[:-9])
    with pytest.raises(FileNotFoundError):
        world.save(tmp_path / "missing" / "saved")
