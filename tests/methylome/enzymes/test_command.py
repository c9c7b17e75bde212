import csv

import pytest

from scan4mc.methylome.enzymes import find_enzymes
from scan4mc.methylome.enzymes.model import SHIPPED_MODEL
from scan4mc.models.file import read_content
from tests.methylome.enzymes.synthetic import PROTEINS, coding, contig

LEADING_COLUMNS = "chrom start end strand modification motif position confidence status nearest"


@pytest.fixture
def plasmid(tmp_path):
    path = tmp_path / "plasmid.fa"
    path.write_text(f">plasmid\n{contig(coding(PROTEINS['M.SynI']))}\nGGATCC\n")
    return path


def test_a_refitted_model_serves_the_table_and_a_scan(cli, rebase, plasmid, tmp_path):
    model = tmp_path / "own.model"
    refit = cli("enzymes", "--refit", rebase / "gold.fasta", "--bairoch", rebase / "bairoch.txt", "-o", model)
    assert refit.status == 0 and "9 proteins" in refit.stderr

    listed = cli("enzymes", plasmid, "--enzyme-model", model)
    header, row = csv.reader(listed.stdout.splitlines(), delimiter="\t")
    assert header[:10] == LEADING_COLUMNS.split() and "1 called" in listed.stderr
    [expected] = find_enzymes(plasmid, enzyme_model=model)
    assert row == ["" if value is None else str(value) for value in expected] and expected.motif == "GGATCC"

    scan = cli("scan", plasmid, "--enzyme-model", model, "-o", tmp_path / "calls.bed")
    assert scan.status == 0 and "4mC" in (tmp_path / "calls.bed").read_text()


def test_no_gene_gives_a_header_and_a_caution(cli, genome_file):
    outcome = cli("enzymes", genome_file)
    assert outcome.status == 0 and len(outcome.stdout.splitlines()) == 1 and "not proof" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "required"),
        ("--refit GENOME", "--bairoch"),
        ("--refit GENOME --bairoch GENOME -o x.model --per-record", "--per-record"),
        ("GENOME --bairoch GENOME", "--refit"),
        ("GENOME -o GENOME", "is an input"),
        ("GENOME --modification 7mG", "unknown modification"),
    ],
)
def test_bad_options_are_explained(cli, plasmid, arguments, message):
    outcome = cli("enzymes", *(plasmid if word == "GENOME" else word for word in arguments.split()))
    assert outcome.status != 0 and message in outcome.stderr


@pytest.mark.parametrize(
    ("genome", "motifs"),
    [
        ("calls/h_pylori_hp006.fa", {"TCTTC", "CCGG", "ACNGT"}),
        ("calls/b_velezensis.fa.gz", {"GGATCC"}),
        ("calls/m_bovis.fa", {"CTAG"}),
    ],
)
def test_real_genomes_give_their_measured_4mc(data_folder, genome, motifs):
    rows = find_enzymes(data_folder / genome, modification="4mC")
    assert {row.motif for row in rows if row.status == "called"} == motifs


def test_e_coli_has_its_annotated_genes_and_no_4mc(data_folder):
    rows = find_enzymes(data_folder / "genomes" / "e_coli.fa.gz")
    assert {(row.start, row.end, row.motif, row.modification) for row in rows if row.status == "called"} == {
        (2030898, 2032317, "CCWGG", "5mC"),
        (3411652, 3412537, "ATGCAT", "6mA"),
        (3515076, 3515913, "GATC", "6mA"),
        (4580067, 4581462, "AACNNNNNNGTGC", "6mA"),
        (4580067, 4581462, "GCACNNNNNNGTT", "6mA"),
    }
    assert not [row for row in rows if row.status in ("unknown", "uncertain")]


def test_the_documented_command_makes_the_shipped_model(cli, data_folder, tmp_path):
    files = [data_folder / "rebase" / name for name in ("gold_proteins.fasta", "bairoch.txt")]
    assert (
        cli("enzymes", "--refit", files[0], "--bairoch", files[1], "-o", tmp_path / "new.model").status == 0
    )
    new, shipped = read_content(tmp_path / "new.model"), read_content(SHIPPED_MODEL)
    assert new["enzymes"] == shipped["enzymes"]
    assert (new["proteins"]["steps"] == shipped["proteins"]["steps"]).all()
    for kind, weights in shipped["calibration"].items():
        assert new["calibration"][kind] == pytest.approx(weights, abs=0.02)
