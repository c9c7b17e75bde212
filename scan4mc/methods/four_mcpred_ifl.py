from scan4mc.methods.method import Method, cross_validated_on_chen
from scan4mc.methods.parts import Fit, Iterate, Svm

FEATURE_SETS = (
    ("bpf", "kmer2", "kmer3", "kmer4"),
    ("dbe", "lpdf"),
    ("pcp",),
    ("psednc-ifl",),
    ("knn",),
    ("pseeiip",),
    ("mmi-ifl",),
    ("rfhc",),
)

_SELECTING = Svm(ranking="f-score", kept=(0.25, 0.5, 1), gamma=(0.5,), scaled=True, centres=64)
RECIPE = Iterate(
    Svm(gamma=(0.0625,), centres=24), tuple(Fit(_SELECTING, names) for names in FEATURE_SETS), max_rounds=10
)

METHOD = Method(
    name="4mcpred-ifl",
    title="4mcPred-IFL",
    citation="Wei et al. 2019",
    recipe=RECIPE,
    published="Eight feature sets each train an SVM, after ranking and forward search. An SVM on their "
    "probabilities then adds its own probability to them, again and again, until it converges.",
    chosen="The encodings follow the copy in 4mcDeep-CBI's code, where EIIP is PseEIIP, except that windows "
    "which tie in KNN share their places. The steps of the search and the SVM settings are ours, and the "
    "settings are fixed, where that code searches a grid in every round. Every added probability is out-of-"
    "fold. The first is always kept, and each later one only if the cross-validated AUC rises by 0.0005, so "
    "on a small set it may end with one.",
    reported=cross_validated_on_chen(0.880, 0.873, 0.822, 0.894, 0.887, 0.906),
)
