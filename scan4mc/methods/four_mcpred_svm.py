from scan4mc.methods.method import Method, cross_validated_on_chen
from scan4mc.methods.parts import Fit, Svm

RECIPE = Fit(
    Svm(ranking="f-score", kept=(0.125, 0.25, 0.5, 1), gamma=(0.5, 1), scaled=True),
    ("kmer2", "kmer3", "kmer4", "bpf", "dbe", "lpdf"),
)

METHOD = Method(
    name="4mcpred-svm",
    title="4mcPred-SVM",
    citation="Wei et al. 2018",
    recipe=RECIPE,
    published="An SVM on 700 features (k-mers, one-hot bases, dinucleotide bits and LPDF), after ranking "
    "and forward search.",
    chosen="Ranking by F-score, the steps of the search, the scaling and the grid.",
    reported=cross_validated_on_chen(0.815, 0.830, 0.787, 0.833, 0.837, 0.860),
)
