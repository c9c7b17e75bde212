from scan4mc.methods import (
    four_mcpred_i,
    four_mcpred_ifl,
    four_mcpred_ii,
    four_mcpred_svm,
    idna4mc,
    meta_4mcpred,
)
from scan4mc.methods.method import Method, independent_of_chen
from scan4mc.methods.parts import Blend

_MEMBERS = (idna4mc, four_mcpred_i, four_mcpred_ii, four_mcpred_svm, four_mcpred_ifl, meta_4mcpred)

METHOD = Method(
    name="dna4mc-lip",
    title="DNA4mC-LIP",
    citation="Tang et al. 2020",
    recipe=Blend(tuple(member.RECIPE for member in _MEMBERS)),
    published="A weighted mean of iDNA4mC, both 4mCPred models, 4mcPred-SVM, 4mcPred-IFL and Meta-4mCpred, "
    "with weights chosen on the independent sets.",
    chosen="The members are our re-implementations, and not the authors' servers. The weights are fitted by "
    "non-negative regression on the training set's out-of-fold probabilities, so the independent sets stay "
    "independent. A member whose weight is 0 is left out.",
    reported=independent_of_chen(0.893, 0.924, 0.859, 0.837, 0.837, 0.811),
)
