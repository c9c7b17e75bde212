"""Guessing the motifs of a methyltransferase that recognises its site by itself.

The sites with the most votes are the candidates, with that of the restriction enzyme next to the gene, if
there is one. Each candidate is described by a few features, and a logistic regression turns those into the
probability that it is right. The regression is fitted on enzymes whose own species is hidden from them.
"""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from scan4mc.core.motifs import Motif
from scan4mc.methylome.enzymes.known import CHANGEABLE_TYPES
from scan4mc.methylome.enzymes.model import NO_LABEL, Calibration, EnzymeModel
from scan4mc.methylome.enzymes.seeds import Hits
from scan4mc.methylome.enzymes.votes import Votes, best_rival, count_votes

# A motif is called if it is more likely right than wrong.
MIN_CALLED_CONFIDENCE = 0.5

# Unrelated restriction enzymes reach this similarity by chance.
_CHANCE_SIMILARITY = 0.17
_CANDIDATES = 2
# About 70 residues, which is the size of a small recognition domain.
_WINDOW_SEEDS = 35
# A relative's say falls with this power of its similarity, so that only the closest ones count.
_SAY_POWER = 4
_MEMBERS_WITH_A_SAY = 20


GUESS_KINDS = {
    "stable": "Type II and orphan enzymes",
    "changeable": "Type IIG and III enzymes",
    "neighbour": "motifs from a restriction enzyme",
    "domain": "Type I domains",
    "two_part": "Type I enzymes",
}


class Guess(NamedTuple):
    kind: str
    """A key of GUESS_KINDS. Each kind has its own regression."""
    features: list[float]
    motifs: tuple[Motif, ...]
    nearest: int
    """The number of the closest enzyme that supports it."""
    site: int = NO_LABEL
    """The number of its site, if that is one of the model's."""

    def confidence(self, calibration: Calibration) -> float:
        log_odds = np.dot(calibration[self.kind], [*self.features, 1])
        return 0.5 + 0.5 * math.tanh(log_odds / 2)


def best_guess(guesses: list[Guess], calibration: Calibration) -> Guess | None:
    """The likeliest. Where a neighbour agrees on the site, a gene's own relatives know the base better."""
    ranked = sorted(guesses, key=lambda guess: guess.confidence(calibration), reverse=True)
    for guess in ranked:
        is_own = guess.kind != "neighbour" and guess.motifs
        if is_own and guess.site == ranked[0].site and guess.confidence(calibration) >= MIN_CALLED_CONFIDENCE:
            return guess
    return next(iter(ranked), None)


def site_guesses(
    model: EnzymeModel, hits: Hits, possible: tuple[str, ...], neighbours: list[Hits]
) -> list[Guess]:
    """`possible` are the modifications that the protein can make, and `neighbours` the genes beside it."""
    hits = hits.among(model.could_make(possible))
    votes = count_votes(model.proteins, hits, model.methylase_sites)
    cuts = (count_votes(model.proteins, other, model.restriction_sites) for other in neighbours)
    cut = max(cuts, key=lambda cut: cut.closest.max(), default=None)
    support = np.zeros(len(model.enzymes)) if cut is None else np.maximum(cut.closest - _CHANCE_SIMILARITY, 0)
    guesses = []
    for site in np.argsort(-(votes.closest + votes.pooled), kind="stable")[:_CANDIDATES]:
        members = np.flatnonzero((model.methylase_sites == site) & (votes.similarity > 0))
        if not len(members):
            continue
        members = members[np.argsort(-votes.similarity[members], kind="stable")[:_MEMBERS_WITH_A_SAY]]
        nearest = int(members[0])
        features = votes.features(site)
        if model.enzymes[nearest].enzyme_type in CHANGEABLE_TYPES:
            kind, features = "changeable", [*features, _weakest_window(hits, nearest)]
        else:
            kind, features = "stable", [*features, *np.sqrt([support[site], best_rival(support, site)])]
        says = {member: votes.similarity[member] ** _SAY_POWER for member in members.tolist()}
        guesses.append(Guess(kind, features, _agreed_motifs(model, says, possible), nearest, int(site)))
    if cut is not None and cut.closest.any():
        guesses += _guess_from_neighbour(model, votes, cut, possible)
    return guesses


def _guess_from_neighbour(
    model: EnzymeModel, votes: Votes, cut: Votes, possible: tuple[str, ...]
) -> list[Guess]:
    """The site that the neighbour cuts has to be guarded, even if by an enzyme unlike any that is known."""
    nearest = int(cut.similarity.argmax())
    site = int(model.restriction_sites[nearest])
    motifs = [motif for motif in model.enzymes[nearest].motifs if motif.modification in possible]
    if not motifs:
        return []
    features = [*cut.features(site)[:2], best_rival(votes.closest, site), float(motifs[0].is_palindrome)]
    return [Guess("neighbour", features, (motifs[0],), nearest, site)]


def _weakest_window(hits: Hits, nearest: int) -> float:
    """The lowest share of seeds in common along the protein. A swapped domain shows as a hole."""
    shared = np.zeros(len(hits.positions))
    shared[hits.seeds[hits.holders == nearest]] = 1
    in_windows = np.convolve(shared[np.argsort(hits.positions)], np.ones(_WINDOW_SEEDS), "valid")
    return float(in_windows.min()) / _WINDOW_SEEDS


def _agreed_motifs(
    model: EnzymeModel, says: dict[int, float], possible: tuple[str, ...]
) -> tuple[Motif, ...]:
    """The enzymes of one site may disagree on its modified base. The motifs with the most say are taken."""
    say_of_motifs: dict[tuple[Motif, ...], float] = defaultdict(float)
    for member, say in says.items():
        if motifs := sorted(
            motif for motif in model.enzymes[member].motifs if motif.modification in possible
        ):
            say_of_motifs[tuple(motifs)] += say
    return max(say_of_motifs, key=say_of_motifs.__getitem__, default=())
