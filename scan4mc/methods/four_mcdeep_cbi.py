from scan4mc.methods.four_mcpred_ifl import FEATURE_SETS
from scan4mc.methods.method import Method, Reported
from scan4mc.methods.parts import BiLstm, Conv, Dense, Dropout, Fit, MaxPool, NetworkRecipe

_READER = NetworkRecipe(
    (Conv(4, 8), Conv(8, 8), MaxPool(2), Conv(16, 8), BiLstm(16), Dense(100, "tanh"), Dropout(0.2))
)
_MERGER = NetworkRecipe((Dense(20, "relu"), Dropout(0.2)), epochs=50, batch=32, learning_rate=0.003)

METHOD = Method(
    name="4mcdeep-cbi",
    title="4mcDeep-CBI",
    citation="Zeng et al. 2020",
    recipe=Fit(_MERGER, tuple(Fit(_READER, names) for names in FEATURE_SETS)),
    published="Each of 4mcPred-IFL's eight feature sets is read as a signal by three convolutions and a "
    "bidirectional LSTM. A small dense network merges their probabilities.",
    chosen="The layers follow the authors' notebooks. Inputs are standardised, and PseDNC, which is too "
    "short for these layers, is padded. The merging network has our training settings. It is fitted once, on "
    "the sixth of the windows that the first stage held out; the notebooks iterate it on predictions for "
    "their own training rows. Their further notebook of five classical learners is left out. Its unbalanced "
    "set of 17,808 C. elegans windows was not at hand, so Chen's stands in.",
    reported={"c_elegans": Reported(0.929, "manavalan/c_elegans", same_split=False)},
    max_per_class=12_000,
)
