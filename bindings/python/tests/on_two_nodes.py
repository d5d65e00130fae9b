"""Starts two Ray nodes and checks `sweep2d.ray` on them. `test_ray.py` runs this in namespaces of its own."""

import copy
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest
import ray
import sweep2d
import sweep2d.envs
import sweep2d.ray

HEAD, OTHER = "10.77.0.1", "10.77.0.2"
RAY = [sys.executable, "-m", "ray.scripts.scripts"]
START = [*RAY, "start", "--num-cpus=4", "--object-store-memory=100000000"]


def shell(line):
    subprocess.run(line, shell=True, check=True)


def start_nodes():
    """Returns the process whose end takes the second node with it."""
    assert os.getpid() == 1 and subprocess.check_output(["ip", "route"]) == b"", "this must run in new namespaces"
    # A dead node is noticed in seconds, and no process is ended for the memory that other programs use.
    os.environ |= {"RAY_health_check_period_ms": "500", "RAY_memory_monitor_refresh_ms": "0"}
    unshare = ["unshare", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
    other = subprocess.Popen([*unshare, "sh"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
    while os.readlink(f"/proc/{other.pid}/ns/net") == os.readlink("/proc/self/ns/net"):
        time.sleep(0.01)
    shell(f"ip link add head type veth peer name other netns {other.pid}")
    shell(f"ip address add {HEAD}/24 dev head && ip link set head up && ip link set lo up")
    # The link ends with the second node, and the first must keep its address.
    shell(f"ip address add {HEAD}/32 dev lo")
    # The token is written to the temporary home, which both nodes share.
    subprocess.run([*RAY, "get-auth-token", "--generate"], check=True, capture_output=True)
    head = ["--head", f"--node-ip-address={HEAD}", "--port=6379", "--include-dashboard=false"]
    subprocess.run([*START, *head], check=True, stdout=subprocess.DEVNULL)
    print(f"ip address add {OTHER}/24 dev other && ip link set other up && ip link set lo up", file=other.stdin)
    print(*START, f"--address={HEAD}:6379", f"--node-ip-address={OTHER}", "--block", file=other.stdin, flush=True)
    ray.init(f"{HEAD}:6379", _node_ip_address=HEAD, log_to_driver=False)
    while len(ray.nodes()) < 2:
        assert other.poll() is None
        time.sleep(0.2)
    return other


def in_actor(actor, function):
    return ray.get(actor.__ray_call__.remote(lambda _: function()))


def addresses(batch):
    return [in_actor(actor, ray.util.get_node_ip_address) for actor in batch.actors]


def drive(batch, ball, ground, rounds):
    """Seeded calls of every kind. Returns all that they read."""
    read = []
    for seed in rounds:
        random = np.random.default_rng(seed)
        mask, starts = random.random(len(batch)) < 0.2, random.uniform(0, 3, (len(batch), 2, 2))
        batch.reset(mask)
        batch.only(mask).add_chains(ground, random.uniform(-2, 2, (mask.sum(), 3, 2)), friction=0.1)
        batch.apply_impulses([ball], random.normal(size=(len(batch), 1, 2)))
        batch.step(15)
        read += [batch.hashes(), batch.poses(), batch.cast_rays(starts, -starts), *batch.events]
    return [array.tobytes() for array in read]


def bounce_hash(restitution):
    world = sweep2d.World()
    world.add_body(kind="static", shapes=[sweep2d.box(9, 1)])
    world.add_body(position=(0, 3), shapes=[sweep2d.circle(0.5, restitution=restitution)])
    world.step(60)
    return world.hash


def dying_once(restitution):
    mark = Path.home() / "died"
    if restitution == 0.5 and not mark.exists():
        mark.touch()
        os._exit(1)
    return bounce_hash(restitution)


def main():
    world = sweep2d.World()
    ground = world.add_body(kind="static", shapes=[sweep2d.box(50, 1)])
    ball = world.add_body(position=(0, 3), shapes=[sweep2d.circle(0.5, restitution=0.5, events=True)])
    with pytest.raises(RuntimeError, match=r"ray\.init"):
        sweep2d.ray.Batch(world, 50)
    other = start_nodes()
    local, batch = sweep2d.Batch(world, 50), sweep2d.ray.Batch(world, 50, snapshot_every=7)
    assert sorted(addresses(batch)) == [HEAD, OTHER]

    def agree(rounds):
        assert drive(batch, ball, ground, rounds) == drive(local, ball, ground, rounds)

    agree(range(5))
    three = sweep2d.ray.Batch(world, 50, shards=3)
    drive(three, ball, ground, range(5))
    assert np.array_equal(three.hashes(), local.hashes())
    assert three[-1].difference(local[-1]) is None
    three.close()

    print("A refusal in one shard changes no other")
    with pytest.raises(ValueError, match=r"world 49: .*finite"):
        batch.set_spins([ball], [[1]] * 49 + [[np.nan]])
    assert np.array_equal(copy.copy(batch).hashes(), local.hashes())

    print("An environment runs on it")
    envs = [gymnasium.make_vec("sweep2d/Lander-v0", 8, make_batch=make) for make in (sweep2d.Batch, sweep2d.ray.Batch)]
    ends = [[env.reset(seed=1), *(env.step([1, 2] * 4) for _ in range(70))][-1][0] for env in envs]
    assert np.array_equal(*ends)
    envs[1].close()

    print("A sweep outlives a worker")
    parameters = [index / 8 for index in range(8)]
    assert sweep2d.ray.sweep(dying_once, parameters, chunk_size=3) == [bounce_hash(each) for each in parameters]
    assert (Path.home() / "died").exists()

    print("A batch outlives a worker, and then a node")
    batch.hashes()
    while sorted(addresses(batch)) != [HEAD, OTHER]:
        batch.close()
        batch.hashes()
    os.kill(in_actor(batch.actors[addresses(batch).index(HEAD)], os.getpid), signal.SIGKILL)
    agree(range(5, 8))
    assert OTHER in addresses(batch)
    other.kill()
    agree(range(8, 12))
    assert addresses(batch) == [HEAD, HEAD]


if __name__ == "__main__":
    main()
