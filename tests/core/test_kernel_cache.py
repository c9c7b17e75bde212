"""A kernel on disk is used only if all the code that it was built from is unchanged."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import scan4mc

KERNEL = """
from scan4mc.core.jit import kernel
from scan4mc.core.middle import ANSWER

@kernel
def answer():
    return ANSWER
"""


@pytest.fixture
def core(tmp_path):
    """A copy of the package's lowest layer, with a kernel whose constant is two imports away."""
    source = Path(scan4mc.__file__).parent / "core"
    core = shutil.copytree(
        source, tmp_path / "scan4mc" / "core", ignore=shutil.ignore_patterns("__pycache__")
    )
    core.with_name("__init__.py").touch()
    (core / "probe.py").write_text(KERNEL)
    (core / "middle.py").write_text("from scan4mc.core.constant import ANSWER\n")
    (core / "constant.py").write_text("ANSWER = 1\n")
    return core


def start_run(core, **env):
    code = "from scan4mc.core.probe import answer; print(answer(), answer.stats.cache_hits.total())"
    root = core.parents[1]
    env = os.environ | {"NUMBA_CACHE_DIR": str(root / "cache")} | env
    return subprocess.Popen(
        [sys.executable, "-c", code], cwd=root, env=env, text=True, stdout=subprocess.PIPE
    )


def answer_and_loads(core, **env):
    return start_run(core, **env).communicate()[0].split()


def test_with_no_writable_folder_each_run_compiles(core):
    # Permissions do not bind root, so a file stands where each cache folder would go.
    (blocker := core / "__pycache__").touch()
    env = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocker))
    assert answer_and_loads(core, **env) == ["1", "0"]
    assert not list(core.parents[1].rglob("*.nbi"))


def test_an_edit_to_an_imported_file_or_an_unreadable_index_recompiles(core):
    first_runs_at_once = [start_run(core) for _ in range(8)]
    assert [run.communicate()[0].split()[0] for run in first_runs_at_once] == ["1"] * 8
    assert answer_and_loads(core) == ["1", "1"]
    (core / "constant.py").write_text("ANSWER = 22\n")
    assert answer_and_loads(core) == ["22", "0"]
    (index,) = core.parents[1].rglob("*.nbi")
    index.write_bytes(b"cmoved_module\nType\n.")
    assert answer_and_loads(core) == ["22", "0"]
