"""Fitting the classifier on REBASE's files."""

import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name
from scan4mc.methylome.enzymes.guesses import GUESS_KINDS
from scan4mc.methylome.enzymes.hallmarks import fit_hallmarks
from scan4mc.methylome.enzymes.known import METHYLASE_TYPES, RESTRICTION, is_putative, known_enzymes
from scan4mc.methylome.enzymes.model import Calibration, EnzymeModel, load_enzyme_model, specificity_subunits
from scan4mc.methylome.enzymes.rebase import Methylation, RebaseProtein, read_methylations, read_proteins
from scan4mc.methylome.enzymes.seeds import SeedIndex
from scan4mc.methylome.enzymes.trials import Trial, Trials
from scan4mc.methylome.enzymes.type_one import recognition_domains

_MIN_OF_EACH_OUTCOME = 10
_INVERSE_PENALTY = 10


@dataclass(frozen=True)
class EnzymeFit:
    model: EnzymeModel
    putative: int = 0
    """How many proteins were left out because REBASE only infers their motifs."""
    borrowed: tuple[str, ...] = ()
    """The parts that are the shipped model's, since there were too few enzymes to fit them."""

    def __str__(self) -> str:
        with_motifs = sum(
            bool(known.motifs) and known.enzyme_type != RESTRICTION for known in self.model.enzymes
        )
        lines = [
            f"Fitted on {len(self.model.enzymes):,} proteins, of which {with_motifs:,} have a known motif."
        ]
        if self.putative:
            lines.append(
                f"Left out {self.putative:,} putative ones, whose motifs are themselves predictions."
            )
        if self.borrowed:
            lines.append(
                f"There were too few to fit these, which are the shipped model's: {', '.join(self.borrowed)}."
            )
        return "\n".join(lines)


def fit_enzyme_model(proteins: StrPath | Iterable[StrPath], bairoch: StrPath) -> EnzymeFit:
    """Fit on one or more files of REBASE proteins. `bairoch` says which base each enzyme modifies."""
    paths = [proteins] if isinstance(proteins, str | os.PathLike) else list(proteins)
    methylations = read_methylations(bairoch)
    distinct: dict[tuple[str, str], RebaseProtein] = {}
    putative = 0
    for protein in chain.from_iterable(map(read_proteins, paths)):
        if is_putative(protein):
            putative += 1
        elif protein.residues:
            distinct.setdefault((protein.name, protein.residues), protein)
    try:
        fit = fit_on_records(list(distinct.values()), methylations)
    except InputError as error:
        unused = f" Its {putative:,} putative enzymes are not used." if putative else ""
        raise InputError(f"{error}.{unused}", ", ".join(map(display_name, paths))) from None
    return EnzymeFit(fit.model, putative, fit.borrowed)


def fit_on_records(records: Sequence[RebaseProtein], methylations: list[Methylation]) -> EnzymeFit:
    enzymes = known_enzymes(records, methylations)
    if not any(known.motifs and known.enzyme_type != RESTRICTION for known in enzymes):
        raise InputError("has no methyltransferase whose recognition sequence and modified base are known")
    proteins = [record.residues for record in records]
    domains = [
        part for number in specificity_subunits(enzymes) for part in recognition_domains(proteins[number])
    ]
    borrowed = []
    hallmarks = fit_hallmarks(
        [
            protein
            for known, protein in zip(enzymes, proteins, strict=True)
            if known.enzyme_type in METHYLASE_TYPES
        ]
    )
    if hallmarks is None:
        hallmarks = load_enzyme_model().hallmarks
        borrowed.append("the hallmarks of a methyltransferase")
    model = EnzymeModel(enzymes, SeedIndex.build(proteins), SeedIndex.build(domains), hallmarks, {})

    def calibrate(kinds: Iterable[str], trials: Iterable[Trial]) -> None:
        fitted = fit_calibration(trials)
        for kind in kinds:
            model.calibration[kind] = fitted.get(kind) or load_enzyme_model().calibration[kind]
            if kind not in fitted:
                borrowed.append(f"the confidence of {GUESS_KINDS[kind]}")

    trials = Trials(model, proteins, [known.species for known in enzymes])
    calibrate(["stable", "changeable", "neighbour"], trials.of_sites())
    calibrate(["domain"], trials.of_domains())
    calibrate(["two_part"], trials.of_two_part_sites())
    return EnzymeFit(model, borrowed=tuple(borrowed))


def fit_calibration(trials: Iterable[Trial]) -> Calibration:
    """A regression for each kind of guess that was both right and wrong often enough."""
    of_kind = defaultdict(list)
    for trial in trials:
        of_kind[trial.guess.kind].append(trial)
    calibration = {}
    for kind, own in of_kind.items():
        outcomes = [trial.is_right for trial in own]
        if np.bincount(outcomes, minlength=2).min() >= _MIN_OF_EACH_OUTCOME:
            from sklearn.linear_model import LogisticRegression

            regression = LogisticRegression(C=_INVERSE_PENALTY, solver="newton-cholesky", tol=1e-8)
            regression.fit([trial.guess.features for trial in own], outcomes)
            calibration[kind] = np.append(regression.coef_, regression.intercept_).round(3).tolist()
    return calibration
