"""Rebuilds the shipped models from the public data: `python -m scan4mc.training.rebuild`"""

import argparse
from collections.abc import Iterator, Sequence
from pathlib import Path

from scan4mc.core.species import NAMED_SPECIES, POOLED, SPECIES
from scan4mc.methods import meta_4mcpred
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.model import Model
from scan4mc.models.quantise import FloatNetwork, quantise
from scan4mc.models.scorer import Scorer
from scan4mc.models.shipped import WEIGHTS, shipped_path
from scan4mc.training.background import rank_metrics
from scan4mc.training.background.stretches import MOUSE
from scan4mc.training.fast.corpus import Corpus
from scan4mc.training.fast.mouse import mouse_corpus, mouse_network
from scan4mc.training.fast.recipe import pretrain, species_network
from scan4mc.training.fast.shipped import pooled_model, species_model
from scan4mc.training.fitting.published import published_model

_PRETRAINED_SPECIES = [name for name in NAMED_SPECIES if name != MOUSE]
_META_BACKGROUND_WINDOWS = 200_000


def fast_models(species: Sequence[str]) -> Iterator[Model]:
    for name, corpus, network in _species_networks(species, validate=False):
        yield species_model(corpus, network, name)
    if POOLED in species:
        yield pooled_model(Corpus.load())


def meta_models(species: Sequence[str]) -> Iterator[Model]:
    for name in species:
        if name in CHEN_SPECIES:
            yield published_model(
                meta_4mcpred.METHOD, name, background_count=_META_BACKGROUND_WINDOWS, progress=True
            )


def validate_fast(species: Sequence[str]) -> None:
    for name, corpus, network in _species_networks(species, validate=True):
        print(name, rank_metrics(*map(network.logits, corpus.held_back[name])), flush=True)


def _species_networks(
    species: Sequence[str], *, validate: bool
) -> Iterator[tuple[str, Corpus, FloatNetwork]]:
    """Mouse comes last, since it learns from the others' networks: those just rebuilt, or else shipped."""
    rebuilt: dict[str, Scorer] = {}
    if pretrained := [name for name in _PRETRAINED_SPECIES if name in species]:
        corpus = Corpus.load(validate=validate)
        teachers = pretrain(corpus, progress=True)
        for name in pretrained:
            network = species_network(corpus, teachers, name)
            rebuilt[name] = quantise(network)
            yield name, corpus, network
    if MOUSE in species:
        others = [
            rebuilt.get(name) or Model.load(shipped_path(DEFAULT_METHOD, name)).scorer
            for name in _PRETRAINED_SPECIES
        ]
        corpus = mouse_corpus(validate=validate)
        yield MOUSE, corpus, mouse_network(corpus.training[MOUSE], others)


def main(argv: Sequence[str] | None = None) -> None:
    builders = {DEFAULT_METHOD: fast_models, meta_4mcpred.METHOD.name: meta_models}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", action="append", choices=builders, help="default: both")
    parser.add_argument("--species", action="append", choices=SPECIES, help="default: all")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=WEIGHTS,
        metavar="FOLDER",
        help="default: the package's own weights",
    )
    parser.add_argument(
        "--validate",
        action="store_true",
        help="write nothing, and measure the `fast` recipe on a fifth of the training sites",
    )
    args = parser.parse_args(argv)
    species = args.species or list(SPECIES)
    if args.validate:
        validate_fast(species)
        return
    for method in args.method or builders:
        for model in builders[method](species):
            path = args.output / shipped_path(method, str(model.info.species)).relative_to(WEIGHTS)
            path.parent.mkdir(parents=True, exist_ok=True)
            model.save(path)
            print(f"Wrote {method}/{path.name}", flush=True)


if __name__ == "__main__":
    main()
