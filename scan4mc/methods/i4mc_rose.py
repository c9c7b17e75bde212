from scan4mc.methods.method import MANY_PER_CLASS, Method, Reported
from scan4mc.methods.parts import Blend, Fit, RandomForest

KMERS = ("kmer1", "kmer2", "kmer3", "kmer4")


def blended_forests(*feature_sets: tuple[str, ...]) -> Blend:
    return Blend(tuple(Fit(RandomForest(ntree=(200,)), names) for names in feature_sets))


METHOD = Method(
    name="i4mc-rose",
    title="i4mC-ROSE",
    citation="Hasan et al. 2019",
    recipe=blended_forests(("ksnc",), ("bpf",), ("eiip",), KMERS, ("dpcp",), ("tpcp",)),
    published="A random forest for each of six encodings, blended by linear regression. For F. vesca that "
    "kept KSNC (25%), one-hot bases (45%) and EIIP (30%).",
    chosen="The k-mer range, the gaps of KSNC, EIIP by position, and the forests' settings. The weights are "
    "fitted anew, with no intercept and none negative, so other encodings than the paper's may be kept. Its "
    "F. vesca set was not at hand, so iDNA-MS's stands in.",
    reported={
        "f_vesca": Reported(0.797, "idna-ms/f_vesca/test", same_split=False),
        "r_chinensis": Reported(None, "rosa/r_chinensis/test"),
    },
    max_per_class=MANY_PER_CLASS,
)
