from scan4mc.methods.method import Method, Reported
from scan4mc.methods.parts import Fit, Svm

METHOD = Method(
    name="iec4mc-svm",
    title="iEC4mC-SVM",
    citation="Lv et al. 2020",
    recipe=Fit(
        Svm(ranking="boosting", ranked=250, kept=(0.125, 0.25, 0.5, 0.75, 1), scaled=True),
        ("bpf", "dbe", "dac", "dcc", "rfhc", "gapped"),
    ),
    published="Six encodings give 10,060 features. LightGBM ranks them, the best 250 go through forward "
    "search, and the 187 that remain train an SVM.",
    chosen="The encodings' parameters, which give 9,476 features. The comparison's table lists other "
    "encodings than its text, and we follow the text. scikit-learn's gradient boosting ranks them, in place "
    "of LightGBM. The scaling, the grid and the steps of the search are ours, and the search chooses anew "
    "how many features remain.",
    reported={"e_coli": Reported(0.832, "manavalan/e_coli")},
)
