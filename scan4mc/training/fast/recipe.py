"""How the shipped networks are trained.

Most species have too few sites to train a good network alone, but they share much of their pattern. So
eight large networks, the teachers, first learn all species at once. A copy of each is then tuned on one
species, and the small network that ships learns to imitate their mean. Mouse has a recipe of its own.
"""

from collections.abc import Collection, Sequence

import numpy as np

from scan4mc.core.runtime import progress_bar
from scan4mc.models.quantise import FloatNetwork
from scan4mc.training.fast.corpus import Corpus
from scan4mc.training.fast.descent import Schedule, descend
from scan4mc.training.fast.distil import distil
from scan4mc.training.fast.examples import Sampler
from scan4mc.training.fast.labelled import fit_one_task
from scan4mc.training.fast.network import LayerSizes, TrainableNetwork

SEED = 0

# The mean of teachers that differ is more accurate, so each has its own k-mer length and mutation rate.
_TEACHERS = ((4, 0.02), (5, 0.04), (6, 0.02), (5, 0.01), (4, 0.04), (5, 0.02), (6, 0.04), (4, 0.01))
_PRETRAINING = Schedule(steps=12_000, batch=512, rate=0.004, decay=0.35)
_TUNING = Schedule(steps=2500, batch=256, rate=0.001, decay=0.5)
_TUNING_EPOCHS = 6
_TUNING_MUTATION_RATE = 0.03
_UNLABELLED = 2_000_000


def pretrain(corpus: Corpus, progress: bool) -> list[TrainableNetwork]:
    species, teachers = list(corpus.training.values()), []
    with progress_bar(len(_TEACHERS), "Pre-training", show=progress, unit="teacher") as bar:
        for number, (k, mutation_rate) in enumerate(_TEACHERS):
            rng = random_stream(f"teacher {number}")
            network = TrainableNetwork.random(
                LayerSizes(k, stride=1, channels=32, units=96, hidden=32), rng, len(species)
            )
            teachers.append(descend(network, Sampler(species, mutation_rate, rng).by_species, _PRETRAINING))
            bar.update()
    return teachers


def species_network(corpus: Corpus, teachers: Sequence[TrainableNetwork], species: str) -> FloatNetwork:
    rng, examples, task = (
        random_stream(species),
        corpus.training[species],
        list(corpus.training).index(species),
    )
    sampler = Sampler([examples], _TUNING_MUTATION_RATE, rng)
    steps = min(_TUNING.steps, _TUNING_EPOCHS * 2 * len(examples.sites) // _TUNING.batch)
    schedule = _TUNING._replace(steps=steps)
    tuned = [descend(teacher.for_task(task), sampler.as_one_task, schedule) for teacher in teachers]
    return distil(tuned, sampler.unlabelled(_UNLABELLED), rng)


def pooled_network(corpus: Corpus, left_out: Collection[str] = ()) -> FloatNetwork:
    species = [examples for name, examples in corpus.training.items() if name not in left_out]
    return fit_one_task(species, random_stream(" ".join(["pooled", *left_out])), progress=False)


def random_stream(name: str) -> np.random.Generator:
    """Each network has its own random numbers, so that none depends on which others are built."""
    return np.random.default_rng([SEED, *name.encode()])
