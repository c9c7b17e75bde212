"""The fitted classifier, and its file. It holds seeds and facts about enzymes, and no protein."""

import functools
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import ModelError
from scan4mc.core.files import StrPath
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.methylome.enzymes.known import (
    RECOGNISING_TYPES,
    RESTRICTION,
    TYPE_I_SPECIFICITY,
    KnownEnzyme,
)
from scan4mc.methylome.enzymes.positions import first_part
from scan4mc.methylome.enzymes.seeds import SEED_COUNT, Integers, SeedIndex
from scan4mc.models.file import damage_errors, read_content, write_content

SHIPPED_MODEL = Path(__file__).with_name("enzymes.model")
NO_LABEL = -1

# A model only works with the seeds and the features that it was fitted with. Raise this when either changes.
_LAYOUT = 1

Calibration = dict[str, list[float]]
"""For each kind of guess, the weights of a logistic regression on its features, with the intercept last."""


@dataclass(frozen=True, eq=False, repr=False)
class EnzymeModel:
    enzymes: list[KnownEnzyme]
    proteins: SeedIndex
    """Its proteins are those of `enzymes`."""
    domains: SeedIndex
    """Its proteins are the two recognition domains of each of `specificity_subunits`, in turn."""
    hallmarks: NDArray[np.uint8]
    calibration: Calibration

    def is_type(self, *enzyme_types: str) -> NDArray[np.bool_]:
        return np.isin(self._types, enzyme_types)

    def could_make(self, modifications: tuple[str, ...]) -> NDArray[np.bool_]:
        """Which enzymes make one of these modifications, or have no known motif."""
        return np.any([self._makers[name] for name in modifications], axis=0)

    @cached_property
    def _makers(self) -> dict[str, NDArray[np.bool_]]:
        made = [{motif.modification for motif in enzyme.motifs} for enzyme in self.enzymes]
        return {name: np.array([name in own or not own for own in made]) for name in MODIFICATIONS}

    @cached_property
    def _types(self) -> NDArray[np.str_]:
        return np.array([enzyme.enzyme_type for enzyme in self.enzymes])

    @cached_property
    def _sites(self) -> Integers:
        """A number for each site, whichever strand spells it. An enzyme with no site has its own."""
        sites = [
            min(known.site, reverse_complement_letters(known.site)) or known.name for known in self.enzymes
        ]
        return np.unique(sites, return_inverse=True)[1]

    @cached_property
    def methylase_sites(self) -> Integers:
        return np.where(self.is_type(*RECOGNISING_TYPES), self._sites, NO_LABEL)

    @cached_property
    def restriction_sites(self) -> Integers:
        return np.where(self.is_type(RESTRICTION), self._sites, NO_LABEL)

    @cached_property
    def specificity_subunits(self) -> Integers:
        return specificity_subunits(self.enzymes)

    @cached_property
    def half_sites(self) -> list[Motif]:
        """What each domain recognises: the first part of one of its enzyme's two motifs."""
        return [
            Motif(part, motif.position, motif.modification)
            for number in self.specificity_subunits
            for motif in self.enzymes[number].motifs
            if (part := first_part(motif.letters))
        ]

    @cached_property
    def half_site_labels(self) -> Integers:
        return np.unique([str(half) for half in self.half_sites], return_inverse=True)[1]

    def save(self, path: StrPath) -> None:
        hallmarks = np.flatnonzero(self.hallmarks)
        content = {
            "enzyme_model_layout": _LAYOUT,
            "enzymes": [[*enzyme[:-1], " ".join(map(str, enzyme.motifs))] for enzyme in self.enzymes],
            "proteins": _index_content(self.proteins),
            "domains": _index_content(self.domains),
            "hallmarks": {"seeds": hallmarks.astype(np.int32), "weights": self.hallmarks[hallmarks]},
            "calibration": self.calibration,
        }
        write_content(path, content)


def specificity_subunits(enzymes: list[KnownEnzyme]) -> Integers:
    """The numbers of the Type I specificity subunits whose motifs are known."""
    return np.flatnonzero(
        [known.enzyme_type == TYPE_I_SPECIFICITY and bool(known.motifs) for known in enzymes]
    )


def load_enzyme_model(source: EnzymeModel | StrPath | None = None) -> EnzymeModel:
    """A model that `fit_enzyme_model` made, or its file. By default it is the one that ships."""
    if isinstance(source, EnzymeModel):
        return source
    return _shipped_model() if source is None else _read_model(source)


@functools.cache
def _shipped_model() -> EnzymeModel:
    return _read_model(SHIPPED_MODEL)


def _read_model(path: StrPath) -> EnzymeModel:
    with damage_errors(path):
        content = read_content(path)
        if "enzyme_model_layout" not in content:
            raise ModelError("it is a model of sites, for --model, and not one of enzymes")
        if content["enzyme_model_layout"] != _LAYOUT:
            raise ModelError("another version of scan4mc fitted it. Refit it with `scan4mc enzymes --refit`.")
        parse = functools.cache(Motif.parse)
        enzymes = [
            KnownEnzyme._make([*facts, tuple(map(parse, motifs.split()))])
            for *facts, motifs in content["enzymes"]
        ]
        hallmarks = np.zeros(SEED_COUNT, np.uint8)
        hallmarks[content["hallmarks"]["seeds"]] = content["hallmarks"]["weights"]
        proteins = _index_from(content["proteins"], len(enzymes))
        domains = _index_from(content["domains"], 2 * len(specificity_subunits(enzymes)))
        return EnzymeModel(enzymes, proteins, domains, hallmarks, content["calibration"])


def _index_content(index: SeedIndex) -> dict[str, Any]:
    # The steps between sorted seeds are mostly 0, and compress well.
    steps = np.diff(index.seeds, prepend=0).astype(np.int32)
    return {"steps": steps, "holders": index.holders.astype(np.min_scalar_type(index.protein_count))}


def _index_from(content: dict[str, Any], protein_count: int) -> SeedIndex:
    steps, holders = content["steps"].astype(np.int64), content["holders"].astype(np.int32)
    # The kernels do not check their indices.
    is_valid = steps.shape == holders.shape == (len(steps),) and steps.sum() < SEED_COUNT
    if not is_valid or (steps < 0).any() or ((holders < 0) | (holders >= protein_count)).any():
        raise ValueError("its seeds are out of range")
    return SeedIndex(np.cumsum(steps, dtype=np.int32), holders, protein_count)
