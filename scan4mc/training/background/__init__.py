"""The genome-background benchmark: known sites against ordinary cytosines, in a training and a test part."""

from scan4mc.training.background.known import Split, known_sites
from scan4mc.training.background.measure import (
    describe_test,
    measure_on_background,
    rank_metrics,
    stated_metrics,
)
from scan4mc.training.background.named_sets import TEST_WINDOWS, calibration_windows, load_named_set
from scan4mc.training.background.sampling import background_windows
from scan4mc.training.background.stretches import describe_background, is_simulated

__all__ = [
    "TEST_WINDOWS",
    "Split",
    "background_windows",
    "calibration_windows",
    "describe_background",
    "describe_test",
    "is_simulated",
    "known_sites",
    "load_named_set",
    "measure_on_background",
    "rank_metrics",
    "stated_metrics",
]
