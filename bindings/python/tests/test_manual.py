"""The manual keeps up with the package."""

import doctest
import re

import pytest
import sweep2d
from conftest import REPOSITORY


def test_the_packages_example_runs():
    assert doctest.testmod(sweep2d) == (0, 6)


@pytest.mark.parametrize("page", ["docs/python.md", "docs/learning.md", "bindings/python/README.md"])
def test_the_manuals_python_runs(page, tmp_path, monkeypatch):
    """A page's blocks run in order, in one namespace. Those that need a cluster are left to `test_ray.py`."""
    monkeypatch.chdir(tmp_path)
    blocks, names = re.findall(r"^```python\n(.*?)^```$", (REPOSITORY / page).read_text(), re.MULTILINE | re.DOTALL), {}
    assert blocks
    for block in blocks:
        if "ray.init" not in block:
            exec(compile(block, page, "exec"), names)
