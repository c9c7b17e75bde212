import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scan4mc import InputError
from scan4mc.core.tables import find_header, read_rows

COLUMNS = {"id": ("id", "site id"), "value": ("value",), "note": ("note",)}


def rows_of(text):
    return read_rows(io.StringIO(text), "table")


def table_of(text):
    rows = rows_of(text)
    header = find_header(rows, COLUMNS, ["value"], "table")
    return [(header.cell(row, "id"), header.cell(row, "value")) for row in header.body(rows, "table")]


@pytest.mark.parametrize(
    "text",
    [
        'a,b,c\n1,2,"open\n3,4,x\n',
        'a,b,c\n1,2,"open',
        'a,b,c\n1,2,"open\n3,4,"x"\n5,6,y\n',
        'a\tb\tc\n1\t2\t"\n3\t4\t"\n',
        'a,b,c\n",1,2\n",3,4\n',
        'a,b,c\n1,2,"x\ny",3,4\n5,6,7\n',
        'a\n"1\n2"\n',
        'a,b\n1,"open\n' + "3,4\n" * 50_000,
    ],
    ids=lambda text: text[:30],
)
def test_a_stray_quote_is_refused_at_its_line(text):
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        rows_of(text)


def test_a_note_may_hold_quotes_and_line_breaks():
    rows = rows_of('a,b,c\n1,2,"one, ""two""\nthree"\n4,5",6\n')
    assert rows[1:] == [(2, ["1", "2", 'one, "two"\nthree']), (4, ["4", '5"', "6"])]


@given(st.lists(st.text('x" ', max_size=3), min_size=1, max_size=6), st.sampled_from(",\t;"))
def test_no_quoting_loses_a_row(notes, separator):
    text = "".join(f"{number}{separator}{note}\n" for number, note in enumerate(notes))
    if len(list(csv.reader(io.StringIO(text + "end"), delimiter=separator, skipinitialspace=True))) > len(
        notes
    ):
        assert [row.cells[0] for row in rows_of(text)] == [str(number) for number in range(len(notes))]
    else:
        with pytest.raises(InputError, match="quotation mark"):
            rows_of(text)


@pytest.mark.parametrize(
    "text",
    [
        "id,value\na,1\n#2,2\n",
        "Value\nof May, 2020;\n\n VALUE ;Site_ID;\n1;a;\n;;\n2;#2;\n",
        "# id, value, note\n# a, b\n# c, d\nid\tvalue\na\t1\n# b\t9\n#2\t2\n",
        "#id,value\na,1\n#id,value\n#checked\n#2,2\n",
    ],
)
def test_the_header_is_found_however_the_table_was_saved(text):
    assert table_of(text) == [("a", "1"), ("#2", "2")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,value,Value\n", "line 1: two columns are named value"),
        ("id,value\na,1,5\n", "line 2: this row has more cells"),
        ("id,value\na,1\nvalue,id\n2,b\n", "line 3: this is a second header"),
        ("id,value\na,1\nid,value,note\nb,2,x\n", "line 3: this is a second header"),
    ],
)
def test_a_table_that_could_be_misread_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        table_of(text)
