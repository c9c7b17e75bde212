"""A fitted Meta-4mCpred, scored by scikit-learn alone: the reference for agreement and for speed."""

import numpy as np
from scipy.special import expit
from sklearn.base import clone
from sklearn.metrics.pairwise import rbf_kernel

from scan4mc.encodings import ENCODINGS
from scan4mc.methods.meta_4mcpred import RECIPE
from scan4mc.training.fitting.features import plain_form
from scan4mc.training.fitting.nodes import held_out_values
from scan4mc.training.fitting.svm import PlattSvm


class PlainMeta:
    """SVMs read the paper's full DPCP and TPCP columns, not the k-mers that stand for them when compiled.

    They were fitted on precomputed kernels. With `refit`, each is fitted again as the usual
    SVC(kernel="rbf"), which is the same machine to within the solver's tolerance.
    """

    def __init__(self, fitter, *, refit=False):
        self.labels, self.refit = fitter.labels, refit
        self.bases = [self._base(fitter, part) for part in RECIPE.inputs]
        stack = fitter.fit(RECIPE)
        self.stack = self._svm(stack.estimator, held_out_values(stack.inputs))

    def score(self, windows):
        encoded = {
            name: ENCODINGS[name].encode(windows) for name in {n for names, _ in self.bases for n in names}
        }
        columns = [predict(np.hstack([encoded[name] for name in names])) for names, predict in self.bases]
        return self.stack(np.column_stack(columns))

    def _base(self, fitter, part):
        estimator = fitter.fit(part).estimator
        if isinstance(estimator, PlattSvm):
            training = np.hstack([ENCODINGS[name].encode(fitter.windows) for name in part.inputs])
            return part.inputs, self._svm(estimator, training)
        return [plain_form(name)[0] for name in part.inputs], lambda x: estimator.predict_proba(x)[:, 1]

    def _svm(self, svm, training):
        training = training.astype(np.float64)
        svc = svm.svc
        if self.refit:
            svc = clone(svc).set_params(kernel="rbf", gamma=svm.gamma).fit(training, self.labels)

        def predict(features):
            inputs = features if self.refit else rbf_kernel(features.astype(float), training, gamma=svm.gamma)
            return expit(svm.slope * svc.decision_function(inputs) + svm.intercept)

        return predict
