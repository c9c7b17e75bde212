from scan4mc.methods.method import MANY_PER_CLASS, Method, cross_validated_on_chen
from scan4mc.methods.parts import Conv, Dropout, Fit, NetworkRecipe

_LAYERS = (Conv(32, 5), Dropout(0.25), Conv(32, 5), Dropout(0.5))

METHOD = Method(
    name="4mccnn",
    title="4mCCNN",
    citation="Khanal et al. 2019",
    recipe=Fit(NetworkRecipe(_LAYERS, channels=4, epochs=40, batch=32, weight_decay=0.05), ("bpf",)),
    published="A one-dimensional convolutional network on the one-hot window.",
    chosen="Every layer size and training setting, since we found neither the architecture nor code. The "
    "regularisation is fixed, where the paper tunes it.",
    reported=cross_validated_on_chen(0.842, 0.854, 0.797, 0.859, 0.860, 0.872),
    max_per_class=MANY_PER_CLASS,
)
