"""A scorer with its p-value table and its description."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.alphabet import Scores, Windows, as_windows
from scan4mc.core.checks import require
from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.models.file import checksum_of, damage_errors, read_content, write_content
from scan4mc.models.info import CALL_PVALUE, ModelInfo
from scan4mc.models.kinds import scorer_from_tree, scorer_to_tree
from scan4mc.models.motifs import MotifEntry, MotifScorer
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.scorer import Scorer

_WINDOWS_PER_BATCH = 4096


@dataclass(frozen=True, eq=False)
class Model:
    scorer: Scorer
    background: PValueTable
    info: ModelInfo

    def __post_init__(self) -> None:
        require(self.info.cutoff is None or 0 <= self.info.cutoff <= 1, "its cut-off is not a score")
        if self.motifs is None:
            require(len(self.modifications) == 1, "a model of windows scores one modification")
        else:
            called = {entry.motif.modification for entry in self.motifs}
            require(
                called <= set(self.modifications), "it has motifs of a modification that it does not list"
            )

    def score(self, windows: Iterable[str] | str | Windows) -> Scores:
        """The probability at even odds for each 41-base window with the modified base at its centre."""
        checked = as_windows(windows, self.bases)
        scores = np.empty(len(checked), np.float32)
        for start in range(0, len(checked), _WINDOWS_PER_BATCH):
            batch = slice(start, start + _WINDOWS_PER_BATCH)
            scores[batch] = self.scorer.score(checked[batch])
        return scores

    def pvalue(self, scores: ArrayLike) -> NDArray[np.float32]:
        """The share of background cytosines that score at least as high."""
        checked = _checked_scores(scores)
        return self.background.pvalues(checked.ravel()).reshape(checked.shape)

    def is_call(self, scores: ArrayLike) -> NDArray[np.bool_]:
        return _checked_scores(scores) >= self.call_score

    @property
    def modifications(self) -> Sequence[str]:
        return self.info.modifications

    @property
    def bases(self) -> str:
        """The letters that it scores: "C", "A" or "AC"."""
        return "".join(sorted({MODIFICATIONS[name].base for name in self.modifications}))

    @property
    def motifs(self) -> tuple[MotifEntry, ...] | None:
        """The motifs that it calls, or None for a model that scores windows."""
        return self.scorer.entries if isinstance(self.scorer, MotifScorer) else None

    def min_score_for(self, max_pvalue: float) -> np.float32:
        """The lowest score that a limit on the p-value selects. No limit drops a motif's site."""
        return self.call_score if self.motifs is not None else self.background.min_score(max_pvalue)

    @cached_property
    def call_score(self) -> np.float32:
        """The lowest score that is a call."""
        if self.info.cutoff is not None:
            return np.float32(self.info.cutoff)
        return self.background.min_score(CALL_PVALUE)

    @cached_property
    def checksum(self) -> str:
        return checksum_of(self._content())

    def save(self, path: StrPath) -> None:
        write_content(path, self._content())

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with damage_errors(path):
            content = read_content(path)
            require("scorer" in content, "it scores no sites. A refitted classifier goes to --enzyme-model")
            background = PValueTable(**content["background"])
            return cls(scorer_from_tree(content["scorer"]), background, ModelInfo(**content["info"]))

    def _content(self) -> dict[str, Any]:
        return {
            "info": self.info.to_tree(),
            "background": {"scores": self.background.scores, "shares": self.background.shares},
            "scorer": scorer_to_tree(self.scorer),
        }


def _checked_scores(scores: ArrayLike) -> Scores:
    try:
        checked = np.asarray(scores, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"scores are numbers from 0 to 1: {error}") from error
    if (outside := checked[~((checked >= 0) & (checked <= 1))]).size:
        raise InputError(f"scores are numbers from 0 to 1, and {outside[0]} is not")
    return checked
