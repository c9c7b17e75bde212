"""scan4mc enzymes"""

import argparse
from collections import Counter

from scan4mc.cli.options import (
    add_circular_option,
    add_enzyme_model_option,
    add_organism_options,
    add_quiet_option,
    add_threads_option,
    compile_notice,
    tell,
)
from scan4mc.core.errors import InputError
from scan4mc.core.files import STDIO, refuse_overwriting
from scan4mc.core.modifications import ALL_MODIFICATIONS, MODIFICATIONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("genome", nargs="?", metavar="GENOME", help="a FASTA or GenBank file, or - for stdin")
    source.add_argument(
        "--refit",
        nargs="+",
        metavar="PROTEINS",
        help="instead, fit an enzyme model on REBASE's protein files, and write it to -o",
    )
    parser.add_argument("--bairoch", metavar="FILE", help="with --refit: REBASE's file of modified bases")
    parser.add_argument("-o", "--output", default=STDIO, metavar="FILE", help="default: stdout")
    parser.add_argument(
        "--modification",
        metavar="|".join([*MODIFICATIONS, ALL_MODIFICATIONS]),
        help=f"list only the genes that make this (default: {ALL_MODIFICATIONS})",
    )
    add_organism_options(parser)
    add_circular_option(parser)
    add_enzyme_model_option(parser)
    add_threads_option(parser)
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    with compile_notice(args):
        if args.refit:
            _refit(args)
        else:
            _list_enzymes(args)


def _list_enzymes(args: argparse.Namespace) -> None:
    from scan4mc.core.tsv import write_table
    from scan4mc.methylome.enzymes import EnzymeRow, Status, find_enzymes

    if args.bairoch:
        raise InputError("--bairoch goes with --refit")
    refuse_overwriting([args.output], [args.genome, args.bins, args.enzyme_model])
    rows = find_enzymes(
        args.genome,
        modification=args.modification,
        bins=args.bins,
        per_record=args.per_record,
        circular=args.circular,
        enzyme_model=args.enzyme_model,
        threads=args.threads,
    )
    write_table(args.output, EnzymeRow._fields, rows)
    genes = Counter({(row.chrom, row.start, row.end, row.strand): row.status for row in rows}.values())
    if genes:
        tell(args, "Genes: " + ", ".join(f"{genes[status]:,} {status}" for status in Status if genes[status]))
    else:
        tell(
            args, "No such gene was recognised. This is not proof of absence: it may be unlike any known one."
        )


def _refit(args: argparse.Namespace) -> None:
    from scan4mc.methylome.enzymes import fit_enzyme_model

    if not args.bairoch or args.output == STDIO:
        raise InputError("--refit needs --bairoch FILE, and -o FILE for the model")
    for option in ("modification", "bins", "per_record", "circular", "enzyme_model"):
        if getattr(args, option):
            raise InputError(f"--{option.replace('_', '-')} is for listing a genome's genes, not for --refit")
    refuse_overwriting([args.output], [*args.refit, args.bairoch])
    fit = fit_enzyme_model(args.refit, args.bairoch)
    fit.model.save(args.output)
    tell(args, str(fit))
