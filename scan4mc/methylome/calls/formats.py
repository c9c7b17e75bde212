"""Knowing a file of calls by its content, since bedMethyl is often named .bed, and anything may be .txt."""

from collections.abc import Container, Iterator, Sequence
from typing import TextIO

from scan4mc.core.errors import InputError
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.tables import find_separator
from scan4mc.genome.bed import BedLayout, find_layout, is_remark, split_fields
from scan4mc.methylome.calls import pileup
from scan4mc.methylome.calls.bed import BED_COLUMNS, read_bed_calls
from scan4mc.methylome.calls.columns import MAX_LINE_LENGTH, text_blocks, too_long
from scan4mc.methylome.calls.gff import read_gff
from scan4mc.methylome.calls.motif_table import is_motif_table
from scan4mc.methylome.calls.rows import RowBatch
from scan4mc.methylome.calls.settings import CallSettings

GFF, BEDMETHYL, BED = "PacBio GFF", "bedMethyl", "BED"
MICROBEMOD_SITES, MOTIF_TABLE = "MicrobeMod sites", "motif table"

_HEAD_LINES = 1000
_MODKITS_COLOUR = "255,0,0"
_FASTA = "this is FASTA. The genome comes first, and the calls after --calls."
_KINETICS = (
    "this is ipdSummary's CSV, which has the kinetics of every base and no calls. "
    "Give the GFF that `ipdSummary --gff` writes."
)
_READS = (
    "this is an alignment of reads. Give the bedMethyl that `modkit pileup` makes of it, or PacBio's GFF."
)


def read_head(stream: TextIO, source: str) -> list[str]:
    """The first lines, which show the format."""
    head: list[str] = []
    while len(head) < _HEAD_LINES and (line := stream.readline(MAX_LINE_LENGTH)):
        if not head and line.startswith(("BAM\1", "CRAM", "@HD\t", "@SQ\t")):
            raise InputError(_READS, source)
        if "\0" in line:
            raise InputError(
                "not UTF-8 text. Give the calls as the tool wrote them, or save them as UTF-8.", source
            )
        head.append(line)
        if line.startswith("##FASTA"):
            break
        if len(line) == MAX_LINE_LENGTH:
            raise too_long(source, len(head))
    return head


def open_rows(
    head: Sequence[str], stream: TextIO, source: str, names: Container[str], settings: CallSettings
) -> tuple[str, Iterator[RowBatch]]:
    """The format's name and the file's rows. A motif table has none."""
    texts = text_blocks(head, stream)
    if header := pileup.find_microbemod_header(head, source):
        rows = pileup.read_microbemod_sites(texts, source, header, find_separator(head), settings)
        return MICROBEMOD_SITES, rows
    number, fields = _first_row(head, names)
    is_bed = len(fields) > 2 and fields[1].isdecimal() and fields[2].isdecimal()
    is_gff = len(fields) > 4 and fields[3].isdecimal() and fields[4].isdecimal() and not is_bed
    # The table of `enzymes` starts as BED does, so its header has to be looked at too.
    if is_motif_table(head[: number - 1] if is_bed or is_gff else head, source):
        return MOTIF_TABLE, iter(())
    if is_gff or any(line.startswith("##gff-version") for line in head[:number]):
        return GFF, read_gff(texts, source, names, settings)
    if not fields:
        raise InputError("has no rows", source)
    if len(fields) > 2 and fields[1][:1].isdecimal() and (layout := find_layout(head, source, names)):
        if _is_pileup(layout, source):
            return BEDMETHYL, pileup.read_bedmethyl(texts, source, layout, names, settings)
        return BED, read_bed_calls(texts, source, layout, names, settings)
    raise InputError(_describe_unknown(head[number - 1].strip()), source, number)


def _first_row(head: Sequence[str], names: Container[str]) -> tuple[int, list[str]]:
    """The number and the fields of the first line that is not a remark, or no fields."""
    for number, line in enumerate(head, 1):
        if not is_remark(fields := split_fields(line), names):
            return number, fields
    return len(head) + 1, []


def _is_pileup(layout: BedLayout, source: str) -> bool:
    fields, line = layout.first_row.fields, layout.first_row.line
    if len(fields) < BED_COLUMNS:
        raise InputError("calls in BED need 6 columns, the last of them the strand", source, line)
    has_coverage = len(fields) == pileup.PERCENT and fields[pileup.COVERAGE].isdecimal()
    is_code = fields[pileup.CODE].partition(",")[0] in (each.sam_code for each in MODIFICATIONS.values())
    if has_coverage or (is_code and fields[pileup.COVERAGE - 1 :] == [_MODKITS_COLOUR]):
        raise InputError("this is a pileup without its 11th column, the percentage modified", source, line)
    # BED12 has these columns too. A call of one base has one block, of length 1 and at offset 0.
    is_bed12 = [field.rstrip(",") for field in fields[pileup.COVERAGE :]] == ["1", "1", "0"]
    return len(fields) > pileup.PERCENT and not is_bed12


def _describe_unknown(line: str) -> str:
    if line.startswith(">"):
        return _FASTA
    if "refName" in line and "tpl" in line:
        return _KINETICS
    return (
        "not a row of PacBio GFF, bedMethyl or BED, which are separated by tabs, nor the header of "
        f"MicrobeMod's sites or of a table with motif and position columns: {line[:60]!r}"
    )
