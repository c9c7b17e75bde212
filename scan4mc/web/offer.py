"""The models that a server offers: those at hand. A visitor cannot make it download data and train."""

import re

from pydantic import BaseModel

from scan4mc.choice import ModelChoice
from scan4mc.core.errors import InputError
from scan4mc.core.species import POOLED, SPECIES, resolve_species
from scan4mc.methods import METHODS, resolve_method
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.shipped import shipped_path
from scan4mc.training.first_use import cache_path


class Species(BaseModel):
    species: str
    name: str
    methods: list[str]


def _is_at_hand(method: str, species: str) -> bool:
    return shipped_path(method, species).exists() or cache_path(METHODS[method], species).exists()


def offered_species() -> list[Species]:
    return [
        Species(
            species=species,
            name="Any other eukaryote (pooled model)" if species == POOLED else SPECIES[species][0],
            methods=[method for method in METHODS if _is_at_hand(method, species)],
        )
        for species in sorted(SPECIES, key=lambda species: (species == POOLED, SPECIES[species][0]))
    ]


def choose_offered(
    species: str | None, method: str | None, motif: list[str] | None, modification: str | None
) -> ModelChoice:
    if species is None:
        if method is not None:
            raise InputError(
                "a method is for a species' model: name the species too, or leave out the method"
            )
        words = [word for text in motif or () for word in re.findall(r"[^\s,;]+", text)]
        return ModelChoice(motif=None if motif is None else words or motif, modification=modification)
    species, method = resolve_species(species), resolve_method(method or DEFAULT_METHOD).name
    if not _is_at_hand(method, species):
        raise InputError(
            f"this server has no {method} model for {species} yet. To train one, run a scan with "
            f"`--species {species} --method {method}` once on its command line."
        )
    return ModelChoice(species, method, motif=motif, modification=modification)
