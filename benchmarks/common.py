"""Synthetic genomes, whole-process timing and tables, for every benchmark."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

RESULTS = Path(__file__).with_name("results")
SCAN4MC = [sys.executable, "-m", "scan4mc"]

_LINE = 60
_BLOCK = _LINE * 100_000


class Usage(NamedTuple):
    cpu: float
    wall: float
    peak_mb: float


# A child's peak memory starts at its parent's, so a small process does the measuring.
_MEASURE = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measure(argv: Sequence[object]) -> Usage:
    """Run a command to its end, with its standard output discarded."""
    started = time.perf_counter()
    command = [sys.executable, "-S", "-c", _MEASURE, *map(str, argv)]
    cpu, peak_mb = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.split()
    return Usage(float(cpu), time.perf_counter() - started, float(peak_mb))


def synthetic_fasta(
    path: str | os.PathLike[str], lengths: Iterable[int], *, seed: int = 0, masked: bool = False
) -> Path:
    """Random bases, half of them G or C. `masked` adds N runs (2%) and lower case (40%)."""
    random = np.random.default_rng(seed)
    with Path(path).open("wb") as file:
        for number, length in enumerate(lengths, 1):
            file.write(b">chr%d synthetic\n" % number)
            for start in range(0, length, _BLOCK):
                size = min(_BLOCK, length - start)
                bases = np.frombuffer(b"ACGT", np.uint8)[random.integers(0, 4, size, np.uint8)]
                if masked:
                    bases[np.repeat(random.random(size // 300 + 1) < 0.4, 300)[:size]] |= 0x20
                    bases[np.repeat(random.random(size // 20_000 + 1) < 0.02, 20_000)[:size]] = ord("N")
                whole = size // _LINE * _LINE
                lines = np.full((size // _LINE, _LINE + 1), ord("\n"), np.uint8)
                lines[:, :_LINE] = bases[:whole].reshape(-1, _LINE)
                file.write(lines.tobytes() + (bases[whole:].tobytes() + b"\n" if whole < size else b""))
    return Path(path)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, with floats to three decimals."""
    for row in (header, ["---"] * len(header), *rows):
        print(
            "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |"
        )
    print(flush=True)
