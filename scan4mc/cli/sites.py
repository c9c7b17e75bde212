"""scan4mc sites"""

import argparse
from typing import TYPE_CHECKING

from scan4mc.cli.call_options import add_search_options, chosen_calls, files_of_calls
from scan4mc.cli.options import add_quiet_option, add_threads_option, compile_notice, tell
from scan4mc.core.files import STDIO, refuse_overwriting
from scan4mc.core.motifs import Motif

if TYPE_CHECKING:
    import pyarrow as pa

_NEARLY_ALL = 0.9


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_search_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        action="append",
        help=".tsv, .tsv.gz, .bed, .bed.gz or .parquet; may be repeated (default: TSV on stdout)",
    )
    parser.add_argument("--format", metavar="NAME", help="the format of stdout, or of a name with no suffix")
    parser.add_argument(
        "--motif",
        action="append",
        metavar="MOTIF:POSITION[:MODIFICATION]",
        help="list this motif's sites, and search for none; may be repeated",
    )
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.methylome.discovery import find_motifs
    from scan4mc.methylome.sites import site_table, write_site_table
    from scan4mc.methylome.sites.files import site_format

    outputs = args.output or [STDIO]
    formats = [site_format(path, args.format) for path in outputs]
    refuse_overwriting(outputs, [args.genome, *files_of_calls(args)])
    given = [Motif.parse(text) for text in args.motif or ()]
    with compile_notice(args):
        calls = chosen_calls(args, args.genome, args.circular)
        if given:
            table, found = site_table(calls, given), []
        else:
            options = {
                "min_called": args.min_called,
                "modification": args.modification,
                "threads": args.threads,
            }
            # Only Parquet keeps the motifs themselves, with their enzymes.
            report = find_motifs(calls, enzymes="parquet" in formats, **options)
            tell(args, str(report))
            table, found = site_table(calls, report), report.motifs
    for path in outputs:
        write_site_table(table, path, args.format)
    tell(args, _summary(table))
    if calls.table is None and any(row.is_called and row.fraction < _NEARLY_ALL for row in found):
        tell(args, "Where a motif has many unmethylated sites, the run may simply have missed them.")
    if calls.table is not None:
        tell(args, "A motif table says nothing of any one site. Give the calls that it was made from.")


def _summary(table: "pa.Table") -> str:
    from scan4mc.methylome.sites import SITE_STATES

    counts = {each["values"]: each["counts"] for each in table["state"].value_counts().to_pylist()}
    return f"{len(table):,} sites: " + ", ".join(f"{counts.get(state, 0):,} {state}" for state in SITE_STATES)
