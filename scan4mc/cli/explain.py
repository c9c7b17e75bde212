"""scan4mc explain WINDOWS, or scan4mc explain GENOME --position NAME:POSITION"""

import argparse
from contextlib import ExitStack

from scan4mc.cli.options import (
    add_circular_option,
    add_model_options,
    add_motif_options,
    add_quiet_option,
    add_threads_option,
    compile_notice,
    model_choice,
    tell,
)
from scan4mc.core.files import STDIO, open_output, refuse_overwriting, write_errors


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "windows", metavar="WINDOWS", help="41-base windows, as for `predict`; with --position, a genome"
    )
    parser.add_argument(
        "--position",
        action="append",
        metavar="NAME:POSITION",
        help="a site of the genome, on either strand, counted from 1; may be repeated",
    )
    add_model_options(parser)
    add_motif_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help=".svg for a logo; .tsv .tsv.gz .parquet for the table (default: on stdout); may be repeated",
    )
    parser.add_argument("--column", metavar="NAME", help="the column of windows, if several hold sequences")
    add_circular_option(parser)
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.analysis.explain import explain
    from scan4mc.analysis.result_tables import check_table_name, write_batches

    logos = [path for path in args.output if path.lower().endswith(".svg")]
    tables = [path for path in args.output if path not in logos] or [STDIO]
    for path in tables:
        check_table_name(path, [".svg"])
    choice = model_choice(args)
    refuse_overwriting([*logos, *tables], [args.windows, *choice.input_files])
    if logos:
        from scan4mc.analysis.explain_logo import effect_logo

    with compile_notice(args):
        effects = explain(
            args.windows,
            position=args.position,
            column=args.column,
            circular=args.circular,
            threads=args.threads,
            progress=not args.quiet,
            **vars(choice),
        )
    with ExitStack() as outputs:
        for path in logos:
            with write_errors(path):
                outputs.enter_context(open_output(path)).write(effect_logo(effects).encode())
        for path in tables:
            outputs.enter_context(write_batches(path, effects.schema, effects.to_batches()))
    if not effects["effect"].to_numpy().any():
        tell(args, "Every effect is 0: no site here is in one of the model's motifs, or one change from it.")
