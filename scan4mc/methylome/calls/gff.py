"""PacBio's modifications.gff and motifs.gff."""

from collections.abc import Container, Iterator
from urllib.parse import unquote

from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.rows import (
    Lines,
    Row,
    Verdict,
    is_minus,
    parse_number,
    parse_position,
    verdict_of_type,
)
from scan4mc.methylome.calls.settings import CallSettings

_COLUMNS = 9


def parse_gff(lines: Lines, source: str, settings: CallSettings, names: Container[str]) -> Iterator[Row]:
    """`names` are the genome's. A name that is not among them is looked up in ##sequence-header lines."""
    aliases: dict[str, str] = {}
    for number, line in lines:
        if line.startswith("##FASTA"):
            return
        if line.startswith("##sequence-header") and len(words := line.split()) > 2:
            aliases[words[1]] = words[2]
        if line.lstrip().startswith("#") or not line.strip():
            continue
        try:
            name, position, minus, verdict, context = _parse_row(line, settings)
        except InputError as error:
            raise InputError(str(error), source, number) from None
        if name not in names:
            name = aliases.get(name) or unquote(name).partition(" ")[0]
        yield number, name, position, minus, verdict, context, 0


def _parse_row(line: str, settings: CallSettings) -> tuple[str, int, bool, Verdict, str]:
    fields = [field.strip(' "') for field in line.strip().split("\t")]
    if len(fields) != _COLUMNS:
        raise InputError(f"a GFF row has {_COLUMNS} columns, separated by tabs; this one has {len(fields)}")
    name, tool, kind, start, end, qv, strand, _, attribute_text = fields
    position = parse_position(start, "start")
    verdict = Verdict.UNDETECTED if kind == "." else verdict_of_type(kind)
    if verdict == Verdict.OTHER_TYPE:
        return name, max(position - 1, 0), strand == "-", verdict, ""
    if position != parse_position(end, "end") or position < 1:
        raise InputError(f"a call in GFF counts from 1 and has start = end; this one has {start} and {end}")
    attributes = dict(pair.strip().partition("=")[::2] for pair in attribute_text.split(";"))
    if verdict == Verdict.CALL:
        # A scan writes its score, from 0 to 1, where PacBio writes a QV.
        verdict = _judge("." if tool == "scan4mc" else qv, attributes, settings)
    return name, position - 1, is_minus(strand), verdict, attributes.get("context", "")


def _judge(qv: str, attributes: dict[str, str], settings: CallSettings) -> Verdict:
    """A figure that the row does not give is not held against it."""
    coverage, identification = attributes.get("coverage", "."), attributes.get("identificationQv", ".")
    for text, what, least, verdict in (
        (coverage, "coverage", settings.min_coverage, Verdict.LOW_COVERAGE),
        (qv, "QV in column 6", settings.min_qv, Verdict.LOW_QV),
        (identification, "identificationQv", settings.min_identification_qv, Verdict.LOW_IDENTIFICATION_QV),
    ):
        if text != "." and parse_number(text, what) < least:
            return verdict
    return Verdict.CALL
