"""scan4mc motifs"""

import argparse

from scan4mc.cli.call_options import add_call_options, chosen_calls
from scan4mc.cli.options import add_quiet_option, compile_notice, tell
from scan4mc.methylome.calls.settings import MIN_CALLED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("genome", metavar="GENOME", help="the FASTA file that the calls were made on")
    add_call_options(parser, required=True)
    parser.add_argument(
        "--min-called",
        type=float,
        default=MIN_CALLED,
        metavar="F",
        help="report motifs that have at least this share of their sites called (default: %(default)s)",
    )
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.methylome.discovery import FoundMotif, find_motifs

    with compile_notice(args):
        report = find_motifs(chosen_calls(args, args.genome), min_called=args.min_called)
    print(*FoundMotif._fields, sep="\t")
    for found in report.motifs:
        print(found.motif, found.position, f"{found.fraction:.4f}", found.called, found.total, sep="\t")
    tell(args, str(report))
