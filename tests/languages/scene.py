"""The program of `scene.rs`, in Python."""

import json
import sys
from pathlib import Path

import sweep2d

start = json.loads(Path(__file__).with_name("start.json").read_text())
world = sweep2d.World(**start["world"])
ground, ball, crate, wedge, frame, hero = (world.add_body(**body) for body in start["bodies"])

motor, spring = {"speed": 1, "max": 20}, {"hertz": 3, "damping": 0.5}
kinds = {
    "revolute": {"limits": (-1, 7), "motor": motor, "break_torque": 1e6},
    "prismatic": {"axis": (0, 1), "spring": spring, "angle": 0.1},
    "wheel": {"axis": (1, 1), "motor": motor, "collide": True},
    "distance": {"length": 2, "spring": {"stiffness": 30, "viscosity": 2, "target": 0.5}},
    "weld": {"break_force": 5, "user_data": 4},
    "motor": {"velocity": (1, 0), "spin": 2, "max_force": 30, "max_torque": 4},
    "gear": {"ratio": -2, "key": 9},
    "pulley": {"ground_a": (0, 20), "ground_b": (5, 20), "ratio": 2},
    "rack": {"axis": (0, 1), "ratio": 0.5, "origin": (0, 9)},
}
parts, joints = [], []
for index, (kind, keys) in enumerate(kinds.items()):
    parts.append(world.add_body(position=(3 * index, 12), shapes=[sweep2d.box(1, 0.5)]))
    joints.append(world.add_joint(kind, ground, parts[-1], anchor_a=(3 * index, 12.5), anchor_b=(0, 0.5), **keys))
rope = world.add_rope(ground, wedge, anchor_a=(20, 9), links=6, mass=0.5)
world.step(20)

ball.position, ball.angle, ball.velocity, ball.spin = (-5, 1), 1, (2, -3), 4
ball.apply_force((1, 2))
ball.apply_force((3, 0), (-5, 1.5))
ball.apply_torque(2)
crate.apply_impulse((0, 1))
crate.apply_impulse((1, 0), (6, 3.5))
crate.apply_angular_impulse(0.5)
crate.drop_through()
crate.mass, crate.inertia, crate.center_of_mass, crate.gravity, crate.solver = None, 2, (0.1, 0), (0, -5), "exact"
wedge.linear_damping, wedge.angular_damping, wedge.gravity_scale, wedge.user_data = 0.2, 0.3, 1.5, 8
parts[0].can_sleep, parts[1].lock_x, parts[2].lock_y, parts[3].lock_rotation = False, True, True, True
parts[5].bullet, parts[6].frozen, parts[7].enabled, parts[8].kind = True, True, False, "kinematic"
parts[8].set_target((24, 13), 0.5)
parts[3].set_pose((9, 11), 0.25)
world.set_velocities(parts[:2], [(1, 0), (0, 1)])
world.apply_torques(parts[:2], [1, 2])
frame.wake()

(horn,) = crate.add_shape(sweep2d.circle(0.3, offset=(0.7, 0)))
horn.friction = 0.9
horn.scale(1.5)
horn.mirror()
world.remove(ground.shapes[1])
joints[0].motor_speed = -2
joints[1].change(limits=(-0.5, 0.5), spring=None)
joints[3].length = 1.5
joints[5].change(velocity=(0, 1), spin=-1)
world.remove(joints[6])
rope.length = 5.5
world.gravity = (0, -10)
world.step(10, filter=lambda a, b: b.body != crate, edit=lambda contact: setattr(contact, "friction", 0.05))

world.change(substeps=5)
world.grab(ball, ball.position)
world.set_grab_force(ball, 50)
world.drag(ball, (-4, 4))
world.carve(frame, sweep2d.circle(1), (-11, 4))
world.slice(frame, (-16, 2), (-10, 2.5))
world.shatter(wedge, (20, 3), 4)
world.explode((-13, 1), 2, 3, falloff=1)
world.remove(parts[2])
before = world.checkpoint()
world.remove(crate)
world.step(5)
world.restore(before)
for _ in range(30):
    world.move_character(hero, (0.05, -0.1), step_height=0.4, events=True)
    world.step()
world.release(ball)
world.step(30)

world.save(sys.argv[1])
print(f"{world.hash:016x}")
