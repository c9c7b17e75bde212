"""GenBank and 2bit genomes give the bases that the same FASTA gives."""

import gzip
import io
import os
import random
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from scan4mc.api import scan
from scan4mc.core.alphabet import encode
from scan4mc.core.errors import InputError, TooLargeError
from scan4mc.genome import genbank
from scan4mc.genome.open import open_genome
from tests.genome.formats import genbank_text, twobit_bytes
from tests.reference import random_dna

RECORDS = {
    "NC_1.2": "NNN" + random_dna(500, 1) + "N" * 9 + random_dna(70, 2).lower() + "nn" + random_dna(31, 3),
    "NC_2.1": random_dna(130, 4),
}
FIRST = genbank_text("NC_1.2", RECORDS["NC_1.2"], "circular", [("gene", "5..40", {"gene": "abc"})]).encode()
SECOND = genbank_text("NC_2.1", RECORDS["NC_2.1"]).encode()
GENBANK = FIRST + SECOND
TWOBIT = twobit_bytes(list(RECORDS.items()))
NO_SEQUENCE = SECOND[: SECOND.index(b"ORIGIN")]

SAME = {
    "genbank": GENBANK,
    "gzip": gzip.compress(GENBANK),
    "crlf": GENBANK.replace(b"\n", b"\r\n"),
    "cr": GENBANK.replace(b"\n", b"\r"),
    "byte_order_marks": GENBANK.replace(b"LOCUS", b"\xef\xbb\xbfLOCUS"),
    "release_title": b"GBBCT1.SEQ    Genetic Sequence Data Bank\n\n" + GENBANK,
    "double_spaced": GENBANK.replace(b"\n", b"  \n\n"),
    "latin1": GENBANK.replace(b"synthetic", b"synth\xe9tique"),
    "one_space_after_locus": GENBANK.replace(b"LOCUS       ", b"LOCUS "),
    "joined_by_cat": FIRST.rstrip() + SECOND,
    "no_last_line": GENBANK.removesuffix(b"//\n"),
    "2bit": TWOBIT,
    "2bit_big_endian": twobit_bytes(list(RECORDS.items()), ">"),
    "2bit_gzip": gzip.compress(TWOBIT),
}

REFUSED = [
    ("record 2: it has 120 bases, and its LOCUS line says 130", GENBANK[:-24]),
    ("record 2: the file is cut short", FIRST + SECOND[:100]),
    ("record 1: it is cut short", FIRST[: FIRST.index(b"FEATURES")] + SECOND),
    ("record 1: it has", FIRST[:-100] + b"\n//\n" + SECOND),
    ("NC_2.1 states 130 bases but has no sequence", FIRST + NO_SEQUENCE + b"//\n"),
    ("no sequence.*GenBank .full", NO_SEQUENCE + b"CONTIG      join(X1.1:1..130)\n//\n"),
    ("no sequence", NO_SEQUENCE + b"ORIGIN\n//\n"),
    ("no sequence", NO_SEQUENCE.replace(b" bp ", b" rc ") + b"WGS         AB01-AB99\n//\n"),
    ("protein", GENBANK.replace(b" bp ", b" aa ")),
    ("duplicate name 'NC_2.1', in records 2 and 3", GENBANK + SECOND),
    ("x.1, base 3: '-' is an alignment gap", genbank_text("x.1", "AC-GT").encode()),
    ("gives no length", b"LOCUS       X\n"),
    *[("cut short", TWOBIT[:size]) for size in (6, 20, 45, 70, len(TWOBIT) - 45, len(TWOBIT) - 1)],
    ("same name", twobit_bytes([("a", "ACGT"), ("a", "ACGT")])),
    ("no sequence", twobit_bytes([])),
    ("64-bit", TWOBIT[:4] + b"\1" + TWOBIT[5:]),
]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "genome").write_bytes(content)
        return tmp_path / "genome"

    return save


