"""scan4mc evaluate DATA"""

import argparse
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from scan4mc.cli.call_options import add_call_options, evaluate_on_chosen_calls, refuse_call_options
from scan4mc.cli.labelled_options import (
    DATA_HELP,
    SCORE_TABLE_HELP,
    add_labelled_options,
    chosen_sets,
    files_of_sets,
    print_rows,
)
from scan4mc.cli.options import (
    add_model_options,
    add_quiet_option,
    add_threads_option,
    chosen_model,
    compile_notice,
    positive_int,
    tell,
)
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, refuse_overwriting, staged

if TYPE_CHECKING:
    from scan4mc.analysis.labelled_sets import LabelledSet
    from scan4mc.analysis.results import CrossValidation, Evaluation

TableRows = list[dict[str, Any]]

_NOT_WITH_CALLS = (
    "folds",
    "repeats",
    "train",
    "trained_on",
    "score_table",
    "scores",
    "negatives",
    "column",
    "label_column",
    "nonredundant",
    "unlike",
    "max_identity",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help=f"{DATA_HELP}; with --calls, a genome")
    add_model_options(parser)
    parser.add_argument("--score-table", metavar="TABLE", help=SCORE_TABLE_HELP)
    parser.add_argument(
        "--scores", metavar="FILE.tsv", help="also write each window with its label and score"
    )
    add_labelled_options(parser)
    parser.add_argument(
        "--repeats", type=positive_int, metavar="N", help="cross-validate N times, in new folds"
    )
    add_call_options(parser, required=False)
    add_threads_option(parser)
    add_quiet_option(parser)


def _refuse(args: argparse.Namespace, names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if getattr(args, name) is not None and getattr(args, name) is not False:
            raise InputError(f"--{name.replace('_', '-')} {reason}")


def _on_calls(args: argparse.Namespace) -> TableRows:
    from scan4mc.analysis.cutoffs import with_cutoff

    _refuse(args, _NOT_WITH_CALLS, "is for labelled windows, and does not go with --calls")
    model = with_cutoff(chosen_model(args), min_score=args.min_score, max_pvalue=args.max_pvalue)
    return evaluate_on_chosen_calls(args, args.data, model)


def _of_model(args: argparse.Namespace, data: "LabelledSet") -> "Evaluation":
    from scan4mc.analysis.evaluation import evaluate
    from scan4mc.analysis.score_tables import read_score_table

    found = evaluate(
        data,
        args.species,
        method=args.method,
        model=args.model if args.score_table is None else read_score_table(args.score_table),
        train=args.train,
        trained_on=args.trained_on,
        seed=args.seed,
        min_score=args.min_score,
        max_pvalue=args.max_pvalue,
        progress=not args.quiet,
    )
    for note in dict.fromkeys([found.describe_overlap(), *found.warnings()]):
        tell(args, note)
    return found


def _of_method(args: argparse.Namespace, data: "LabelledSet") -> "CrossValidation":
    from scan4mc.analysis.evaluation import cross_validate

    return cross_validate(
        data,
        args.species,
        method=args.method,
        folds=args.folds,
        repeats=args.repeats or 1,
        min_score=args.min_score,
        seed=args.seed,
        progress=not args.quiet,
    )


def _on_windows(args: argparse.Namespace) -> TableRows:
    from scan4mc.analysis.results import write_scores

    refuse_call_options(args)
    if args.folds is None:
        _refuse(args, ("repeats",), "needs --folds")
    else:
        fixed = ("model", "score_table", "trained_on", "max_pvalue")
        _refuse(args, fixed, "does not go with --folds, which refits a method in each fold")
    if args.score_table is not None:
        _refuse(
            args, ("model", "method"), "does not go with --score-table. Use `compare` for several models."
        )
    outputs = [STDIO, args.scores] if args.scores else [STDIO]
    refuse_overwriting(outputs, [args.data, args.model, args.score_table, *files_of_sets(args)])
    data, *others = chosen_sets(args, [args.data])
    if others:
        raise InputError(
            f"{args.data} is several data sets. Name one, such as {data.name}, or use `compare`."
        )
    tell(args, str(data))
    # Staged first, so that an output that cannot be written is refused before the work.
    with staged(args.scores) if args.scores else nullcontext() as draft:
        found = _of_model(args, data) if args.folds is None else _of_method(args, data)
        if draft:
            write_scores(found, draft)
    return found.rows()


def run(args: argparse.Namespace) -> None:
    with compile_notice(args):
        rows = _on_windows(args) if args.calls is None else _on_calls(args)
    print_rows(rows)
