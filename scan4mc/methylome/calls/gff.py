"""PacBio's modifications.gff and motifs.gff, and the GFF3 of a scan."""

import re
from collections.abc import Container, Iterator
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from scan4mc.core.alphabet import UNKNOWN, WINDOW, encode
from scan4mc.methylome.calls.columns import Flags, LineBlock, Numbers, as_numpy, cut_blocks, matches
from scan4mc.methylome.calls.rows import RowBatch, RowVerdict, is_among, types_and_verdicts
from scan4mc.methylome.calls.settings import CallSettings
from scan4mc.methylome.calls.type_names import meaning_of_type

_NAME, _TOOL, _TYPE, _START, _END, _QV, _STRAND, _, _ATTRIBUTES = range(9)
_COLUMNS = 9
_NOT_GIVEN = r"^\.?$"
_SEQUENCES = re.compile(r"^##FASTA", re.MULTILINE)


def read_gff(
    texts: Iterator[str], source: str, names: Container[str], settings: CallSettings
) -> Iterator[RowBatch]:
    """`names` are the genome's. Any other name is looked up in the ##sequence-header lines."""
    aliases: dict[str, str] = {}

    def is_remark(line: str) -> bool:
        words = line.replace('"', " ").split()
        if len(words) > 2 and words[0] == "##sequence-header":
            aliases[words[1]] = words[2]
        return not words or words[0].startswith("#")

    for block in cut_blocks(_before_sequences(texts), source, _COLUMNS):
        block.drop_remarks(_START, is_remark)
        if len(block):
            chroms, chrom = block.labels(_NAME)
            chroms = [name if name in names else aliases.get(name, unquote(name)) for name in chroms]
            yield _rows_of(block, chroms, chrom, settings)


def _before_sequences(texts: Iterator[str]) -> Iterator[str]:
    for text in texts:
        if "##FASTA" in text and (found := _SEQUENCES.search(text)):
            yield text[: found.start()]
            return
        yield text


def _rows_of(
    block: LineBlock, chroms: list[str], chrom: NDArray[np.int32], settings: CallSettings
) -> RowBatch:
    widths = block.widths
    block.refuse(
        widths != _COLUMNS,
        lambda row: f"a GFF row has {_COLUMNS} columns, separated by tabs; this one has {widths[row]}",
    )
    labels, label = block.labels(_TYPE)
    types, verdict = types_and_verdicts(map(meaning_of_type, labels), label)
    verdict[np.array([text == "." for text in labels])[label]] = RowVerdict.UNDETECTED
    is_detected = is_among(verdict, (RowVerdict.CALL, RowVerdict.UNTYPED))
    is_ignored = ~is_detected & (verdict != RowVerdict.UNDETECTED)

    start, end = block.positions(_START, "start"), block.positions(_END, "end")
    block.refuse(
        ~is_ignored & ((start != end) | (start < 1)),
        lambda row: (
            f"a call in GFF counts from 1 and has start = end; this one has {start[row]} and {end[row]}"
        ),
    )
    minus, _ = block.strands(_STRAND, may_lack=is_ignored)

    attributes = block.texts(_ATTRIBUTES)
    qv = _figures(block, block.texts(_QV), "QV in column 6", is_ignored)
    # A scan writes its score, from 0 to 1, where PacBio writes a QV.
    qv[matches(block.texts(_TOOL), "^scan4mc$")] = np.nan
    coverage, identification, level = (
        _figures(block, _attribute(attributes, key), key, is_ignored)
        for key in ("coverage", "identificationQv", "frac")
    )
    # PacBio writes frac=0.000 on a detected base where its estimate failed.
    level[(level == 0) | (level > 1)] = np.nan

    # A figure that a row does not give is NaN, which is under no limit.
    verdict[is_detected & (identification < settings.min_identification_qv)] = (
        RowVerdict.LOW_IDENTIFICATION_QV
    )
    verdict[is_detected & (qv < settings.min_qv)] = RowVerdict.LOW_QV
    verdict[~is_ignored & (coverage < settings.min_coverage)] = RowVerdict.LOW_COVERAGE
    position = np.maximum(start - 1, 0)
    context = _context_codes(_attribute(attributes, "context"))
    return RowBatch(
        block.lines, chroms, chrom, position, minus, types, verdict, level, coverage, qv, context=context
    )


def _attribute(attributes: pa.StringArray, key: str) -> pa.StringArray:
    found = pc.extract_regex(attributes, rf"(?:^|;) *{key}=(?P<value>[^;]*)")
    # The field of a row that did not match is an empty text.
    return pc.utf8_trim(found.field("value"), ' "')


def _figures(block: LineBlock, texts: pa.StringArray, what: str, is_ignored: Flags) -> Numbers:
    return block.numbers(texts, what, may_lack=is_ignored | matches(texts, _NOT_GIVEN))


def _context_codes(contexts: pa.StringArray) -> NDArray[np.uint8]:
    codes = np.full((len(contexts), WINDOW), UNKNOWN, np.uint8)
    is_whole = pc.match_substring_regex(contexts, f"^[ -~]{{{WINDOW}}}$")
    whole = contexts.filter(is_whole)
    if len(whole):
        letters = whole.buffers()[2].to_pybytes()[: WINDOW * len(whole)].decode()
        codes[as_numpy(pc.indices_nonzero(is_whole))] = encode(letters).reshape(-1, WINDOW)
    return codes
