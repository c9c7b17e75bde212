"""scan4mc [scan] GENOME"""

import argparse
from dataclasses import fields
from typing import Any

from scan4mc.cli.options import (
    add_circular_option,
    add_model_options,
    add_motif_options,
    add_quiet_option,
    add_threads_option,
    compile_notice,
    model_choice,
    positive_int,
    tell,
)
from scan4mc.core.files import STDIO
from scan4mc.models.info import MODEL_SUFFIX
from scan4mc.outputs import SUFFIXES
from scan4mc.scanning.options import ScanOptions


def add_scan_options(parser: argparse.ArgumentParser) -> None:
    """The options that fill ScanOptions."""
    rows = parser.add_mutually_exclusive_group()
    rows.add_argument(
        "--max-pvalue", type=float, metavar="P", help="write the sites with a p-value of at most P"
    )
    rows.add_argument(
        "--min-score", type=float, metavar="S", help="write the sites with a score of at least S"
    )
    rows.add_argument("--all", dest="all_sites", action="store_true", help="write every site")
    parser.add_argument(
        "--region", action="append", metavar="NAME:START-END", help="1-based and inclusive; may be repeated"
    )
    parser.add_argument("--regions", metavar="FILE.bed", help="scan only these regions")
    parser.add_argument("--strand", choices=["+", "-"], help="scan only this strand")
    add_circular_option(parser)
    parser.add_argument(
        "--prefilter", type=float, metavar="P", help="score only the sites whose `fast` p-value is at most P"
    )
    parser.add_argument(
        "--bin",
        dest="bin_size",
        type=positive_int,
        metavar="N",
        help="bigWig and bedGraph of calls per N bases",
    )
    add_threads_option(parser)
    parser.add_argument(
        "--chunk-size", type=positive_int, metavar="N", help="bases that a thread takes at a time"
    )


def scan_options(args: argparse.Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name) for field in fields(ScanOptions)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "genome", metavar="GENOME", help="FASTA, GenBank or 2bit, compressed or not; - for stdin"
    )
    add_model_options(parser)
    add_motif_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        metavar="FILE",
        help=f"{' '.join(SUFFIXES)}, or {MODEL_SUFFIX} for the motifs; "
        "may be repeated (default: BED on stdout)",
    )
    parser.add_argument(
        "--format",
        metavar="NAME",
        help="a suffix without its dot, for stdout, a pipe or a name with no suffix",
    )
    add_scan_options(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="score the chunks on this Dask cluster")
    parser.add_argument("--summary", metavar="FILE.json", help="also write the summary as JSON")
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.api import scan_to

    with compile_notice(args):
        summary = scan_to(
            args.genome,
            args.output or [STDIO],
            format=args.format,
            scheduler=args.scheduler,
            summary=args.summary,
            progress=not args.quiet,
            **vars(model_choice(args)),
            **scan_options(args),
        )
    tell(args, str(summary))
