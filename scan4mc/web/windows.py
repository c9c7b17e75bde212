"""The answer for a list of windows: a row for each, with its verdict or with why it has none."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scan4mc.core.alphabet import window_problem
from scan4mc.core.tsv import write_table
from scan4mc.models.info import PAPERS_CUTOFF
from scan4mc.models.model import Model
from scan4mc.web.bare_text import Record

SHOWN_WINDOWS = 1000

_COLUMNS = ("id", "score", "pvalue", "call", "paper_call", "window", "problem")


class Verdict(NamedTuple):
    name: str
    letters: str
    problem: str | None
    score: np.float32 | None = None
    pvalue: np.float32 | None = None

    def reaches(self, cutoff: float) -> bool | None:
        return None if self.score is None else bool(self.score >= cutoff)


def judge_windows(windows: Sequence[Record], model: Model) -> list[Verdict]:
    """The verdicts are in the order of the windows."""
    verdicts = [
        Verdict(name or str(number), letters.upper(), window_problem(letters.upper()))
        for number, (name, letters) in enumerate(windows, 1)
    ]
    sound = [index for index, verdict in enumerate(verdicts) if verdict.problem is None]
    scores = model.score([verdicts[index].letters for index in sound])
    for index, score, pvalue in zip(sound, scores, model.pvalue(scores), strict=True):
        verdicts[index] = verdicts[index]._replace(score=score, pvalue=pvalue)
    return verdicts


def write_verdicts(path: Path, verdicts: Sequence[Verdict], cutoff: float) -> None:
    rows = (
        (
            row.name,
            row.score,
            row.pvalue,
            row.reaches(cutoff),
            row.reaches(PAPERS_CUTOFF),
            row.letters,
            row.problem,
        )
        for row in verdicts
    )
    write_table(path, _COLUMNS, rows)
