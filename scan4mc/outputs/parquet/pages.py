"""A chunk's rows as Parquet pages, one for each column.

Arrow's encoder takes longer over a row than the `fast` model takes to score it, so our few fixed columns
are encoded here. Positions are packed differences. Every other value is a short code into a dictionary.

The pages of a row group share one dictionary, and come from workers that know nothing of each other. So the
dictionaries are fixed before the scan, from the values that the model can give. A page that has any other
value holds its floats as they are.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.base import Encoder, ScanHeader, Sites, run_lengths, run_starts
from scan4mc.outputs.float_codes import FloatTable
from scan4mc.outputs.parquet import packing
from scan4mc.outputs.parquet.packing import Numbers
from scan4mc.outputs.parquet.thrift import ThriftValue, i32, struct

MIN_PAGE_ROWS = 1 << 12
MAX_PAGE_ROWS = 1 << 18
# A dictionary of every possible score would be a large part of the file of a scan with no more bases.
SMALL_SCAN_BASES = 1 << 20

_MAX_DICTIONARY_FLOATS = 1 << 15
_STRANDS = packing.plain_texts([b"+", b"-"])
_DATA_PAGE, _DICTIONARY_PAGE = 0, 2


class PageEncoding(IntEnum):
    PLAIN = 0
    RLE = 3
    DELTA_BINARY_PACKED = 5
    RLE_DICTIONARY = 8


class DataPage(NamedTuple):
    header: bytes
    body: bytes
    encoding: PageEncoding
    dictionary: bytes = b""
    """The body of the dictionary page that it needs, which is cut after the highest code in use."""
    dictionary_size: int = 0


def data_page_header(rows: int, encoding: PageEncoding, size: int, stored_size: int) -> bytes:
    levels = i32(PageEncoding.RLE)
    details = struct({1: i32(rows), 2: i32(encoding), 3: levels, 4: levels})
    return _page_header(_DATA_PAGE, size, stored_size, {5: details})


def dictionary_page_header(entries: int, size: int, stored_size: int) -> bytes:
    details = struct({1: i32(entries), 2: i32(PageEncoding.PLAIN)})
    return _page_header(_DICTIONARY_PAGE, size, stored_size, {7: details})


def _page_header(kind: int, size: int, stored_size: int, details: dict[int, ThriftValue]) -> bytes:
    return struct({1: i32(kind), 2: i32(size), 3: i32(stored_size), **details}).data


class PageSet(NamedTuple):
    """Some rows. Their names are left to the writer, which alone knows the records of the row group."""

    records: NDArray[np.int32]
    rows_per_record: Numbers
    lowest_start: int
    highest_start: int
    pages: dict[str, DataPage]


class PageEncoder(Encoder[Sites, list[PageSet]]):
    def __init__(self, header: ScanHeader) -> None:
        self._modifications = _TextCodes([motif.modification for motif in header.motifs or ()])
        self._motifs = _TextCodes([motif.letters for motif in header.motifs or ()])
        # A small scan is pooled whole, so its dictionaries can be made of the values that did occur.
        self._is_small = header.regions.bases <= SMALL_SCAN_BASES
        self.min_rows = np.iinfo(np.int64).max if self._is_small else MIN_PAGE_ROWS
        self._scores = _dictionary(header.possible_scores, usual=0.5)
        self._pvalues = _dictionary(header.possible_pvalues, usual=0)

    def encode(self, rows: Sites) -> list[PageSet]:
        scores, pvalues = self._scores, self._pvalues
        if self._is_small:
            scores, pvalues = _dictionary(rows.score, usual=0), _dictionary(rows.pvalue, usual=0)
        parts = (rows[first : first + MAX_PAGE_ROWS] for first in range(0, len(rows), MAX_PAGE_ROWS))
        return [self._page_set(part, scores, pvalues) for part in parts]

    def _page_set(self, sites: Sites, scores: FloatTable | None, pvalues: FloatTable | None) -> PageSet:
        differences = packing.packed_differences(np.ascontiguousarray(sites.start, np.int64))
        pages = {
            "start": _differences_page(len(sites), int(sites.start[0]), differences),
            "end": _differences_page(len(sites), int(sites.start[0]) + 1, differences),
            "strand": _codes_page(sites.minus, _STRANDS, 2),
            "score": _float_page(sites.score, scores),
            "pvalue": _float_page(sites.pvalue, pvalues),
        }
        if sites.motif is not None:
            pages["modification"] = self._modifications.page(sites.motif)
            pages["motif"] = self._motifs.page(sites.motif)
        firsts = run_starts(sites.record)
        counts = run_lengths(firsts, len(sites))
        lowest, highest = sites.start[firsts].min(), sites.start[firsts + counts - 1].max()
        return PageSet(sites.record[firsts], counts, int(lowest), int(highest), pages)


class _TextCodes:
    """A column whose rows are indices into a list of texts, in which a text may come twice."""

    def __init__(self, texts: Sequence[str]) -> None:
        code_of = {text: code for code, text in enumerate(dict.fromkeys(texts))}
        self._codes = np.array([code_of[text] for text in texts], np.int32)
        self._size = len(code_of)
        self._dictionary = packing.plain_texts(text.encode() for text in code_of)

    def page(self, indices: NDArray[np.integer]) -> DataPage:
        return _codes_page(self._codes.take(indices), self._dictionary, self._size)


def _dictionary(values: NDArray[np.float32] | None, usual: float) -> FloatTable | None:
    """Values near the usual one get the lowest codes, so that most pages can use fewer bits."""
    if values is None or not 0 < len(distinct := FloatTable(values).values) <= _MAX_DICTIONARY_FLOATS:
        return None
    return FloatTable(distinct[np.argsort(np.abs(distinct.astype(np.float64) - usual), kind="stable")])


def _float_page(values: NDArray[np.float32], dictionary: FloatTable | None) -> DataPage:
    if dictionary is None or (codes := dictionary.codes(values)) is None:
        return _page(len(values), values.astype("<f4").tobytes(), PageEncoding.PLAIN)
    size = int(codes.max()) + 1
    return _codes_page(codes, dictionary.values[:size].astype("<f4").tobytes(), size)


def _codes_page(codes: NDArray[np.int32] | NDArray[np.bool_], dictionary: bytes, size: int) -> DataPage:
    page = _page(len(codes), packing.packed_codes(codes, size - 1), PageEncoding.RLE_DICTIONARY)
    return page._replace(dictionary=dictionary, dictionary_size=size)


def _differences_page(rows: int, first: int, differences: bytes) -> DataPage:
    return _page(rows, packing.differences_head(rows, first) + differences, PageEncoding.DELTA_BINARY_PACKED)


def _page(rows: int, body: bytes, encoding: PageEncoding) -> DataPage:
    return DataPage(data_page_header(rows, encoding, len(body), len(body)), body, encoding)
