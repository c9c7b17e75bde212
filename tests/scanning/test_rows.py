import csv
import gzip
import json

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scan4mc
from tests.reference import RECORDS, naive_sites, random_dna, reverse_complement

pytestmark = pytest.mark.kernels


def table_of(genome, **options):
    return scan4mc.scan(genome, species="e_coli", **options).read_all()


def places(table):
    return list(zip(*(table[name].to_pylist() for name in ("chrom", "start", "strand")), strict=True))


def assert_equals_reference(table, sites):
    model = scan4mc.load_model("e_coli")
    scores = model.score([window for *_, window in sites])
    assert places(table) == [site[:3] for site in sites]
    assert np.array_equal(table["end"], table["start"].to_numpy() + 1)
    assert np.array_equal(table["score"], scores)
    assert np.array_equal(table["pvalue"], model.pvalue(scores))


stretches = st.builds(random_dna, st.integers(0, 90), st.integers(0, 999)) | st.sampled_from(
    ["N", "nn", "Y", "cg"]
)
genomes = st.lists(st.lists(stretches, max_size=5).map("".join), min_size=1, max_size=4).map(
    lambda sequences: {f"r{number}": sequence for number, sequence in enumerate(sequences)}
)


@given(genome=genomes, circular=st.booleans(), chunk_size=st.integers(1, 300), threads=st.integers(1, 3))
def test_rows_are_the_naive_sites_with_their_windows_scores(genome, circular, chunk_size, threads):
    table = table_of(genome, circular=circular, chunk_size=chunk_size, threads=threads)
    assert_equals_reference(table, naive_sites(genome, circular))


@given(genome=genomes, circular=st.booleans(), chunk_size=st.integers(1, 300), strand=st.sampled_from("+-"))
def test_the_summary_accounts_for_every_cytosine(genome, circular, chunk_size, strand):
    summary = scan4mc.scan_to(genome, [], "e_coli", circular=circular, chunk_size=chunk_size, strand=strand)
    base = "C" if strand == "+" else "G"
    everywhere = sum(sequence.upper().count(base) for sequence in genome.values())
    inside = sum(sequence[20:-20].upper().count(base) for sequence in genome.values())
    assert summary.scored == sum(site[2] == strand for site in naive_sites(genome, circular))
    assert summary.skipped["near_end"] == (0 if circular else everywhere - inside)
    assert summary.scored + sum(summary.skipped.values()) == everywhere


@pytest.mark.parametrize("chunk_size", [7, 41, 1000, None])
@pytest.mark.parametrize("threads", [1, 4])
def test_a_file_gives_the_same_rows_for_any_chunks_and_threads(genome_file, chunk_size, threads):
    assert_equals_reference(
        table_of(genome_file, chunk_size=chunk_size, threads=threads), naive_sites(RECORDS)
    )


def test_rows_mirror_under_reverse_complement():
    sequence = RECORDS["chr1"]
    forward, backward = table_of({"a": sequence}), table_of({"a": reverse_complement(sequence)})
    flipped = [("a", len(sequence) - 1 - start, "+-"[strand == "+"]) for _, start, strand in places(backward)]
    assert places(forward) == flipped[::-1]
    assert forward["score"].to_pylist() == backward["score"].to_pylist()[::-1]


def test_moving_a_circles_origin_moves_its_rows():
    circle = RECORDS["plasmid|p1"]

    def scores(sequence, shift):
        table = table_of({"a": sequence}, circular=True)
        return dict(zip((table["start"].to_numpy() + shift) % 700, table["score"].to_pylist(), strict=True))

    assert scores(circle, 0) == scores(circle[300:] + circle[:300], 300)
    assert len(scores(circle, 0)) == circle.count("C") + circle.count("G")


def test_a_region_takes_its_flanks_from_outside_it(genome_file):
    table = table_of(genome_file, region=["plasmid|p1:101-200", "chr1:151-300", "chr1:101-200"], strand="-")
    wanted = {"chr1": range(100, 300), "plasmid|p1": range(100, 200)}
    sites = [site for site in naive_sites(RECORDS) if site[1] in wanted.get(site[0], ()) and site[2] == "-"]
    assert_equals_reference(table, sites)


