"""The index of a .bed.gz, as htslib reads it."""

import gzip
import shutil

import numpy as np
import pysam
import pytest

import scan4mc
from scan4mc.outputs.base import Sites
from tests.outputs.conftest import AWKWARD_RECORDS
from tests.outputs.readers import as_bed, bed_of, tool
from tests.outputs.synthetic import crowded_scan, header_of, random_sites, rows_of, sites_at, write
from tests.reference import random_dna


def fetch(file, *region):
    return as_bed(line.split("\t") for line in file.fetch(*region))


def test_tabix_finds_each_call(genome, calls, tmp_path):
    path = tmp_path / "calls.bed.gz"
    scan4mc.scan_to(genome, path, "e_coli")
    assert as_bed(tool("tabix", path, *AWKWARD_RECORDS)) == bed_of(calls)
    name, _, end, *_ = calls[3]
    assert as_bed(tool("tabix", path, f"{name}:{end}-{end}")) == bed_of([calls[3]])


def test_tabix_reads_a_file_with_no_calls(tmp_path):
    scan4mc.scan_to({"a": "AT" * 50}, tmp_path / "calls.bed.gz", "e_coli")
    assert tool("tabix", tmp_path / "calls.bed.gz", "a:1-100") == []


@pytest.mark.parametrize(("length", "index"), [(300_000, ".tbi"), (2**29, ".tbi"), (2**31 - 1, ".csi")])
def test_any_stretch_gives_its_rows(tmp_path, length, index):
    header = header_of({"b": length, "tiny": 1, "a": length // 3})
    sites = random_sites(header, 6000 / length)
    path, rows = (
        write(tmp_path / "a.bed.gz", header, sites, [10, 20, 2500, 7000]),
        bed_of(rows_of(header, sites)),
    )
    generator = np.random.default_rng(0)
    with pysam.TabixFile(str(path), index=f"{path}{index}") as file:
        for name, at, *_ in [rows[row] for row in generator.integers(0, len(rows), 60)]:
            before, after = (length / 10 ** generator.uniform(0.5, 8, 2)).astype(int).tolist()
            start, end = max(at - before, 0), min(at + after + 1, length)
            assert fetch(file, name, start, end) == [
                row for row in rows if row[0] == name and start <= row[1] < end
            ]


def test_rows_that_start_exactly_at_a_block_are_found(tmp_path):
    header = header_of({"12345678": 10**6})
    starts = 7 * 2**14 + np.arange(6000) * 2**14 // 2040
    sites = sites_at(0, starts)
    sites.score[:] = 0.01
    path = write(tmp_path / "a.bed.gz", header, sites)
    # 2,040 rows of 32 bytes fill one block, and also one window of the index.
    assert len(gzip.decompress(path.read_bytes())) == 32 * len(sites)
    with pysam.TabixFile(str(path)) as file:
        found = [len(fetch(file, "12345678", window << 14, (window + 1) << 14)) for window in range(6, 11)]
    assert found == [0, 2040, 2040, 1920, 0]


def test_the_index_counts_each_records_rows_as_tabix_does(tmp_path):
    header = header_of({"a": 100_000, "b": 100})
    ours = write(
        tmp_path / "ours.bed.gz",
        header,
        Sites.concatenate([sites_at(0, range(9000)), sites_at(1, [5])]),
        700,
    )
    theirs = shutil.copy(ours, tmp_path / "theirs.bed.gz")
    pysam.tabix_index(str(theirs), preset="bed")
    # Each record here has one window, so there is only one right index, but for the order of its bins.
    our_bytes, their_bytes = (
        gzip.decompress(path.with_suffix(".gz.tbi").read_bytes()) for path in (ours, theirs)
    )
    assert sorted(our_bytes + bytes(8)) == sorted(their_bytes)


def test_70_000_records_are_indexed(tmp_path):
    header, sites = crowded_scan()
    path = write(tmp_path / "a.bed.gz", header, sites, 9000)
    with pysam.TabixFile(str(path)) as file:
        assert file.contigs == [name for name in header.names if name not in ("no_rows", "empty")]
        for row in (0, 8999, 9000, 65_536, 69_999):
            assert fetch(file, f"c{row}") == bed_of(rows_of(header, sites[row : row + 1]))


@pytest.mark.parametrize(("length", "index"), [(2**29, ".tbi"), (2**29 + 1, ".csi"), (2**33, ".csi")])
def test_the_last_base_of_a_long_record_is_indexed(tmp_path, length, index):
    header, sites = header_of({"long": length}), sites_at(0, [0, length - 1])
    path = write(tmp_path / "a.bed.gz", header, sites)
    assert (tmp_path / f"a.bed.gz{index}").exists()
    assert as_bed(tool("tabix", path, f"long:{length}-{length}")) == bed_of(rows_of(header, sites[1:]))


def test_a_stale_index_of_the_other_kind_is_removed(tmp_path):
    for length, index in [(100, ".tbi"), (2**30, ".csi"), (100, ".tbi")]:
        write(tmp_path / "a.bed.gz", header_of({"a": length}), sites_at(0, [50]))
        assert [path.suffix for path in tmp_path.glob("a.bed.gz.*")] == [index]


def test_a_name_that_tabix_would_hide_is_refused(tmp_path):
    with pytest.raises(scan4mc.OutputError, match=r"calls\.bed\.gz: .*'#1' for comments"):
        scan4mc.scan_to({"#1": random_dna(100)}, tmp_path / "calls.bed.gz", "e_coli")
