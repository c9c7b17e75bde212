import bz2
import gzip
import lzma
import re

import pysam
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from scan4mc import InputError
from scan4mc.genome import fasta, fasta_index
from scan4mc.genome.open import open_genome
from tests.reference import RECORDS, fasta_text

pytestmark = pytest.mark.kernels

CLEAN = fasta_text(RECORDS).encode()


def read_all(source):
    with open_genome(source) as genome:
        return {name: genome.letters(i, 0, int(genome.lengths[i])) for i, name in enumerate(genome.names)}


def on_sequence_lines(change):
    lines = CLEAN.splitlines()
    return b"".join((line if line.startswith(b">") else change(line)) + b"\n" for line in lines)


SAME = {
    "clean.fa": CLEAN,
    "crlf.fa": CLEAN.replace(b"\n", b"\r\n"),
    "cr.fa": CLEAN.replace(b"\n", b"\r"),
    "bom.fa": b"\xef\xbb\xbf" + CLEAN,
    "bom_after_cat.fa": CLEAN.replace(b">", b"\xef\xbb\xbf>"),
    "blank_lines.fa": b"\n" + CLEAN.replace(b"\n", b"\n\n", 5),
    "double_spaced.fa": CLEAN.replace(b"\n", b"\n\n"),
    "comments.fa": b";first\n" + CLEAN.replace(b"\n", b"\n;ACGT > note\n", 3),
    "latin1_description.fa": CLEAN.replace(b">chr1", b">chr1 caf\xe9 > x"),
    "space_before_name.fa": CLEAN.replace(b">", b"> "),
    "no_final_newline.fa": CLEAN.rstrip(),
    "unwrapped.fa": fasta_text(RECORDS, 10**6).encode(),
    "ragged.fa": on_sequence_lines(lambda line: line[:7] + b"\n" + line[7:]),
    "trailing_spaces.fa": CLEAN.replace(b"\n", b" \t\n"),
    "numbered_blocks.fa": on_sequence_lines(lambda line: b"   61 " + b" ".join(re.findall(b".{1,10}", line))),
    "gzip.fa.gz": gzip.compress(CLEAN),
    "two_members.fa.gz": gzip.compress(CLEAN[:999]) + gzip.compress(CLEAN[999:]),
    "gzip_without_suffix.fa": gzip.compress(CLEAN),
    "unpacked_by_a_browser.fa.gz": CLEAN,
    "bzip2.fa.bz2": bz2.compress(CLEAN),
    "xz.fa.xz": lzma.compress(CLEAN),
}

REFUSED = {
    "is empty": b"",
    "headers but no sequence": b">a\n>b\n",
    "line 1: no header": b"ACGT\n",
    "line 1: this is FASTQ": b"@r1\nACGT\n+\nIIII\n",
    "line 1: this is a PDF": b"%PDF-1.7\n",
    "line 1: this is an image": b"\x89PNG\r\n",
    "line 1: this is a tar archive": b"genome.fa".ljust(257, b"\0") + b"ustar",
    "line 1: 'L' is not a nucleotide": b"MKCLFEQAAGHIKLMNPQRSTVWY\n",
    "line 1: holds U": b"ACGU" * 10,
    "line 1: this is an HTML": b"<!DOCTYPE html>\n",
    "line 1: this is UTF-16": ">a\nACGT\n".encode("utf-16"),
    "line 2: '-' is an alignment gap": b">a\nAC--GT\n",
    "line 3: a header is glued": b">a\r\nACGT\r\nACGT>b\r\nACGT\r\n",
    "line 2: 'L' is not a nucleotide. Is this a protein": b">a\nMKCLFEQ\n",
    "line 2: holds U": b">a\nACGU\n",
    "line 2: a digit": b">a\nAC1GT\n",
    "line 2: the character '\\x00'": b">a\nACGT\0\0\0",
    "line 3: duplicate name 'a', first on line 1": b">a 1\nACGT\n>a 2\nACGT\n",
    "line 1: the header has no name": b">\nACGT\n",
    "is not printable UTF-8": b">caf\xe9\nACGT\n",
    "longer than the limit of 100,000 bytes": b">" + b"x" * 100_001,
    "truncated": gzip.compress(CLEAN)[:-50],
    "damaged": gzip.compress(CLEAN)[:-8] + bytes(8),
}


@pytest.mark.parametrize("name", SAME)
def test_a_file_as_users_save_it_reads_like_the_clean_one(tmp_path, name):
    (tmp_path / name).write_bytes(SAME[name])
    assert read_all(tmp_path / name) == RECORDS
    assert [path.name for path in tmp_path.iterdir()] == [name]


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, message):
    (tmp_path / "bad.fa").write_bytes(REFUSED[message])
    with pytest.raises(InputError, match=re.escape(message)):
        read_all(tmp_path / "bad.fa")


