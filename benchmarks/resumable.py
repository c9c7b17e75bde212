"""Results that are computed once, so that a long benchmark can be stopped and started again."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from benchmarks.common import RESULTS
from scan4mc.core.files import staged
from scan4mc.methods import Method
from scan4mc.training.datasets import load_dataset
from scan4mc.training.first_use import model_key
from scan4mc.training.fitting import fit_scorer


def remembered(name: str, compute: Callable[[], Any]) -> Any:
    """Put everything that the result depends on in its name."""
    path = RESULTS / "methods" / f"{name}.json"
    if not path.exists():
        result = json.dumps(compute())
        path.parent.mkdir(parents=True, exist_ok=True)
        with staged(path) as draft:
            draft.write_text(result)
    return json.loads(path.read_text())


def cross_validated(method: Method, species: str, folds: int) -> tuple[np.ndarray, np.ndarray]:
    """The labels of a method's training set, and scores from exact models that are fitted fold by fold."""
    windows, labels = load_dataset(*method.training_sets(species))
    scores = np.empty(len(labels))
    splits = StratifiedKFold(folds, shuffle=True, random_state=1).split(windows, labels)
    for fold, (train, test) in enumerate(splits, 1):

        def score_fold(train=train, test=test):
            scorer = fit_scorer(method.name, windows[train], labels[train], species=species, exact=True)
            return scorer.score(windows[test]).tolist()

        scores[test] = remembered(f"{model_key(method, species)}.fold-{fold}-of-{folds}", score_fold)
    return labels, scores
