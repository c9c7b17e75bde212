"""A file name for each sample: safe, its own, and the same at every rerun.

Each sample has a list of candidates, from its plain name to one that no other can have. Round by round,
a sample takes its next candidate if no other sample wants it too. So x/g.fa and y/g.fa both miss `g`, and
get `x_g` and `y_g`. Case tells no names apart, since some file systems ignore it.
"""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from scan4mc.batching.folder import SUMMARY_NAME, SURVEY_NAME, route_to
from scan4mc.batching.receipts import Receipt, has_digest
from scan4mc.batching.sample import Sample

_MAX_STEM_BYTES = 150


def choose_stems(samples: Sequence[Sample], folder: Path, receipts: Mapping[str, Receipt]) -> list[str]:
    owners = {stem.casefold(): receipt for stem, receipt in receipts.items()}
    candidates = [_candidates(sample, number, folder, owners) for number, sample in enumerate(samples)]
    stems = [""] * len(samples)
    taken = {Path(SUMMARY_NAME).stem, Path(SURVEY_NAME).stem}
    for offers in zip(*candidates, strict=True):
        bids = {number: stem for number, stem in enumerate(offers) if stem and not stems[number]}
        demand = Counter(stem.casefold() for stem in bids.values())
        for number, stem in bids.items():
            if demand[stem.casefold()] == 1 and stem.casefold() not in taken:
                stems[number] = stem
                taken.add(stem.casefold())
    return stems


def _candidates(sample: Sample, number: int, folder: Path, owners: Mapping[str, Receipt]) -> list[str | None]:
    """First the name that its genome had in an earlier run, and never that of another genome."""
    route, label = route_to(sample.genome, folder), _safe(sample.label)
    model = _safe(sample.species, sample.method, sample.model and Path(sample.model).stem)
    identity = repr((route, sample.label, sample.species, sample.method, sample.model and str(sample.model)))
    unique = f"{label}_{hashlib.sha256(identity.encode()).hexdigest()[:10]}"
    in_folder = _safe(Path(sample.genome).absolute().parent.name, label)
    stems = [label, in_folder, _safe(label, model), unique]

    def is_own(stem: str) -> bool:
        """Whether this genome has had the name, where it is now or before it was moved."""
        if (owner := owners.get(stem.casefold())) is None:
            return False
        if owner.genome == route:
            return True
        is_gone = not os.path.lexists(Path(os.path.realpath(folder), owner.genome))
        return is_gone and has_digest(Path(sample.genome), owner.key.get("genome"))

    def is_free(stem: str) -> bool:
        # A sheet that gives a name may point it at a new assembly.
        return stem.casefold() not in owners or (sample.name is not None and stem == label)

    own = [stem for stem in stems if is_own(stem)]
    allowed = [stem if stem in own or is_free(stem) else None for stem in stems]
    return [own[-1] if own else None, *allowed, f"{unique}_{number + 1}"]


def _safe(*parts: object) -> str:
    """Nothing that a shell, a spreadsheet or a path would act on."""
    text = re.sub(r"[^\w.-]+", "_", "_".join(str(part) for part in parts if part)).strip("._-")
    return text.encode()[:_MAX_STEM_BYTES].decode(errors="ignore") or "sample"
