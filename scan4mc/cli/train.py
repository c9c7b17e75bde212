"""scan4mc train"""

import argparse
import sys
from typing import TYPE_CHECKING

from scan4mc.cli.call_options import (
    add_call_options,
    files_of_calls,
    refuse_call_options,
    train_on_chosen_calls,
)
from scan4mc.cli.options import add_quiet_option, add_threads_option, compile_notice, tell
from scan4mc.core.errors import InputError
from scan4mc.core.files import display_name, refuse_overwriting, staged
from scan4mc.models.info import CALL_PVALUE, DEFAULT_METHOD

if TYPE_CHECKING:
    from scan4mc.models.model import Model
    from scan4mc.training.trained import Training


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input",
        metavar="GENOME",
        help="the genome that the calls were made on; without --calls, a file of labelled windows or a data "
        "set such as background/e_coli/train",
    )
    parser.add_argument("-o", "--output", metavar="MODEL", required=True, help="the model file to write")
    parser.add_argument("--method", metavar="NAME", default=DEFAULT_METHOD, help="(default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(default: %(default)s)")
    parser.add_argument(
        "--exact",
        action="store_true",
        help="keep the support vectors of an SVM and the neighbours of KNN, which are training windows: "
        "the model file then holds your data, and scans are slower",
    )
    add_call_options(parser, required=False)
    windows = parser.add_argument_group("labelled windows")
    windows.add_argument(
        "--background",
        metavar="GENOME",
        help="the genome that p-values refer to (default: a data set's species, or else simulated DNA)",
    )
    windows.add_argument("--column", metavar="NAME", help="the column that holds the windows")
    windows.add_argument("--label-column", metavar="NAME", help="the column that holds the labels")
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.methods import resolve_method

    resolve_method(args.method).check_shareable(args.exact)
    refuse_overwriting([args.output], [args.input, args.background, *files_of_calls(args)])
    # Staged from the start, so that a folder that cannot be written is found before the work.
    with staged(args.output) as draft, compile_notice(args):
        training = _train(args)
        training.model.save(draft)
    print(training)
    if args.calls is None:
        _describe_pvalues(args, training.model)
    if training.no_better_than_chance:
        print(f"scan4mc: warning: {args.output} is no better than chance on held-out data", file=sys.stderr)
    tell(args, f"Wrote {args.output}")


def _describe_pvalues(args: argparse.Namespace, model: "Model") -> None:
    print(f"P-values refer to {model.info.background}")
    if args.background is None and model.info.species is None:
        tell(args, "For p-values that hold on your genome, train with --background GENOME.")
    if model.call_score > 1:
        print(
            f"scan4mc: warning: over {CALL_PVALUE:.0%} of the background gets the model's best score, so a "
            "scan will call nothing unless you give it --min-score",
            file=sys.stderr,
        )


def _train(args: argparse.Namespace) -> "Training":
    from scan4mc.analysis.labelled_sets import is_named_set
    from scan4mc.genome.window_files import read_labelled_windows
    from scan4mc.training.from_windows import train_on_dataset, train_on_windows

    options = {"method": args.method, "seed": args.seed, "exact": args.exact, "progress": not args.quiet}
    if args.calls is not None:
        if args.background is not None:
            raise InputError("--background does not go with --calls, whose own genome gives the p-values")
        return train_on_chosen_calls(args, args.input, **options)
    refuse_call_options(args)
    options["background"] = args.background
    if is_named_set(args.input):
        return train_on_dataset(args.input, **options)
    try:
        windows, labels = read_labelled_windows(args.input, args.column, args.label_column)
    except InputError as error:
        raise InputError(f"{error}\nIf this file is a genome, give its calls with --calls.") from None
    return train_on_windows(windows, labels, source=display_name(args.input), **options)
