"""The same rows wherever a scan runs."""

import gzip
import os
import subprocess
import sys

import pytest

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


def test_a_first_run_compiles_for_a_cpu_without_avx2_and_a_later_one_does_not(
    genome_file, expected, tmp_path
):
    env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_CPU_NAME": "generic"}
    first, later = (python("-m", "scan4mc", genome_file, *EVERY_SITE, env=env) for _ in range(2))
    assert first.stdout == later.stdout == expected
    assert b"Compiling" in first.stderr
    assert b"Compiling" not in later.stderr


def test_a_read_only_folder_is_left_as_it_is(cli, genome_file, expected):
    genome_file.parent.chmod(0o555)
    assert cli(genome_file, *EVERY_SITE).stdout.encode() == expected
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


@pytest.mark.parametrize(
    ("choice", "also_unloaded"),
    [
        ("--species=e_coli", {"pyarrow", "scipy.linalg"}),
        ("--species=e_coli --method=meta-4mcpred", {"pyarrow"}),
        ("--motif=CCGG:1", {"pyarrow", "scipy.linalg"}),
    ],
)
def test_a_scan_loads_no_library_that_it_does_not_need(cli, genome_file, choice, also_unloaded):
    # Compiling does load SciPy, so the kernels are put on disk first.
    assert cli(genome_file, *choice.split()).status == 0
    modules = imported_by(genome_file, *choice.split())
    assert modules & {"numba", "sklearn", "jax", "matplotlib", *also_unloaded} == {"numba"}
