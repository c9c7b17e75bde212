"""Every method fitted on the published set and on the benchmark's own, and measured on the same test windows.

python -m benchmarks.equal_data [--full | --species NAME...] [--method NAME...]
It resumes where it was stopped.
"""

import argparse
import functools

from threadpoolctl import threadpool_limits

from benchmarks.common import print_table
from benchmarks.fitted import PUBLISHED, fitted_as_published, fitted_on
from benchmarks.resumable import remembered
from scan4mc import load_model
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.methods import METHODS
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.training.background import is_simulated, load_named_set, rank_metrics
from scan4mc.training.background.window_set import WindowSet
from scan4mc.training.fitting import fit_scorer
from scan4mc.training.fitting.scorers import balanced_rows

USUAL_SPECIES = ("e_coli", "s_cerevisiae")


@functools.cache
def unseen_windows(species):
    """The test sites and test background, less every window that any row is trained on."""
    names = {name for method in METHODS.values() for name in method.training_sets(species)}
    seen = WindowSet(*(load_named_set(name).windows for name in [*names, f"background/{species}/train"]))
    windows, labels = load_named_set(f"background/{species}")
    return seen.remove_from(windows[labels]), seen.remove_from(windows[~labels])


def measured(scorer, species):
    return rank_metrics(*map(scorer.score, unseen_windows(species)))


@remembered
def on_published(name, species):
    if name != DEFAULT_METHOD:
        return measured(fitted_as_published(name, species), species)
    return measured(fit_scorer(name, *load_named_set(*METHODS[name].training_sets(species))), species)


@remembered
def on_ours(name, species):
    """A published method takes as many background windows as sites. `fast` gets that sample too."""
    dataset = f"background/{species}/train"
    if name != DEFAULT_METHOD:
        return measured(fitted_on(name, species, dataset), species)
    windows, labels = load_named_set(dataset)
    rows = balanced_rows(labels, METHODS[name].max_per_class, seed=0)
    return measured(fit_scorer(name, windows[rows], labels[rows]), species)


@remembered
def fast_on_all_of_ours(species):
    return measured(fit_scorer(DEFAULT_METHOD, *load_named_set(f"background/{species}/train")), species)


def cell(figures):
    return f"{figures['auc']:.3f} ({figures['recall']:.2f})"


def columns(species, names):
    """A column for each training set. One is finished before the next, so that methods can share parts."""
    published = [cell(on_published(name, species)) for name in names]
    ours = [cell(on_ours(name, species)) for name in names]
    if DEFAULT_METHOD in names:
        published += ["", ""]
        ours += [cell(fast_on_all_of_ours(species)), cell(measured(load_model(species).scorer, species))]
    return published, ours


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="all twelve species, which takes many hours")
    parser.add_argument("--species", nargs="+", choices=NAMED_SPECIES, default=USUAL_SPECIES)
    parser.add_argument("--method", nargs="+", choices=METHODS, default=[*PUBLISHED, DEFAULT_METHOD])
    args = parser.parse_args()
    titles = list(args.method)
    if DEFAULT_METHOD in titles:
        titles += ["fast, with all the background", "fast, as shipped"]
    header, table = ["Method"], [titles]
    for species in NAMED_SPECIES if args.full else args.species:
        sites, background = map(len, unseen_windows(species))
        kind = "simulated" if is_simulated(species) else "genomic"
        print(f"{species}: {sites:,} test sites against {background:,} {kind} cytosines", flush=True)
        header += [f"{species}, published set", f"{species}, our set"]
        table += columns(species, args.method)
    print("\nAUC (recall with 1% of the background called)\n")
    print_table(header, zip(*table, strict=True))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
