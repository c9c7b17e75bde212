"""From the open frames that pass the screen to genes: what each one is like, and where it starts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import UNKNOWN, Codes
from scan4mc.methylome.enzymes.catalysis import catalysed_modifications, looks_like_housekeeping
from scan4mc.methylome.enzymes.known import METHYLASE_TYPES, OTHER_PROTEIN, RESTRICTION, TYPE_I_SPECIFICITY
from scan4mc.methylome.enzymes.model import EnzymeModel
from scan4mc.methylome.enzymes.screen import MIN_HALLMARK_SCORE, OpenFrame, screen_frames
from scan4mc.methylome.enzymes.seeds import NO_SEED, Hits, all_seeds
from scan4mc.methylome.enzymes.start_codons import choose_start
from scan4mc.methylome.enzymes.translation import GAP

# Chance and biased composition rarely reach both of these.
_RELATED_SURPRISE, _RELATED_SIMILARITY = 20, 0.27
# Relatives within this share of the best similarity are equally good guides to a gene's length.
_EQUALLY_CLOSE = 0.85
_MIN_SHARE_WITH_START = 0.95
_HALLMARK_LOG_ODDS = 0.3


@dataclass(frozen=True)
class Gene:
    start: int
    """Its place on its own strand of a batch."""
    end: int
    protein: str
    hits: Hits
    nearest: int
    """The number of the most similar known enzyme."""
    enzyme_type: str
    length_share: float
    """Its length over that of the shortest of its closest relatives."""
    is_related: bool
    """Whether its likeness to those is beyond chance."""
    lacks_start: bool
    """Whether its 5' end is out of sight, beyond a gap or the end of its record."""
    lacks_end: bool
    damage: str = ""
    """Why it cannot work, if that is so."""
    remark: str = ""

    @property
    def is_cut_off(self) -> bool:
        return self.lacks_start or self.lacks_end


class _Relative(NamedTuple):
    number: int
    shortest_length: int
    is_related: bool


def find_genes(model: EnzymeModel, codes: Codes, residues: NDArray[np.uint8]) -> list[Gene]:
    """The methyltransferases and specificity subunits of one translated strand, from its 5' end on."""
    genes = (_read_gene(model, codes, residues, frame) for frame in screen_frames(residues, model))
    return sorted(filter(None, genes), key=lambda gene: gene.start)


def _read_gene(
    model: EnzymeModel, codes: Codes, residues: NDArray[np.uint8], frame: OpenFrame
) -> Gene | None:
    stretch = residues[frame.start : frame.end : 3].tobytes().decode()
    open_before = frame.start < 3 or residues[frame.start - 3] == GAP
    open_after = residues[frame.end] == GAP
    # The codons that straddle a record's end are unknown.
    start = frame.start + 3 * (len(stretch) - len(stretch.lstrip("X")))
    stretch = stretch.lstrip("X").rstrip("X" if open_after else "")
    end = start + 3 * len(stretch) + (0 if open_after else 3)
    hits = model.proteins.search(stretch)
    relative = _closest_relative(model, stretch, hits, frame)
    if relative is None:
        return None

    seeds = all_seeds(stretch)
    conservation = _HALLMARK_LOG_ODDS * np.where(seeds == NO_SEED, 0, model.hallmarks[seeds]).sum(axis=1)
    conservation[hits.shared_positions(relative.number)] += 1
    usual_length = model.enzymes[relative.number].length
    skipped = choose_start(codes, start, conservation, usual_length, is_open=open_before)
    protein = stretch[skipped:]
    length_share = len(protein) / relative.shortest_length
    # A record whose very first bases are ATG is taken for a gene that was cut out at its start.
    is_bare_gene = codes[start - 1] == UNKNOWN and stretch.startswith("M")
    return Gene(
        start + 3 * (skipped or 0),
        end,
        protein,
        model.proteins.search(protein),
        relative.number,
        model.enzymes[relative.number].enzyme_type,
        length_share,
        relative.is_related,
        lacks_start=bool(open_before and length_share < _MIN_SHARE_WITH_START and not is_bare_gene),
        lacks_end=bool(open_after),
        damage="no start codon" if skipped is None else "",
    )


def _closest_relative(model: EnzymeModel, stretch: str, hits: Hits, frame: OpenFrame) -> _Relative | None:
    """None if the stretch is nothing of interest."""
    similarity = model.proteins.similarity(hits)
    is_related = frame.surprise >= _RELATED_SURPRISE and similarity.max() >= _RELATED_SIMILARITY
    has_hallmarks = frame.hallmark_score >= MIN_HALLMARK_SCORE and catalysed_modifications(stretch)
    if has_hallmarks and (is_related or not looks_like_housekeeping(stretch)):
        similarity = np.where(model.is_type(*METHYLASE_TYPES), similarity, -1)
    elif not is_related and model.enzymes[similarity.argmax()].enzyme_type != TYPE_I_SPECIFICITY:
        return None
    nearest = int(similarity.argmax())
    if model.enzymes[nearest].enzyme_type in (RESTRICTION, OTHER_PROTEIN):
        return None
    close = np.flatnonzero(similarity >= _EQUALLY_CLOSE * similarity[nearest])
    shortest_length = min(model.enzymes[number].working_length for number in close)
    return _Relative(
        nearest, shortest_length, bool(is_related and similarity[nearest] >= _RELATED_SIMILARITY)
    )
