import functools

import pytest

from scan4mc.training.fitting import fit_scorer
from tests.encodings.samples import labelled_windows


@pytest.fixture(scope="session")
def training():
    return labelled_windows(160)


@pytest.fixture(scope="session")
def fitted(training):
    """A method's scorer by name, fitted once for all the tests."""
    return functools.cache(lambda name: fit_scorer(name, *training))
