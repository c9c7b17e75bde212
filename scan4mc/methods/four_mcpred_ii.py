from scan4mc.methods.method import Method, cross_validated_on_chen
from scan4mc.methods.parts import Fit, Svm

RECIPE = Fit(
    Svm(ranking="f-score", kept=(0.25, 0.5, 1), gamma=(0.0625, 0.25), scaled=True), ("pstnp", "pseeiip")
)

METHOD = Method(
    name="4mcpred-ii",
    title="4mCPred_II",
    citation="He et al. 2018",
    recipe=RECIPE,
    published="An SVM on PSTNP and EIIP, ranked by F-score and cut by forward search.",
    chosen="EIIP is read as the 64 values of PseEIIP. The grid, the scaling and the steps of the search are "
    "ours. PSTNP is fitted as for 4mCPred_I.",
    reported=cross_validated_on_chen(0.877, 0.878, 0.834, 0.950, 0.910, 0.909),
)
