"""What the text formats share."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np

from scan4mc.core.alphabet import LETTERS, Codes
from scan4mc.core.jit import kernel
from scan4mc.core.motifs import Motif
from scan4mc.outputs.base import Content, Encoder, ScanHeader, Sites, Writer
from scan4mc.outputs.lines import Buffer, Bytes, LinePart, TextColumn, TextTable, as_view, format_lines

_STRANDS = TextTable.of("+-")


class LineEncoder(Encoder[Content, Buffer]):
    @abstractmethod
    def parts(self, rows: Content) -> list[LinePart]: ...

    def encode(self, rows: Content) -> Buffer:
        return format_lines(self.parts(rows)).data


class PlainWriter(Writer[Buffer]):
    """A file that is its pieces end to end, between two constants."""

    def __init__(self, file: BinaryIO, heading: bytes = b"", ending: bytes = b"") -> None:
        super().__init__(file)
        self._unwritten_heading, self._ending = heading, ending

    def append(self, encoded: Buffer) -> None:
        self.file.write(self._unwritten_heading)
        self._unwritten_heading = b""
        self.file.write(as_view(encoded))

    def finish(self, summary: dict[str, Any]) -> None:
        self.append(self._ending)


class MotifTexts:
    """Something that each row's motif decides. A scan that is not by motif has one text for every row."""

    def __init__(self, header: ScanHeader, text_of: Callable[[Motif], str], otherwise: str = "") -> None:
        self._table = TextTable.of(map(text_of, header.motifs or ()))
        self._otherwise = otherwise

    def of(self, sites: Sites) -> LinePart:
        return self._otherwise if sites.motif is None else self._table.take(sites.motif)


def strand_texts(sites: Sites) -> TextColumn:
    return TextColumn(_STRANDS, sites.minus)


def context_texts(sites: Sites) -> TextColumn:
    assert sites.context is not None
    letters = np.empty_like(sites.context, order="C")
    _spell_bases(sites.context.ravel(), LETTERS, letters.ravel())
    return TextTable.of_rows(letters).in_order()


@kernel
def _spell_bases(codes: Codes, alphabet: Bytes, letters: Bytes) -> None:
    for index in range(len(codes)):
        letters[index] = alphabet[codes[index]]
