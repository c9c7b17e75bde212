"""The recipe for mouse, whose few thousand sites carry a signal too weak for the large teachers.

Its teachers are simpler and more strongly shrunk: a logistic regression and boosted trees, which also read
the other species' finished networks, and a few small networks. The student is that of any species.
"""

from collections.abc import Sequence

from scan4mc.models.quantise import FloatNetwork
from scan4mc.models.scorer import Scorer
from scan4mc.training.background import background_windows, known_sites
from scan4mc.training.background.named_sets import CALIBRATION_PERCENT
from scan4mc.training.background.stretches import MOUSE, mouse_stretches, windows_in
from scan4mc.training.background.window_set import WindowSet, is_in_share
from scan4mc.training.fast.corpus import BACKGROUND_WINDOWS, VALIDATION_PERCENT, Corpus
from scan4mc.training.fast.descent import Schedule, descend
from scan4mc.training.fast.distil import Teacher, distil
from scan4mc.training.fast.examples import Examples, Sampler
from scan4mc.training.fast.network import LayerSizes, TrainableNetwork
from scan4mc.training.fast.recipe import random_stream
from scan4mc.training.fast.word_teachers import WordRegression, WordTrees

_VALIDATION_CHROMOSOME = "chr3"
_SAMPLE_OF_BACKGROUND = 100_000
_NETWORKS = 4
_SHAPE = LayerSizes(k=4, stride=1, channels=24, units=48, hidden=16)
_SCHEDULE = Schedule(steps=1200, batch=256, rate=0.005, decay=4)
_MUTATION_RATE = 0.06
# The regression, then the trees, then each network.
_SHARES = (0.5, 0.25, *[0.25 / _NETWORKS] * _NETWORKS)
_UNLABELLED = 1_500_000


def mouse_corpus(*, validate: bool = False, background_count: int = BACKGROUND_WINDOWS) -> Corpus:
    """The training part of mouse. To validate, a fifth of the sites and a whole chromosome are held back."""
    sites, background = known_sites(MOUSE, "train"), background_windows(MOUSE, "train", background_count)
    held_sites = is_in_share(sites, VALIDATION_PERCENT if validate else 0)
    if validate:
        held_background = WindowSet(windows_in(mouse_stretches([_VALIDATION_CHROMOSOME]))).holds(background)
    else:
        held_background = is_in_share(background, CALIBRATION_PERCENT)
    return Corpus(
        training={MOUSE: Examples(sites[~held_sites], background[~held_background])},
        held_back={MOUSE: Examples(sites[held_sites], background[held_background])},
    )


def mouse_network(examples: Examples, other_species: Sequence[Scorer]) -> FloatNetwork:
    rng = random_stream(MOUSE)
    sampler = Sampler([examples], _MUTATION_RATE, rng)
    # The background is in random order, so its first rows are a fair sample.
    sample = Examples(examples.sites, examples.background[:_SAMPLE_OF_BACKGROUND])
    teachers: list[Teacher] = [WordRegression(sample, other_species), WordTrees(sample, other_species)]
    for _ in range(_NETWORKS):
        teachers.append(descend(TrainableNetwork.random(_SHAPE, rng), sampler.as_one_task, _SCHEDULE))
    return distil(teachers, sampler.unlabelled(_UNLABELLED), rng, _SHARES)
