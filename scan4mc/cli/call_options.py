"""The options of the commands that read a lab's own calls."""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING

from scan4mc.cli.options import tell
from scan4mc.methylome.calls.settings import CallSettings

if TYPE_CHECKING:
    from scan4mc.methylome.calls.calls import Calls

_CUTOFFS = (
    ("min_qv", "QV", "GFF: the least detection QV"),
    ("min_identification_qv", "QV", "GFF: the least identificationQv"),
    ("min_coverage", "N", "GFF and bedMethyl: the fewest reads"),
    ("min_fraction", "F", "bedMethyl: the least share of reads modified; motif table: of sites detected"),
)


def add_call_options(parser: argparse.ArgumentParser, *, required: bool) -> None:
    group = parser.add_argument_group("calls")
    group.add_argument(
        "--calls",
        metavar="FILE",
        required=required,
        help="PacBio GFF, modkit bedMethyl, stranded BED or a motif table, compressed or not",
    )
    group.add_argument("--regions", metavar="FILE.bed", help="the parts of the genome that were sequenced")
    for name, metavar, meaning in _CUTOFFS:
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=float,
            default=getattr(CallSettings, name),
            metavar=metavar,
            help=f"{meaning} (default: %(default)s)",
        )
    group.add_argument(
        "--combined-motif",
        metavar="MOTIF,OFFSET",
        help="bedMethyl with combined strands: the motif as modkit had it, such as CCGG,0",
    )


def chosen_calls(args: argparse.Namespace, genome: str) -> "Calls":
    """The calls that `add_call_options` names. What became of their rows is told on stderr."""
    from scan4mc.methylome.calls.read import read_calls

    settings = CallSettings(**{field.name: getattr(args, field.name) for field in fields(CallSettings)})
    calls = read_calls(genome, args.calls, regions=args.regions, settings=settings)
    tell(args, str(calls.report))
    return calls
