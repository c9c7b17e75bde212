"""All the motifs of one organism, of every modification, cleaned of artefacts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from scan4mc.core.motifs import Motif
from scan4mc.core.threads import ordered_map
from scan4mc.genome.sites import Positions
from scan4mc.methylome.calls.calls import ASSESSED, MODIFIED, Calls, State
from scan4mc.methylome.discovery import artefacts
from scan4mc.methylome.discovery.counts import Evidence, gather_evidence
from scan4mc.methylome.discovery.edges import is_blurred
from scan4mc.methylome.discovery.mixtures import part_records
from scan4mc.methylome.discovery.partners import Pairing
from scan4mc.methylome.discovery.patterns import motif_of, pattern_of
from scan4mc.methylome.discovery.search import Patterns, find_patterns
from scan4mc.methylome.discovery.tallies import MotifTally

_FEWEST_SITES = 3
# One motif may stand for another if it has this share of the other's calls, and is modified nearly as often.
_NEARLY = 0.8


class Artefact(NamedTuple):
    motif: Motif
    cause: str
    """In words that follow the motif's name."""


class RecordGroup(NamedTuple):
    """Records that are modified alike."""

    records: Positions
    called: list[Motif]
    weak: list[Motif]
    artefacts: list[Artefact]


class _Candidates(NamedTuple):
    motifs: list[Motif]
    blurred: list[Motif]
    """Those of `motifs` that are not palindromes and have no sharp edge, unlike most enzymes'."""
    near_misses: list[Motif]
    rare: list[Motif]
    """Too few of their sites are modified, in the records as a whole."""


def search_organism(calls: Calls, records: Positions, min_called: float, threads: int) -> list[RecordGroup]:
    """One group, or several if the records disagree, with the largest first."""
    groups = list(_search(calls, records, min_called, threads))
    groups.sort(key=lambda group: -calls.genome.lengths[group.records].sum())
    for place, group in enumerate(groups[1:], 1):
        known = [motif for larger in groups[:place] for motif in larger.called]
        groups[place] = _with_known_motifs(calls.of_records(group.records), group, known)
    return groups


def _search(calls: Calls, records: Positions, min_called: float, threads: int) -> Iterator[RecordGroup]:
    pending = [records]
    while pending:
        part = calls.of_records(records := pending.pop())
        found = _candidates(part, min_called, threads)
        side = part_records(part, found.motifs + found.rare, min_called)
        if side is None:
            yield _judge(part, records, found, min_called)
        else:
            pending += [records[side], records[~side]]


def _candidates(calls: Calls, min_called: float, threads: int) -> _Candidates:
    def search(name: str) -> tuple[Evidence, Patterns]:
        evidence, rough = gather_evidence(calls, name, artefacts.overruled_sites(calls, name))
        # The evidence counts bases that were not measured as unmodified, and `min_called` does not.
        assessed, unlisted = calls.count(ASSESSED, name), calls.count([State.UNLISTED], name)
        return evidence, find_patterns(evidence, rough, min_called * assessed / (assessed + unlisted))

    names = [name for name in calls.tracks if calls.count(MODIFIED, name) >= _FEWEST_SITES]
    results = dict(zip(names, ordered_map(search, names, threads), strict=True))
    motifs = [motif_of(pattern, name) for name, (_, found) in results.items() for pattern in found.kept]
    rare = [motif_of(pattern, name) for name, (_, found) in results.items() for pattern in found.rare]
    evidence = {name: sites for name, (sites, _) in results.items()}
    pairing = Pairing(motifs, evidence)
    known = pairing.motifs + pairing.near_misses
    blurred = []
    for motif in pairing.motifs:
        others = [
            pattern_of(other)
            for other in known
            if other != motif and other.modification == motif.modification
        ]
        if not motif.is_palindrome and is_blurred(
            evidence[motif.modification].without(others), pattern_of(motif)
        ):
            blurred.append(motif)
    return _Candidates(pairing.motifs, blurred, pairing.near_misses, rare)


def _judge(calls: Calls, records: Positions, found: _Candidates, min_called: float) -> RecordGroup:
    tallies = [MotifTally.of(calls, motif) for motif in dict.fromkeys(found.motifs + found.near_misses)]
    tallies = [tally for tally in tallies if tally.fraction >= min_called]
    false = []
    for tally in list(tallies):
        if (name := artefacts.true_modification(calls, tally)) != tally.motif.modification:
            tallies.remove(tally)
            false.append(Artefact(tally.motif, f"is {name} on the same base"))
    # The faintest go first, so that each is compared with all that could have cast it.
    for tally in sorted(tallies, key=lambda tally: (tally.qv or 0, tally.strength)):
        if caster := artefacts.shadow_caster(
            calls, tally, [other for other in tallies if other is not tally]
        ):
            tallies.remove(tally)
            false.append(Artefact(tally.motif, f"is a shadow of {caster.motif}"))
    weak = [
        tally.motif
        for tally in tallies
        if tally.motif in found.near_misses or artefacts.is_weak(tally, tallies, tally.motif in found.blurred)
    ]
    return RecordGroup(records, [tally.motif for tally in tallies if tally.motif not in weak], weak, false)


def _with_known_motifs(calls: Calls, group: RecordGroup, known: list[Motif]) -> RecordGroup:
    """Short records give only a rough motif. If a larger group's motif fits them too, it is that one."""
    called = []
    for own in (MotifTally.of(calls, motif) for motif in group.called):
        others = (
            MotifTally.of(calls, motif) for motif in known if motif.modification == own.motif.modification
        )
        fitting = (
            other
            for other in others
            if np.isin(own.called, other.called).mean() >= _NEARLY
            and other.fraction >= _NEARLY * own.fraction
        )
        called.append(next(fitting, own).motif)
    return group._replace(called=list(dict.fromkeys(called)))
