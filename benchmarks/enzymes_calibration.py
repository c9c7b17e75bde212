"""How often a confidence is right, on REBASE's own enzymes: python -m benchmarks.enzymes_calibration

Each enzyme is guessed with its species hidden, by regressions that were fitted on other species' enzymes.
One enzyme is tried for each motif of each species.
"""

import zlib
from collections import defaultdict
from itertools import pairwise

from benchmarks.common import print_table
from scan4mc.methylome.enzymes.fit import fit_calibration, fit_on_records
from scan4mc.methylome.enzymes.guesses import MIN_CALLED_CONFIDENCE, best_guess
from scan4mc.methylome.enzymes.known import CHANGEABLE_TYPES, TYPE_I_SPECIFICITY
from scan4mc.methylome.enzymes.rebase import read_methylations, read_proteins
from scan4mc.methylome.enzymes.trials import Trials
from scan4mc.training.datasets.download import data_folder

FOLDS = 5
BANDS = (0, 0.2, 0.5, 0.7, 0.9, 1)
GROUPS = {"II and orphan": ("II", "orphan"), "IIG and III": CHANGEABLE_TYPES, "I": (TYPE_I_SPECIFICITY,)}


def main() -> None:
    proteins = list(read_proteins(data_folder() / "rebase" / "gold_proteins.fasta"))
    model = fit_on_records(proteins, read_methylations(data_folder() / "rebase" / "bairoch.txt")).model
    species = [enzyme.species for enzyme in model.enzymes]
    folds = [zlib.crc32(name.encode()) % FOLDS for name in species]
    trials = Trials(model, [protein.residues for protein in proteins], species)
    of_sites, of_domains = list(trials.of_sites()), list(trials.of_domains())

    outcomes = {}
    for fold in range(FOLDS):
        model.calibration.update(fit_calibration(t for t in of_sites + of_domains if folds[t.enzyme] != fold))
        of_two_parts = list(trials.of_two_part_sites())
        model.calibration.update(fit_calibration(t for t in of_two_parts if folds[t.enzyme] != fold))
        of_enzyme = defaultdict(list)
        for trial in of_sites + of_two_parts:
            if folds[trial.enzyme] == fold:
                of_enzyme[trial.enzyme].append(trial)
        for enzyme, own in of_enzyme.items():
            best = best_guess([trial.guess for trial in own], model.calibration)
            is_right = next(trial.is_right for trial in own if trial.guess is best)
            outcomes[enzyme] = (best.confidence(model.calibration), is_right)

    rows = []
    for low, high in pairwise(BANDS):
        band = [(confidence, right) for confidence, right in outcomes.values() if low < confidence <= high]
        rows.append(
            [f"{low} to {high}", len(band), *(sum(column) / len(band) for column in zip(*band, strict=True))]
        )
    print_table(["Confidence", "Enzymes", "Mean confidence", "Right"], rows)

    groups = {f"Type {name}": trials.tried(*enzyme_types) for name, enzyme_types in GROUPS.items()}
    groups["Type II and orphan, 4mC"] = [
        number
        for number in trials.tried("II", "orphan")
        if any(motif.modification == "4mC" for motif in model.enzymes[number].motifs)
    ]
    rows = []
    for name, tried in groups.items():
        judged = (outcomes.get(number, (0, False)) for number in tried)
        called = [right for confidence, right in judged if confidence >= MIN_CALLED_CONFIDENCE]
        rows.append([name, len(tried), len(called), sum(called) / len(called), sum(called) / len(tried)])
    print_table(["Enzymes", "Tried", "Called", "Precision", "Recall"], rows)


if __name__ == "__main__":
    main()
