"""Meta-4mCpred beside Tables 1 and 2 of Manavalan et al. 2019, and the cost of reducing its SVMs.

python -m benchmarks.meta_accuracy [--only independent|cross-validation] [--folds N]
It resumes where it was stopped.
"""

import argparse

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import print_table
from benchmarks.resumable import remembered
from scan4mc import load_model
from scan4mc.analysis.evaluation import cross_validate
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.core.alphabet import decode_windows
from scan4mc.methods.meta_4mcpred import METHOD
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.datasets import load_dataset
from scan4mc.training.fitting import fit_scorer

SHARED_BASES = 20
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
    pairs = np.array([[[ours[name][key] for key in measures], paper[name]] for name in CHEN_SPECIES])
    rows = zip([*CHEN_SPECIES, "mean"], [*pairs, pairs.mean(axis=0)], strict=True)
    header = ["Species", *({"sn": "Sn", "sp": "Sp"}.get(key, key.upper()) for key in measures)]
    print_table(header, ([name, *(f"{a:.3f} ({b:.3f})" for a, b in pair.T)] for name, pair in rows))


@remembered
def cross_validated(species, folds):
    return cross_validate(f"chen/{species}", method=METHOD.name, folds=folds, exact=True).mean


@remembered
def exact_scores(species):
    scorer = fit_scorer(METHOD.name, *load_dataset(f"chen/{species}"), species=species, exact=True)
    return scorer.score(load_dataset(f"manavalan/{species}").windows).tolist()


def print_cross_validation(folds):
    ours = {species: cross_validated(species, folds) for species in CHEN_SPECIES}
    print_beside(f"{folds}-fold cross-validation, with the exact stack refitted in each fold", TABLE_1, ours)


def stretches_in(text):
    return {text[start : start + SHARED_BASES] for start in range(len(text) - SHARED_BASES + 1)}


def overlap(windows, training):
    """Which windows have SHARED_BASES bases in a row in common with a training window."""
    known = set().union(*map(stretches_in, decode_windows(training)))
    return np.array([not known.isdisjoint(stretches_in(text)) for text in decode_windows(windows)])


def print_independent():
    shipped, costs, repeats = {}, [], []
    for species in CHEN_SPECIES:
        windows, labels = load_dataset(f"manavalan/{species}")
        training = load_dataset(f"chen/{species}").windows
        scores = np.array([exact_scores(species), load_model(species, METHOD.name).score(windows)])
        exact, reduced = (classification_metrics(labels, each) for each in scores)
        shipped[species] = reduced._asdict()
        costs.append([species, exact.acc, reduced.acc, exact.auc, reduced.auc])

        is_copy, overlaps = WindowSet(training).holds(windows), overlap(windows, training)
        without_copies = classification_metrics(labels[~is_copy], scores[1, ~is_copy]).bacc
        aucs = [classification_metrics(labels[~overlaps], each[~overlaps]).auc for each in scores]
        repeats.append([species, int(is_copy.sum()), without_copies, int(overlaps.sum()), *aucs])
    print_beside("The shipped weights on the independent sets", TABLE_2, shipped)
    print("108 of the 134 negatives of E. coli's set are copies of training negatives.\n")
    print_table(["Species", "ACC, exact", "ACC, shipped", "AUC, exact", "AUC, shipped"], costs)
    header = ["Species", "Copies", "BACC without them", "Overlapping", "AUC without them, exact", "Shipped"]
    print_table(header, repeats)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("independent", "cross-validation"))
    parser.add_argument("--folds", type=int, default=10, help="(default: %(default)s, as in the paper)")
    args = parser.parse_args()
    if args.only != "cross-validation":
        print_independent()
    if args.only != "independent":
        print_cross_validation(args.folds)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
