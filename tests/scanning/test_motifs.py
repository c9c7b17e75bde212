"""Scans by motif, against regular expressions."""

import re

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import scan4mc
from scan4mc.core.alphabet import encode
from scan4mc.core.motifs import Motif
from scan4mc.methylome.enzymes.model import SHIPPED_MODEL
from scan4mc.models.motifs import MotifEntry, MotifScorer
from tests.reference import RECORDS, random_dna, reverse_complement

pytestmark = pytest.mark.kernels

CLASSES = dict(
    zip("ACGTRYSWKMBDHVN", "A C G T AG CT CG AT GT AC CGT AGT ACT ACG ACGT".split(), strict=True)  # noqa: SIM905
)


def regex_sites(records, motif, circular=False):
    """(chrom, start, strand, modification) of each site."""
    pattern = re.compile("(?=" + "".join(f"[{CLASSES[letter]}]" for letter in motif.letters) + ")")
    for name, sequence in records.items():
        length = len(sequence)
        for strand, text in (("+", sequence.upper()), ("-", reverse_complement(sequence.upper()))):
            text = (text * 70)[: length + len(motif.letters) - 1] if circular else text
            for match in pattern.finditer(text):
                at = (match.start() + motif.position - 1) % length
                yield name, at if strand == "+" else length - 1 - at, strand, motif.modification


def rows_of(table, *more):
    columns = ("chrom", "start", "strand", "modification", *more)
    return list(zip(*(table[name].to_pylist() for name in columns), strict=True))


@st.composite
def motifs(draw):
    side = st.lists(st.sampled_from([*CLASSES, "NNNNNN", "N" * 13]), max_size=2).map("".join)
    before, after, modification = draw(side), draw(side), draw(st.sampled_from(["4mC", "5mC", "6mA"]))
    return Motif(before + modification[-1] + after, len(before) + 1, modification)


stretches = st.builds(random_dna, st.integers(0, 150), st.integers(0, 999)) | st.sampled_from(
    ["N", "R", "cg"]
)
genomes = st.lists(st.lists(stretches, max_size=4).map("".join), min_size=1, max_size=3).map(
    lambda sequences: {f"r{number}": sequence for number, sequence in enumerate(sequences)}
)


@settings(max_examples=120)
@given(
    genome=genomes,
    wanted=st.lists(motifs(), min_size=1, max_size=4, unique=True),
    circular=st.booleans(),
    strand=st.sampled_from([None, "+", "-"]),
    chunk_size=st.integers(3, 400),
    threads=st.integers(1, 3),
)
def test_rows_are_those_of_a_regular_expression(genome, wanted, circular, strand, chunk_size, threads):
    options = {"motif": wanted, "circular": circular, "strand": strand, "chunk_size": chunk_size}
    sites = {
        motif: {site for site in regex_sites(genome, motif, circular) if strand in (None, site[2])}
        for motif in wanted
    }
    rows = rows_of(scan4mc.scan(genome, threads=threads, **options).read_all(), "motif")
    assert [row[:4] for row in rows] == sorted(set().union(*sites.values()))
    for *site, letters in rows:
        assert any(tuple(site) in sites[motif] for motif in wanted if motif.letters == letters)
    summary = scan4mc.scan_to(genome, [], threads=1, **options)
    assert [motif["sites"] for motif in summary.motifs] == [len(sites[motif]) for motif in wanted]
    assert summary.called == len(rows)


@given(sequence=st.lists(stretches, max_size=4).map("".join), motif=motifs(), circular=st.booleans())
def test_the_scorer_finds_the_sites_of_one_sequence(sequence, motif, circular):
    found = MotifScorer([MotifEntry(motif)]).find(encode(sequence), circular)
    assert found.position.tolist() == sorted(
        site[1] for site in regex_sites({"a": sequence}, motif, circular)
    )


def test_a_motif_of_the_greatest_length_is_found_from_either_end():
    letters = "C" + random_dna(62, 9) + "A"
    genome = {"a": random_dna(70) + letters + reverse_complement(letters)}
    table = scan4mc.scan(genome, motif=[f"{letters}:1", f"{letters}:64:6mA"], chunk_size=5).read_all()
    assert table["start"].to_pylist() == [70, 133, 134, 197]


