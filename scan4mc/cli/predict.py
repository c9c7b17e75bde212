"""scan4mc predict WINDOWS"""

import argparse

from scan4mc.cli.options import (
    add_model_options,
    add_quiet_option,
    add_threads_option,
    chosen_model,
    compile_notice,
)
from scan4mc.core.files import STDIO


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "windows", metavar="WINDOWS", help="FASTA, one window a line, CSV or TSV; - for stdin"
    )
    add_model_options(parser)
    parser.add_argument("--column", metavar="NAME", help="the column of windows, if several hold sequences")
    cutoff = parser.add_mutually_exclusive_group()
    cutoff.add_argument("--max-pvalue", type=float, metavar="P", help="call a p-value of at most P")
    cutoff.add_argument("--min-score", type=float, metavar="S", help="call a score of at least S")
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.api import predict
    from scan4mc.core.tsv import open_table

    with compile_notice(args):
        table = predict(
            args.windows,
            model=chosen_model(args),
            column=args.column,
            min_score=args.min_score,
            max_pvalue=args.max_pvalue,
        )
    with open_table(STDIO, table.column_names) as output:
        output.write_batch(table)
