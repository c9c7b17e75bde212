"""A file name for each sample: safe, its own, and the same at every rerun."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from scan4mc.batching.folder import SUMMARY_NAME, BatchFolder
from scan4mc.batching.sample import Sample

_MAX_STEM_BYTES = 150


def choose_stems(samples: Sequence[Sample], folder: BatchFolder) -> list[str]:
    """Each sample takes the first of its candidates that no other wants. Case tells no names apart."""
    owners = {stem.casefold(): route for stem, route in folder.owners().items()}
    choices = [_choices(sample, number, folder, owners) for number, sample in enumerate(samples)]
    stems = [""] * len(samples)
    taken = {Path(SUMMARY_NAME).stem}
    for offers in zip(*choices, strict=True):
        bids = {number: stem for number, stem in enumerate(offers) if stem and not stems[number]}
        demand = Counter(stem.casefold() for stem in bids.values())
        for number, stem in bids.items():
            if demand[stem.casefold()] == 1 and stem.casefold() not in taken:
                stems[number] = stem
                taken.add(stem.casefold())
    return stems


def _choices(sample: Sample, number: int, folder: BatchFolder, owners: dict[str, str]) -> list[str | None]:
    """First the name that its genome had in an earlier run, and never that of another genome."""
    route, label = folder.route_to(sample.genome), _safe(sample.label)
    model = _safe(sample.species, sample.method, sample.model and Path(sample.model).stem)
    identity = repr((route, sample.label, sample.species, sample.method, sample.model and str(sample.model)))
    unique = f"{label}_{hashlib.sha256(identity.encode()).hexdigest()[:10]}"
    in_folder = _safe(Path(sample.genome).absolute().parent.name, label)
    candidates = [label, in_folder, _safe(label, model), unique]

    def is_free(stem: str) -> bool:
        owner = owners.get(stem.casefold(), route)
        # A sheet that gives a name may point it at a new assembly.
        is_given = sample.name is not None and stem == label
        return owner == route or is_given or not os.path.lexists(folder.path / owner)

    earlier = next((stem for stem in reversed(candidates) if owners.get(stem.casefold()) == route), None)
    return [earlier, *(stem if is_free(stem) else None for stem in candidates), f"{unique}_{number + 1}"]


def _safe(*parts: object) -> str:
    """Nothing that a shell, a spreadsheet or a path would act on."""
    text = re.sub(r"[^\w.-]+", "_", "_".join(str(part) for part in parts if part)).strip("._-")
    return text.encode()[:_MAX_STEM_BYTES].decode(errors="ignore") or "sample"
