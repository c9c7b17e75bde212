"""The parts that methods are declared with. They are pure data; `training.fitting` fits them.

For example, `Fit(Svm(), ("rfhc",))` is an SVM on one encoding, and `Blend((a, b))` averages two such parts.

The tuple fields of an SVM or of trees are grids, cheapest value first. Every combination is
cross-validated inside the training set, unless tuned settings name one.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, Literal

Settings = dict[str, Any]
"""One value from each of a learner's grids."""


@dataclass(frozen=True)
class Svm:
    """An RBF support vector machine with Platt scaling."""

    kept: tuple[float, ...] = (1,)
    """The shares of the ranked columns that forward search tries."""
    gamma: tuple[float, ...] = (0.25, 1)
    """The kernel's gamma, in units of 1 / (the summed variance of the columns)."""
    cost: tuple[float, ...] = (1,)
    ranking: Literal["f-score", "boosting"] | None = None
    ranked: int | None = None
    """How many of the best-ranked columns enter the forward search. By default they all do."""
    scaled: bool = False
    """Whether each column is first scaled to a range of 1."""
    centres: int = 128
    """At most this many learned centres replace the support vectors, unless the exact model is asked for."""


@dataclass(frozen=True)
class Trees:
    """An ensemble of decision trees. The settings have the names that Manavalan et al. 2019 use."""

    ntree: tuple[int, ...] = (100,)
    mtry: tuple[float, ...] = (1,)
    """The number of columns tried at a split, in units of the square root of their number."""
    nsplit: tuple[int, ...] = (10,)
    """The fewest windows in a node that is split."""


@dataclass(frozen=True)
class RandomForest(Trees):
    pass


@dataclass(frozen=True)
class ExtraTrees(Trees):
    pass


@dataclass(frozen=True)
class Boosting(Trees):
    depth: int = 4
    rate: float = 0.15


@dataclass(frozen=True)
class Conv:
    """A convolution with stride 1 and no padding, then ReLU."""

    filters: int
    width: int


@dataclass(frozen=True)
class MaxPool:
    width: int


@dataclass(frozen=True)
class BiLstm:
    """An LSTM in each direction, with every step kept."""

    units: int


@dataclass(frozen=True)
class Dense:
    units: int
    activation: Literal["relu", "tanh"]


@dataclass(frozen=True)
class Dropout:
    rate: float


Layer = Conv | MaxPool | BiLstm | Dense | Dropout


@dataclass(frozen=True)
class NetworkRecipe:
    """These layers, then one sigmoid unit. The input's columns are read as positions x channels."""

    layers: tuple[Layer, ...]
    channels: int = 1
    epochs: int = 10
    batch: int = 128
    learning_rate: float = 1e-3
    weight_decay: float = 0


Learner = Svm | Trees | NetworkRecipe


@dataclass(frozen=True)
class Fit:
    """A learner and its inputs. Where those are other parts, it is stacked on their held-out values."""

    learner: Learner
    inputs: tuple["RecipeInput", ...]
    name: str | None = None
    """The name under which its tuned settings are stored, if it has any."""


@dataclass(frozen=True)
class Iterate:
    """Iterative features: a learner's probability joins its own inputs, for as long as that helps."""

    learner: Learner
    inputs: tuple["RecipeInput", ...]
    max_rounds: int


@dataclass(frozen=True)
class Blend:
    """A weighted mean, with weights from non-negative regression on held-out probabilities."""

    inputs: tuple["RecipeInput", ...]


@dataclass(frozen=True)
class Vote:
    """The median probability, which is over 0.5 when most of the inputs are."""

    inputs: tuple["RecipeInput", ...]


Recipe = Fit | Iterate | Blend | Vote
RecipeInput = str | Recipe
"""An input is the name of an encoding, or another part."""


def candidates(learner: Svm | Trees) -> list[Settings]:
    """Every combination of a learner's grids, cheapest first."""
    values = {field.name: getattr(learner, field.name) for field in fields(learner)}
    grids = {name: grid for name, grid in values.items() if isinstance(grid, tuple)}
    return [dict(zip(grids, choice, strict=True)) for choice in itertools.product(*grids.values())]


def walk(part: RecipeInput) -> Iterator[RecipeInput]:
    """A part and everything under it, inputs first. A shared part comes up each time that it is used."""
    if not isinstance(part, str):
        for source in part.inputs:
            yield from walk(source)
    yield part
