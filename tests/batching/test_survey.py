"""Batches by motif, and their table of samples by motifs."""

import csv

import pyarrow.parquet as pq
import pytest

import scan4mc
from scan4mc.batching.batch import scan_batch
from scan4mc.batching.sample import Sample
from scan4mc.methylome.enzymes import fit_enzyme_model
from tests.batching.conftest import read_summary
from tests.calls.synthetic import bed_rows, sites_of
from tests.methylome.enzymes.synthetic import PROTEINS, bairoch_text, coding, contig, gold_text
from tests.reference import fasta_text, random_dna


def read_survey(folder):
    with (folder / "motifs.tsv").open(newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


@pytest.fixture
def strains(tmp_path):
    """The plasmid has its only GGATCC across its origin."""
    records = {"one": {"chr": "AAGGATCCAAGATCAA", "plasmid": "TCCAAAAGGA"}, "two": {"chr": "AAAAGATCAAAA"}}
    for name, genome in records.items():
        (tmp_path / f"{name}.fa").write_text(fasta_text(genome))
    return [tmp_path / "one.fa", tmp_path / "two.fa"]


def test_the_table_counts_each_motifs_sites_in_each_sample(cli, strains, out):
    for status in ("scanned", "skipped"):
        outcome = cli("batch", *strains, "gone.fa", "--motif=GGATCC:5", "--motif=GATC:2:6mA", "-o", out)
        assert [row["status"] for row in read_summary(out)] == [status, status, "failed"]
        assert "2 motif(s)" in outcome.stderr
        assert read_survey(out) == [
            ["sample", "bin", "source", "GATC:2:6mA", "GGATCC:5:4mC"],
            ["one", "", "given", "4", "2"],
            ["two", "", "given", "2", "0"],
        ]
    alone = scan4mc.scan(strains[0], motif=["GGATCC:5", "GATC:2:6mA"]).read_all()
    assert pq.read_table(out / "one.parquet").to_pylist() == alone.to_pylist()


def test_a_sheet_says_which_genomes_are_circular(cli, strains, tmp_path, out):
    (tmp_path / "sheet.csv").write_text(
        "sample,genome,circular\nring,one.fa,yes\nrod,one.fa,no\nas told,one.fa,\n"
    )
    for words, default in (([], "2"), (["--circular"], "4")):
        assert cli("batch", tmp_path / "sheet.csv", "--motif=GGATCC:5", "-o", out, *words).status == 0
        assert [row[3] for row in read_survey(out)[1:]] == ["4", "2", default]


def test_each_bin_has_its_own_row(strains, tmp_path, out):
    (tmp_path / "bins.tsv").write_text("chr\t=host\nplasmid\tguest\n")
    scan_batch(Sample(strains[0], bins=tmp_path / "bins.tsv"), out, motif="GGATCC:5")
    assert read_survey(out)[1:] == [["one", "'=host", "given", "2"], ["one", "guest", "given", "0"]]


def test_a_rerun_notices_each_change_of_motifs(strains, tmp_path, out):
    table, bins = tmp_path / "table.tsv", tmp_path / "bins.tsv"

    def assert_scans_once(**options):
        batches = [scan_batch(strains[0], out, **options) for _ in range(2)]
        assert [batch.samples[0].status for batch in batches] == ["scanned", "skipped"]

    assert_scans_once(motif="GGATCC:5")
    assert_scans_once(motif="GGATCC:6")
    assert_scans_once(motif="GGATCC:6", per_record=True)
    for name in ("x", "y"):
        bins.write_text(f"chr\t{name}\n")
        assert_scans_once(motif="GGATCC:6", bins=bins)
    for position in (5, 6):
        table.write_text(f"motif\tposition\tmodification\nGGATCC\t{position}\t4mC\nGATC\t2\t6mA\n")
        assert_scans_once(motifs=table)
    assert_scans_once(motifs=table, modification="all")


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("enzymes")
    (folder / "gold.fasta").write_text(gold_text())
    (folder / "bairoch.txt").write_text(bairoch_text())
    fit_enzyme_model(folder / "gold.fasta", folder / "bairoch.txt").model.save(folder / "synthetic.model")
    return folder / "synthetic.model"


def test_with_no_model_each_genome_is_scanned_by_its_genes(cli, classifier, tmp_path, out):
    genomes = {"host": contig(coding(PROTEINS["M.SynI"])) + "GGATCC", "bare": contig()}
    for name, sequence in genomes.items():
        (tmp_path / f"{name}.fa").write_text(fasta_text({"chr": sequence}))
    outcome = cli("batch", tmp_path, "-o", out, "--format=bed", "--enzyme-model", classifier)
    sites = 2 * genomes["host"].count("GGATCC")
    assert read_survey(out) == [
        ["sample", "bin", "source", "GGATCC:5:4mC"],
        ["bare", "", "predicted", "0"],
        ["host", "", "predicted", str(sites)],
    ]
    assert [len((out / f"{name}.bed").read_text().splitlines()) for name in genomes] == [sites, 0]
    assert [row["motifs"] for row in read_summary(out)] == ["", "GGATCC:5:4mC"]
    assert "not proof of absence" in outcome.stderr
    assert [row.status for row in scan_batch(tmp_path, out, formats="bed").samples] == ["scanned"] * 2


def test_a_sheets_calls_add_what_was_measured(tmp_path, out):
    sequence = random_dna(40_000, 1)
    (tmp_path / "a.fa").write_text(fasta_text({"chr": sequence}))
    (tmp_path / "sheet.csv").write_text("sample,genome,calls\n<b>,a.fa,a.bed\n")
    sites = sites_of(sequence, "CTAG:1")
    for called in (sites, sites[5:]):
        (tmp_path / "a.bed").write_text("".join(bed_rows(sequence, called)))
        scan_batch(tmp_path / "sheet.csv", out, motif="GATC:4")
        assert read_survey(out) == [
            ["sample", "bin", "source", "CTAG:1:4mC", "GATC:4:4mC"],
            ["<b>", "", "given", "0", str(2 * sequence.count("GATC"))],
            ["<b>", "", "measured", str(len(called)), "0"],
        ]
    pytest.importorskip("jinja2")
    page = (out / "report.html").read_text()
    assert f"{len(called) / len(sites):.0%} measured" in page
    assert "&lt;b&gt;" in page
