"""Rebuilds the shipped models from the public data: `python -m scan4mc.training.rebuild`"""

import argparse
from collections.abc import Iterator, Sequence

from scan4mc.core.species import NAMED_SPECIES, POOLED, SPECIES
from scan4mc.methods import meta_4mcpred
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.models.model import Model
from scan4mc.models.shipped import shipped_path
from scan4mc.training.background import rank_metrics
from scan4mc.training.fast.corpus import Corpus
from scan4mc.training.fast.recipe import pretrain, species_network
from scan4mc.training.fast.shipped import pooled_model, species_model
from scan4mc.training.fitting.published import published_model


def fast_models(species: Sequence[str]) -> Iterator[Model]:
    corpus = Corpus.load()
    if named := [name for name in species if name != POOLED]:
        teachers = pretrain(corpus, progress=True)
        for name in named:
            yield species_model(corpus, species_network(corpus, teachers, name), name)
    if POOLED in species:
        yield pooled_model(corpus)


def meta_models(species: Sequence[str]) -> Iterator[Model]:
    for name in species:
        if name in CHEN_SPECIES:
            yield published_model(meta_4mcpred.METHOD, name, background_count=200_000, progress=True)


def validate_fast(species: Sequence[str]) -> None:
    corpus = Corpus.load(validate=True)
    teachers = pretrain(corpus, progress=True)
    for name in species:
        if name in NAMED_SPECIES:
            network = species_network(corpus, teachers, name)
            print(name, rank_metrics(*map(network.logits, corpus.held_back[name])), flush=True)


def main() -> None:
    builders = {DEFAULT_METHOD: fast_models, meta_4mcpred.METHOD.name: meta_models}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", action="append", choices=builders, help="default: both")
    parser.add_argument("--species", action="append", choices=SPECIES, help="default: all")
    parser.add_argument(
        "--validate",
        action="store_true",
        help="write nothing, and measure the `fast` recipe on a fifth of the training sites",
    )
    args = parser.parse_args()
    species = args.species or list(SPECIES)
    if args.validate:
        validate_fast(species)
        return
    for method in args.method or builders:
        for model in builders[method](species):
            path = shipped_path(method, str(model.info.species))
            path.parent.mkdir(exist_ok=True)
            model.save(path)
            print(f"Wrote {method}/{path.name}", flush=True)


if __name__ == "__main__":
    main()
