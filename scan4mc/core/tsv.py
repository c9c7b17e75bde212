"""Writing a table with a header to a file or a stream, one row a line, for awk and spreadsheets alike."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import IO, TYPE_CHECKING

import numpy as np

from scan4mc.core.files import StrPath, open_output, write_errors
from scan4mc.core.tables import FORMULA_START, SIGN_OR_NUMBER, spreadsheet_text

if TYPE_CHECKING:
    import pyarrow as pa

_COMPRESSIONS = ("gz", "bz2", "xz", "zst")
_CELL_BREAKS = r"[\t\r\n]+"


class TableWriter:
    """None and NaN are empty cells, booleans are 1 and 0, and text cannot run as a formula."""

    def __init__(self, stream: IO[bytes], path: StrPath) -> None:
        self._stream, self._path = stream, path

    def write_rows(self, rows: Iterable[Iterable[object]]) -> None:
        for row in rows:
            line = "\t".join(map(_cell_text, row)) + "\n"
            self.write_text(line.encode(errors="backslashreplace"))

    def write_batch(self, batch: "pa.RecordBatch | pa.Table") -> None:
        self.write_text(batch_text(batch))

    def write_text(self, data: bytes) -> None:
        """Write lines that `batch_text` has made."""
        with write_errors(self._path):
            self._stream.write(data)


def compression_of(path: StrPath) -> str | None:
    return next((name for name in _COMPRESSIONS if os.fspath(path).lower().endswith(f".{name}")), None)


@contextmanager
def open_table(path: StrPath, columns: Sequence[str]) -> Iterator[TableWriter]:
    """Start a table at `path`, or on stdout for "-". A suffix such as .gz compresses it."""
    with ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(open_output(path))
        if compression := compression_of(path):
            from xopen import xopen

            stream = stack.enter_context(xopen(stream, "wb", threads=0, format=compression))
        table = TableWriter(stream, path)
        table.write_rows([columns])
        yield table
        with write_errors(path):
            stack.close()


def write_table(path: StrPath, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    with open_table(path, columns) as table:
        table.write_rows(rows)


def batch_text(batch: "pa.RecordBatch | pa.Table") -> bytes:
    """The lines of many rows. Arrow makes them without the GIL, so threads can share the work."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if isinstance(batch, pa.Table):
        return b"".join(map(batch_text, batch.to_batches()))
    if not len(batch):
        return b""
    rows = pc.binary_join_element_wise(*map(_column_text, batch.columns), "\t")
    text = pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\n")[0]
    return b"".join([text.as_buffer(), b"\n"])


def _cell_text(value: object) -> str:
    if value is None or (isinstance(value, float | np.floating) and np.isnan(value)):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(int(value))
    return spreadsheet_text(re.sub(_CELL_BREAKS, " ", str(value)))


def _column_text(column: "pa.Array") -> "pa.Array":
    """What `_cell_text` does, for a whole column."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if pa.types.is_boolean(column.type) or pa.types.is_integer(column.type):
        numbers = column.cast(pa.int8()) if pa.types.is_boolean(column.type) else column
        return numbers.cast(pa.string()).fill_null("")
    # Scores and names repeat, so each distinct value is formatted once.
    encoded = column if pa.types.is_dictionary(column.type) else column.dictionary_encode()
    values = encoded.dictionary
    if pa.types.is_floating(values.type):
        text = pc.if_else(pc.is_nan(values), None, values).cast(pa.string())
    else:
        text = pc.replace_substring_regex(values.cast(pa.string()), _CELL_BREAKS, " ")
        is_formula = pc.and_not(
            pc.match_substring_regex(text, FORMULA_START), pc.match_substring_regex(text, SIGN_OR_NUMBER)
        )
        text = pc.if_else(is_formula, pc.binary_join_element_wise("'", text, ""), text)
    return text.take(encoded.indices).fill_null("")
