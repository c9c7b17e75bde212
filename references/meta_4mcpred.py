"""A fitted Meta-4mCpred, scored by scikit-learn alone."""

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel

from scan4mc.encodings import ENCODINGS
from scan4mc.training.fitting.nodes import held_out_values
from scan4mc.training.fitting.svm import PlattSvm


class PlainMeta:
    """Every learner reads the paper's own columns, with all 240 of DPCP and all 704 of TPCP.

    The SVMs were fitted on precomputed kernels. With `refit`, each is fitted again as the usual
    SVC(kernel="rbf"), which is the same machine to within the solver's tolerance.
    """

    def __init__(self, fitter, recipe, *, refit=False):
        self.labels, self.refit = fitter.labels, refit
        self.bases = [(part.inputs, self._base(fitter, part)) for part in recipe.inputs]
        stack = fitter.fit(recipe)
        self.stack = self._svm(stack.estimator, held_out_values(stack.inputs))

    def probabilities(self, windows):
        """A column for each base model."""
        needed = {name for names, _ in self.bases for name in names}
        encoded = {name: ENCODINGS[name].encode(windows) for name in needed}
        columns = [predict(np.hstack([encoded[name] for name in names])) for names, predict in self.bases]
        return np.column_stack(columns)

    def score(self, windows):
        return self.stack(self.probabilities(windows))

    def _base(self, fitter, part):
        estimator = fitter.fit(part).estimator
        if isinstance(estimator, PlattSvm):
            training = np.hstack([ENCODINGS[name].encode(fitter.windows) for name in part.inputs])
            return self._svm(estimator, training)
        return lambda features: estimator.predict_proba(features)[:, 1]

    def _svm(self, svm, training):
        training = training.astype(np.float64)
        svc = svm.svc
        if self.refit:
            svc = clone(svc).set_params(kernel="rbf", gamma=svm.gamma).fit(training, self.labels)

        def predict(features):
            inputs = features if self.refit else rbf_kernel(features.astype(float), training, gamma=svm.gamma)
            return expit(svm.slope * svc.decision_function(inputs) + svm.intercept)

        return predict