def test_a_bgzip_file_cut_between_blocks_is_refused(genome_file, tmp_path):
    packed = tmp_path / "genome.fa.gz"
    pysam.tabix_compress(str(genome_file), str(packed))
    assert read_all(packed) == RECORDS
    packed.write_bytes(packed.read_bytes()[:-28])
    with pytest.raises(InputError, match="truncated"):
        read_all(packed)


def test_an_index_beside_the_genome_is_ignored(genome_file):
    genome_file.with_suffix(".fa.fai").write_text("chr1\t100\t3\t50\t51\n")
    assert read_all(genome_file) == RECORDS


def test_too_many_records_are_refused(genome_file, monkeypatch):
    monkeypatch.setattr(fasta_index, "MAX_RECORDS", 3)
    with pytest.raises(InputError, match="limit of 3 records"):
        read_all(genome_file)


def test_a_file_that_shrinks_during_a_scan_is_noticed(genome_file):
    with open_genome(genome_file) as genome, pytest.raises(InputError, match="changed"):
        genome_file.write_text(">chr1\nACGT\n")
        genome.letters(0, 0, 1000)


@given(
    width=st.integers(1, 9),
    place=st.integers(0, 700),
    inserted=st.sampled_from([b"", b"R", b"\n", b" ", b"-", b"\n>b\n", b"\r"]),
    replaced=st.integers(0, 1),
    packed=st.booleans(),
)
def test_one_odd_byte_among_many_even_lines_is_seen(
    tmp_path_factory, width, place, inserted, replaced, packed
):
    text = fasta_text({"a": RECORDS["plasmid|p1"]}, width).encode()
    text = text[: 3 + place] + inserted + text[3 + place + replaced :]
    path = tmp_path_factory.getbasetemp() / "even.fa"
    path.write_bytes(gzip.compress(text) if packed else text)
    if inserted == b"-":
        line = text[: 3 + place].count(b"\n") + 1
        with pytest.raises(InputError, match=f"line {line}:"):
            read_all(path)
    else:
        assert read_all(path) == reference_parse(text)


@pytest.mark.parametrize(
    ("sequences", "message"),
    [({}, "empty"), ({"a b": "ACGT"}, "cannot name"), ({"a": "ACLT"}, "base 3"), ({"a": ">a\nAC"}, "header")],
)
def test_sequences_in_memory_are_checked_too(sequences, message):
    with pytest.raises(InputError, match=message):
        read_all(sequences)


def reference_parse(data):
    """The records, or None for a file that must be refused."""
    records = {}
    for line in re.split(rb"[\r\n]", data):
        line = line.lstrip(b" \t\v\f\xef\xbb\xbf")
        if line.startswith(b">"):
            name = b"".join(line[1:].split()[:1]).decode(errors="surrogateescape")
            if not name or not name.isprintable() or name in records:
                return None
            records[name] = ""
        elif line and not line.startswith(b";"):
            letters = b"".join(word for word in line.split() if not word.isdigit())
            if not records or letters.upper().strip(b"ACGTNRYSWKMBDHVX"):
                return None
            records[next(reversed(records))] += letters.decode()
    return records if any(records.values()) else None


PIECES = [
    b"ACGT",
    b"ACGT\n",
    b"ACGT\n",
    b"acn",
    b"\n",
    b"\r\n",
    b"\r",
    b" ",
    b";",
    b"7",
    b"\n>b\n",
    b"\n>c d\n",
]


@settings(max_examples=400)
@given(
    pieces=st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES) | st.binary(max_size=1), max_size=12),
    block_bytes=st.sampled_from([1, 3, 1000]),
)
@example(pieces=[b"ACGT\n\nACGT\n\nACGT\n>b\nAC"], block_bytes=1000)
@example(pieces=[b"AC\nACGT\n"], block_bytes=1)
def test_generated_files_give_the_references_records_or_an_error(tmp_path_factory, pieces, block_bytes):
    path = tmp_path_factory.getbasetemp() / "generated.fa"
    path.write_bytes(b">a\n" + b"".join(pieces))
    expected = reference_parse(path.read_bytes())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fasta, "BLOCK_BYTES", block_bytes)
        if expected is None:
            with pytest.raises(InputError):
                read_all(path)
            return
        with open_genome(path) as genome:
            assert genome.names == list(expected)
            for record, sequence in enumerate(expected.values()):
                for start in range(len(sequence)):
                    assert genome.letters(record, start, len(sequence)) == sequence[start:]
                    assert genome.letters(record, 0, start) == sequence[:start]
