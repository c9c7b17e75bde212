"""scan4mc report SITES"""

import argparse

from scan4mc.cli.options import add_quiet_option, add_threads_option, compile_notice, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sites", metavar="SITES", help="a scan's Parquet file, or any output of `sites`")
    parser.add_argument("-o", "--output", metavar="FILE.html", help="the page to write")
    parser.add_argument("--figures", metavar="DIR", help="save each figure of the page there as SVG")
    parser.add_argument("--genome", metavar="FILE", help="the genome that was scanned, for a sequence logo")
    parser.add_argument(
        "--annotation",
        metavar="FILE",
        help="GFF3, GTF or GenBank, for calls by region and around gene starts",
    )
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.reports.write import write_report

    with compile_notice(args):
        write_report(
            args.sites,
            args.output,
            args.genome,
            annotation=args.annotation,
            figures=args.figures,
            progress=not args.quiet,
        )
    tell(args, f"Wrote {' and '.join(name for name in (args.output, args.figures) if name)}")
