"""What it costs and gains to replace an SVM's support vectors by learned centres.

python -m benchmarks.reducing. Meta-4mCpred's figures are in benchmarks.meta_accuracy.
"""

from threadpoolctl import threadpool_limits

from benchmarks.common import print_table
from benchmarks.fitted import sites_per_second
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.methods import METHODS
from scan4mc.training.background import measure_on_background
from scan4mc.training.datasets import load_dataset
from scan4mc.training.fitting import fit_scorer

CASES = (
    *((name, "manavalan/c_elegans") for name in ("idna4mc", "4mcpred-i", "4mcpred-ii", "4mcpred-svm")),
    ("iec4mc-svm", "manavalan/e_coli"),
    ("4mcpred-el", "4mcpred-el/m_musculus/test"),
)


def row(name, test_set):
    species = test_set.split("/")[1]
    training, test = load_dataset(*METHODS[name].training_sets(species)), load_dataset(test_set)
    scorers = [fit_scorer(name, *training, species=species, exact=exact) for exact in (True, False)]
    accuracies = [classification_metrics(test.labels, each.score(test.windows)).acc for each in scorers]
    aucs = [measure_on_background(each.score, species, training.windows)["auc"] for each in scorers]
    exact_speed, speed = map(sites_per_second, scorers)
    return [name, species, *accuracies, *aucs, f"{speed / exact_speed:.0f}"]


if __name__ == "__main__":
    header = ["Method", "Species", "Test ACC, exact", "Reduced", "Background AUC, exact", "Reduced"]
    with threadpool_limits(1):
        print_table([*header, "Times as fast"], (row(*case) for case in CASES))
