"""scan4mc batch GENOMES -o FOLDER"""

import argparse
import sys

from scan4mc.cli.options import (
    add_model_options,
    add_motif_options,
    add_quiet_option,
    compile_notice,
    model_choice,
    tell,
)
from scan4mc.cli.scan import add_scan_options, scan_options
from scan4mc.outputs import FORMAT_NAMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "genomes",
        nargs="+",
        metavar="GENOMES",
        help="a folder, genome files, a list of paths, or a sheet (CSV or TSV) with the column genome "
        "and any of sample, species, method, model, circular, bins and calls",
    )
    add_model_options(parser)
    add_motif_options(parser)
    parser.add_argument(
        "-o", "--output", required=True, metavar="FOLDER", help="for each genome's output, and the tables"
    )
    parser.add_argument(
        "--format",
        action="append",
        metavar="SUFFIX",
        help=f"{' '.join(FORMAT_NAMES)}; may be repeated (default: parquet)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster (default: here)")
    add_scan_options(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> int:
    from scan4mc.batching.batch import scan_batch

    with compile_notice(args):
        summary = scan_batch(
            args.genomes,
            args.output,
            formats=args.format or "parquet",
            scheduler=args.scheduler,
            progress=not args.quiet,
            **vars(model_choice(args)),
            **scan_options(args),
        )
    for warning in summary.warnings:
        print(f"scan4mc: warning: {warning}", file=sys.stderr)
    for sample in summary.failed:
        print(f"scan4mc: error: {sample.sample}: {sample.error}", file=sys.stderr)
    tell(args, str(summary))
    return 1 if summary.failed else 0
