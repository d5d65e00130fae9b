import copy
import pickle

import numpy as np
import pytest
import sweep2d
from conftest import EVERY_KEY
from sweep2d import Batch, World


@pytest.mark.parametrize("threads", [1, None])
def test_each_world_gets_the_bits_that_it_gets_alone(world, ball, threads):
    wheel = world.add_body(position=(1, 4), shapes=[sweep2d.box(1, 0.3)])
    axle = world.add_joint("revolute", ball, wheel, anchor_a=(1, 0))
    random, batch = np.random.default_rng(1), Batch(world, 300, max_threads=threads)
    velocities, motors = random.normal(size=(300, 1, 2)), random.random((300, 1, 2))
    hills = np.stack(np.broadcast_arrays(np.arange(-5.0, 6), random.random((300, 11))), axis=-1)
    batch.set_velocities([ball], velocities)
    batch.set_motors([axle], motors)
    batch.add_chains(world.body("ground"), hills, friction=0.3)
    batch.step(70)
    starts = np.broadcast_to([(-2.0, 9.0), (2.0, 9.0)], (300, 2, 2))
    hits, events = batch.cast_rays(starts, starts - (0, 20)), batch.events.contact_begins
    for index in range(0, 300, 13):
        alone = world.copy()
        alone.set_velocities([ball], velocities[index])
        alone.set_motors([axle], motors[index])
        alone.body("ground").add_shape(sweep2d.chain(hills[index], friction=0.3))
        alone.step(70)
        assert batch.hashes()[index] == alone.hash == batch[index].hash
        for read in ("poses", "velocities", "touching", "joint_angles", "joint_spins", "joint_forces"):
            assert np.array_equal(getattr(batch, read)()[index], getattr(alone, read)())
        assert np.array_equal(hits[index], alone.cast_rays(starts[0], starts[0] - (0, 20)))
        assert events.step[events.world == index].tolist() == alone.events.contact_begins.step.tolist() != []


def test_a_reset_and_a_selection_touch_only_their_worlds(world, ball):
    batch, mask = Batch(world, 4), np.array([False, True, False, True])
    batch.step(10)
    batch.reset(mask)
    batch.only(mask).set_spins([ball], [[1], [2]])
    assert batch.step_counts().tolist() == [10, 0, 10, 0]
    assert batch.spins([ball]).tolist() == [[0], [1], [0], [2]]
    ball.position = 7, 7
    batch.reset([1, 0, 0, 0], template=world)
    batch[-1].body(ball).position = 9, 9
    assert batch.positions([ball])[:, 0, 0].tolist() == [7, 0, 0, 9]


def test_worlds_that_were_built_alike_reset_to_their_own_starts():
    worlds = [World(gravity=(0, -gravity)) for gravity in (1, 2, 3)]
    stone, *_ = [world.add_body() for world in worlds]
    batch = Batch(worlds)
    batch.step(7)
    batch.reset()
    batch.step(60)
    assert batch.velocities([stone])[:, 0, 1] == pytest.approx([-1, -2, -3], rel=1e-4)


def test_a_batch_plays_its_scene_through_copies_pickles_and_resets():
    alone = World.from_scene(EVERY_KEY)
    batch = Batch(alone, 3)
    batch.step(4)
    batch = copy.copy(pickle.loads(pickle.dumps(batch)))
    batch.reset([False, True, False])
    batch.step(6)
    alone.step(6)
    early = alone.hash
    alone.step(4)
    assert batch.hashes().tolist() == [alone.hash, early, alone.hash]


def test_bad_input_changes_no_world(world, ball):
    batch = Batch(world, 3)
    before = [each.snapshot() for each in batch]
    for call, cause in [
        (lambda: batch.set_spins([ball], [[1], [1], [np.nan]]), "world 2: .*not a finite"),
        (lambda: batch.set_velocities([ball], np.ones((3, 2))), r"expected the shape \(3, 1, 2\), found \(3, 2\)"),
        (lambda: batch.add_chains(ball, [[(0, 0), (1, 0)]] * 2 + [[(0, 0), (0, 0)]]), "world 2: .*distinct points"),
        (lambda: batch.reset([0, 1, 2]), "True or False"),
        (lambda: batch.reset([True]), "shape"),
        (lambda: batch.step(-1), "steps"),
        (lambda: Batch(world, 10**12), "number of worlds"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
    with pytest.raises(AttributeError, match="gravity"):
        batch.gravity = 0, 0
    with pytest.raises(IndexError, match="no world 3"):
        batch[3]
    assert [each.snapshot() for each in batch] == before
    assert Batch(world, 0).positions([ball]).shape == (0, 1, 2)
