import textwrap

import pytest

from scan4mc.core.errors import InputError
from scan4mc.genome.open import open_genome
from scan4mc.web.pasted import tidy_upload
from tests.reference import random_dna

DNA = random_dna(150)
WINDOWS = [random_dna(41, seed) for seed in range(3)]


def numbered(line_format):
    lines = [(at, " ".join(textwrap.wrap(DNA[at : at + 60].lower(), 10))) for at in range(0, len(DNA), 60)]
    return "".join(
        line_format.format(first=at + 1, last=min(at + 60, len(DNA)), bases=bases) for at, bases in lines
    )


def listed(line_format):
    return "".join(line_format.format(number, window) for number, window in enumerate(WINDOWS, 1))


@pytest.fixture
def read(tmp_path):
    def tidy_and_read(text):
        path = tmp_path / "pasted.fa"
        path.write_bytes(text.encode())
        reading = tidy_upload(path)
        with open_genome(path) as genome:
            sequences = [
                genome.letters(at, 0, length).upper() for at, length in enumerate(genome.lengths.tolist())
            ]
        return reading, sequences

    return tidy_and_read


@pytest.mark.parametrize(
    "text",
    [
        DNA,
        f'\ufeff  "{DNA}"\r\n\r\n',
        f"My gene: {DNA}",
        f"My gene\n{DNA}",
        " ".join(textwrap.wrap(DNA, 3)),
        textwrap.fill(DNA, 60),
        textwrap.fill(DNA, 64),
        textwrap.fill(DNA, 50).replace("\n", "\r"),
        numbered("{first:9} {bases}\n"),
        numbered("     {bases} {last:9}\n") + "//\n",
        numbered("{first:9} {bases}\n").replace(" ", "\xa0"),
        'CDS 1..9\n /note="see http://x"\nORIGIN  \n'
        + numbered("{first:9} {bases}\n")
        + "//\nLast updated\n",
        ">a\nORIGIN\n" + numbered("{first:9} {bases}\n") + "//\n",
        ("  LOCUS       a 150 bp DNA linear\nORIGIN\n" + numbered("{first:9} {bases}\n") + "//").replace(
            " ", "\xa0"
        ),
    ],
)
def test_one_sequence(read, text):
    reading, sequences = read(text)
    assert (sequences, reading.windows) == ([DNA], [])


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (listed("{1}\n"), "1 2 3"),
        (listed("{} {}\n"), "1 2 3"),
        (listed("{}{}\n"), "1 2 3"),
        (listed("{}) {}\n\n"), "1 2 3"),
        ("id,sequence,label\n" + listed("s{},{},N\n"), "s1 s2 s3"),
        (listed("mutant_of_the_promoter_{}\t{}\n"), " ".join(f"mutant_of_the_promoter_{n}" for n in "123")),
        ("# Our sites\n\nnote;Window;Site ID\n" + listed('"a; b";{1};é{0}\n') + ";;\n", "é1 é2 é3"),
        (listed(">w{}\n{}\n"), "w1 w2 w3"),
        (listed(">P\n{1}\n"), "P P P"),
    ],
)
def test_a_list_of_windows(read, text, names):
    reading, sequences = read(text)
    assert sequences == WINDOWS
    assert reading.windows == list(zip(names.split(), WINDOWS, strict=True))
    assert reading.has_only_windows


def test_numbered_or_named_sequences_of_any_length_stay_apart(read):
    assert read(f"1 {DNA[:60]}\n2 {DNA[60:120]}\n")[1] == [DNA[:60], DNA[60:120]]
    assert read(f"ORIGIN\n1 {DNA[:60]}\n//\nORIGIN\n1 {DNA[60:]}\n//\n")[1] == [DNA[:60], DNA[60:]]


def test_a_first_line_of_ambiguous_bases_is_no_title(read):
    assert read(f"{'RY' * 30}\n{DNA[:60]}\n{DNA[60:120]}\n")[1] == ["RY" * 30 + DNA[:120]]


def test_windows_are_listed_beside_a_long_record_unless_they_are_few(read):
    reading, sequences = read(listed(">w{}\n{}\n") + f">long\n{DNA}\n")
    assert (len(reading.windows), reading.has_only_windows, sequences[-1]) == (3, False, DNA)
    assert read(f">contig\n{WINDOWS[0]}\n>long\n{DNA}\n")[0].windows == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{DNA}\n{DNA}\n", "one sequence or several"),
        (f"{DNA[:101]}\n{DNA[:70]}\n", "one sequence or several"),
        (f"a,{WINDOWS[0]}\n\nb,{WINDOWS[1].replace('T', 'U')}\n", "line 3: holds U"),
        (" ".join(WINDOWS), "line 1: holds several sequences"),
        (f"\n{DNA[:60]}\n{DNA[:30]}-{DNA[:29]}\n", "line 3: '-' is an alignment gap"),
        ("title\nORIGIN\n1 acgtacgtac\n11 acgtzcgtac\n//\n", "line 4: 'z' is not a nucleotide"),
        ("1 acgtacgtac acgtacgtac acz\n", "line 1: 'z' is not a nucleotide"),
        (">a\xa0b\nACGT\xa0ACGT\nACGT!\n", "line 3: the character '!'"),
        ("MKRISTTITTTITITTGNGAGMRVLKFGGTSVANAERFLRV\n", "protein"),
        ("MKRISTTITT TITITTGNGA GMRVLKFGGT\n", "protein"),
        ("ACGUACGUACGU\n", "RNA"),
    ],
)
def test_a_refusal_names_the_cause_and_the_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
