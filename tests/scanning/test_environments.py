"""The same rows wherever a scan runs."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import scan4mc

EVERY_SITE = ["--species=e_coli", "--all"]


def python(*arguments, env=(), **options):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, env=os.environ | dict(env), capture_output=True, check=True, **options)


@pytest.fixture
def expected(cli, genome_file):
    return cli(genome_file, *EVERY_SITE).stdout.encode()


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_stdin(genome_file, expected, pack):
    assert python("-m", "scan4mc", "-", *EVERY_SITE, input=pack(genome_file.read_bytes())).stdout == expected


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_one_granted_core(genome_file, expected):
    code = (
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "from scan4mc.core.runtime import usable_cores; assert usable_cores() == 1;"
        "from scan4mc.cli.main import main; main()"
    )
    assert python("-c", code, genome_file, *EVERY_SITE).stdout == expected


def test_eight_first_runs_at_once_and_then_no_compiling(genome_file, expected, tmp_path):
    command = [sys.executable, "-m", "scan4mc", genome_file, *EVERY_SITE]
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    runs = [
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) for _ in range(8)
    ]
    outputs, notices = zip(*(run.communicate() for run in runs), strict=True)
    assert set(outputs) == {expected}
    assert any(b"Compiling" in notice for notice in notices)
    later = python(*command[1:], env=env)
    assert later.stdout == expected
    assert b"Compiling" not in later.stderr


def test_no_writable_folder_and_no_avx2(genome_file, expected, tmp_path):
    # Permissions do not bind root, so a file stands where each cache folder would go.
    package = shutil.copytree(
        Path(scan4mc.__file__).parent, tmp_path / "scan4mc", ignore=shutil.ignore_patterns("__pycache__")
    )
    for module in list(package.rglob("__init__.py")):
        module.with_name("__pycache__").touch()
    genome_file.parent.chmod(0o555)
    env = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(genome_file))
    done = python(
        "-m", "scan4mc", genome_file, *EVERY_SITE, cwd=tmp_path, env=env | {"NUMBA_CPU_NAME": "generic"}
    )
    assert done.stdout == expected
    assert not list(tmp_path.rglob("*.nbi"))
    assert list(genome_file.parent.iterdir()) == [genome_file]


WORKERS = """
import multiprocessing, sys
import scan4mc

def rows(path):
    return scan4mc.scan(path, "e_coli", threads=2, chunk_size=500).read_all()

if __name__ == "__main__":
    first = rows(sys.argv[1])
    with multiprocessing.get_context(sys.argv[2]).Pool(2) as pool:
        print(all(table.equals(first) for table in pool.map(rows, [sys.argv[1]] * 4)))
"""


@pytest.mark.parametrize("start_method", ["spawn", "fork"])
def test_worker_processes(genome_file, tmp_path, start_method):
    (tmp_path / "workers.py").write_text(WORKERS)
    assert python(tmp_path / "workers.py", genome_file, start_method, timeout=300).stdout == b"True\n"


def imported_by(*arguments):
    log = python("-X", "importtime", "-m", "scan4mc", *arguments, text=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


@pytest.mark.parametrize("command", ["--help", "models"])
def test_light_commands_load_neither_numba_nor_pyarrow(command):
    assert imported_by(command) & {"argparse", "numba", "pyarrow"} == {"argparse"}


@pytest.mark.parametrize("method", ["fast", "meta-4mcpred"])
def test_a_scan_loads_no_training_or_plotting_library(genome_file, method):
    modules = imported_by(genome_file, "--species=e_coli", "--method", method)
    assert modules & {"numba", "sklearn", "jax", "matplotlib"} == {"numba"}
