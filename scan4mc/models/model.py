"""A scorer with its p-value table and its description."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import Scores, Windows, as_windows
from scan4mc.core.checks import require
from scan4mc.core.files import StrPath
from scan4mc.models.file import checksum_of, damage_errors, read_content, write_content
from scan4mc.models.info import CALL_PVALUE, ModelInfo
from scan4mc.models.kinds import scorer_from_tree, scorer_to_tree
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

    def score(self, windows: Iterable[str] | str | Windows) -> Scores:
        """The probability at even odds for each 41-base window with a C at its centre."""
        checked = as_windows(windows)
        scores = np.empty(len(checked), np.float32)
        for start in range(0, len(checked), _WINDOWS_PER_BATCH):
            batch = slice(start, start + _WINDOWS_PER_BATCH)
            scores[batch] = self.scorer.score(checked[batch])
        return scores

    def pvalue(self, scores: Scores) -> NDArray[np.float32]:
        """The share of background cytosines that score at least as high."""
        return self.background.pvalues(scores)

    def is_call(self, scores: Scores) -> NDArray[np.bool_]:
        return np.asarray(scores, np.float32) >= self.call_score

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
            background = PValueTable(**content["background"])
            return cls(scorer_from_tree(content["scorer"]), background, ModelInfo(**content["info"]))

    def _content(self) -> dict[str, Any]:
        return {
            "info": asdict(self.info),
            "background": {"scores": self.background.scores, "shares": self.background.shares},
            "scorer": scorer_to_tree(self.scorer),
        }
