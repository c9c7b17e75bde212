"""scan4mc annotate SITES --annotation FILE"""

import argparse

from scan4mc.annotation import DEFAULT_UPSTREAM
from scan4mc.cli.options import add_quiet_option, add_threads_option, compile_notice, tell
from scan4mc.core.files import STDIO


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sites", metavar="SITES", help="a scan's Parquet, BED or TSV, or the table of `sites`; - for stdin"
    )
    parser.add_argument(
        "--annotation", required=True, metavar="FILE", help="GFF3, GTF or GenBank, compressed or not"
    )
    parser.add_argument("--per-gene", action="store_true", help="a row for each gene, with its counts")
    parser.add_argument(
        "--upstream",
        type=int,
        default=DEFAULT_UPSTREAM,
        metavar="N",
        help="the bases before a gene that are its upstream region (default: %(default)s)",
    )
    parser.add_argument(
        "--genome", metavar="FILE", help="for the enrichment, if neither input holds every cytosine"
    )
    parser.add_argument(
        "-o", "--output", default=STDIO, metavar="FILE", help=".tsv .tsv.gz .parquet (default: TSV on stdout)"
    )
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.analysis.annotate import annotate_to

    with compile_notice(args):
        summary = annotate_to(
            args.sites,
            args.annotation,
            args.output,
            per_gene=args.per_gene,
            upstream=args.upstream,
            genome=args.genome,
            threads=args.threads,
        )
    tell(args, str(summary))
