"""Meta-4mCpred beside Tables 1 and 2 of Manavalan et al. 2019, and the cost of reducing its SVMs.

python -m benchmarks.meta_accuracy [--only cross-validation|independent]. It resumes where it was stopped.
"""

import argparse

import numpy as np

from benchmarks.common import print_table
from benchmarks.resumable import cross_validated, remembered
from scan4mc import load_model
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.methods.meta_4mcpred import METHOD
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.datasets import load_dataset
from scan4mc.training.first_use import model_key
from scan4mc.training.fitting import fit_scorer

MEASURES = ("mcc", "acc", "sn", "sp", "auc")
TABLE_1 = {
    "c_elegans": (0.652, 0.826, 0.840, 0.812, 0.892),
    "d_melanogaster": (0.685, 0.842, 0.831, 0.854, 0.904),
    "a_thaliana": (0.584, 0.792, 0.761, 0.822, 0.861),
    "e_coli": (0.697, 0.848, 0.869, 0.827, 0.911),
    "g_subterraneus": (0.711, 0.855, 0.856, 0.854, 0.904),
    "g_pickeringii": (0.782, 0.891, 0.884, 0.898, 0.951),
}
TABLE_2 = {
    "c_elegans": (0.741, 0.870, 0.843, 0.897),
    "d_melanogaster": (0.812, 0.906, 0.913, 0.899),
    "a_thaliana": (0.711, 0.855, 0.876, 0.834),
    "e_coli": (0.650, 0.825, 0.806, 0.843),
    "g_subterraneus": (0.701, 0.850, 0.817, 0.883),
    "g_pickeringii": (0.700, 0.850, 0.835, 0.865),
}


def print_beside(title, paper, ours):
    print(f"{title}, as ours (the paper's)\n")
    measures = MEASURES[: len(paper[CHEN_SPECIES[0]])]
    pairs = np.array([[[getattr(ours[name], key) for key in measures], paper[name]] for name in CHEN_SPECIES])
    rows = zip([*CHEN_SPECIES, "mean"], [*pairs, pairs.mean(axis=0)], strict=True)
    header = ["Species", *({"sn": "Sn", "sp": "Sp"}.get(key, key.upper()) for key in measures)]
    print_table(header, ([name, *(f"{a:.3f} ({b:.3f})" for a, b in pair.T)] for name, pair in rows))


def cross_validation():
    ours = {name: classification_metrics(*cross_validated(METHOD, name, 10)) for name in CHEN_SPECIES}
    print_beside("10-fold cross-validation, with the whole stack refitted in each fold", TABLE_1, ours)


def independent():
    shipped, rows = {}, []
    for species in CHEN_SPECIES:
        training, (windows, labels) = load_dataset(f"chen/{species}"), load_dataset(f"manavalan/{species}")

        def score_exactly(species=species, training=training, windows=windows):
            return fit_scorer(METHOD.name, *training, species=species, exact=True).score(windows).tolist()

        exact_scores = remembered(f"{model_key(METHOD, species)}.exact", score_exactly)
        scores = load_model(species, METHOD.name).score(windows)
        exact, reduced = (classification_metrics(labels, each) for each in (exact_scores, scores))
        shipped[species], unseen = reduced, ~WindowSet(training.windows).holds(windows)
        fresh = classification_metrics(labels[unseen], scores[unseen])
        figures = exact.acc, reduced.acc, exact.acc - reduced.acc, exact.auc, reduced.auc
        rows.append([species, *figures, int((~unseen).sum()), fresh.bacc])
    print_beside("The shipped weights on the independent sets", TABLE_2, shipped)
    header = ["ACC, exact", "ACC, shipped", "Cost of reducing", "AUC, exact", "AUC, shipped"]
    print_table(["Species", *header, "Copies of training windows", "BACC without them"], rows)


if __name__ == "__main__":
    parts = {"independent": independent, "cross-validation": cross_validation}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for part in [only] if only else parts:
        parts[part]()
