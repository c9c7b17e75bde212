from scan4mc.methods.method import Method, independent_of_chen
from scan4mc.methods.parts import Boosting, ExtraTrees, Fit, Learner, RandomForest, Svm

FEATURE_SETS = {
    **{f"F{k}": (f"kmer{k}",) for k in range(1, 6)},
    "F6": ("bpf",),
    "F7": ("rfhc",),
    "F8": ("dpe", "lpdf"),
    "F9": ("dpcp",),
    "F10": ("tpcp",),
    "F11": ("kmer1", "kmer2", "kmer3", "kmer4"),
    "F12": ("dpcp", "tpcp"),
    "F13": ("bpf", "dpcp", "tpcp"),
    "F14": ("bpf", "rfhc"),
}

# Feature sets that record the position of each base hold more signal, so they get larger models.
_ON_POSITIONS: dict[str, Learner] = {
    "SVM": Svm(gamma=(0.25, 0.5, 1, 2), cost=(1, 4), centres=48),
    "RF": RandomForest(mtry=(1, 2), nsplit=(10,)),
    "ERT": ExtraTrees(mtry=(1, 2), nsplit=(10,)),
    "GB": Boosting(ntree=(50, 100), mtry=(1.5,)),
}
_ON_COMPOSITION: dict[str, Learner] = {
    "SVM": Svm(gamma=(0.125, 0.5, 2), cost=(0.5, 2), centres=8),
    "RF": RandomForest(ntree=(60,), mtry=(0.5,), nsplit=(60, 20)),
    "ERT": ExtraTrees(ntree=(60,), mtry=(0.5,), nsplit=(60, 20)),
    "GB": Boosting(ntree=(25,), nsplit=(20,)),
}


def learners_for(encodings: tuple[str, ...]) -> dict[str, Learner]:
    return _ON_POSITIONS if {"bpf", "rfhc", "dpe", "eiip"}.intersection(encodings) else _ON_COMPOSITION


BASE_MODELS = {
    f"{features}/{kind}": Fit(learner, encodings, name=f"meta-4mcpred/{features}/{kind}")
    for features, encodings in FEATURE_SETS.items()
    for kind, learner in learners_for(encodings).items()
}

RECIPE = Fit(
    Svm(gamma=(1 / 64, 1 / 16), cost=(16, 64), centres=24),
    tuple(BASE_MODELS.values()),
    name="meta-4mcpred/stack",
)

METHOD = Method(
    name="meta-4mcpred",
    title="Meta-4mCpred",
    citation="Manavalan et al. 2019",
    recipe=RECIPE,
    published="Fourteen feature sets, from seven encodings, each train an SVM, a random forest, extremely "
    "randomised trees and gradient boosting. Their 56 probabilities feed an SVM.",
    chosen="The contents of F11 to F13, the numbering of F1 to F5, F9 and F10, and every grid are ours. The "
    "2020 comparison counts seven single sets and seven hybrids; we follow the paper, which has five k-mer "
    "sets. The last SVM is fitted on out-of-fold probabilities, which the paper leaves open. Settings were "
    "tuned once by 3-fold cross-validation on each Chen set, where the paper takes the median of repeated "
    "10-fold searches. Other data get the settings that were best on average. The ensembles are small, at "
    "most 100 trees, so that a genome can be scanned.",
    reported=independent_of_chen(0.870, 0.906, 0.855, 0.825, 0.850, 0.850),
)
