"""Ranking columns for forward search, best first."""

import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

from scan4mc.encodings import Features
from scan4mc.encodings.labels import Labels
from scan4mc.training.fitting.task import Indices

_RANKING_TREES = 100


def by_f_score(features: Features, labels: Labels, seed: int) -> Indices:
    """Rank by the F-score of Chen and Lin 2006, which with equal classes ranks as the ANOVA F does."""
    sites, others = features[labels], features[~labels]
    spread = sites.var(axis=0) + others.var(axis=0)
    scores = (sites.mean(axis=0) - others.mean(axis=0)) ** 2 / np.maximum(spread, 1e-12)
    return np.argsort(-scores, kind="stable")


def by_boosting(features: Features, labels: Labels, seed: int) -> Indices:
    """Rank by the gain that each column brings to gradient-boosted trees."""
    booster = GradientBoostingClassifier(
        n_estimators=_RANKING_TREES, max_depth=4, max_features=0.1, min_samples_leaf=5, random_state=seed
    )
    gains = booster.fit(np.asfortranarray(features), labels).feature_importances_
    return np.argsort(-gains, kind="stable")


RANKINGS = {"f-score": by_f_score, "boosting": by_boosting}
