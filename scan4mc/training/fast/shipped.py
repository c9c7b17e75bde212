"""From a trained network to a shipped model: quantised, with its p-values and its test figures."""

import numpy as np

from scan4mc.core.alphabet import Windows
from scan4mc.core.species import NAMED_SPECIES, POOLED
from scan4mc.models.info import CALL_PVALUE, DEFAULT_METHOD, ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.quantise import FloatNetwork, quantise
from scan4mc.training.background import (
    describe_background,
    describe_test,
    is_simulated,
    measure_on_background,
    stated_metrics,
)
from scan4mc.training.background.stretches import MOUSE
from scan4mc.training.fast.corpus import REAL_STAND_INS, Corpus
from scan4mc.training.fast.recipe import SEED, pooled_network

# The species that are left out of `pooled` together. A species leaves with those that lend or borrow its
# background, and the two Geobacteraceae leave together, since one would stand in for the other.
POOLED_FOLDS = (
    ("e_coli", "tolypocladium", "d_melanogaster"),
    ("a_thaliana", "f_vesca", "r_chinensis", "c_equisetifolia"),
    ("g_subterraneus", "g_pickeringii", "m_musculus"),
    ("c_elegans", "s_cerevisiae"),
)

_POOLED_CALIBRATION = 25_000
_PROVENANCE = {"known_sites": list(NAMED_SPECIES), "seed": SEED}


def species_model(corpus: Corpus, network: FloatNetwork, species: str) -> Model:
    scorer, background = quantise(network), corpus.held_back[species].background
    table = PValueTable.from_background(scorer.score(background))
    found = measure_on_background(scorer.score, species, call_score=table.min_score(CALL_PVALUE))
    info = ModelInfo(
        method=DEFAULT_METHOD,
        species=species,
        training_data=_describe_training(corpus, species),
        background=f"{len(background):,} cytosines: {describe_background(species)}",
        metrics={
            **stated_metrics(found),
            "auc_before_quantising": measure_on_background(network.logits, species)["auc"],
        },
        measured_on=f"{describe_test(found)} (simulated)" if is_simulated(species) else describe_test(found),
        provenance=_PROVENANCE,
    )
    return Model(scorer, table, info)


def _describe_training(corpus: Corpus, species: str) -> str:
    text = f"{len(corpus.training[species].sites):,} SMRT sites against its background"
    if species == MOUSE:
        return f"{text}, with the scores of the other species' models as features"
    if species in REAL_STAND_INS:
        text += f" and that of {REAL_STAND_INS[species]}"
    return f"{text}, after pre-training on twelve species"


def left_out_figures(corpus: Corpus, fold: tuple[str, ...]) -> dict[str, dict[str, float]]:
    """Train the pooled network without these species, and measure it on each of them."""
    scorer = quantise(pooled_network(corpus, fold))
    table = PValueTable.from_background(scorer.score(_equal_backgrounds(corpus, fold)))
    call_score = table.min_score(CALL_PVALUE)
    return {name: measure_on_background(scorer.score, name, call_score=call_score) for name in fold}


def pooled_model(corpus: Corpus) -> Model:
    """It learns from every species, so its figures are those of the same recipe with some left out."""
    left_out: dict[str, dict[str, float]] = {}
    for fold in POOLED_FOLDS:
        left_out |= left_out_figures(corpus, fold)
    stated = [stated_metrics(found) for found in left_out.values()]
    scorer = quantise(pooled_network(corpus))
    site_count = sum(len(examples.sites) for examples in corpus.training.values())
    info = ModelInfo(
        method=DEFAULT_METHOD,
        species=POOLED,
        training_data=f"{site_count:,} SMRT sites of twelve species, each against its own background",
        background="the twelve species' backgrounds in equal parts, four of them simulated",
        metrics={name: float(np.mean([metrics[name] for metrics in stated])) for name in stated[0]},
        measured_on="twelve species left out of training in turn, on average (four on simulated background)",
        provenance={**_PROVENANCE, "left_out": left_out},
    )
    return Model(scorer, PValueTable.from_background(scorer.score(_equal_backgrounds(corpus))), info)


def _equal_backgrounds(corpus: Corpus, left_out: tuple[str, ...] = ()) -> Windows:
    """The same number of windows from each species. A small background is repeated to reach it."""
    parts = [examples.background for name, examples in corpus.held_back.items() if name not in left_out]
    return np.concatenate([part[np.arange(_POOLED_CALIBRATION) % len(part)] for part in parts])
