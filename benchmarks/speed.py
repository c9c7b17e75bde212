"""Whole-process scans of synthetic genomes against `gzip -1` on the same file.

    python -m benchmarks.speed [gzip] [contigs] [scale] [long-record]

`scale` needs 4 GB of temporary disk, and `long-record` 3 GB.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

import scan4mc
from benchmarks.common import SCAN4MC, Usage, measure, print_table, synthetic_fasta

MB = 1_000_000


def scan(genome: Path, output: Path, threads: int = 1) -> Usage:
    # Freeing the last run's file is not this run's work.
    output.unlink(missing_ok=True)
    return measure([*SCAN4MC, genome, "--species=e_coli", "--quiet", f"--threads={threads}", "-o", output])


def best_of(runs: list[Usage]) -> Usage:
    return Usage(
        min(run.cpu for run in runs), min(run.wall for run in runs), max(run.peak_mb for run in runs)
    )


def against_gzip(folder: Path, repeats: int) -> None:
    genome = synthetic_fasta(folder / "genome.fa", [240 * MB])
    subprocess.run(["gzip", "-1", "--keep", genome], check=True)
    bed, parquet = folder / "calls.bed", folder / "sites.parquet"
    jobs = {
        "gzip -1": lambda: measure(["gzip", "-1", "--stdout", genome]),
        "BED calls": lambda: scan(genome, bed),
        "BED calls, gzipped input": lambda: scan(folder / "genome.fa.gz", bed),
        "BED calls, two threads": lambda: scan(genome, bed, 2),
        "Parquet of every site": lambda: scan(genome, parquet),
        "Parquet of every site, two threads": lambda: scan(genome, parquet, 2),
    }
    # In rounds, so that a busy spell on the machine falls on every job.
    rounds = [[job() for job in jobs.values()] for _ in range(repeats)]
    usages = dict(zip(jobs, (best_of(list(runs)) for runs in zip(*rounds, strict=True)), strict=True))
    baseline = usages["gzip -1"].cpu
    print_table(
        ["240 Mb", "CPU s", "CPU / gzip", "Wall s", "Peak MB"],
        [(name, use.cpu, use.cpu / baseline, use.wall, round(use.peak_mb)) for name, use in usages.items()],
    )
    for name in ("BED calls", "Parquet of every site"):
        speed_up = usages[name].wall / usages[f"{name}, two threads"].wall
        print(f"{name}: two threads are {speed_up:.2f} times as fast as one")
    print(f"Parquet: {parquet.stat().st_size / pq.read_metadata(parquet).num_rows:.2f} bytes a row\n")


def many_contigs(folder: Path, repeats: int) -> None:
    rows = []
    for count in (200_000, 1_000_000):
        whole = synthetic_fasta(folder / "whole.fa", [count * 480])
        draft = synthetic_fasta(folder / "draft.fa", [480] * count)
        for output in ("calls.bed", "sites.parquet"):
            one, many = (best_of([scan(g, folder / output) for _ in range(repeats)]) for g in (whole, draft))
            rows.append((f"{count:,}", output, many.cpu, many.cpu / one.cpu, round(many.peak_mb)))
    print_table(["Contigs of 480 bases", "Output", "CPU s", "CPU / one contig", "Peak MB"], rows)


def scale(folder: Path, _: int) -> None:
    rows = []
    for lengths in ([30 * MB], [250 * MB, 50 * MB], [250 * MB] + [125 * MB] * 22):
        genome, size = synthetic_fasta(folder / "genome.fa", lengths, masked=True), sum(lengths) // MB
        one, two = (scan(genome, folder / "calls.bed", threads) for threads in (1, 2))
        rows.append(
            (size, one.cpu, one.cpu / size * 1000, one.wall / two.wall, round(max(one.peak_mb, two.peak_mb)))
        )
    print_table(["Mb, masked", "CPU s", "CPU s per Gb", "Two threads' speed-up", "Peak MB"], rows)


def long_record(folder: Path, _: int) -> None:
    """The calls past base 2^31 must be those of the same bases scanned alone."""
    length, tail = 2**31 + 6 * MB, 5 * MB
    genome = synthetic_fasta(folder / "genome.fa", [length])
    usage = scan(genome, folder / "calls.bed")
    with genome.open("rb") as file:
        file.seek(-2 * tail, 2)
        last_bases = file.read().decode().replace("\n", "")[-tail:]
    alone = scan4mc.scan({"tail": last_bases}, "e_coli", max_pvalue=0.01).read_all()
    expected = [start + length - tail for start in alone["start"].to_pylist()]
    with (folder / "calls.bed").open() as file:
        found = [start for line in file if (start := int(line.split("\t")[1])) >= length - tail + 20]
    if found != expected or not found:
        raise SystemExit("the calls past base 2^31 are wrong")
    print(f"{length:,} bases: the last {len(found):,} calls are right; peak {usage.peak_mb:.0f} MB\n")


PARTS = {"gzip": against_gzip, "contigs": many_contigs, "scale": scale, "long-record": long_record}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", default=["gzip"], metavar="PART")
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    args = parser.parse_args()
    for part in [PARTS[name] for name in args.parts]:
        with tempfile.TemporaryDirectory() as folder:
            # The first scan compiles.
            for output in ("first.bed", "first.parquet"):
                scan(synthetic_fasta(Path(folder, "first.fa"), [10_000]), Path(folder, output))
            part(Path(folder), args.repeats)


if __name__ == "__main__":
    main()
