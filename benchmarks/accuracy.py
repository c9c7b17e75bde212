"""The shipped `fast` models on the genome-background benchmark: python -m benchmarks.accuracy"""

import numpy as np

from benchmarks.common import print_table
from scan4mc import load_model
from scan4mc.core.species import NAMED_SPECIES, POOLED
from scan4mc.training.background import TEST_WINDOWS, background_windows, is_simulated, measure_on_background
from scan4mc.training.background.across_records import shares_called_when_left_out

# One earlier run of DCNN-4mC's published weights. Mouse was then tested on other DNA, so it has no figure.
DCNN_4MC_AUCS = {
    "e_coli": 0.917,
    "g_subterraneus": 0.839,
    "g_pickeringii": 0.843,
    "c_elegans": 0.943,
    "d_melanogaster": 0.935,
    "a_thaliana": 0.847,
    "f_vesca": 0.886,
    "r_chinensis": 0.761,
    "s_cerevisiae": 0.670,
    "c_equisetifolia": 0.874,
    "tolypocladium": 0.689,
}
LOWEST_SHARE, HIGHEST_SHARE = 0.005, 0.017


def label(species):
    return f"{species} (simulated)" if is_simulated(species) else species


def measured(model, species):
    return measure_on_background(model.score, species, call_score=model.call_score)


def fast_row(species):
    model = load_model(species)
    found = measured(model, species)
    scores = np.sort(model.score(background_windows(species, "test", TEST_WINDOWS)))
    top = scores[-len(scores) // 100 :]
    return [
        label(species),
        f"{found['sites']:,}",
        DCNN_4MC_AUCS.get(species, ""),
        found["auc"],
        f"{found['recall']:.2f}",
        f"{found['background_called']:.2%}",
        f"{len(np.unique(top))} of {len(top)}",
        f"{abs(model.info.metrics['auc_before_quantising'] - found['auc']):.5f}",
    ]


def calibration_rows():
    for species in NAMED_SPECIES:
        if shares := shares_called_when_left_out(load_model(species).scorer, species):
            outside = {
                name: share for name, share in shares.items() if not LOWEST_SHARE <= share <= HIGHEST_SHARE
            }
            inside = [share for name, share in shares.items() if name not in outside]
            exceptions = ", ".join(f"{name}: {share:.2%}" for name, share in outside.items())
            yield [species, len(shares), f"{len(inside)}: {min(inside):.2%} to {max(inside):.2%}", exceptions]


def pooled_rows():
    """The rebuild measures the left-out figures, on networks that do not ship, and stores them."""
    model = load_model(POOLED)
    for species in NAMED_SPECIES:
        left_out, included = model.info.provenance["left_out"][species], measured(model, species)
        figures = left_out["auc"], f"{left_out['recall']:.2f}", f"{left_out['background_called']:.2%}"
        yield [label(species), *figures, included["auc"]]


def main():
    figures = ["AUC", "Recall at 1%", "Background called"]
    header = [
        "Species",
        "Test sites",
        "DCNN-4mC",
        *figures,
        "Distinct scores in top 1%",
        "AUC moved by quantising",
    ]
    print_table(header, map(fast_row, NAMED_SPECIES))
    within = f"Within {LOWEST_SHARE:.1%} to {HIGHEST_SHARE:.1%}"
    print_table(["Species", "Chromosomes or contigs", within, "Outside"], calibration_rows())
    print_table(["Species left out of `pooled`", *figures, "AUC when included"], pooled_rows())


if __name__ == "__main__":
    main()
