"""scan4mc variants GENOME --vcf FILE"""

import argparse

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
from scan4mc.core.files import STDIO


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("genome", metavar="GENOME", help="the VCF's reference: FASTA, GenBank or 2bit")
    parser.add_argument("--vcf", required=True, metavar="FILE", help="compressed or not; - for stdin")
    add_model_options(parser)
    add_motif_options(parser)
    parser.add_argument(
        "-o",
        "--output",
        default=STDIO,
        metavar="FILE",
        help=".tsv .tsv.gz .parquet, or .vcf .vcf.gz for the input with INFO fields (default: TSV on stdout)",
    )
    calls = parser.add_mutually_exclusive_group()
    calls.add_argument("--max-pvalue", type=float, metavar="P", help="a call has a p-value of at most P")
    calls.add_argument("--min-score", type=float, metavar="S", help="a call has a score of at least S")
    add_circular_option(parser)
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.analysis.variants import variants_to

    with compile_notice(args):
        summary = variants_to(
            args.genome,
            args.vcf,
            args.output,
            max_pvalue=args.max_pvalue,
            min_score=args.min_score,
            circular=args.circular,
            threads=args.threads,
            progress=not args.quiet,
            **vars(model_choice(args)),
        )
    tell(args, str(summary))