def read_all(source):
    with open_genome(source) as genome:
        return {name: genome.codes(i, 0, genome.lengths[i]).tobytes() for i, name in enumerate(genome.names)}


@pytest.mark.parametrize("name", SAME)
def test_same_bases(saved, name):
    assert read_all(saved(SAME[name])) == read_all(RECORDS)


@pytest.mark.parametrize(("message", "content"), REFUSED, ids=range(len(REFUSED)))
def test_refused(saved, message, content):
    with pytest.raises(InputError, match=message):
        read_all(saved(content))


@pytest.mark.parametrize(
    ("locus", "name", "circular"),
    [
        (
            "NODE_1_length_130_cov_12.345130 bp   DNA linear   01-JAN-2020",
            "NODE_1_length_130_cov_12.345",
            False,
        ),
        ("Exported File   130 bp ds-DNA     circular SYN 01-JAN-2020", "Exported_File", True),
        ("p_1 130 bp DNA CIRCULAR", "p_1", True),
        ("circular   130 bp DNA linear", "circular", False),
    ],
)
def test_the_locus_line_names_a_record_that_has_no_version(saved, locus, name, circular):
    rest = genbank_text("x", RECORDS["NC_2.1"], version=False).partition("\n")[2]
    with open_genome(saved(f"LOCUS       {locus}\n{rest}".encode())) as genome:
        assert (genome.names, genome.circular.tolist()) == ([name], [circular])


@pytest.mark.parametrize("content", [GENBANK, TWOBIT], ids=["genbank", "2bit"])
def test_any_stretch_from_any_thread(saved, content):
    stretches = [sorted(random.Random(seed).sample(range(616), 2)) for seed in range(300)]
    with open_genome(saved(content)) as genome, ThreadPoolExecutor(4) as pool:
        for (start, end), codes in zip(
            stretches, pool.map(lambda at: genome.codes(0, *at), stretches), strict=True
        ):
            assert np.array_equal(codes, encode(RECORDS["NC_1.2"][start:end]))


def test_a_2bit_file_that_changes_is_noticed(saved):
    with open_genome(path := saved(TWOBIT)) as genome, pytest.raises(InputError, match="changed"):
        path.write_bytes(TWOBIT[:-5] + bytes(5))
        os.utime(path, (0, 0))
        genome.codes(1, 0, 130)


@pytest.mark.parametrize("name", ["gzip", "2bit"])
def test_from_stdin(monkeypatch, name):
    monkeypatch.setattr("sys.stdin", SimpleNamespace(buffer=io.BytesIO(SAME[name])))
    assert read_all("-") == read_all(RECORDS)


def test_a_genbank_file_that_changes_is_noticed(saved, monkeypatch):
    path, read = saved(GENBANK), genbank.read_genbank

    def read_and_change(*arguments):
        yield from read(*arguments)
        path.write_bytes(FIRST)

    monkeypatch.setattr(genbank, "read_genbank", read_and_change)
    with pytest.raises(InputError, match="changed"):
        read_all(path)


def test_genbank_is_read_no_further_than_the_limit(saved):
    with pytest.raises(TooLargeError), open_genome(saved(FIRST + SECOND[:100]), max_bases=600):
        pass


def test_only_a_record_that_says_circular_is_scanned_so(saved):
    joined = "ATC" + "T" * 50 + "G"
    text = genbank_text("ring.1", joined, "circular") + genbank_text("rod.1", joined)
    rows = scan(saved(text.encode()), motif="GATC:4").read_all().to_pydict()
    assert (rows["chrom"], rows["start"]) == (["ring.1", "ring.1"], [2, 53])


def test_real_files(data_folder):
    folder = data_folder / "annotation"
    assert read_all(folder / "e_coli.gbff.gz") == read_all(data_folder / "genomes" / "e_coli.fa.gz")
    for order in ("big", "little"):
        assert read_all(folder / f"sequence.{order}endian.2bit") == read_all(folder / "sequence.2bit.fa")
