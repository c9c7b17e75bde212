"""Each format read back by another program, and what it should hold, given the Parquet rows."""

import csv
import gzip
import shutil
import subprocess
from urllib.parse import unquote

import numpy as np
import pyarrow.parquet as pq
import pyBigWig
import pytest

from scan4mc.outputs import resolve_outputs

HARMLESS_WARNINGS = ("index file", "##sequence-region")


def tool(name, *arguments):
    """The lines that a program prints, split at tabs."""
    if shutil.which(name) is None:
        pytest.skip(f"{name} is not on PATH")
    done = subprocess.run([name, *map(str, arguments)], capture_output=True, text=True, check=True)
    assert all(any(text in line for text in HARMLESS_WARNINGS) for line in done.stderr.splitlines())
    return [line.split("\t") for line in done.stdout.splitlines()]


def text_rows(path):
    with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def as_bed(rows):
    return [
        (name, int(start), int(end), kind, int(score), strand)
        for name, start, end, kind, score, strand in rows
    ]


def as_sites(rows):
    return [
        (row[0], int(row[1]), int(row[2]), row[3], np.float32(row[4]), np.float32(row[5])) for row in rows
    ]


def read_parquet(path):
    return as_sites(zip(*pq.read_table(path).to_pydict().values(), strict=True))


def read_tsv(path):
    return as_sites(text_rows(path)[1:])


def read_bed(path):
    return as_bed(text_rows(path))


def read_bedgraph(path):
    return [(name, int(start), int(end), np.float32(value)) for name, start, end, value in text_rows(path)]


def read_gff3(path):
    version, *rows = text_rows(path)
    assert version == ["##gff-version 3"]
    return as_sites(
        (unquote(seqid), int(start) - 1, end, strand, score, attributes.partition(";pvalue=")[2])
        for seqid, _, _, start, end, score, strand, _, attributes in rows
    )


def read_bigwig(path):
    with pyBigWig.open(str(path)) as file:
        return [(name, *row) for name in file.chroms() for row in file.intervals(name) or []]


def read_bigbed(path):
    with pyBigWig.open(str(path)) as file:
        return as_bed(
            (name, start, end, *rest.split("\t"))
            for name, length in file.chroms().items()
            for start, end, rest in file.entries(name, 0, length) or []
        )


def bed_of(sites):
    return [(*site[:3], "4mC", round(float(site[4]) * 1000), site[3]) for site in sites]


def signal_of(sites):
    return [(*site[:3], site[4] if site[3] == "+" else -site[4]) for site in sites]


READERS = {
    "parquet": (read_parquet, list),
    "bed": (read_bed, bed_of),
    "bed.gz": (read_bed, bed_of),
    "tsv": (read_tsv, list),
    "tsv.gz": (read_tsv, list),
    "bw": (read_bigwig, lambda sites: sorted(signal_of(sites))),
    "bedgraph": (read_bedgraph, signal_of),
    "bb": (read_bigbed, lambda sites: sorted(bed_of(sites))),
    "gff3": (read_gff3, list),
}
"""By format: its reader, and its rows as a function of the sites."""


def assert_holds(path, sites, name=None):
    read, expected = READERS[name or resolve_outputs([path])[0].format.name]
    assert read(path) == expected(sites)


def summary_of(rows):
    """The bases, the lowest and highest value, and the sum, of rows that are (start, end, value)."""
    values = [value for _, _, value in rows]
    total = sum((end - start) * float(value) for start, end, value in rows)
    return sum(end - start for start, end, _ in rows), min(values), max(values), total
