"""What each format shows of a scan by motif, and of a model of another modification."""

from dataclasses import replace

import numpy as np
import pyarrow.parquet as pq
import pyBigWig
import pytest

import scan4mc
from scan4mc.core.motifs import Motif
from scan4mc.outputs import FORMATS
from tests.outputs.readers import read_bed, read_bedgraph, read_bigbed, read_bigwig, text_rows, tool
from tests.outputs.synthetic import header_of, sites_at, write

COLUMNS = ["chrom", "start", "end", "strand", "score", "pvalue"]
RECORDS = {"a": "GATCTTCCGGTT"}
MOTIFS = ["GATC:2:6mA", "CCGG:1:4mC", "CCG:1:5mC"]
# The start, strand, modification and motif of each row.
ROWS = [
    (1, "+", "6mA", "GATC"),
    (2, "-", "6mA", "GATC"),
    (6, "+", "4mC", "CCGG"),
    (6, "+", "5mC", "CCG"),
    (9, "-", "4mC", "CCGG"),
    (9, "-", "5mC", "CCG"),
]
TERMS = {"4mC": "4_methylcytosine", "5mC": "5_methylcytosine", "6mA": "N6_methyladenine"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("motifs")
    scan4mc.scan_to(RECORDS, [folder / f"a.{name}" for name in FORMATS], motif=MOTIFS)
    return folder


def test_parquet_has_the_two_columns_and_equals_the_api(folder):
    table = pq.read_table(folder / "a.parquet")
    assert table.column_names == [*COLUMNS, "modification", "motif"]
    shown = table.select(["start", "strand", "modification", "motif"]).to_pylist()
    assert [tuple(row.values()) for row in shown] == ROWS
    assert table.equals(scan4mc.scan(RECORDS, motif=MOTIFS).read_all())


@pytest.mark.parametrize("name", ["a.tsv", "a.tsv.gz"])
def test_tsv_has_them_after_the_context(folder, name):
    titles, *rows = text_rows(folder / name)
    assert titles == [*COLUMNS, "context", "modification", "motif"]
    assert [(int(row[1]), row[3], *row[7:]) for row in rows] == ROWS
    assert rows[0][6] == "N" * 19 + RECORDS["a"] + "N" * 10


def test_the_bed_name_is_the_modification(folder):
    expected = [("a", start, start + 1, name, 1000, strand) for start, strand, name, _ in ROWS]
    assert read_bed(folder / "a.bed") == read_bed(folder / "a.bed.gz") == expected
    assert read_bigbed(folder / "a.bb") == expected
    with pyBigWig.open(str(folder / "a.bb")) as file:
        assert (file.header()["nBasesCovered"], file.header()["maxVal"]) == (4, 2)


def test_gff3_has_the_sequence_ontologys_terms_and_the_motif(folder):
    rows = text_rows(folder / "a.gff3")[1:]
    assert [(row[2], row[8].split(";")[2]) for row in rows] == [
        (TERMS[row[2]], f"motif={row[3]}") for row in ROWS
    ]
    assert tool("gt", "gff3validator", "-typecheck", "so", folder / "a.gff3") == [["input is valid GFF3"]]


@pytest.mark.parametrize(("name", "read"), [("a.bw", read_bigwig), ("a.bedgraph", read_bedgraph)])
def test_a_base_with_two_rows_shows_the_higher_score(tmp_path, name, read):
    header = header_of({"a": 50, "b": 50}, motifs=(Motif("CCGG", 1), Motif("CCG", 1, "5mC")))
    sites = replace(
        sites_at([0, 0, 0, 0, 1], [3, 3, 8, 8, 8]),
        minus=np.array([False, False, True, True, False]),
        score=np.float32([0.25, 0.5, 1, 0.75, 0.125]),
        motif=np.int32([0, 1, 0, 1, 0]),
    )
    assert read(write(tmp_path / name, header, sites)) == [
        ("a", 3, 4, 0.5),
        ("a", 8, 9, -1),
        ("b", 8, 9, 0.125),
    ]


def test_a_scan_with_no_motifs_still_has_the_columns(tmp_path):
    header, nothing = header_of({"a": 50}, motifs=()), sites_at(0, [])
    assert pq.read_table(write(tmp_path / "a.parquet", header, nothing)).column_names[-1] == "motif"
    assert text_rows(write(tmp_path / "a.tsv", header, nothing)) == [
        [*COLUMNS, "context", "modification", "motif"]
    ]


def test_a_learned_model_names_its_own_modification(tmp_path):
    header, sites = header_of({"a": 50}, modification="6mA"), sites_at(0, [25])
    assert read_bed(write(tmp_path / "a.bed", header, sites))[0][3] == "6mA"
    assert text_rows(write(tmp_path / "a.gff3", header, sites))[1][2] == TERMS["6mA"]
