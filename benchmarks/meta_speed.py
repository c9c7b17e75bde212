"""A whole-process Meta-4mCpred scan of E. coli, against the exact model in plain scikit-learn.

python -m benchmarks.meta_speed
"""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.common import SCAN4MC, measure, print_table, synthetic_fasta
from references.meta_4mcpred import PlainMeta
from scan4mc.methods.meta_4mcpred import METHOD, RECIPE
from scan4mc.methods.tuned import tuned_settings
from scan4mc.training.background import background_windows
from scan4mc.training.datasets import data_path, load_dataset
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import assemble

SPECIES = "e_coli"
BASELINE_WINDOWS = 8192


def timed(scorer, windows):
    scorer.score(windows[:10])
    started = time.process_time()
    scores = scorer.score(windows)
    return scores, len(windows) / (time.process_time() - started)


def scan_genome():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        options = ["--species", SPECIES, "--method", METHOD.name, "--threads", 1, "--quiet"]
        outputs = ["-o", folder / "sites.parquet", "--summary", folder / "summary.json"]
        # The first run compiles the kernels.
        measure([*SCAN4MC, synthetic_fasta(folder / "small.fa", [2000]), *options, *outputs])
        usage = measure([*SCAN4MC, data_path(f"genomes/{SPECIES}.fa.gz"), *options, *outputs])
        return json.loads((folder / "summary.json").read_text())["scored"], usage


def main():
    fitter = Fitter(*load_dataset(f"chen/{SPECIES}"), tuned_settings(SPECIES), exact=True)
    windows = background_windows(SPECIES, "test", BASELINE_WINDOWS)
    compiled, compiled_rate = timed(assemble(fitter.fit(RECIPE)), windows)
    usual, baseline = timed(PlainMeta(fitter, RECIPE, refit=True), windows)
    precomputed, precomputed_rate = timed(PlainMeta(fitter, RECIPE), windows)
    sites, usage = scan_genome()
    rates = {
        'Exact, scikit-learn with SVC(kernel="rbf"), scoring alone': baseline,
        "Exact, scikit-learn with BLAS kernels, scoring alone": precomputed_rate,
        "Exact, compiled, scoring alone": compiled_rate,
        "Shipped, whole process, FASTA to Parquet": sites / usage.cpu,
    }
    rows = ([name, f"{rate:,.0f}", f"{rate / baseline:.1f}"] for name, rate in rates.items())
    print_table(["Model", "Sites per CPU second", "Ratio"], rows)
    print(f"The scan: {sites:,} sites in {usage.cpu:.1f} CPU seconds and {usage.peak_mb:.0f} MB")
    print(f"Largest difference from scikit-learn: {np.abs(compiled - precomputed).max():.1e}")
    print(f"From SVMs that were solved again with their own kernels: {np.abs(compiled - usual).max():.1e}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
