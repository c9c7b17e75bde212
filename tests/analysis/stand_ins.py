"""Small models whose scores are known, and the tables that the commands print."""

import csv

import numpy as np

from scan4mc.core.alphabet import FLANK, A
from scan4mc.models.info import ModelInfo
from scan4mc.models.model import Model
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.quantise import FloatNetwork, quantise
from tests.encodings.samples import random_windows

PLANTED = (-6, -5, -4, -3)


def counting_model(positions=PLANTED, **info):
    """It calls a window that has A at over half of these positions."""
    tables, hidden, output = np.zeros((len(positions), 4, 32)), np.zeros((32, 16)), np.zeros(16)
    tables[:, A, 0] = hidden[0, 0] = output[0] = 1
    bias = -0.25 - len(positions) / 2
    scorer = quantise(
        FloatNetwork(1, FLANK + np.array(positions), tables, hidden, np.zeros(16), output, bias)
    )
    background = PValueTable.from_background(scorer.score(random_windows(2000, seed=99)))
    return Model(scorer, background, ModelInfo("fast", None, "synthetic", "synthetic", **info))


def saved(model, path):
    model.save(path)
    return path


def table_of(outcome):
    assert outcome.status == 0, outcome.stderr
    return list(csv.DictReader(outcome.stdout.splitlines(), delimiter="\t"))
