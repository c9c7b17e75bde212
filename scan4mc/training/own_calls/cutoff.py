"""Choosing the lowest score that is a call, on the blocks that are set aside for it."""

import numpy as np
from scipy.special import expit, logit

from scan4mc.training.tally import Tally

_F1_TOLERANCE = 0.01
# Without a limit, the best F1 of a model that has learned little comes from calling much of the genome.
_MOST_CALLS_PER_POSITIVE = 10
_SCORE_RANGE = (1e-7, 1 - 1e-7)


def best_f1_cutoff(scores: Tally) -> float:
    """The middle of the widest gap between scores, in log odds, among the cut-offs of nearly the best F1.

    The best F1 alone sits on the last tuning site, and would miss any new site that scores a little lower.
    """
    if len(scores.scores) == 1:
        return 1.0
    hits, called = scores.sites.cumsum(), (scores.sites + scores.others).cumsum()
    f1 = (2 * hits / (hits[-1] + called))[:-1]
    f1[1:][called[1:-1] > _MOST_CALLS_PER_POSITIVE * hits[-1]] = -1
    log_odds = logit(scores.scores.clip(*_SCORE_RANGE))
    gaps = np.where(f1 >= f1.max() * (1 - _F1_TOLERANCE), -np.diff(log_odds), -1)
    above = gaps.argmax()
    middle = np.float32(expit(log_odds[above : above + 2].mean()))
    # Between neighbouring floats, the middle rounds to one of them.
    return float(
        middle if scores.scores[above + 1] < middle <= scores.scores[above] else scores.scores[above]
    )
