import pytest

from scan4mc import InputError
from scan4mc.genome.genome import MemoryGenome
from scan4mc.genome.organisms import NO_ORGANISM, group_records

GENOME = MemoryGenome(dict.fromkeys(["c1", "gi|2|x", "c3", "c4"], "ACGT"))


def grouped(tmp_path, text):
    (tmp_path / "bins.tsv").write_text(text)
    organisms = group_records(GENOME, tmp_path / "bins.tsv")
    return organisms.names, organisms.of_record.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "c1\tA\ngi|2|x\tB\nc3\tA\n",
        "# binned in May\nc3 len=4,A\ngi|2|x,B\nc1,A\nc1,A\nc4,unbinned\n",
        "contig;MAG\nc1;A\ngi|2|x;B\nc3;A\n",
        "clustername\tcontigname\nA\tc1\nB\tgi|2|x\nA\tc3\n",
        "@Version:0.9\n@@SEQUENCEID\tTAXID\tBINID\nc1\t5\tA\ngi|2|x\t5\tB\nc3\t6\tA\n",
    ],
)
def test_a_bins_table_as_binners_write_it(tmp_path, text):
    assert grouped(tmp_path, text) == (["A", "B"], [0, 1, 0, NO_ORGANISM])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no record"),
        ("c1\tA\nc1\tB\n", "line 2: c1 is in two bins"),
        ("c1\tA\nC3\tA\n", "line 2: .*no record named 'C3'"),
        ("c1\t4\tA\n", "two columns"),
        ("contig\tlength\tMAG\nc1\t4\tA\n", "no column is named bin"),
    ],
)
def test_a_bad_bins_table_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        grouped(tmp_path, text)


def test_a_file_is_one_organism_or_one_for_each_record():
    assert [records.tolist() for records in group_records(GENOME).records()] == [[0, 1, 2, 3]]
    assert [records.tolist() for records in group_records(GENOME, per_record=True).records()] == [
        [0],
        [1],
        [2],
        [3],
    ]
