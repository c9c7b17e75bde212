from scan4mc.methods.method import Method, cross_validated_on_chen
from scan4mc.methods.parts import Fit, Svm

RECIPE = Fit(Svm(), ("rfhc",))

METHOD = Method(
    name="idna4mc",
    title="iDNA4mC",
    citation="Chen et al. 2017",
    recipe=RECIPE,
    published="An SVM on each base's chemical properties and running frequency.",
    chosen="The grid. Each species has its own model, as in the paper; the web server had one for all.",
    reported=cross_validated_on_chen(0.786, 0.812, 0.760, 0.799, 0.815, 0.831),
)
