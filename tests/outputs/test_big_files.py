"""Our own bigWig and bigBed, as pyBigWig reads them, and their zoom levels against the rows."""

import struct
import zlib
from bisect import bisect_left
from itertools import pairwise

import numpy as np
import pyBigWig
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scan4mc
from tests.outputs.readers import assert_holds, read_bigwig, signal_of, summary_of
from tests.outputs.synthetic import (
    crowded_file,
    crowded_scan,
    header_of,
    random_sites,
    rows_of,
    sites_at,
    write,
)

both_kinds = pytest.mark.parametrize("name", ["a.bw", "a.bb"])


def zoom_levels(path):
    """The summaries of each level, by its reduction, read straight from its blocks."""
    data, levels = path.read_bytes(), {}
    for level in range(struct.unpack_from("<H", data, 6)[0]):
        reduction, at, index_at = struct.unpack_from("<I4xQQ", data, 64 + 24 * level)
        blocks, levels[reduction] = data[at + 4 : index_at], []
        while blocks:
            inflater = zlib.decompressobj()
            levels[reduction] += struct.iter_unpack("<4I4f", inflater.decompress(blocks))
            blocks = inflater.unused_data
        assert struct.unpack_from("<I", data, at) == (len(levels[reduction]),)
    return levels


def assert_summarises(path, rows):
    """`rows` are (name, start, end, value), and sorted."""
    with pyBigWig.open(str(path)) as file:
        names = list(file.chroms())
    levels = zoom_levels(path)
    assert levels
    for reduction, summaries in levels.items():
        assert sum(summary[3] for summary in summaries) == sum(end - start for _, start, end, _ in rows)
        assert all(a[0] != b[0] or a[2] <= b[1] for a, b in pairwise(summaries))
        for number, start, end, *found, squares in summaries:
            first, stop = (bisect_left(rows, (names[number], at)) for at in (start, end))
            inside = [row[1:] for row in rows[first:stop]]
            assert (start, end) == (inside[0][0], inside[-1][1])
            assert end - start <= reduction
            assert found == pytest.approx(summary_of(inside), rel=1e-5, abs=1e-4)
            assert squares == pytest.approx(sum((b - a) * float(v) ** 2 for a, b, v in inside), rel=1e-5)
    return levels


@pytest.mark.kernels
@settings(max_examples=8)
@given(length=st.integers(5000, 5_000_000), chunk_rows=st.integers(100, 3000))
def test_each_summary_is_that_of_its_rows(tmp_path_factory, length, chunk_rows):
    header = header_of({"b": length, "a": length // 2, "c": 300})
    sites, folder = random_sites(header, 1500 / length), tmp_path_factory.getbasetemp()
    rows = sorted(signal_of(rows_of(header, sites)))
    assert_summarises(write(folder / "zoom.bw", header, sites, chunk_rows), rows)
    assert_summarises(write(folder / "zoom.bb", header, sites, chunk_rows), [(*row[:3], 1) for row in rows])


@pytest.mark.parametrize("size", [7, 1000])
def test_bins_are_summarised_by_their_bases(tmp_path, size):
    header = header_of({"b": 30_000, "a": 12_345}, bin_size=size)
    path = write(tmp_path / "a.bw", header, random_sites(header, 0.1), 1000)
    assert min(assert_summarises(path, read_bigwig(path))) == 16 * size


def test_zoom_levels_reach_the_whole_record_and_serve_pybigwig(tmp_path):
    header = header_of({"a": 3_000_000})
    sites = random_sites(header, 0.03)
    path = write(tmp_path / "a.bw", header, sites, 8000)
    levels, values = zoom_levels(path), np.where(sites.minus, -sites.score, sites.score)
    assert list(levels) == [128 * 8**level for level in range(6)]
    assert len(levels[max(levels)]) == 1
    with pyBigWig.open(str(path)) as file:
        assert file.header()["nBasesCovered"] == len(sites)
        assert file.header()["sumSquared"] == int(np.square(values, dtype=float).sum())
        for width in (1 << 9, 1 << 13, 1 << 19):
            parts = np.split(values, np.searchsorted(sites.start, np.arange(1, 5) * width))[:4]
            for kind in ("min", "max", "mean"):
                expected = [getattr(part, kind)() for part in parts]
                assert file.stats("a", 0, 4 * width, kind, 4) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("suffix", ["bw", "bb"])
def test_70_000_records_and_one_with_no_rows(tmp_path_factory, suffix):
    header, sites = crowded_scan()
    with pyBigWig.open(str(crowded_file(tmp_path_factory, suffix))) as file:
        assert file.chroms() == {
            name: size for name, size in zip(header.names, header.lengths, strict=True) if size
        }
        read = file.intervals if file.isBigWig() else file.entries
        assert not read("no_rows", 0, 500)
        assert [row[0] for row in read("Long", 0, 600_000)] == sites.start[70_000:].tolist()
        # pyBigWig goes through every name to find one, so only a sample is asked for.
        for row in [*range(0, 70_000, 2550), 69_999]:
            assert [found[:2] for found in read(f"c{row}", 0, 100)] == [(row % 100, row % 100 + 1)]


@both_kinds
def test_records_outside_the_regions_are_listed(genome, sites, tmp_path, name):
    scan4mc.scan_to(genome, tmp_path / name, "e_coli", region="chr10", all_sites=True)
    assert_holds(tmp_path / name, [site for site in sites if site[0] == "chr10"])
    with pyBigWig.open(str(tmp_path / name)) as file:
        assert file.chroms("chr2") == 6700


@both_kinds
def test_a_file_with_no_rows_lists_its_records(tmp_path, name):
    scan4mc.scan_to({"b": "AT" * 50, "ab": "ACGT"}, tmp_path / name, "e_coli")
    with pyBigWig.open(str(tmp_path / name)) as file:
        assert list(file.chroms().items()) == [("ab", 4), ("b", 100)]
        assert file.header()["nBasesCovered"] == 0


@both_kinds
def test_the_longest_record(tmp_path, name):
    header, sites = header_of({"long": 2**32 - 1}), sites_at(0, [0, 2**31, 2**32 - 2])
    with pyBigWig.open(str(write(tmp_path / name, header, sites))) as file:
        rows = (file.intervals if file.isBigWig() else file.entries)("long", 0, 2**32 - 1)
    # pyBigWig gives positions past 2^31 as negative numbers.
    assert [row[0] % 2**32 for row in rows] == sites.start.tolist()
    with pytest.raises(scan4mc.OutputError, match=f"{name}: .* 4,294,967,295 bases in a record"):
        write(tmp_path / name, header_of({"long": 2**32}), sites)


def test_a_bigbed_declares_six_columns(genome, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.bb", "e_coli")
    assert np.frombuffer((tmp_path / "a.bb").read_bytes(), np.uint16, 2, offset=32).tolist() == [6, 6]
    with pyBigWig.open(str(tmp_path / "a.bb")) as file:
        assert file.SQL().count(b";") == 6


def test_a_bigwig_of_a_circular_genome_reaches_both_ends(tmp_path):
    scan4mc.scan_to({"a": f"C{'A' * 98}G"}, tmp_path / "a.bw", "e_coli", circular=True)
    assert [row[:3] for row in read_bigwig(tmp_path / "a.bw")] == [("a", 0, 1), ("a", 99, 100)]
