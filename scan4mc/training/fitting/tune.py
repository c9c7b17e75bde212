"""Tunes Meta-4mCpred on the Chen sets and rewrites methods/tuned.json.

Run as `python -m scan4mc.training.fitting.tune`. No other data set is read.
"""

import json
from collections.abc import Mapping

import numpy as np

from scan4mc.core.files import staged
from scan4mc.core.runtime import progress_bar
from scan4mc.methods.meta_4mcpred import RECIPE
from scan4mc.methods.method import CHEN_SPECIES
from scan4mc.methods.parts import Fit, NetworkRecipe, Recipe, Settings, candidates, walk
from scan4mc.methods.tuned import ANY_SPECIES, TUNED_FILE
from scan4mc.training.datasets import Labelled, load_dataset
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.task import cheapest_of_the_best


def tune(
    recipe: Recipe, sets: Mapping[str, Labelled], *, progress: bool = False
) -> dict[str, dict[str, Settings]]:
    """For each named part, its settings for each species and those that are best on average."""
    named = {part.name: part for part in walk(recipe) if isinstance(part, Fit) and part.name}
    options = {name: _candidates(part) for name, part in named.items()}
    aucs: dict[str, dict[str, list[float]]] = {name: {} for name in named}
    with progress_bar(len(sets) * len(named), "Tuning", show=progress) as bar:
        for species, (windows, labels) in sets.items():
            fitter = Fitter(windows, labels, {}, on_fitted=bar.update)
            for name, part in named.items():
                # A part with one candidate has no AUCs, and any number will choose that one.
                aucs[name][species] = list(fitter.fit(part).aucs) or [0.0]
    table = {}
    for name, by_species in aucs.items():
        by_species[ANY_SPECIES] = np.mean(list(by_species.values()), axis=0).tolist()
        table[name] = {key: options[name][cheapest_of_the_best(row)] for key, row in by_species.items()}
    return table


def _candidates(part: Fit) -> list[Settings]:
    assert not isinstance(part.learner, NetworkRecipe), "a network has no grids"
    return candidates(part.learner)


def main() -> None:
    table = tune(
        RECIPE, {species: load_dataset(f"chen/{species}") for species in CHEN_SPECIES}, progress=True
    )
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(settings)}" for name, settings in table.items())
    with staged(TUNED_FILE) as draft:
        draft.write_text(f"{{\n{lines}\n}}\n", "utf-8")


if __name__ == "__main__":
    main()
