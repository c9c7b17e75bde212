import pytest

from scan4mc.core.motifs import Motif
from scan4mc.methylome.discovery import find_motifs, genes, measured_motifs
from scan4mc.methylome.enzymes import Enzyme, Status
from tests.calls.synthetic import bed_rows, gff_row, noisy_calls, sites_of
from tests.reference import random_dna

GENOME = random_dna(60_000, seed=6)
CALLED = noisy_calls(GENOME, {"GCNGC:2": 0.9})
ROWS = [gff_row(GENOME, at) for at in CALLED] + [
    gff_row(GENOME, at, "m6A") for at in sites_of(GENOME, "GATC:2")
]
HEADER = "motif\tposition\tfraction\tcalled\ttotal\tmodification\tbin\tlevel\tstatus\tenzyme\n"


def enzyme(start, motif, status=Status.CALLED):
    parsed = Motif.parse(motif)
    place = ("chr", start, start + 900, "+", None)
    return Enzyme(*place, "II", parsed.modification, (parsed,), 0.9, status, f"M.Syn{start}", "synthetic")


ENZYMES = [
    enzyme(0, "GCNGC:2"),
    enzyme(1000, "GCNGC:5", Status.UNCERTAIN),
    enzyme(2000, "GGATCC:5"),
    enzyme(3000, "CATG:2:6mA", Status.BROKEN),
    enzyme(4000, "CCWGG:2:5mC"),
    enzyme(5000, "GANTC:2:6mA", Status.UNCERTAIN),
]


@pytest.fixture(autouse=True)
def known_genes(monkeypatch):
    monkeypatch.setattr(genes, "predict_enzymes", lambda *_, **__: ENZYMES)


def test_the_command_prints_a_table_that_it_can_read_again(files, cli, tmp_path):
    arguments, true = files(GENOME, ROWS), sites_of(GENOME, "GCNGC:2")
    outcome = cli("motifs", *arguments)
    hits = len(set(CALLED) & set(true))
    row = (
        f"GCNGC\t2\t{hits / len(true):.4f}\t{hits}\t{len(true)}\t4mC\t\t\tcalled\tchr:1-900(+) like M.Syn0\n"
    )
    assert outcome.stdout == HEADER + row
    assert f"No motif explains {len(CALLED) - hits} of the {len(CALLED)} calls" in outcome.stderr
    assert "--modification all lists: GATC:2:6mA" in outcome.stderr

    assert cli("motifs", *arguments, "--modification", "all", "-o", tmp_path / "motifs.tsv", "-q") == (
        0,
        "",
        "",
    )
    assert cli("motifs", arguments[0], "--calls", tmp_path / "motifs.tsv").stdout == HEADER + row
    assert cli("motifs", *arguments, "--min-called", 0.99, "--no-enzymes").stdout == HEADER
    assert "is an input" in cli("motifs", *arguments, "-o", arguments[2]).stderr


def test_silent_enzymes_and_motifs_without_one_are_listed(read):
    report = find_motifs(read(ROWS, GENOME), modification="all")
    assert [row.motif for row in report.without_enzyme] == ["GATC"]
    assert report.silent == ENZYMES[2:4]
    assert "Motifs with no enzyme: GATC:2:6mA" in str(report)
    assert "chr:2001-2900(+) like M.Syn2000: GGATCC:5:4mC" in str(report)
    assert "does not measure: chr:4001-4900(+)" in str(report)


def test_a_trained_model_names_the_gene_behind_each_motif(files, cli, tmp_path):
    arguments = files(GENOME, ROWS)
    cli("train", *arguments, "-o", tmp_path / "strain.model")
    assert "chr:1-900(+) like M.Syn0" in cli(arguments[0], "--model", tmp_path / "strain.model").stderr


def test_a_genome_too_large_for_a_microbe_gets_motifs_without_enzymes(read, monkeypatch):
    monkeypatch.setattr(genes, "MAX_MICROBE_BASES", 1000)
    report = find_motifs(read(bed_rows(GENOME, CALLED), GENOME))
    assert ([row.enzyme for row in report.motifs], report.silent, report.without_enzyme) == ([None], None, [])
    assert "Enzymes were not looked for" in str(report)


def test_measured_motifs_are_those_of_every_modification(files):
    genome, _, calls = files(GENOME, ROWS)
    assert {str(row.as_motif) for row in measured_motifs(genome, calls)} == {"GCNGC:2:4mC", "GATC:2:6mA"}