def test_a_primer_that_starts_with_a_motif_is_called(cli, tmp_path):
    (tmp_path / "primer.fa").write_text(">p\nGGATCCTTTTTTTTTTGATC\n")
    outcome = cli(
        tmp_path / "primer.fa", "--motif", "ggatcc:5", "--motif", "TGATC:3:6mA", "--max-pvalue", "0"
    )
    assert outcome.stdout.splitlines() == [
        "p\t1\t2\t4mC\t1000\t-",
        "p\t4\t5\t4mC\t1000\t+",
        "p\t17\t18\t6mA\t1000\t+",
    ]
    assert re.search(r"GGATCC:5:4mC +2 sites", outcome.stderr)


def test_the_more_specific_of_two_motifs_names_a_site():
    table = scan4mc.scan({"a": "GGATCCAAGATCA"}, motif=["GATC:4", "GGATCC:5"], strand="+").read_all()
    assert table["motif"].to_pylist() == ["GGATCC", "GATC"]


def test_saved_motifs_scan_and_score_as_given_ones(cli, genome_file, tmp_path):
    given_motifs = ["--motif=CCGG:1", "--motif=GATC:2:6mA"]
    model_file, sites = tmp_path / "strain.model", tmp_path / "sites.parquet"
    assert cli(genome_file, *given_motifs, "-o", model_file, "-o", sites).status == 0
    assert scan4mc.scan(genome_file, model=model_file).read_all().equals(pq.read_table(sites))
    adenines = scan4mc.scan(genome_file, model=model_file, modification="6mA").read_all()
    assert rows_of(adenines) == sorted(regex_sites(RECORDS, Motif("GATC", 2, "6mA")))

    assert "CCGG:1:4mC, GATC:2:6mA" in cli("models", model_file).stdout
    model = scan4mc.load_model(model_file)
    windows = ["T" * 20 + "CCGG" + "T" * 17, "T" * 19 + "CCGG" + "T" * 18, "T" * 19 + "GATC" + "T" * 18]
    assert model.score(windows).tolist() == [1, 0, 1]
    assert (model.pvalue(model.score(windows)) <= 1e-6).tolist() == [True, False, True]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--motif=GATC"], "MOTIF:POSITION"),
        (["--motif=GATC:2"], "is A, and 4mC is on C"),
        (["--motif=GATC:0"], "count from 1"),
        (["--motif=GAXC:4"], "IUPAC"),
        (["--motif=GATC:4:5hmC"], "unknown modification"),
        ([f"--motif={'C' * 65}:1"], "limit of 64"),
        (["--motif=GATC:4", "--species=e_coli"], "not both"),
        (["--motif=GATC:4", "--prefilter=0.1"], "prefilter"),
        (["--species=e_coli", "--modification=6mA"], "scores 4mC alone"),
        (["--species=e_coli", "--per-record"], "its own motifs"),
        (["--species=e_coli", "-o", "a.model"], "saves the motifs"),
        ([f"--model={SHIPPED_MODEL}"], "--enzyme-model"),
        (["--species=h_pylori"], "leave the species out"),
    ],
)
def test_a_mistake_is_named(cli, genome_file, monkeypatch, words, message):
    monkeypatch.chdir(genome_file.parent)
    outcome = cli(genome_file, *words, "-q")
    assert (outcome.status, outcome.stdout) == (1, "")
    assert message in outcome.stderr
    assert list(genome_file.parent.iterdir()) == [genome_file]


def test_a_table_gives_its_modified_motifs_and_says_what_it_left_out(cli, genome_file, tmp_path):
    (tmp_path / "motifs.tsv").write_text(
        "motif\tposition\tmodification\tfraction\nCCGG\t1\t4mC\t0.9\nCTAG\t1\t4mC\t0.1\nGATC\t2\t6mA\t1\n"
    )
    outcome = cli(
        genome_file, "--motifs", tmp_path / "motifs.tsv", "--motif=ATGCAT:5:6mA", "-o", tmp_path / "a.parquet"
    )
    table = pq.read_table(tmp_path / "a.parquet")
    wanted = [Motif("CCGG", 1), Motif("ATGCAT", 5, "6mA")]
    assert rows_of(table) == sorted(site for motif in wanted for site in regex_sites(RECORDS, motif))
    assert dict(zip(table["motif"].to_pylist(), table["score"].to_numpy(), strict=True))[
        "CCGG"
    ] == np.float32(0.9)
    assert re.search("Others .*GATC:2:6mA", outcome.stderr)
    assert re.search("Left out 1 motif.*CTAG:1:4mC", outcome.stderr)
