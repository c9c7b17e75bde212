"""Our own Parquet pages, as pyarrow, Polars and DuckDB read them."""

import json
from dataclasses import replace

import duckdb
import numpy as np
import polars as pl
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scan4mc
from scan4mc.core.motifs import Motif
from scan4mc.outputs.base import Sites
from scan4mc.outputs.columns import arrow_batch, schema_of
from tests.outputs.synthetic import SCORES, crowded_scan, header_of, random_sites, sites_at, write
from tests.reference import random_dna


def assert_all_read(path, header, sites):
    table = pq.read_table(path)
    assert table.schema == schema_of(header)
    assert table.combine_chunks().to_batches() == ([arrow_batch(sites, header)] if len(sites) else [])
    assert pl.read_parquet(path).to_arrow().cast(table.schema).equals(table)
    assert duckdb.read_parquet(str(path)).to_arrow_table().cast(table.schema).equals(table)


@pytest.fixture(scope="module")
def large_scan(tmp_path_factory):
    """Every site of a genome that is 38% G and C, in chunks of the usual size."""
    header = header_of({"chr2": 3_300_000, "chr10": 1_500_000, "chr1": 1_200_000})
    sites = replace(random_sites(header, 0.38), context=None)
    return write(tmp_path_factory.mktemp("large") / "a.parquet", header, sites, 100_000), header, sites


def test_three_readers_agree(large_scan):
    assert_all_read(*large_scan)


def test_a_row_takes_at_most_five_bytes(large_scan, tmp_path):
    path, _, sites = large_scan
    assert path.stat().st_size <= 5 * len(sites)
    summary = scan4mc.scan_to({"a": random_dna(1_100_000)}, tmp_path / "a.parquet", "e_coli")
    assert (tmp_path / "a.parquet").stat().st_size <= 5 * summary.scored


def test_row_groups_have_a_million_rows_and_true_statistics(large_scan):
    file = pq.ParquetFile(large_scan[0])
    groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
    assert [group.num_rows for group in groups[:-1]] == [1_100_000] * 2
    for number, group in enumerate(groups):
        for column, values in enumerate(file.read_row_group(number, ["chrom", "start", "end"])):
            statistics = group.column(column).statistics
            assert {"min": statistics.min, "max": statistics.max} == pc.min_max(values).as_py()


def test_filters_that_use_the_statistics_lose_no_row(large_scan):
    path, _, sites = large_scan
    expected = sites.start[(sites.record == 2) & (sites.start > 900_000)].tolist()
    filters = [("chrom", "=", "chr1"), ("start", ">", 900_000)]
    assert pq.read_table(path, filters=filters)["start"].to_pylist() == expected
    frame = pl.scan_parquet(path).filter(pl.col("chrom") == "chr1", pl.col("start") > 900_000).collect()
    assert frame["start"].to_list() == expected
    query = duckdb.read_parquet(str(path)).filter("chrom = 'chr1' and start > 900000")
    assert query.fetchnumpy()["start"].tolist() == expected


@pytest.mark.kernels
@given(
    rows=st.sampled_from([1, 2, 8, 9, 33, 34, 129, 130, 257]) | st.integers(1, 600),
    gap_bits=st.integers(0, 36),
    records=st.integers(1, 300),
    distinct=st.integers(1, len(SCORES)),
)
def test_any_positions_and_codes_are_packed(tmp_path_factory, rows, gap_bits, records, distinct):
    generator = np.random.default_rng(rows)
    header = header_of({f"r{number}": 2**50 for number in range(records)})
    record = np.sort(generator.integers(0, records, rows))
    places = np.cumsum(generator.integers(0, 2**gap_bits, rows) + 1)
    sites = sites_at(record, places - places[np.searchsorted(record, record)])
    sites.score[:] = generator.choice(SCORES[8191:][:distinct], rows)
    assert_all_read(write(tmp_path_factory.getbasetemp() / "packed.parquet", header, sites), header, sites)


@pytest.mark.parametrize("odd_row", [0, 7000, -1])
def test_a_score_that_the_model_did_not_list_is_kept(tmp_path, odd_row):
    header = header_of({"a": 3_000_000})
    sites = random_sites(header, 0.005)
    sites.score[odd_row] = 0.123
    assert 0.123 not in SCORES
    assert_all_read(write(tmp_path / "a.parquet", header, sites, 5000), header, sites)


@pytest.mark.parametrize("length", [100_000, 3_000_000])
def test_scores_that_are_too_many_to_list(tmp_path, length):
    header = header_of({"a": length}, possible_scores=None)
    sites = random_sites(header, 40_000 / length)
    sites.score[:] = np.random.default_rng(0).random(len(sites))
    assert_all_read(write(tmp_path / "a.parquet", header, sites, 7000), header, sites)


def test_motifs_that_share_their_letters(tmp_path):
    header = header_of({"a": 3_000_000}, motifs=(Motif("CCGG", 1), Motif("CCGG", 2, "5mC"), Motif("CTAG", 1)))
    sites = random_sites(header, 0.005)
    sites = replace(sites, motif=(sites.start % 3).astype(np.int32))
    assert_all_read(write(tmp_path / "a.parquet", header, sites, 5000), header, sites)
    motifs = pq.read_table(tmp_path / "a.parquet", read_dictionary=["motif"])["motif"]
    assert motifs.chunk(0).dictionary.to_pylist() == ["CCGG", "CTAG"]


def test_70_000_records(tmp_path):
    header, sites = crowded_scan()
    assert_all_read(write(tmp_path / "a.parquet", header, sites, 9000), header, sites)


def test_no_rows(tmp_path):
    header, sites = header_of({"a": 100}), sites_at(0, [])
    assert_all_read(write(tmp_path / "a.parquet", header, sites), header, sites)


def test_one_huge_chunk_is_cut_into_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr("scan4mc.outputs.parquet.pages.MAX_PAGE_ROWS", 10)
    monkeypatch.setattr("scan4mc.outputs.parquet.writer.GROUP_ROWS", 30)
    header, sites = (
        header_of({"a": 500, "b": 500}),
        Sites.concatenate([sites_at(n, range(300)) for n in (0, 1)]),
    )
    assert_all_read(write(tmp_path / "a.parquet", header, sites), header, sites)
    assert pq.read_metadata(tmp_path / "a.parquet").num_row_groups == 20


def test_the_metadata_lists_the_regions_of_a_partial_scan(genome, tmp_path):
    def described(**options):
        scan4mc.scan_to(genome, tmp_path / "a.parquet", "e_coli", **options)
        return json.loads(pq.read_metadata(tmp_path / "a.parquet").metadata[b"scan4mc"])

    assert "scanned_regions" not in described()
    metadata = described(region=["chr10", "chr2:301-400", "chr2:1-100"])
    assert metadata["scanned_regions"] == {"chr2": [[0, 100], [300, 400]], "chr10": [[0, 3000]]}
    assert metadata["record_lengths"]["chr2"] == 6700
