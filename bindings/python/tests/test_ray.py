"""`sweep2d.ray` on two nodes. Their network namespaces have no route out, and they end with the test."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ISOLATED = ["unshare", "--user", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]


def test_results_depend_on_neither_the_split_nor_the_death_of_a_worker():
    # The paths of Ray's sockets must be short, which pytest's own folders are not.
    with tempfile.TemporaryDirectory() as home:
        # Without this file Ray asks cloud metadata addresses where it is, even with usage reports off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}\n")
        environment = {**os.environ, "HOME": home, "RAY_TMPDIR": home, "RAY_USAGE_STATS_ENABLED": "0"}
        program = [sys.executable, Path(__file__).with_name("on_two_nodes.py")]
        subprocess.run([*ISOLATED, *program], env=environment, check=True, timeout=600)
