"""What a method declares about itself."""

from dataclasses import dataclass, field
from typing import NamedTuple

from scan4mc.core.errors import InputError
from scan4mc.methods.parts import Recipe, walk

CHEN_SPECIES = ("c_elegans", "d_melanogaster", "a_thaliana", "e_coli", "g_subterraneus", "g_pickeringii")

MANY_PER_CLASS = 30_000
"""The limit on the training set of a method that has no SVM, whose memory would grow with its square."""

_USUAL_TRAINING_SETS = {
    **{species: f"chen/{species}" for species in CHEN_SPECIES},
    **{
        species: f"idna-ms/{species}/train"
        for species in ("f_vesca", "c_equisetifolia", "s_cerevisiae", "tolypocladium")
    },
    "m_musculus": "4mcpred-el/m_musculus/train",
    "r_chinensis": "rosa/r_chinensis/train",
}


class Reported(NamedTuple):
    """A published accuracy, and how to measure ours beside it."""

    accuracy: float | None
    """The figure in the comparison of Manavalan et al. 2020, if that lists one."""
    test_set: str | None = None
    """The data set that we test on, or None where the figure is cross-validated on the training set."""
    same_split: bool = True
    """This is False where the published split is not public, and ours stands in for it."""


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    title: str
    citation: str
    recipe: Recipe | None
    """How it is fitted. Only `fast` has none, since it has a trainer of its own."""
    published: str
    """What its authors describe."""
    chosen: str
    """What we chose where they are silent, and where we depart from them."""
    reported: dict[str, Reported] = field(default_factory=dict)
    """The published figure for each species that its paper covers."""
    own_training_sets: dict[str, str] = field(default_factory=dict)
    """The species for which its paper trains on another set than most papers do."""
    max_per_class: int = 4000
    """A class with more training windows than this is sampled down."""

    @property
    def needs_training_windows(self) -> bool:
        """Whether it scores a window by comparing it with the training windows, as the KNN encoding does."""
        return self.recipe is not None and "knn" in walk(self.recipe)

    def check_shareable(self, exact: bool) -> None:
        """Refuse to train a model that would hold the user's windows, unless they asked for the exact one."""
        if self.needs_training_windows and not exact:
            raise InputError(
                f"{self.name} compares each window with its training windows, so anyone with its model file "
                "could read yours. Add --exact (exact=True in Python) to train it anyway, or choose another "
                "method."
            )

    def training_sets(self, species: str) -> list[str]:
        """The published data sets to train on. `pooled` has every species' set."""
        sets = _USUAL_TRAINING_SETS | self.own_training_sets
        return [sets[species]] if species in sets else list(sets.values())


def cross_validated_on_chen(*accuracies: float) -> dict[str, Reported]:
    """Cross-validated figures on the Chen sets, given in the order of CHEN_SPECIES."""
    return {species: Reported(figure) for species, figure in zip(CHEN_SPECIES, accuracies, strict=True)}


def independent_of_chen(*accuracies: float) -> dict[str, Reported]:
    """Figures on the independent sets of Manavalan et al. 2019, in the order of CHEN_SPECIES."""
    figures = zip(CHEN_SPECIES, accuracies, strict=True)
    return {species: Reported(figure, f"manavalan/{species}") for species, figure in figures}