def test_selection_options_keep_exactly_the_rows_that_pass(genome_file):
    rows = table_of(genome_file).to_pylist()
    for option, column, keeps in (
        ("max_pvalue", "pvalue", float.__le__),
        ("min_score", "score", float.__ge__),
    ):
        for limit in sorted(row[column] for row in rows)[5::500]:
            expected = [row for row in rows if keeps(row[column], limit)]
            assert table_of(genome_file, **{option: limit}).to_pylist() == expected


def test_the_prefilter_drops_rows_and_changes_no_score(genome_file):
    other = scan4mc.load_model("m_musculus")
    passes = table_of(genome_file)["pvalue"].to_numpy() <= np.float32(0.2)
    assert table_of(genome_file, model=other, prefilter=0.2).equals(
        table_of(genome_file, model=other).filter(passes)
    )
    summary = scan4mc.scan_to(genome_file, [], "e_coli", model=other, prefilter=0.2)
    assert (summary.scored, summary.skipped["prefiltered"]) == (passes.sum(), (~passes).sum())


def test_the_command_writes_the_apis_rows(cli, genome_file, tmp_path):
    outputs = [word for name in ("sites.parquet", "calls.tsv.gz") for word in ("-o", tmp_path / name)]
    outcome = cli(genome_file, "--species", "E. coli", *outputs, "--summary", tmp_path / "summary.json")
    table = table_of(genome_file)
    assert pq.read_table(tmp_path / "sites.parquet").equals(table)

    calls = table.filter(table["pvalue"].to_numpy() <= np.float32(0.01))
    windows = {site[:3]: site[3] for site in naive_sites(RECORDS)}
    with gzip.open(tmp_path / "calls.tsv.gz", "rt") as file:
        written = list(csv.DictReader(file, delimiter="\t"))
    assert [row["context"] for row in written] == [windows[place] for place in places(calls)] != []
    assert [np.float32(row["score"]) for row in written] == calls["score"].to_pylist()

    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["scored"], summary["called"]) == (len(table), len(calls))
    assert f"{len(table):,} sites" in outcome.stderr
    stored = json.loads(pq.read_metadata(tmp_path / "sites.parquet").metadata[b"scan4mc"])
    assert stored["model"]["checksum"] == scan4mc.load_model("e_coli").checksum

    bed = "".join(
        "{chrom}\t{start}\t{end}\t4mC\t{0}\t{strand}\n".format(round(row["score"] * 1000), **row)
        for row in calls.to_pylist()
    )
    assert cli(genome_file, "--species", "e_coli", "--quiet") == (0, bed, "")


def test_predict_gives_the_scans_values(cli, genome_file, tmp_path):
    (tmp_path / "windows.txt").write_text("\n".join(window for *_, window in naive_sites(RECORDS)))
    outcome = cli("predict", tmp_path / "windows.txt", "--species", "e_coli")
    rows = list(csv.DictReader(outcome.stdout.splitlines(), delimiter="\t"))
    table = table_of(genome_file)
    for column in ("score", "pvalue"):
        assert [np.float32(row[column]) for row in rows] == table[column].to_pylist()
    assert [row["call"] == "1" for row in rows] == [float(row["pvalue"]) <= 0.01 for row in rows]


def test_a_name_that_looks_like_a_formula_stays_text_in_tsv(tmp_path):
    scan4mc.scan_to(
        {'=A1&"x"': RECORDS["exactly41"]}, [tmp_path / "a.tsv", tmp_path / "a.bed"], "e_coli", all_sites=True
    )
    assert (tmp_path / "a.tsv").read_text().splitlines()[1].startswith('\'=A1&"x"\t20\t')
    assert (tmp_path / "a.bed").read_text().startswith('=A1&"x"\t20\t')


def test_all_of_e_coli_equals_the_naive_reference(data_folder):
    path = data_folder / "genomes" / "e_coli.fa.gz"
    header, *lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    assert_equals_reference(table_of(path), naive_sites({header[1:].split()[0]: "".join(lines)}))
