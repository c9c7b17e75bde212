"""--bin N, against counting by hand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scan4mc
from tests.outputs.conftest import AWKWARD_RECORDS
from tests.outputs.readers import read_bedgraph, read_bigwig, read_parquet

WHOLE = [(name, 0, len(sequence)) for name, sequence in AWKWARD_RECORDS.items()]


def naive_bins(sites, regions, size):
    bins = [
        (name, max(at, start), min(at + size, end))
        for name, start, end in regions
        for at in range(start // size * size, end, size)
    ]
    places = {site[:2] for site in sites}
    return [
        (name, start, end, sum((name, at) in places for at in range(start, end))) for name, start, end in bins
    ]


@pytest.mark.parametrize("size", [1, 500, 2000, 10**30])
def test_bins_count_calls_and_leave_other_outputs_alone(cli, genome, sites, calls, tmp_path, size):
    outputs = [f"-o{tmp_path}/a.{suffix}" for suffix in ("bw", "bedgraph", "parquet")]
    assert cli(genome, "--species=e_coli", "--bin", size, *outputs).status == 0
    expected = naive_bins(calls, WHOLE, size)
    assert read_bedgraph(tmp_path / "a.bedgraph") == expected
    assert read_bigwig(tmp_path / "a.bw") == sorted(expected)
    assert read_parquet(tmp_path / "a.parquet") == sites


@given(
    size=st.integers(1, 900),
    edges=st.lists(st.integers(0, 3000), min_size=6, max_size=6, unique=True).map(sorted),
    max_pvalue=st.sampled_from([0, 2**-6, 0.5, 1]),
)
def test_bins_of_regions_and_selections_in_tiny_batches(genome, sites, size, edges, max_pvalue):
    regions = [("chr2", *edges[:2]), ("chr2", *edges[2:4]), ("no_sites", 3, 150), ("chr10", *edges[4:])]
    texts = [f"{name}:{start + 1}-{end}" for name, start, end in regions]
    path = genome.with_name("bins.bedgraph")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scan4mc.outputs.intervals._BINS_PER_BATCH", 5)
        scan4mc.scan_to(
            genome, path, "e_coli", bin_size=size, region=texts, max_pvalue=max_pvalue, chunk_size=90
        )
    assert read_bedgraph(path) == naive_bins([site for site in sites if site[5] <= max_pvalue], regions, size)


def test_bins_that_no_output_would_show_are_a_mistake(cli, genome, tmp_path):
    for outputs in ([], ["-o", tmp_path / "a.bed"]):
        outcome = cli(genome, "--species=e_coli", "--bin=100", *outputs)
        assert (outcome.status, outcome.stdout) == (1, "")
        assert "--bin needs a bigWig" in outcome.stderr
    with pytest.raises(scan4mc.InputError, match="--bin needs"):
        scan4mc.scan(genome, "e_coli", bin_size=100)
