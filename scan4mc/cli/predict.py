"""scan4mc predict WINDOWS"""

import argparse

from scan4mc.cli.options import add_model_options, add_quiet_option, chosen_model, compile_notice
from scan4mc.core.tables import spreadsheet_text


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "windows", metavar="WINDOWS", help="FASTA, one window a line, CSV or TSV; - for stdin"
    )
    add_model_options(parser)
    parser.add_argument("--column", metavar="NAME", help="the column of windows, if several hold sequences")
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.api import predict

    with compile_notice(args):
        table = predict(args.windows, model=chosen_model(args), column=args.column)
    print(*table.column_names, sep="\t")
    for name, score, pvalue, call in zip(*(column.to_numpy() for column in table.columns), strict=True):
        print(spreadsheet_text(" ".join(name.split())), score, pvalue, int(call), sep="\t")
