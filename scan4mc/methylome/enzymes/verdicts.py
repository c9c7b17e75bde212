"""Deciding what a gene modifies, how sure that is, and whether a scan calls it."""

import math
from typing import NamedTuple

from scan4mc.core.motifs import Motif
from scan4mc.methylome.enzymes.catalysis import ANY_MODIFICATION, catalysed_modifications
from scan4mc.methylome.enzymes.damage import MIN_WHOLE_SHARE
from scan4mc.methylome.enzymes.enzyme import Status
from scan4mc.methylome.enzymes.genes import Gene
from scan4mc.methylome.enzymes.guesses import MIN_CALLED_CONFIDENCE, Guess, best_guess, site_guesses
from scan4mc.methylome.enzymes.known import (
    CHANGEABLE_TYPES,
    RESTRICTION,
    TYPE_I_METHYLASE,
    TYPE_I_SPECIFICITY,
    KnownEnzyme,
)
from scan4mc.methylome.enzymes.model import EnzymeModel
from scan4mc.methylome.enzymes.type_one import domain_guesses, joined_guess

_MIN_SHOWN_CONFIDENCE = 0.2
# Even identical proteins are now and then listed with different motifs.
_MAX_CONFIDENCE = 0.99
# Enzymes with less specific motifs, such as BA or SAY, lie silent in prophages and plasmids. CG is real.
_MIN_BITS, _MIN_PALINDROME_BITS = 6, 4


class GeneVerdict(NamedTuple):
    nearest: KnownEnzyme
    status: Status
    modification: str | None
    motifs: tuple[Motif, ...] = ()
    confidence: float | None = None
    note: str = ""


def is_listed(gene: Gene, close: list[Gene]) -> bool:
    """A faint likeness to a specificity subunit counts only with an M subunit close by."""
    if gene.enzyme_type != TYPE_I_SPECIFICITY or gene.is_related:
        return True
    return gene.length_share >= MIN_WHOLE_SHARE and any(
        other.enzyme_type == TYPE_I_METHYLASE for other in close
    )


def judge(model: EnzymeModel, gene: Gene, neighbours: list[str]) -> GeneVerdict:
    possible = ("6mA",) if gene.enzyme_type == TYPE_I_SPECIFICITY else catalysed_modifications(gene.protein)
    status = Status.SUBUNIT if gene.enzyme_type == TYPE_I_METHYLASE else Status.UNKNOWN
    verdict = GeneVerdict(model.enzymes[gene.nearest], status, next(iter(possible), None))
    if guess := _guess(model, gene, possible or ANY_MODIFICATION, neighbours):
        verdict = _with_guess(model, verdict, guess)

    if gene.damage:
        return verdict._replace(status=Status.BROKEN, confidence=None, note=gene.damage)
    if verdict.status is Status.CALLED and (doubt := _doubt(gene, verdict.motifs)):
        return verdict._replace(status=Status.UNCERTAIN, note=doubt)
    return verdict._replace(note=verdict.note or gene.remark)


def _guess(model: EnzymeModel, gene: Gene, possible: tuple[str, ...], neighbours: list[str]) -> Guess | None:
    is_partial = gene.length_share < MIN_WHOLE_SHARE
    if gene.enzyme_type == TYPE_I_METHYLASE:
        return None
    if gene.enzyme_type == TYPE_I_SPECIFICITY:
        return None if is_partial else joined_guess(model, gene.hits, domain_guesses(model, gene.protein))
    # The enzymes of the other types cut by themselves, so a restriction enzyme beside one is not its partner.
    takes_partner = not (gene.is_related and gene.enzyme_type in CHANGEABLE_TYPES)
    cutters = [model.proteins.search(protein) for protein in neighbours] if takes_partner else []
    guess = best_guess(site_guesses(model, gene.hits, possible, cutters), model.calibration)
    # The part that is missing may be the one that tells this enzyme from its relative.
    return None if guess and is_partial and guess.kind == "changeable" else guess


def _with_guess(model: EnzymeModel, verdict: GeneVerdict, guess: Guess) -> GeneVerdict:
    confidence = guess.confidence(model.calibration)
    if confidence < _MIN_SHOWN_CONFIDENCE:
        return verdict
    is_likely, source = confidence >= MIN_CALLED_CONFIDENCE, model.enzymes[guess.nearest]
    if not guess.motifs:
        note = f"likely recognises {source.site}, whose modified base is not known"
        return verdict._replace(nearest=source, note=note) if is_likely and source.site else verdict
    status = Status.CALLED if is_likely else Status.UNCERTAIN
    named = GeneVerdict(
        source, status, guess.motifs[0].modification, guess.motifs, round(min(confidence, _MAX_CONFIDENCE), 3)
    )
    if source.enzyme_type == RESTRICTION:
        note = f"the motif is that of the restriction enzyme beside it, which is like {source.name}"
        return named._replace(nearest=verdict.nearest, note=note)
    return named


def _doubt(gene: Gene, motifs: tuple[Motif, ...]) -> str:
    """Why a gene whose motif is likely is still not called, if there is a reason."""
    if gene.length_share < MIN_WHOLE_SHARE and not gene.is_cut_off:
        return "much shorter than its distant relatives"
    if any(map(_is_unspecific, motifs)):
        return "enzymes with so common a motif are seldom expressed"
    return ""


def _is_unspecific(motif: Motif) -> bool:
    bits = sum(math.log2(4 / bases.bit_count()) for bases in motif.base_sets)
    return bits < (_MIN_PALINDROME_BITS if motif.is_palindrome else _MIN_BITS)
