"""Find a genome's methyltransferase genes and name their motifs."""

import functools
from pathlib import Path
from typing import Any

import numpy as np

from scan4mc.core.files import StrPath
from scan4mc.core.motifs import Motif
from scan4mc.genome.genome import Genome
from scan4mc.genome.organisms import NO_ORGANISM, Organisms
from scan4mc.methylome.enzymes.enzyme import Enzyme, Status
from scan4mc.models.file import damage_errors, read_content
from scan4mc.models.shipped import WEIGHTS

SHIPPED_MODEL = WEIGHTS.parent.parent / "methylome" / "enzymes" / "enzymes.model"
EnzymeModel = dict[str, Any]


@functools.cache
def load_enzyme_model(path: StrPath | None = None) -> EnzymeModel:
    with damage_errors(path or SHIPPED_MODEL):
        return read_content(Path(path or SHIPPED_MODEL))


def words_of(protein: str) -> Any:
    letters = np.frombuffer(protein.encode(), np.uint8).astype(np.int64) - 65
    words = np.unique(np.convolve(letters, 26 ** np.arange(5), "valid"))
    return words[words % 3 == 0]


def predict_enzymes(
    genome: Genome,
    organisms: Organisms,
    *,
    classifier: EnzymeModel | StrPath | None = None,
    threads: int | None = None,
) -> list[Enzyme]:
    """Every methyltransferase gene, in genome order. Records that belong to no organism are skipped."""
    from Bio.Seq import reverse_complement, translate

    model = classifier if isinstance(classifier, dict) else load_enzyme_model(classifier)
    found = []
    for record in np.flatnonzero(organisms.of_record != NO_ORGANISM).tolist():
        length = int(genome.lengths[record])
        plus = genome.letters(record, 0, length).upper()
        for strand, bases in (("+", plus), ("-", reverse_complement(plus))):
            for frame in range(3):
                at = frame
                for protein in translate(bases[frame : frame + (length - frame) // 3 * 3]).split("*"):
                    first, at = at, at + 3 * len(protein) + 3
                    if len(protein) < 200:
                        continue
                    words = words_of(protein)
                    places = np.searchsorted(model["words"], words) % len(model["words"])
                    holders = model["holders"][places[model["words"][places] == words]]
                    votes = np.bincount(holders, minlength=1)
                    if votes.max() < 8:
                        continue
                    name, organism, text = model["enzymes"][votes.argmax()]
                    motif = Motif.parse(text)
                    start, end = (first, at) if strand == "+" else (length - at, length - first)
                    place = (genome.names[record], max(start, 0), min(end, length), strand)
                    bin_name = organisms.names[organisms.of_record[record]]
                    verdict = (motif.modification, (motif,), 0.9, Status.CALLED, name, organism)
                    found.append(Enzyme(*place, bin_name, "II", *verdict))
    return sorted(found, key=lambda enzyme: (genome.index_of(enzyme.chrom), enzyme.start))
