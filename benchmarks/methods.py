"""Every method on its own species: the published accuracy, ours, genome background, speed and memory.

python -m benchmarks.methods [--folds N] [--species NAME]... It resumes where it was stopped.
"""

import argparse
import functools
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.common import SCAN4MC, measure, print_table, synthetic_fasta
from benchmarks.resumable import cross_validated, remembered
from scan4mc import load_model
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.core.species import NAMED_SPECIES
from scan4mc.genome.sites import find_sites
from scan4mc.methods import METHODS
from scan4mc.methods.tuned import tuned_settings
from scan4mc.models.info import DEFAULT_METHOD, ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.shipped import shipped_path
from scan4mc.training.background import is_simulated, measure_on_background
from scan4mc.training.datasets import load_dataset
from scan4mc.training.first_use import model_key
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import assemble
from scan4mc.training.fitting.published import training_windows

SCANNED_BASES = 100_000
HEADER = ["Species", "Method", "Split", "Published ACC", "Our ACC", "Background AUC", "Recall at 1%"]
HEADER += ["Background over 0.5", "Sites per CPU second"]


@functools.lru_cache(maxsize=1)
def shared_fitter(species, windows, labels):
    """Methods with one training set share their parts: DNA4mC-LIP is a blend of six others."""
    labels = np.frombuffer(labels, bool)
    return Fitter(np.frombuffer(windows, np.uint8).reshape(len(labels), -1), labels, tuned_settings(species))


def scorer_of(method, species):
    """The scorer that `--method` would use."""
    if shipped_path(method.name, species).exists():
        return load_model(species, method.name).scorer
    fitter = shared_fitter(species, *(array.tobytes() for array in training_windows(method, species)))
    return assemble(fitter.fit(method.recipe))


def sites_per_second(scorer):
    codes = np.random.default_rng(0).integers(4, size=scorer.chunk_bases, dtype=np.uint8)
    sites = find_sites(codes)
    scorer.score_sites(codes, sites[:10])
    started, count = time.process_time(), 0
    while time.process_time() - started < 0.2:
        count += len(scorer.score_sites(codes, sites))
    return count / (time.process_time() - started)


def scan_peak_mb(method, scorer):
    with tempfile.TemporaryDirectory() as name:
        model, genome = Path(name, "method.model"), synthetic_fasta(Path(name, "genome.fa"), [SCANNED_BASES])
        table = PValueTable.from_background(np.linspace(0, 1, 1000, dtype=np.float32))
        Model(scorer, table, ModelInfo(method.name, None, "", "")).save(model)
        return measure([*SCAN4MC, genome, "--model", model, "--threads", 1, "--quiet"]).peak_mb


def figures_of(method, species):
    def compute():
        scorer, reported = scorer_of(method, species), method.reported.get(species)
        trained_on = training_windows(method, species).windows if method.recipe else None
        figures = measure_on_background(scorer.score, species, trained_on)
        figures["speed"] = sites_per_second(scorer)
        if reported and reported.test_set:
            windows, labels = load_dataset(reported.test_set)
            figures["acc"] = classification_metrics(labels, scorer.score(windows)).acc
        if species == next(iter(method.reported), None):
            figures["peak_mb"] = scan_peak_mb(method, scorer)
        return figures

    if shipped_path(method.name, species).exists():
        return remembered(
            f"{method.name}.{species}.{load_model(species, method.name).checksum[:16]}", compute
        )
    return remembered(model_key(method, species), compute)


def row_of(method, species, figures, folds):
    split, published, ours = "", "", ""
    if reported := method.reported.get(species):
        published = reported.accuracy or ""
        if reported.test_set:
            split, ours = "test set" if reported.same_split else "another test set", figures["acc"]
        else:
            split, ours = (
                f"{folds}-fold",
                classification_metrics(*cross_validated(method, species, folds)).acc,
            )
    name = f"{species} (simulated)" if is_simulated(species) else species
    background = figures["auc"], figures["recall"], f"{figures['background_over_half']:.0%}"
    speed = float(f"{figures['speed']:.2g}")
    return [name, method.name, split, published, ours, *background, f"{speed:,.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, default=5, help="where the published figure is cross-validated")
    parser.add_argument("--species", action="append", choices=NAMED_SPECIES)
    args = parser.parse_args()
    rows, peaks = [], []
    for species in args.species or NAMED_SPECIES:
        for method in METHODS.values():
            if method.name == DEFAULT_METHOD or species in method.reported:
                figures = figures_of(method, species)
                rows.append(row_of(method, species, figures, args.folds))
                if "peak_mb" in figures:
                    peaks.append([method.name, species, round(figures["peak_mb"])])
    print_table(HEADER, rows)
    print_table(["Method", "Species", f"Peak MB, scanning {SCANNED_BASES:,} bases"], peaks)


if __name__ == "__main__":
    main()
