"""What fitting before the split adds to a cross-validated accuracy: python -m benchmarks.leaks"""

from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from benchmarks.common import print_table
from scan4mc.encodings.transformers import WindowEncoder
from scan4mc.methods import METHODS
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.training.datasets import load_dataset


def accuracy(estimator, inputs, labels):
    return cross_val_score(
        estimator, inputs, labels, cv=StratifiedKFold(5, shuffle=True, random_state=1)
    ).mean()


def row(species):
    windows, labels = load_dataset(f"chen/{species}")
    honest = accuracy(make_pipeline(WindowEncoder("pstnp"), SVC()), windows, labels)
    leaky = accuracy(SVC(), WindowEncoder("pstnp").fit(windows, labels).transform(windows), labels)
    return [species, honest, leaky, METHODS["4mcpred-i"].reported[species].accuracy]


if __name__ == "__main__":
    print_table(
        ["Species", "PSTNP fitted in each fold", "Fitted on all", "4mCPred-I, published"],
        map(row, CHEN_SPECIES),
    )
