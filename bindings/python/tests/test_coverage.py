"""The package keeps up with the engine, and the manual with the package."""

import doctest
import re

import pytest
import sweep2d
from conftest import REPOSITORY

LEFT_OUT = {
    "step, step_by, move_character, extend_character_move": "Their forms with hooks or a list are bound",
    "cast_ray_all_into, overlap_point_into, overlap_box_into, overlap_shape_into, sensor_overlaps_into, save_into": (
        "They reuse a buffer"
    ),
    "read_poses, read_positions, read_angles, read_velocities, read_spins, poses, moved, shapes": (
        "The arrays are filled from the calls for one thing"
    ),
    "reinsert, reinsert_joint": "Pickles and snapshots keep automatic keys",
    "check_hash, grab_of, rope_points": "`hash_at`, `grabs` and `strands` give the same",
    "set_stats_clock": "It is for browsers",
}


def public_methods_of_world():
    for path in (REPOSITORY / "engine/src").rglob("*.rs"):
        for block in re.findall(r"^impl World \{$.*?^\}$", path.read_text(), re.MULTILINE | re.DOTALL):
            yield from re.findall(r"^    pub fn (\w+)", block, re.MULTILINE)
    bulk_writes = (REPOSITORY / "engine/src/world/bulk/write.rs").read_text()
    yield from re.findall(r"^ {12}(\w+)\(.*\) as ", bulk_writes, re.MULTILINE) + re.findall(
        r"pub fn (\w+)", bulk_writes
    )


def test_every_public_method_of_world_is_bound_or_left_out_for_a_reason():
    source = "".join(path.read_text() for path in (REPOSITORY / "bindings/python/src").glob("*.rs"))
    bound = set(re.findall(r"(?:\bworld|\$target|sweep2d::World)\s*(?:\.|::)(\w+)\(", source))
    left_out = {name for names in LEFT_OUT for name in names.split(", ")}
    methods = set(public_methods_of_world())
    assert len(methods) > 90
    assert methods - bound == left_out


def test_the_packages_example_runs():
    assert doctest.testmod(sweep2d) == (0, 6)


@pytest.mark.parametrize("page", ["docs/python.md", "docs/learning.md", "bindings/python/README.md", "README.md"])
def test_the_manuals_python_runs(page, tmp_path, monkeypatch):
    """A page's blocks run in order, in one namespace. Those that need a cluster are left to `test_ray.py`."""
    monkeypatch.chdir(tmp_path)
    blocks, names = re.findall(r"^```python\n(.*?)^```$", (REPOSITORY / page).read_text(), re.MULTILINE | re.DOTALL), {}
    assert blocks
    for block in blocks:
        if "ray.init" not in block:
            exec(compile(block, page, "exec"), names)
