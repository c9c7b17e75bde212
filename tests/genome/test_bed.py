import pytest

from scan4mc import InputError
from scan4mc.genome.bed import find_layout, read_bed


def rows_of(text, names=()):
    return [(row.chrom, row.start, row.end) for row in read_bed(text.splitlines(), "a.bed", names)]


@pytest.mark.parametrize(
    "text",
    [
        "chr1\t12500\t14000",
        "chr1 12500  14000 my_name 0 +",
        "chr1 12500 14000\t4mC\t0\t+",
        "chr1\t12500 14000\t4mC",
        "chr1 12500\t14000",
        "chr1 \t 12500\t14000\ta name\t",
        '"chrom"\t"start"\t"end"\n"chr1"\t12500\t14000',
        "browser hide all\ntrack name=x\n#chr2\t1\t2\n\t\t\nchr1\t12500\t14000\nchrom chromStart chromEnd",
    ],
)
def test_a_row_reads_the_same_however_it_was_saved(text):
    assert rows_of(text) == [("chr1", 12500, 14000)]


def test_a_start_of_zero_is_no_group_of_thousands():
    assert rows_of("chr1 0 100 1 500 +") == [("chr1", 0, 100)]


def test_records_may_be_named_like_remarks():
    assert rows_of("track\t1\t2\n#1\t3\t4\n#2\t5\t6", ["#1"]) == [("track", 1, 2), ("#1", 3, 4)]


def test_older_modkit_has_spaces_between_its_last_columns():
    line = "c\t1\t2\tm\t9\t+\t1\t2\t255,0,0\t9 50.0 4 5 0 0 0 0 0"
    assert next(read_bed([line], "a.bed")).fields == line.split()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("chr1\t12 500\t14 000", "'12 500', is not a position"),
        ("chr1\t12\u00a0500\t14\u00a0000", "not a position"),
        ("chr1\t12,500\t14,000", "thousands separator"),
        ("chr1\t12.500\t14.000", "thousands separator"),
        ("chr1\t1\t1e+05", "the end"),
        ("chr1 12 500 14 000", "columns or thousands"),
        ("chr1 12 500\t14000", "columns or thousands"),
        ("chr1\t12 500 14 000", "columns or thousands"),
        ("chr1 5 14 000", "columns or thousands"),
        ("chr1 12\u202f500 14\u202f000", "columns or thousands"),
        ("chr1\t12 500", "separated by tabs"),
        ("chr1,12,500", "separated by tabs"),
        ("chr1\t9\t5", "ends before it starts"),
    ],
)
def test_a_doubtful_row_is_refused_with_its_line(line, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        rows_of(f"chr1 100 200 7\n{line}")


def test_the_layout_tells_a_reader_of_columns_where_the_rows_start():
    layout = find_layout(["track name=x", "#chrom start end", "", "c 1 2", "c 3 4"], "a.bed")
    assert layout[:3] == (3, " ", ["chrom", "start", "end"])
    assert find_layout(["c\t1\t2"], "a.bed")[:3] == (0, "\t", None)
    assert find_layout(["# nothing"], "a.bed") is None
