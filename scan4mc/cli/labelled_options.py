"""The options and the table that `evaluate` and `compare` share."""

import argparse
import csv
import io
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from scan4mc.core.tables import spreadsheet_text

if TYPE_CHECKING:
    from scan4mc.analysis.labelled_sets import LabelledSet

SCORE_TABLE_HELP = "the scores of a model from elsewhere: a table with the columns window and score"
DATA_HELP = "a data set such as manavalan/e_coli or background/e_coli, or a file of labelled windows"


def seed(text: str) -> int:
    if not text.isdecimal() or int(text) >> 32:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {(1 << 32) - 1}")
    return int(text)


def add_labelled_options(parser: argparse.ArgumentParser) -> None:
    cutoff = parser.add_mutually_exclusive_group()
    cutoff.add_argument(
        "--min-score", type=float, metavar="S", help="the cut-off (default: the model's own, or else 0.5)"
    )
    cutoff.add_argument("--max-pvalue", type=float, metavar="P", help="cut off by p-value; a scan uses 0.01")
    fitting = parser.add_mutually_exclusive_group()
    fitting.add_argument("--folds", type=int, metavar="K", help="cross-validate: refit in each of K folds")
    fitting.add_argument(
        "--train", metavar="DATA", help="first fit the method on this set, such as background/e_coli/train"
    )
    parser.add_argument(
        "--trained-on", metavar="DATA", help="the windows that your model learned from, to find any overlap"
    )
    parser.add_argument("--seed", type=seed, default=0, metavar="N", help="default: %(default)s")
    windows = parser.add_argument_group("labelled windows")
    windows.add_argument("--negatives", metavar="FILE", help="the non-sites, if DATA is a file of sites only")
    windows.add_argument("--column", metavar="NAME", help="the column of windows, if several hold sequences")
    windows.add_argument("--label-column", metavar="NAME", help="the column of labels (default: label)")
    windows.add_argument("--nonredundant", action="store_true", help="drop near copies within the set")
    windows.add_argument(
        "--unlike", action="append", metavar="DATA", help="drop near copies of these windows; may be repeated"
    )
    windows.add_argument(
        "--max-identity",
        type=float,
        metavar="F",
        help="a near copy has more than this identity (default: 0.8)",
    )


def files_of_sets(args: argparse.Namespace) -> list[str | None]:
    """The inputs that `add_labelled_options` may name, which no output may replace."""
    return [args.train, args.trained_on, args.negatives, *(args.unlike or ())]


def chosen_sets(args: argparse.Namespace, sources: Sequence[str]) -> list["LabelledSet"]:
    """The sets that `add_labelled_options` names, filtered as it says."""
    from scan4mc.analysis.labelled_sets import filter_redundant, load_all
    from scan4mc.analysis.redundancy import MAX_IDENTITY

    sets = load_all(
        list(sources), negatives=args.negatives, column=args.column, label_column=args.label_column
    )
    within = args.nonredundant or (args.max_identity is not None and not args.unlike)
    identity = MAX_IDENTITY if args.max_identity is None else args.max_identity
    options = {"within": within, "unlike": args.unlike or (), "seed": args.seed, "progress": not args.quiet}
    return [filter_redundant(data, identity, **options) for data in sets]


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        if column == "cutoff":
            return f"{value:.6g}"
        return f"{value:.3g}" if column.endswith("_p") else f"{value:.4f}"
    return "NA" if value is None else spreadsheet_text(value) if isinstance(value, str) else str(value)


def _cells(rows: Sequence[Mapping[str, object]]) -> list[list[str]]:
    return [list(rows[0]), *([_cell(column, row.get(column)) for column in rows[0]] for row in rows)]


def as_tsv(rows: Sequence[Mapping[str, object]]) -> str:
    """The first row names the columns. A value that another row lacks is NA."""
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(_cells(rows))
    return text.getvalue()


def print_rows(rows: Sequence[Mapping[str, object]]) -> None:
    """TSV, or aligned columns on a terminal."""
    if not sys.stdout.isatty():
        sys.stdout.write(as_tsv(rows))
        return
    cells = _cells(rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
