from scan4mc.methods.method import MANY_PER_CLASS, Method, Reported
from scan4mc.methods.parts import Fit, RandomForest

_ACCURACIES = {"f_vesca": 0.824, "c_equisetifolia": None, "s_cerevisiae": None, "tolypocladium": None}

METHOD = Method(
    name="idna-ms",
    title="iDNA-MS",
    citation="Lv et al. 2020",
    recipe=Fit(RandomForest(ntree=(300,)), ("bpf",)),
    published="A random forest. Of k-mers, RFHC and one-hot bases, its F. vesca model uses the last.",
    chosen="The forest's settings, and one-hot bases for every species.",
    reported={
        species: Reported(figure, f"idna-ms/{species}/test") for species, figure in _ACCURACIES.items()
    },
    max_per_class=MANY_PER_CLASS,
)
