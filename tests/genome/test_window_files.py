import pytest

from scan4mc import InputError
from scan4mc.core.alphabet import decode_windows
from scan4mc.genome.window_files import read_labelled_windows, read_windows
from tests.reference import random_dna

ONE, TWO = (random_dna(20, seed) + "C" + random_dna(20, seed + 9) for seed in (1, 2))


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "windows.txt").write_bytes(text.encode(encoding))
        return tmp_path / "windows.txt"

    return save


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        (f"{ONE}\n{TWO}", ["1", "2"]),
        (f"\ufeff{ONE.lower()} \r\n\r\n{TWO}\r\n", ["1", "2"]),
        (f"sequence\n{ONE}\n{TWO}\n", ["1", "2"]),
        (f">a first\n{ONE[:30]}\n{ONE[30:]}\n\n>a\n{TWO}\n", ["a", "a"]),
        (f"a\t{ONE}\nb\t{TWO}\n", ["a", "b"]),
        (f'Sites, 2020\n\n"Seq";"ID"\n"{ONE}";"a, b"\n;\n{TWO};c\n', ["a, b", "c"]),
        (f"# made by hand\nname,flanks,note\na,{ONE},x\nb,{TWO},\n", ["a", "b"]),
        (f"Site ID,sequence\na,{ONE}\nb,{TWO}\n", ["a", "b"]),
        (f"strain name,probeID,41-mer\nx,a,{ONE}\nx,b,{TWO}\n", ["a", "b"]),
        (f"chr1\t5\t{ONE}\nchr1\t9\t{TWO}\n", ["1", "2"]),
    ],
)
def test_windows_are_read_from_each_layout(saved, text, ids):
    found, windows = read_windows(saved(text))
    assert (found, decode_windows(windows)) == (ids, [ONE, TWO])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no windows"),
        (f"{ONE}\n{TWO[:-1]}\n", "line 2: window 2 has 40 bases"),
        (f"ACGT\n{ONE}\n", "line 1: window 1 has 4 bases"),
        (f"{ONE[:-1]}X\n{ONE}\n", "line 1: window 1 holds 'X'"),
        (f"id,seq\na,\nb,{ONE}\n", "line 2: window a has 0 bases"),
        (f">a\n{ONE}{TWO}\n", "scan4mc scan"),
        (f">a\n{ONE[:20]}A{ONE[21:]}\n", "A at its centre"),
        (f">a\nN{ONE[1:]}\n", "holds 'N'"),
        (f"x,y\n{ONE},{TWO}\n", "--column"),
        (f"x,flanks\na,unknown\nb,{ONE}\n", "line 2: window 1 "),
        (f"a,n/a\nb,{ONE}\n", "line 1: window a "),
        (f'id,seq,note\na,{ONE},"5 prime\nb,{TWO},ok\n', "line 2: a quotation mark"),
        (f"id,seq\n1,a,{ONE}\nb,{TWO}\n", "line 1: window id"),
        (f"seq,id\n{ONE},a,b\n", "line 2: this row has more cells"),
    ],
)
def test_a_bad_window_is_refused_and_never_skipped(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_windows(saved(text))


def test_utf16_is_refused_by_name(saved):
    with pytest.raises(InputError, match="UTF-8"):
        read_windows(saved(f"{ONE}\n", "utf-16"))


def test_a_column_can_be_named(saved):
    path = saved(f"wild,mutant\n{ONE},{TWO}\n")
    assert decode_windows(read_windows(path, "Mutant")[1]) == [TWO]
    with pytest.raises(InputError, match="Did you mean mutant"):
        read_windows(path, "mutent")


@pytest.mark.parametrize(
    "text",
    [
        f">P1|1\n{ONE}\n>N_1 on chrI\n{TWO}\n",
        f">P1|1|training\n{ONE}\n>N1|0|training\n{TWO}\n",
        f">P_1|x\n{ONE}\n>N_7_chrI\n{TWO}\n",
        f">pos_chr1_100\n{ONE}\n>neg7_chr1\n{TWO}\n",
        f'"seq"\t"label"\n"1"\t"{ONE}"\t1\n"2"\t"{TWO}"\t0\n',
        f">Positive_sample_1\n{ONE}\n>neg-1\n{TWO}\n",
        f"data,label\n{ONE},TRUE\n{TWO},0\n",
        f"strand,data,Class\n-1,{ONE},1\n1,{TWO},-1\n",
        f"{ONE}\t1\n{TWO}\t0\n",
        f"a\t{ONE}\t1\nb\t{TWO}\t0\n",
    ],
)
def test_labels_come_from_names_or_a_column(saved, text):
    assert read_labelled_windows(saved(text))[1].tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f">NC_000913\n{ONE}\n", "not a label"),
        (f">p53_site\n{ONE}\n>N1\n{TWO}\n", "line 1: the name 'p53_site'"),
        (f">P1\n{ONE}\n>N2_chrI_100\n{TWO}\n", "line 3: the name 'N2_chrI_100'"),
        *((f">{name}\n{ONE}\n", "not a label") for name in ("p53_1", "N2_100", "P_aeruginosa_1", "posA_1")),
        (f">positive_strand_1\n{ONE}\n", "not a label"),
        (f"{ONE}\n", "--label-column"),
        (f"seq,label\n{ONE},2\n", "neither 1 nor 0"),
        (f"seq,strand\n{ONE},1\n{TWO},0\n", "no label column"),
        (f"seq,class,methylated\n{ONE},1,0\n", "class or in methylated"),
        (f"{ONE}\t1\n{TWO}\t-1\n", "column 2 may be a strand"),
        (f"chr1\t5\t{ONE}\t1\nchr1\t9\t{TWO}\t0\n", "column 4 may be a strand"),
    ],
)
def test_a_label_is_never_guessed(saved, text, message):
    with pytest.raises(InputError, match=message):
        read_labelled_windows(saved(text))


def test_a_table_with_no_header_has_its_columns_named_by_number(saved):
    path = saved(f"chr1\t5\t{ONE}\t1\nchr1\t9\t{TWO}\t-1\n")
    assert read_labelled_windows(path, "3", "4")[1].tolist() == [True, False]
