"""What fitting before the split adds to a cross-validated accuracy: python -m benchmarks.leaks"""

from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from benchmarks.common import print_table
from scan4mc.analysis.evaluation import cross_validate
from scan4mc.encodings.transformers import WindowEncoder
from scan4mc.methods import METHODS
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.training.datasets import load_dataset


def accuracy(encoder, dataset):
    return cross_validate(dataset, model=make_pipeline(encoder, SVC()), folds=5).mean["acc"]


def row(species):
    dataset = f"chen/{species}"
    fitted_on_all = WindowEncoder("pstnp").fit(*load_dataset(dataset))
    honest = accuracy(WindowEncoder("pstnp"), dataset)
    leaky = accuracy(FunctionTransformer(fitted_on_all.transform), dataset)
    return [species, honest, leaky, METHODS["4mcpred-i"].reported[species].accuracy]


if __name__ == "__main__":
    header = ["Species", "PSTNP fitted in each fold", "Fitted on all", "4mCPred_I, published"]
    print_table(header, map(row, CHEN_SPECIES))
