"""scan4mc motifs"""

import argparse

from scan4mc.cli.call_options import add_search_options, chosen_calls, files_of_calls
from scan4mc.cli.options import (
    add_enzyme_model_option,
    add_quiet_option,
    add_threads_option,
    compile_notice,
    tell,
)
from scan4mc.core.files import STDIO, refuse_overwriting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_search_options(parser)
    parser.add_argument("-o", "--output", metavar="FILE", default=STDIO, help="a TSV file (default: stdout)")
    genes = parser.add_mutually_exclusive_group()
    genes.add_argument(
        "--no-enzymes", action="store_true", help="do not look for the genes behind the motifs"
    )
    add_enzyme_model_option(genes)
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.core.tsv import write_table
    from scan4mc.methylome.discovery import FoundMotif, find_motifs

    refuse_overwriting([args.output], [args.genome, args.enzyme_model, *files_of_calls(args)])
    with compile_notice(args):
        report = find_motifs(
            chosen_calls(args, args.genome, args.circular),
            min_called=args.min_called,
            modification=args.modification,
            enzymes=not args.no_enzymes,
            enzyme_model=args.enzyme_model,
            threads=args.threads,
        )
    rows = [
        {**row._asdict(), "fraction": _rounded(row.fraction), "level": _rounded(row.level)}
        for row in report.motifs
    ]
    write_table(args.output, FoundMotif._fields, (row.values() for row in rows))
    tell(args, str(report))


def _rounded(share: float | None) -> str | None:
    return None if share is None else f"{share:.4f}"
