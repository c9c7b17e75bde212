"""scan4mc report SITES.parquet"""

import argparse

from scan4mc.cli.options import add_quiet_option, compile_notice, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sites", metavar="SITES.parquet", help="the Parquet output of a scan")
    parser.add_argument("-o", "--output", required=True, metavar="FILE.html", help="the page to write")
    parser.add_argument("--genome", metavar="FASTA", help="the genome that was scanned, for a sequence logo")
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.reports.scan import write_report

    with compile_notice(args):
        write_report(args.sites, args.output, args.genome, progress=not args.quiet)
    tell(args, f"Wrote {args.output}")
