"""Each output format inside the process: its cost against `gzip -1`, and how much of it can be shared out.

    python -m benchmarks.formats [OUTPUT]...

The serial share is the calling thread's CPU time, plus the time that workers hold the GIL as py-spy samples
it, over all the CPU time. Amdahl's law then gives the projection for 16 cores.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import measure, print_table, synthetic_fasta

OUTPUTS = [
    "calls.bed",
    "calls.bed.gz",
    "calls.tsv",
    "calls.tsv.gz",
    "calls.gff3",
    "calls.bb",
    "sites.parquet",
    "sites.bedgraph",
    "sites.bw",
    "sites.bed.gz",
]
BASES = 96_000_000
SAMPLES_PER_SECOND = 500
PROJECTED_CORES = 16

# A scan of a few bases first loads every module and kernel.
_TIMED_SCAN = """
import json, sys, time, scan4mc
genome, output, threads, report = sys.argv[1:]
options = {"species": "e_coli", "all_sites": "sites." in output}
scan4mc.scan_to(genome + ".first", output, threads=1, **options)
clocks = time.process_time, time.thread_time, time.perf_counter
before = [clock() for clock in clocks]
scan4mc.scan_to(genome, output, threads=int(threads), **options)
json.dump([clock() - start for clock, start in zip(clocks, before)], open(report, "w"))
"""


class Timing(NamedTuple):
    cpu: float
    calling_thread: float
    wall: float
    peak_mb: float


def command(genome: Path, name: str, threads: int) -> list[object]:
    genome.with_name(name).unlink(missing_ok=True)
    return [
        sys.executable,
        "-c",
        _TIMED_SCAN,
        genome,
        genome.with_name(name),
        threads,
        genome.with_name("times"),
    ]


def timed(genome: Path, name: str, threads: int) -> Timing:
    usage = measure(command(genome, name, threads))
    return Timing(*json.loads(genome.with_name("times").read_text()), usage.peak_mb)


def workers_gil_seconds(genome: Path, name: str) -> float:
    samples = genome.with_name("samples")
    spy = [Path(sys.executable).with_name("py-spy"), "record", "--gil", "--nonblocking", "--format=raw"]
    spy += [f"--rate={SAMPLES_PER_SECOND}", "--output", samples, "--", *command(genome, name, 2)]
    samples.unlink(missing_ok=True)
    # py-spy's own status is an error when its child ends first, so the samples show whether it worked.
    subprocess.run(list(map(str, spy)), capture_output=True, check=False)
    stacks = (line.rpartition(" ") for line in samples.read_text().splitlines())
    return sum(int(count) for stack, _, count in stacks if "_worker (" in stack) / SAMPLES_PER_SECOND


def row(genome: Path, name: str, repeats: int) -> list[object]:
    rounds = [
        (measure(["gzip", "-1", "--stdout", genome]), timed(genome, name, 1), timed(genome, name, 2))
        for _ in range(repeats)
    ]
    gzip, one, two = (min(runs, key=lambda run: run.wall) for runs in zip(*rounds, strict=True))
    serial = (two.calling_thread + workers_gil_seconds(genome, name)) / two.cpu
    genome.with_name(name).unlink()
    projected = 1 / (serial + (1 - serial) / PROJECTED_CORES)
    ratios = f"{two.cpu / gzip.cpu:.2f}", f"{one.wall / two.wall:.2f}"
    return [name, *ratios, f"{serial:.0%}", f"{projected:.1f}", round(two.peak_mb)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("outputs", nargs="*", default=OUTPUTS, metavar="OUTPUT")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        genome = synthetic_fasta(Path(folder, "genome.fa"), [BASES])
        synthetic_fasta(f"{genome}.first", [10_000])
        header = ["Output", "CPU / gzip", "Two threads' speed-up", "Serial share"]
        print_table(
            [*header, f"Projected on {PROJECTED_CORES} cores", "Peak MB"],
            (row(genome, name, args.repeats) for name in args.outputs),
        )


if __name__ == "__main__":
    main()
