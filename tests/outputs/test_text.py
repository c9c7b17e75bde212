"""The text formats, and the kernels that spell them."""

import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import scan4mc
from scan4mc.methylome.calls.calls import State
from scan4mc.methylome.calls.read import read_calls
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.outputs.base import Sites
from scan4mc.outputs.fractions import fraction_texts
from scan4mc.outputs.lines import TextTable, format_lines
from tests.outputs.conftest import AWKWARD_RECORDS
from tests.outputs.readers import text_rows, tool
from tests.outputs.synthetic import header_of, write
from tests.reference import naive_sites

ONE = 0x3F800000


def spelled(values):
    return format_lines([fraction_texts(values), " "]).data.tobytes().decode().split()


@pytest.mark.kernels
@given(st.lists(st.text(max_size=20), min_size=1, max_size=5), st.text(max_size=10), st.data())
def test_lines_equal_pythons(texts, constant, data):
    number = st.integers(0, 10**12 - 1) | st.sampled_from(
        [10**n - less for n in range(12) for less in (0, 1)]
    )
    index = st.integers(0, len(texts) - 1)
    rows = data.draw(st.lists(st.tuples(index, number, index), min_size=1, max_size=10))
    first, numbers, second = np.array(rows, np.int64).T
    table = TextTable.of(texts)
    lines = format_lines([table.take(first), numbers, constant, "|", table.take(second), constant])
    expected = [f"{texts[a]}{number}{constant}|{texts[b]}{constant}".encode() for a, number, b in rows]
    assert [line.tobytes() for line in np.split(lines.data, lines.offsets[1:-1])] == expected


@pytest.mark.kernels
@pytest.mark.parametrize(
    "bits",
    [
        np.random.default_rng(0).integers(0, ONE, 50_000),
        np.random.default_rng(1).integers(ONE - (10 << 23), ONE, 50_000),
        np.arange(0, ONE + 1, 1 << 15),
        np.arange(2000),
        np.add.outer(np.float32(10.0 ** np.arange(-44, 0)).view(np.int32), range(-3, 4)).ravel(),
        np.add.outer(np.arange(1, 127) << 23, range(-2, 3)).ravel(),
    ],
    ids=["any", "usual", "few bits", "tiniest", "near powers of ten", "near powers of two"],
)
def test_fractions_are_spelled_as_arrow_spells_them(bits):
    values = bits.astype(np.uint32).view(np.float32)
    values[::3] *= -1
    assert spelled(values) == pa.array(values).cast(pa.string()).to_pylist()


@pytest.mark.parametrize("number", [-1, 10**12])
def test_a_number_that_is_no_position_is_not_misspelled(number):
    with pytest.raises(ValueError, match="12 digits"):
        format_lines([TextTable.of("ab").in_order(), np.array([5, number])])


@pytest.mark.parametrize("value", [np.nan, 1.5, -np.inf])
def test_a_number_that_is_no_fraction_is_not_misspelled(value):
    with pytest.raises(ValueError, match="between 0 and 1"):
        fraction_texts(np.float32([0.5, value]))


@pytest.mark.parametrize(
    ("suffix", "expected"),
    [
        ("bed", ["=a|7|8|4mC|0|-", "b c|99|100|4mC|1000|+", "b c|100|101|4mC|62|-"]),
        ("bedgraph", ["=a|7|8|-0", "b c|99|100|1", "b c|100|101|-0.0625"]),
        (
            "tsv",
            [
                "chrom|start|end|strand|score|pvalue|context",
                "'=a|7|8|-|0|1|WINDOW",
                "b c|99|100|+|1|9.5e-7|WINDOW",
                "b c|100|101|-|0.0625|0.000001|WINDOW",
            ],
        ),
        (
            "gff3",
            [
                "##gff-version 3",
                "%3Da|scan4mc|4_methylcytosine|8|8|0|-|.|context=WINDOW;pvalue=1",
                "b%20c|scan4mc|4_methylcytosine|100|100|1|+|.|context=WINDOW;pvalue=9.5e-7",
                "b%20c|scan4mc|4_methylcytosine|101|101|0.0625|-|.|context=WINDOW;pvalue=0.000001",
            ],
        ),
    ],
)
def test_the_exact_text(tmp_path, suffix, expected):
    sites = Sites(
        np.int32([0, 1, 1]),
        np.array([7, 99, 100]),
        np.array([True, False, True]),
        np.float32([0, 1, 0.0625]),
        np.float32([1, 9.5e-7, 1e-6]),
        np.tile(np.arange(41, dtype=np.uint8) % 5, (3, 1)),
    )
    text = write(tmp_path / f"a.{suffix}", header_of({"=a": 50, "b c": 200}), sites).read_text()
    assert text == "\n".join([*expected, ""]).replace("|", "\t").replace("WINDOW", "ACGTN" * 8 + "A")


@pytest.mark.parametrize("name", ["calls.bed", "calls.bed.gz", "calls.gff3"])
def test_bedtools_finds_only_cytosines(genome_file, tmp_path, name):
    summary = scan4mc.scan_to(genome_file, tmp_path / name, "e_coli")
    rows = tool("bedtools", "getfasta", "-s", "-tab", "-fi", genome_file, "-bed", tmp_path / name)
    assert [base.upper() for _, base in rows] == ["C"] * summary.called != []


def test_gff3_has_escaped_names_and_each_window(genome, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.gff3", "e_coli", all_sites=True)
    rows = text_rows(tmp_path / "a.gff3")[1:]
    assert {row[0] for row in rows} == {"chr2", "chr10", "a%3Bb%3Dc%2541%2C%22d%22%7E", "Z%C3%A9"}
    assert {(row[1], row[2], row[7]) for row in rows} == {("scan4mc", "4_methylcytosine", ".")}
    contexts = [re.match("context=([ACGT]+);", row[8])[1] for row in rows]
    assert contexts == [site[3] for site in naive_sites(AWKWARD_RECORDS)]


def test_the_call_reader_takes_the_gff3(genome, calls, tmp_path):
    scan4mc.scan_to(genome, tmp_path / "a.gff3", "e_coli")
    read = read_calls(genome, tmp_path / "a.gff3", settings=CallSettings(min_qv=0))
    scores = scan4mc.load_model("e_coli").score(read.windows([State.CALLED], 10**6))
    assert scores.tolist() == [call[4] for call in calls]
