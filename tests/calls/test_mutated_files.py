import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.calls.reference import CLEAN, SEQUENCE, SITES, check_against_reference, stated_calls
from tests.calls.synthetic import bed_row, gff_row, pileup_row

pytestmark = pytest.mark.kernels

PIECES = [
    b"",
    b"\t",
    b" ",
    b"\n",
    b"\r",
    b"#",
    b".",
    b"-",
    b"+",
    b",",
    b";",
    b"=",
    b"0",
    b"7",
    b"\0",
    b"\xff",
]
PIECES += [b"nan", b"inf", b"1e9", b"9" * 30, "²".encode(), b"track ", b'"', b"%"]
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from(PIECES)), min_size=1, max_size=3
)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("mutated") / "calls"


@pytest.mark.parametrize("kind", CLEAN)
def test_the_clean_files_are_read_and_have_calls(kind, path):
    assert check_against_reference(CLEAN[kind].encode(), path)
    assert len(stated_calls(CLEAN[kind].encode(), kind)) > 5


@pytest.mark.parametrize("kind", CLEAN)
@settings(max_examples=100)
@given(edits=EDITS)
def test_a_mutated_file_gives_its_stated_calls_or_a_clear_error(kind, path, edits):
    data = bytearray(CLEAN[kind].encode())
    for place, removed, piece in edits:
        at = int(place * len(data))
        data[at : at + removed] = piece
    check_against_reference(bytes(data), path)


@given(st.lists(st.tuples(st.sampled_from(SITES), st.integers(0, 100), st.integers(0, 20)), min_size=1))
def test_generated_rows_in_any_order_and_repeated_give_their_stated_calls(path, rows):
    rows = [(SITES[0], 100, 20), *rows]
    for lines in (
        [gff_row(SEQUENCE, at, qv=level, coverage=reads) for at, level, reads in rows],
        [pileup_row(SEQUENCE, at, level, reads) for at, level, reads in rows],
        [bed_row(SEQUENCE, at, "5hmC" if level < 20 else "site") for at, level, _ in rows],
    ):
        assert check_against_reference("".join(lines).encode(), path)
