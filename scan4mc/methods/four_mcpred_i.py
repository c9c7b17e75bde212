from scan4mc.methods.method import Method, cross_validated_on_chen
from scan4mc.methods.parts import Fit, Svm

RECIPE = Fit(Svm(gamma=(0.0625, 0.25)), ("pstnp",))

METHOD = Method(
    name="4mcpred-i",
    title="4mCPred_I",
    citation="He et al. 2018",
    recipe=RECIPE,
    published="An SVM on position-specific trinucleotide propensities (PSTNP).",
    chosen="The grid. The propensities are those of one strand. They come from the training windows alone, "
    "and each training window is left out of its own.",
    reported=cross_validated_on_chen(0.870, 0.869, 0.823, 0.945, 0.900, 0.907),
)
