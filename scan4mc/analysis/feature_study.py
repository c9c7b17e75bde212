"""Meta-4mCpred's study of its features: 14 sets by 6 classifiers, and t-SNE of its 56 probabilities."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import AdaBoostClassifier
from sklearn.manifold import TSNE
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from scan4mc.analysis.labelled_sets import Data, load_labelled
from scan4mc.analysis.metrics import classification_metrics
from scan4mc.core.errors import InputError
from scan4mc.core.runtime import progress_bar
from scan4mc.encodings import Features
from scan4mc.encodings.transformers import WindowEncoder
from scan4mc.methods.meta_4mcpred import BASE_MODELS, FEATURE_SETS, METHOD
from scan4mc.training.fitting import held_out_inputs
from scan4mc.training.fitting.task import INNER_FOLDS
from scan4mc.training.tally import Metrics

MAX_WINDOWS = 2000
MIN_PER_CLASS = 25
LEARNED = "56 probabilities"
_EMBEDDED_SETS = ("F6", "F7", "F8", "F9", "F10")
"""The feature sets that the paper draws beside the probabilities."""


class FeatureStudy:
    """It uses as many sites as non-sites, at most 2,000 in all. No label enters its own window's scores."""

    def __init__(self, data: Data, *, seed: int = 0, progress: bool = False) -> None:
        self.data = load_labelled(data).balanced_sample(MAX_WINDOWS, seed)
        if len(self.data.labels) < 2 * MIN_PER_CLASS:
            raise InputError(
                f"the grid and t-SNE need {MIN_PER_CLASS} distinct windows of each class", self.data.name
            )
        self._seed, self._progress = seed, progress

    @cached_property
    def probabilities(self) -> dict[str, NDArray[np.float32]]:
        """What Meta-4mCpred's last stage is trained on, by names such as F6/SVM."""
        windows, labels, species = self.data.windows, self.data.labels, self.data.species
        values = held_out_inputs(
            METHOD.name, windows, labels, species=species, seed=self._seed, progress=self._progress
        )
        return dict(zip(BASE_MODELS, values.T, strict=True))

    def _features(self, feature_set: str) -> Features:
        return WindowEncoder(FEATURE_SETS[feature_set]).fit_transform(self.data.windows)

    @cached_property
    def grid(self) -> dict[str, dict[str, Metrics]]:
        """The metrics of each feature set with each classifier: the method's four, AdaBoost and k-NN."""
        stump = DecisionTreeClassifier(max_depth=1, max_features="sqrt")
        others = {
            "AB": AdaBoostClassifier(stump, n_estimators=50, random_state=self._seed),
            "KNN": KNeighborsClassifier(15),
        }
        folds = StratifiedKFold(INNER_FOLDS, shuffle=True, random_state=self._seed)
        labels, known, grid = self.data.labels, self.probabilities, {}
        with progress_bar(len(FEATURE_SETS), "AdaBoost and k-NN", show=self._progress, unit="set") as bar:
            for name in FEATURE_SETS:
                features = self._features(name)
                scores = {key.split("/")[1]: known[key] for key in known if key.startswith(f"{name}/")}
                for kind, classifier in others.items():
                    scores[kind] = cross_val_predict(
                        classifier, features, labels, cv=folds, method="predict_proba"
                    )[:, 1]
                grid[name] = {kind: classification_metrics(labels, values) for kind, values in scores.items()}
                bar.update()
        return grid

    @cached_property
    def embeddings(self) -> dict[str, NDArray[np.float32]]:
        """Two t-SNE coordinates for each window, in five feature sets and then in the probabilities."""
        spaces = {" + ".join(FEATURE_SETS[name]).upper(): self._features(name) for name in _EMBEDDED_SETS}
        spaces[LEARNED] = np.column_stack(list(self.probabilities.values()))
        points = {}
        with progress_bar(len(spaces), "t-SNE", show=self._progress, unit="map") as bar:
            for title, features in spaces.items():
                points[title] = TSNE(perplexity=30, max_iter=500, random_state=self._seed).fit_transform(
                    features
                )
                bar.update()
        return points
