"""The published methods at a size that tests can afford."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from scan4mc.methods import METHODS
from scan4mc.training.fitting import ranking, trees

PUBLISHED = [name for name, method in METHODS.items() if method.recipe]


@contextmanager
def small_methods():
    """Ensembles get a twentieth of their trees, and 4mcDeep-CBI one of its eight like networks.

    iEC4mC-SVM ranks its columns with a tenth of its trees. Trees, and JAX's compiling of each network, are
    nearly all of the time that fitting takes.
    """
    full_size, cbi = trees._ensemble, METHODS["4mcdeep-cbi"]
    readers = tuple(part for part in cbi.recipe.inputs if part.inputs == ("knn",))

    def small_ensemble(learner, settings, task):
        return full_size(learner, settings | {"ntree": max(settings["ntree"] // 20, 2)}, task)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(trees, "_ensemble", small_ensemble)
        patch.setattr(ranking, "_RANKING_TREES", 10)
        patch.setitem(METHODS, cbi.name, replace(cbi, recipe=replace(cbi.recipe, inputs=readers)))
        yield
