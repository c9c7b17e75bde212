"""Each published method beside its paper's accuracy, with its speed. It resumes where it was stopped.

python -m benchmarks.methods [--full | --species NAME...] [--folds N]
"""

import argparse

from threadpoolctl import threadpool_limits

from benchmarks.common import print_table
from benchmarks.fitted import PUBLISHED, fitted_as_published, sites_per_second
from benchmarks.resumable import remembered
from scan4mc.analysis.evaluation import cross_validate
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.methods import METHODS
from scan4mc.training.datasets import load_dataset

COPIES_NOTE = "* 108 of the 134 negatives of this test set are copies of training negatives."


@remembered
def figures(name, species, folds):
    method, scorer = METHODS[name], fitted_as_published(name, species)
    if test_set := method.reported[species].test_set:
        windows, labels = load_dataset(test_set)
        accuracy = classification_metrics(labels, scorer.score(windows)).acc
    else:
        accuracy = cross_validate(*method.training_sets(species), method=name, folds=folds).mean["acc"]
    return accuracy, sites_per_second(scorer)


def row(name, species, folds):
    reported = METHODS[name].reported[species]
    if reported.test_set is None:
        split = f"{folds} folds"
    elif reported.test_set == "manavalan/e_coli":
        split = "test set*"
    else:
        split = "test set" if reported.same_split else "another test set"
    accuracy, speed = figures(name, species, folds)
    return [name, species, split, reported.accuracy or "", accuracy, f"{float(f'{speed:.2g}'):,.0f}"]


def usual_species(name):
    reported = METHODS[name].reported
    return "e_coli" if "e_coli" in reported else next(iter(reported))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="every species of each paper, rather than one")
    parser.add_argument("--species", nargs="+", choices=NAMED_SPECIES)
    parser.add_argument("--folds", type=int, default=5, help="where the published figure is cross-validated")
    args = parser.parse_args()
    if args.full or args.species:
        wanted = args.species or NAMED_SPECIES
        cases = [(name, each) for each in wanted for name in PUBLISHED if each in METHODS[name].reported]
    else:
        cases = [(name, usual_species(name)) for name in PUBLISHED]
    header = ["Method", "Species", "Split", "Published ACC", "Our ACC", "Sites per CPU second"]
    print_table(header, [row(name, species, args.folds) for name, species in cases])
    print(COPIES_NOTE)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
