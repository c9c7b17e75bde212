import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from scan4mc import InputError
from scan4mc.genome.genome import MemoryGenome
from scan4mc.genome.regions import select_regions

GENOME = MemoryGenome({"chr1": "A" * 2000, "HLA:1-2": "A" * 50})


def intervals(**arguments):
    regions = select_regions(GENOME, **arguments)
    return list(zip(regions.record.tolist(), regions.start.tolist(), regions.end.tolist(), strict=True))


@pytest.mark.parametrize(
    ("region", "expected"),
    [
        ("chr1:1-10", (0, 0, 10)),
        ("chr1:1,001-1,500", (0, 1000, 1500)),
        ("chr1:1991-9999", (0, 1990, 2000)),
        ("chr1:1991", (0, 1990, 2000)),
        ("chr1", (0, 0, 2000)),
        ("HLA:1-2", (1, 0, 50)),
        ("HLA:1-2:3-4", (1, 2, 4)),
    ],
)
def test_a_region_reads_as_in_samtools(region, expected):
    assert intervals(region=region) == [expected]


@pytest.mark.parametrize(
    ("region", "message"),
    [
        ("Chr1:1-5", "Did you mean chr1"),
        ("chr1:0-5", "count from 1"),
        ("chr1:9-5", "ends before"),
        ("chr1:2001-2005", "past the end"),
        ("chr1:a-b", "NAME:START-END"),
        ("chr1:5,9", "NAME:START-END"),
        ("chr1:1 000-1 500", "NAME:START-END"),
        ([], "list of regions is empty"),
    ],
)
def test_a_bad_region_is_refused(region, message):
    with pytest.raises(InputError, match=message):
        intervals(region=region)


def test_a_bed_file_may_have_headers_and_any_order(tmp_path):
    bed = tmp_path / "regions.bed"
    bed.write_bytes(
        b"\xef\xbb\xbftrack name=x\r\n# note\r\nchrom\tstart\tend\r\n"
        b"HLA:1-2 0 5\r\n\r\nchr1\t8\t20\tname\r\nchr1\t0\t10\r\n"
    )
    assert intervals(bed=bed) == [(0, 0, 20), (1, 0, 5)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no regions"),
        ("chr1\t0\t5\nchr1\t1e3\t2e3\n", "line 2"),
        ("1\t0\t5\n", "line 1.*no record named '1'"),
        ("chr1\t1 200\t1 400\n", "line 1: the start, '1 200', is not a position"),
        ("chr1\t5\t5\nchr1\t9\t9\n", "every region is empty"),
    ],
)
def test_a_bad_bed_file_is_refused(tmp_path, text, message):
    (tmp_path / "regions.bed").write_text(text)
    with pytest.raises(InputError, match=message):
        intervals(bed=tmp_path / "regions.bed")


def test_the_genes_of_an_annotation_are_regions(tmp_path):
    (tmp_path / "genes").write_text("##gff-version 3\nchr1\t.\tgene\t11\t40\t.\t+\t.\tID=a\n")
    assert intervals(bed=tmp_path / "genes") == [(0, 10, 40)]


@given(st.lists(st.tuples(st.integers(0, 60), st.integers(0, 15)), min_size=1))
def test_regions_cover_the_union_of_the_rows_once(tmp_path_factory, rows):
    assume(any(length for _, length in rows))
    bed = tmp_path_factory.getbasetemp() / "generated.bed"
    bed.write_text("".join(f"chr1\t{start}\t{start + length}\n" for start, length in rows))
    covered = [base for _, start, end in intervals(bed=bed) for base in range(start, end)]
    assert covered == sorted({base for start, length in rows for base in range(start, start + length)})
