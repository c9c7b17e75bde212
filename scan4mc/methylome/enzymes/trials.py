"""Guessing known enzymes' motifs with their own species hidden, to learn how often a guess is right."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.motifs import Motif
from scan4mc.methylome.enzymes.catalysis import ANY_MODIFICATION, catalysed_modifications
from scan4mc.methylome.enzymes.guesses import Guess, site_guesses
from scan4mc.methylome.enzymes.known import RECOGNISING_TYPES, RESTRICTION, TYPE_I_SPECIFICITY
from scan4mc.methylome.enzymes.model import EnzymeModel
from scan4mc.methylome.enzymes.seeds import Hits
from scan4mc.methylome.enzymes.type_one import domain_guesses, joined_guess

# More trials than this would not change a regression of a few weights.
_MAX_TRIALS = 3000
_BYSTANDERS, _BYSTANDER_RESIDUES = 3, 250


class Trial(NamedTuple):
    enzyme: int
    guess: Guess
    is_right: bool


class Trials:
    """`groups` names each enzyme's species, or whatever else is hidden together with it."""

    def __init__(self, model: EnzymeModel, proteins: Sequence[str], groups: Sequence[str]) -> None:
        self._model, self._proteins = model, proteins
        self._groups = np.unique(groups, return_inverse=True)[1]
        self._members = defaultdict(list)
        for number, enzyme in enumerate(model.enzymes):
            self._members[enzyme.system].append(number)
        self._domains: dict[int, list[Guess]] = {}

    def of_sites(self) -> Iterator[Trial]:
        model = self._model
        for number in self.tried(*RECOGNISING_TYPES):
            system = self._members[model.enzymes[number].system]
            partners = [other for other in system if model.enzymes[other].enzyme_type == RESTRICTION]
            neighbours = [self._hits(partner, number) for partner in partners]
            neighbours += [self._bystander(number, turn) for turn in range(_BYSTANDERS)]
            possible = catalysed_modifications(self._proteins[number]) or ANY_MODIFICATION
            # REBASE does not always say which enzyme of a pair modifies which strand.
            truth = {
                motif for other in system if other not in partners for motif in model.enzymes[other].motifs
            }
            for guess in site_guesses(model, self._hits(number, number), possible, neighbours):
                if guess.motifs:
                    yield Trial(number, guess, _is_right(guess, truth))

    def of_domains(self) -> Iterator[Trial]:
        model = self._model
        for number in self.tried(TYPE_I_SPECIFICITY):
            first = 2 * int(np.searchsorted(model.specificity_subunits, number))
            guesses = domain_guesses(model, self._proteins[number], self._allowed(number))
            if len(guesses) == 2:
                self._domains[number] = guesses
                for guess, truth in zip(guesses, model.half_sites[first : first + 2], strict=True):
                    yield Trial(number, guess, _is_right(guess, {truth}))

    def of_two_part_sites(self) -> Iterator[Trial]:
        """These need `of_domains` to have run, and the model to be calibrated on those."""
        for number, domains in self._domains.items():
            if guess := joined_guess(self._model, self._hits(number, number), domains):
                yield Trial(number, guess, _is_right(guess, set(self._model.enzymes[number].motifs)))

    def tried(self, *enzyme_types: str) -> list[int]:
        """One enzyme for each motif of each species, lest the hundreds of Dams of E. coli decide it all."""
        firsts: dict[object, int] = {}
        for number, enzyme in enumerate(self._model.enzymes):
            if enzyme.motifs and enzyme.enzyme_type in enzyme_types:
                firsts.setdefault((enzyme.species, enzyme.motifs), number)
        return list(firsts.values())[:: len(firsts) // _MAX_TRIALS + 1]

    def _bystander(self, tried: int, turn: int) -> Hits:
        """An unrelated protein, as a gene has for neighbours in a genome: some known one, read backwards."""
        number = random.Random(f"{self._model.enzymes[tried].name} {turn}").randrange(len(self._proteins))
        return self._model.proteins.search(self._proteins[number][:_BYSTANDER_RESIDUES][::-1]).among(
            self._allowed(tried)
        )

    def _allowed(self, tried: int) -> NDArray[np.bool_]:
        return self._groups != self._groups[tried]

    def _hits(self, number: int, tried: int) -> Hits:
        return self._model.proteins.search(self._proteins[number]).among(self._allowed(tried))


def _is_right(guess: Guess, truth: set[Motif]) -> bool:
    return truth.issuperset(guess.motifs)
