"""The shipped models on the genome-background benchmark: python -m benchmarks.accuracy"""

import numpy as np

from benchmarks.common import print_table
from scan4mc import load_model
from scan4mc.core.species import NAMED_SPECIES, POOLED
from scan4mc.methods.meta_4mcpred import METHOD as META
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.training.background import TEST_WINDOWS, background_windows, is_simulated, measure_on_background
from scan4mc.training.datasets import load_dataset

# AUCs of one earlier run each on this benchmark: DCNN-4mC's published weights, and an untuned lookup network.
REFERENCE_AUCS = {
    "e_coli": (0.917, 0.954),
    "g_subterraneus": (0.839, 0.839),
    "g_pickeringii": (0.843, 0.905),
    "c_elegans": (0.943, 0.967),
    "d_melanogaster": (0.935, 0.965),
    "a_thaliana": (0.847, 0.908),
    "m_musculus": (0.574, 0.713),
    "f_vesca": (0.886, 0.931),
    "r_chinensis": (0.761, 0.879),
    "s_cerevisiae": (0.670, 0.756),
    "c_equisetifolia": (0.874, 0.884),
    "tolypocladium": (0.689, 0.804),
}


def label(species):
    return f"{species} (simulated)" if is_simulated(species) else species


def measured(model, species, exclude=None):
    return measure_on_background(model.score, species, exclude, model.call_score)


def fast_row(species):
    model = load_model(species)
    found = measured(model, species)
    scores = np.sort(model.score(background_windows(species, "test", TEST_WINDOWS)))
    top = scores[-len(scores) // 100 :]
    return [
        label(species),
        f"{found['sites']:,}",
        *REFERENCE_AUCS[species],
        found["auc"],
        f"{found['recall']:.2f}",
        f"{found['background_called']:.2%}",
        f"{len(np.unique(top))} of {len(top)}",
        f"{model.info.metrics['auc_before_quantising'] - found['auc']:.5f}",
    ]


def meta_rows(species):
    """Both are measured without the windows that Meta-4mCpred was trained on."""
    seen = load_dataset(f"chen/{species}").windows
    for method in ("fast", META.name):
        found = measured(load_model(species, method), species, seen)
        shares = f"{found['background_called']:.2%}", f"{found['background_over_half']:.0%}"
        yield [species, method, f"{found['sites']:,}", found["auc"], f"{found['recall']:.2f}", *shares]


def pooled_rows():
    """The rebuild measures the left-out figures, on networks that do not ship, and stores them."""
    model = load_model(POOLED)
    for species in NAMED_SPECIES:
        left_out, included = model.info.provenance["left_out"][species], measured(model, species)
        figures = left_out["auc"], f"{left_out['recall']:.2f}", f"{left_out['background_called']:.2%}"
        yield [label(species), *figures, included["auc"]]


def main():
    header = [
        "Species",
        "Test sites",
        "DCNN-4mC",
        "Untuned network",
        "AUC",
        "Recall at 1%",
        "Background called",
    ]
    print_table(
        [*header, "Distinct scores in top 1%", "AUC lost to quantising"], map(fast_row, NAMED_SPECIES)
    )
    header = ["Species", "Method", "Test sites", "AUC", "Recall at 1%", "Background called", "Over 0.5"]
    print_table(header, (row for species in CHEN_SPECIES for row in meta_rows(species)))
    header = ["Species left out of `pooled`", "AUC", "Recall at 1%", "Background called", "AUC when included"]
    print_table(header, pooled_rows())


if __name__ == "__main__":
    main()
