"""The default scan, with a stand-in for the classifier, which has tests of its own."""

import gzip
import json

import pytest

import scan4mc
from scan4mc.core.motifs import Motif
from scan4mc.genome import microbes
from scan4mc.methylome.enzymes import predict
from scan4mc.methylome.enzymes.enzyme import Enzyme, Status
from tests.reference import fasta_text, random_dna
from tests.scanning.test_motifs import regex_sites, rows_of

CCGG, GATC, CTAG = Motif("CCGG", 1), Motif("GATC", 2, "6mA"), Motif("CTAG", 1)
GENOME = {"first": random_dna(2000, 1), "second": random_dna(2000, 2), "plasmid": random_dna(1500, 3)}
GENES = {
    "first": [(CCGG, Status.CALLED), (GATC, Status.CALLED), (Motif("GGCC", 3), Status.BROKEN)],
    "second": [(CTAG, Status.CALLED), (Motif("AGCT", 3), Status.UNCERTAIN)],
}


@pytest.fixture(autouse=True)
def genome(monkeypatch, tmp_path):
    def enzymes_of(genome, organisms, **options):
        return [
            Enzyme(
                chrom=name,
                start=99,
                end=999,
                strand="+",
                bin=organisms.names[organism],
                enzyme_type="II",
                modification=motif.modification,
                motifs=(motif,),
                confidence=0.75,
                status=status,
                nearest="M.Synthetic",
                nearest_organism="Synthetic",
            )
            for name, organism in zip(genome.names, organisms.of_record, strict=True)
            for motif, status in GENES.get(name, [])
            if organism >= 0
        ]

    monkeypatch.setattr(predict, "predict_enzymes", enzymes_of)
    (tmp_path / "isolate.fa").write_text(fasta_text(GENOME))
    return tmp_path / "isolate.fa"


def sites(**motifs_of_record):
    return sorted(
        site
        for name, motifs in motifs_of_record.items()
        for motif in motifs
        for site in regex_sites({name: GENOME[name]}, motif)
    )


def scanned(source, **options):
    return sorted(rows_of(scan4mc.scan(source, **options).read_all()))


def test_called_enzymes_act_on_every_record_of_the_file(genome):
    assert scanned(genome) == sites(**dict.fromkeys(GENOME, (CCGG, CTAG)))
    assert scanned(genome, modification="all") == sites(**dict.fromkeys(GENOME, (CCGG, CTAG, GATC)))


def test_bins_and_records_keep_organisms_apart(genome, tmp_path):
    assert scanned(genome, per_record=True) == sites(first=[CCGG], second=[CTAG])
    bins = tmp_path / "bins.tsv"
    bins.write_text("plasmid\tone\nfirst\tone\n")
    assert scanned(genome, bins=bins, chunk_size=700) == sites(first=[CCGG], plasmid=[CCGG])
    summary = scan4mc.scan_to(genome, [], bins=bins)
    assert [(motif["bin"], motif["motif"]) for motif in summary.motifs] == [("one", "CCGG")]
    assert "1 record(s) are in no bin" in str(summary)
    with pytest.raises(scan4mc.OutputError, match="one organism"):
        scan4mc.scan_to(genome, tmp_path / "mix.model", per_record=True)


def test_the_summary_names_motifs_genes_and_what_was_left(cli, genome, tmp_path):
    text = cli(genome, "--summary", tmp_path / "summary.json").stderr
    count = len(sites(**dict.fromkeys(GENOME, (CCGG,))))
    assert f"{count} sites, confidence 0.75, gene first:100-999(+) like M.Synthetic" in text
    assert "GATC:2:6mA" in text
    assert "1 that could not be assigned" in text
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert summary["enzymes"] == {"called": 3, "unassigned": 1, "broken": 1}


def test_no_enzyme_gives_empty_outputs_and_no_all_clear(cli, genome, tmp_path):
    outcome = cli(genome, "--modification=5mC", "-o", tmp_path / "calls.bed")
    assert (outcome.status, (tmp_path / "calls.bed").read_text()) == (0, "")
    assert "No 5mC enzyme was recognised. This is not proof of absence" in outcome.stderr


def test_a_saved_model_serves_a_plasmid_for_any_modification(genome, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "isolate.model")
    plasmid = {"plasmid": GENOME["plasmid"]}
    assert scanned(plasmid, model=tmp_path / "isolate.model") == sites(plasmid=[CCGG, CTAG])
    assert scanned(plasmid, model=tmp_path / "isolate.model", modification="6mA") == sites(plasmid=[GATC])


def test_more_than_one_microbe_is_refused_before_it_is_all_read(genome, monkeypatch, tmp_path):
    monkeypatch.setattr(microbes, "MAX_MICROBE_BASES", 3000)
    assert scanned(genome, per_record=True)
    # A reader that went on to the end would report the truncation instead.
    (tmp_path / "large.fa.gz").write_bytes(gzip.compress(b">a\n" + b"ACGT" * 1_000_000)[:-20])
    for source in (tmp_path / "large.fa.gz", GENOME):
        with pytest.raises(scan4mc.InputError, match=r"limit for one bacterium.*--bins.*m_musculus"):
            scan4mc.scan(source)
