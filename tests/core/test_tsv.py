import gzip

import pyarrow as pa
import pytest

from scan4mc.core.files import open_text
from scan4mc.core.tsv import open_table, write_table

COLUMNS = {
    "name": ["=1+1", "a\tb\r\nc", '"=2"', None, "-x"],
    "strand": ["+", "-", "-1.5", "", "é"],
    "count": [1, -2, None, 4, 5],
    "share": [0.5, -0.25, float("nan"), None, 1.5],
    "call": [True, False, None, True, True],
}
EXPECTED = (
    "name\tstrand\tcount\tshare\tcall\n"
    "'=1+1\t+\t1\t0.5\t1\n"
    "a b c\t-\t-2\t-0.25\t0\n"
    '\'"=2"\t-1.5\t\t\t\n'
    "\t\t4\t\t1\n"
    "'-x\té\t5\t1.5\t1\n"
)


def test_rows_keep_text_as_text_and_one_row_on_a_line(capfd):
    write_table("-", list(COLUMNS), zip(*COLUMNS.values(), strict=True))
    assert capfd.readouterr().out == EXPECTED


@pytest.mark.parametrize("encoded", [False, True])
def test_batches_are_written_as_rows_are(tmp_path, encoded):
    rows = pa.table(COLUMNS)
    if encoded:
        rows = rows.set_column(0, "name", rows["name"].dictionary_encode())
    with open_table(tmp_path / "table.tsv.gz", rows.column_names) as table:
        table.write_batch(rows.slice(0, 2))
        table.write_batch(rows.to_batches()[0].slice(2, 0))
        table.write_batch(rows.to_batches()[0].slice(2))
    assert gzip.decompress((tmp_path / "table.tsv.gz").read_bytes()).decode() == EXPECTED


def test_a_table_that_fails_leaves_the_old_one(tmp_path):
    (tmp_path / "table.tsv").write_text("old")
    with pytest.raises(ZeroDivisionError):
        write_table(tmp_path / "table.tsv", ["x"], ([1 / number] for number in (1, 0)))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("suffix", "start"), [("bz2", b"BZh"), ("xz", b"\xfd7zXZ"), ("zst", b"\x28\xb5\x2f\xfd")]
)
def test_a_table_is_compressed_as_its_name_says(tmp_path, suffix, start):
    path = tmp_path / f"table.tsv.{suffix}"
    write_table(path, ["a"], [[1]])
    with open_text(path) as text:
        assert (path.read_bytes().startswith(start), text.read()) == (True, "a\n1\n")
