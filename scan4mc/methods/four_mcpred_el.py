from scan4mc.methods.meta_4mcpred import learners_for
from scan4mc.methods.method import Method, Reported
from scan4mc.methods.parts import Boosting, ExtraTrees, Fit, RandomForest, Svm, Vote

_FEATURE_SETS = (
    ("bpf",),
    ("dpcp",),
    ("eiip",),
    ("kmer1", "kmer2", "kmer3", "kmer4", "kmer5"),
    ("dpe", "lpdf"),
    ("rfhc",),
    ("tpcp",),
)
_BASE_MODELS = tuple(
    Fit(learner, names) for names in _FEATURE_SETS for learner in learners_for(names).values()
)
_VOTERS = (Svm(gamma=(0.0625, 0.25), centres=24), RandomForest(), ExtraTrees(), Boosting(ntree=(25,)))

METHOD = Method(
    name="4mcpred-el",
    title="4mCpred-EL",
    citation="Manavalan et al. 2019",
    recipe=Vote(tuple(Fit(learner, _BASE_MODELS) for learner in _VOTERS)),
    published="Seven feature sets each train four learners. The same four learners are trained on those 28 "
    "probabilities, and vote.",
    chosen="The k-mer range, EIIP by position, and the grids. The first stage has Meta-4mCpred's grids, and "
    "the voters' trees have fixed settings. The score is the voters' median probability, so the two middle "
    "voters settle a tie.",
    reported={"m_musculus": Reported(0.798, "4mcpred-el/m_musculus/test")},
)
