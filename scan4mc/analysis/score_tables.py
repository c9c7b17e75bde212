"""Tables of windows and their scores, by which a model in any language enters a comparison."""

import math
import re
from dataclasses import dataclass

from scan4mc.core.alphabet import window_problem
from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, display_name, open_text
from scan4mc.core.tables import find_header, read_rows

_SPELLINGS = {
    "window": ("window", "sequence", "seq", "context"),
    "score": ("score", "probability", "prob", "prediction"),
}
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+([eE][+-]?\d+)?")
# A model that runs in batches may round the copies of one window differently.
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class ScoreTable:
    """A function of windows that looks their scores up, so the order of the rows does not matter."""

    source: str
    scores: dict[str, float]

    def __call__(self, windows: list[str]) -> list[float]:
        if missing := [window for window in windows if window not in self.scores]:
            raise InputError(
                f"has no score for {len(missing):,} of the {len(windows):,} windows to measure on, such as "
                f"{missing[0]}. `scan4mc datasets NAME -o FILE.tsv` writes the windows of a named set.",
                self.source,
            )
        return [self.scores[window] for window in windows]


def read_score_table(path: StrPath) -> ScoreTable:
    """Read a CSV or TSV file with the columns `window` and `score`. Other columns are ignored."""
    source = display_name(path)
    with open_text(path) as stream:
        rows = read_rows(stream, source)
    header = find_header(rows, _SPELLINGS, tuple(_SPELLINGS), source)
    if header is None:
        raise InputError("a table of scores needs a header with the columns `window` and `score`", source)
    scores: dict[str, float] = {}
    for row in header.body(rows, source):
        window = header.cell(row, "window").upper()
        if problem := window_problem(window):
            raise InputError(f"the window {problem}", source, row.line)
        score = _parse_score(header.cell(row, "score"), source, row.line)
        earlier = scores.setdefault(window, score)
        if not math.isclose(score, earlier, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE):
            raise InputError(f"this window has two scores, {earlier:g} and {score:g}", source, row.line)
    return ScoreTable(source, scores)


def _parse_score(text: str, source: str, line: int) -> float:
    try:
        score = float(text.replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text)
    except ValueError:
        score = math.nan
    if not math.isfinite(score):
        raise InputError(f"the score {text!r} is not a finite number", source, line)
    return score
