"""Guessing the motifs of a Type I enzyme from its specificity subunit.

The subunit has two recognition domains, and each reads one part of the site from its own strand: in EcoKI
the first reads AAC and the second GCAC, which makes AACNNNNNNGTGC. Domains are swapped freely between
subunits, so each is matched by itself, against the first and the second domains of all known subunits. A
site that no known enzyme has can thus be named. The scaffold between the domains fixes the distance between
the two modified bases, which is taken from the subunits that are closest as a whole.
"""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.methylome.enzymes.guesses import Guess
from scan4mc.methylome.enzymes.known import KnownEnzyme
from scan4mc.methylome.enzymes.model import EnzymeModel
from scan4mc.methylome.enzymes.seeds import Hits
from scan4mc.methylome.enzymes.votes import count_votes

# Where the domains lie, as shares of the protein's length.
_DOMAIN_SPANS = ((0.04, 0.39), (0.54, 0.89))
_SCAFFOLD_RELATIVES = 10
_SCAFFOLD_SAY_POWER = 8


def recognition_domains(protein: str) -> list[str]:
    return [protein[round(start * len(protein)) : round(end * len(protein))] for start, end in _DOMAIN_SPANS]


def domain_guesses(model: EnzymeModel, protein: str, allowed: NDArray[np.bool_] | None = None) -> list[Guess]:
    """The best part of a site for each domain that has a match. `allowed` says which enzymes may be used."""
    guesses = []
    for domain in recognition_domains(protein):
        hits = model.domains.search(domain)
        if allowed is not None:
            hits = hits.among(np.repeat(allowed[model.specificity_subunits], 2))
        if len(hits.holders):
            votes = count_votes(model.domains, hits, model.half_site_labels)
            label = int((votes.closest + votes.pooled).argmax())
            nearest = int(np.where(model.half_site_labels == label, votes.similarity, 0).argmax())
            subunit = int(model.specificity_subunits[nearest // 2])
            guesses.append(Guess("domain", votes.features(label), (model.half_sites[nearest],), subunit))
    return guesses


def joined_guess(model: EnzymeModel, hits: Hits, domains: list[Guess]) -> Guess | None:
    """The whole site, from the guesses for both domains and the hits of the whole subunit."""
    similarity = model.proteins.similarity(hits)[model.specificity_subunits]
    if len(domains) < 2 or not similarity.any():
        return None
    closest = np.argsort(-similarity, kind="stable")[:_SCAFFOLD_RELATIVES]
    say_of_distance: dict[int, float] = defaultdict(float)
    for relative in closest:
        subunit = model.specificity_subunits[relative]
        say_of_distance[_distance(model.enzymes[subunit])] += similarity[relative] ** _SCAFFOLD_SAY_POWER
    distance = max(say_of_distance, key=say_of_distance.__getitem__)
    motifs = _joined_motifs(domains[0].motifs[0], domains[1].motifs[0], distance)
    if not motifs:
        return None
    both_right = math.prod(domain.confidence(model.calibration) for domain in domains)
    features = [
        math.log((both_right + 0.01) / (1.01 - both_right)),
        say_of_distance[distance] / sum(say_of_distance.values()),
        sum(_distance(model.enzymes[domain.nearest]) == distance for domain in domains),
    ]
    return Guess("two_part", features, motifs, int(model.specificity_subunits[closest[0]]))


def _distance(subunit: KnownEnzyme) -> int:
    """How many bases lie between the two that are modified."""
    return len(subunit.site) - sum(motif.position for motif in subunit.motifs)


def _joined_motifs(first: Motif, second: Motif, distance: int) -> tuple[Motif, ...]:
    """Both strands' motifs, with `distance` bases between the modified ones, if that leaves a gap."""
    gap = distance - sum(len(half.letters) - half.position for half in (first, second))
    if gap < 1:
        return ()
    motifs = (
        Motif(
            own.letters + "N" * gap + reverse_complement_letters(other.letters),
            own.position,
            own.modification,
        )
        for own, other in ((first, second), (second, first))
    )
    return tuple(dict.fromkeys(motifs))
