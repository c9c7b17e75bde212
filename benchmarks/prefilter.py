"""The share of Meta-4mCpred's calls that `--prefilter P` keeps: python -m benchmarks.prefilter"""

import numpy as np

from benchmarks.common import print_table
from scan4mc import load_model
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.training.background import background_windows, known_sites

LIMITS = (0.5, 0.2, 0.1, 0.05)
BACKGROUND_WINDOWS = 100_000


def kept(species, windows):
    slow, fast = load_model(species, "meta-4mcpred"), load_model(species)
    calls = windows[slow.is_call(slow.score(windows))]
    pvalues = fast.pvalue(fast.score(calls))
    return len(calls), [np.mean(pvalues <= limit) for limit in LIMITS]


def main():
    print("Calls on test background (and on known test sites)\n")
    rows = []
    for species in CHEN_SPECIES:
        calls, shares = kept(species, background_windows(species, "test", BACKGROUND_WINDOWS))
        sites, site_shares = kept(species, known_sites(species, "test"))
        cells = (f"{a:.1%} ({b:.1%})" for a, b in zip(shares, site_shares, strict=True))
        rows.append([species, f"{calls:,} ({sites:,})", *cells])
    print_table(["Species", "Calls", *(f"Kept at {limit}" for limit in LIMITS)], rows)


if __name__ == "__main__":
    main()
