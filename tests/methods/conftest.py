import functools

import numpy as np
import pytest

from scan4mc.models.info import ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.training.fitting import fit_scorer
from tests.encodings.samples import labelled_windows, random_windows
from tests.methods.small import small_methods


@pytest.fixture(scope="session")
def training():
    return labelled_windows(160)


@pytest.fixture(scope="session")
def fitted(training):
    """A method's model by name, fitted once for all the tests."""

    @functools.cache
    def fit(name, exact=False):
        windows, labels = training
        if name == "4mcdeep-cbi":
            # Its last stage learns from a sixth of the windows, and its KNN looks at the nearest 200.
            windows, labels = map(np.concatenate, zip(training, labelled_windows(800, seed=20), strict=True))
        with small_methods():
            scorer = fit_scorer(name, windows, labels, exact=exact)
        background = PValueTable.from_background(scorer.score(random_windows(100, seed=8)))
        return Model(scorer, background, ModelInfo(name, None, "", ""))

    return fit
