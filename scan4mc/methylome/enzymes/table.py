"""The table of `scan4mc enzymes`."""

from typing import NamedTuple

from scan4mc.core.files import StrPath
from scan4mc.core.modifications import ALL_MODIFICATIONS, MODIFICATIONS, wanted_modifications
from scan4mc.core.values import as_flag, as_whole_number
from scan4mc.genome.microbes import open_microbes
from scan4mc.genome.open import GenomeSource
from scan4mc.methylome.enzymes.enzyme import Enzyme
from scan4mc.methylome.enzymes.model import EnzymeModel, load_enzyme_model
from scan4mc.methylome.enzymes.predict import predict_enzymes


class EnzymeRow(NamedTuple):
    """One motif of one gene. A gene with no motif has one row too. The fields are those of Enzyme."""

    chrom: str
    start: int
    end: int
    strand: str
    modification: str | None
    motif: str | None
    position: int | None
    confidence: float | None
    status: str
    nearest: str
    organism: str
    type: str
    bin: str | None
    note: str


def find_enzymes(
    genome: GenomeSource,
    *,
    modification: str | None = None,
    bins: StrPath | None = None,
    per_record: bool = False,
    circular: bool = False,
    enzyme_model: EnzymeModel | StrPath | None = None,
    threads: int | None = None,
) -> list[EnzymeRow]:
    """Every methyltransferase gene of a bacterium or archaeon, or only those of one `modification`."""
    wanted = wanted_modifications(ALL_MODIFICATIONS if modification is None else modification)
    threads = None if threads is None else as_whole_number("threads", threads)
    model = load_enzyme_model(enzyme_model)
    with open_microbes(genome, bins, as_flag("per_record", per_record)) as (opened, organisms):
        opened.circular |= as_flag("circular", circular)
        enzymes = predict_enzymes(opened, organisms, classifier=model, threads=threads)
    rows = [row for enzyme in enzymes for row in _rows_of(enzyme)]
    return [row for row in rows if row.modification in wanted or len(wanted) == len(MODIFICATIONS)]


def _rows_of(enzyme: Enzyme) -> list[EnzymeRow]:
    row = EnzymeRow(
        chrom=enzyme.chrom,
        start=enzyme.start,
        end=enzyme.end,
        strand=enzyme.strand,
        modification=enzyme.modification,
        motif=None,
        position=None,
        confidence=enzyme.confidence,
        status=enzyme.status.value,
        nearest=enzyme.nearest,
        organism=enzyme.nearest_organism,
        type=enzyme.enzyme_type,
        bin=enzyme.bin,
        note=enzyme.note,
    )
    return [
        row._replace(modification=motif.modification, motif=motif.letters, position=motif.position)
        for motif in enzyme.motifs
    ] or [row]
