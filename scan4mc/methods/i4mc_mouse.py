from scan4mc.methods.i4mc_rose import KMERS, blended_forests
from scan4mc.methods.method import MANY_PER_CLASS, Method, Reported

METHOD = Method(
    name="i4mc-mouse",
    title="i4mC-Mouse",
    citation="Hasan et al. 2020",
    recipe=blended_forests(KMERS, ("ksnc",), ("bpf",), ("eiip",), ("dbe",), ("dpcp",)),
    published="A random forest for each of six encodings, blended by linear regression. That kept k-mers "
    "(10%), KSNC (45%), one-hot bases (25%) and EIIP (20%).",
    chosen="The k-mer range, the gaps of KSNC, EIIP by position, and the forests' settings. The weights are "
    "fitted anew, as for i4mC-ROSE.",
    reported={"m_musculus": Reported(0.816, "i4mc-mouse/m_musculus/test")},
    own_training_sets={"m_musculus": "i4mc-mouse/m_musculus/train"},
    max_per_class=MANY_PER_CLASS,
)
