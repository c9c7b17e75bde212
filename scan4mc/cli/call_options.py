"""The options of the commands that read a lab's own calls."""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from scan4mc.cli.options import add_circular_option, add_modification_option, add_organism_options, tell
from scan4mc.core.errors import InputError
from scan4mc.core.modifications import wanted_modifications
from scan4mc.methylome.calls.settings import MIN_CALLED, CallSettings

if TYPE_CHECKING:
    from scan4mc.methylome.calls.calls import Calls
    from scan4mc.models.model import Model
    from scan4mc.training.trained import Training

_CUTOFFS = (
    ("min_qv", "QV", "GFF: the least detection QV"),
    ("min_identification_qv", "QV", "GFF: the least identificationQv"),
    ("min_coverage", "N", "the fewest reads"),
    ("min_fraction", "F", "the least share of reads modified, or of a motif table's sites detected"),
)
_ONLY_WITH_CALLS = ("regions", "combined_motif", "modification", "bins", "per_record")


def add_call_options(parser: argparse.ArgumentParser, *, required: bool) -> None:
    group = parser.add_argument_group("calls")
    group.add_argument(
        "--calls",
        metavar="FILE",
        required=required,
        help="PacBio GFF, modkit bedMethyl, MicrobeMod's sites, stranded BED or a motif table",
    )
    group.add_argument("--regions", metavar="FILE.bed", help="the parts of the genome that were sequenced")
    add_modification_option(group)
    add_organism_options(group)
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


def add_search_options(parser: argparse.ArgumentParser) -> None:
    """The arguments that `motifs` and `sites` share."""
    parser.add_argument("genome", metavar="GENOME", help="the genome that the calls were made on")
    add_call_options(parser, required=True)
    parser.add_argument(
        "--min-called",
        type=float,
        default=MIN_CALLED,
        metavar="F",
        help="report motifs that have at least this share of their sites called (default: %(default)s)",
    )
    add_circular_option(parser)


def chosen_calls(args: argparse.Namespace, genome: str, circular: bool = False) -> "Calls":
    """The calls that `add_call_options` names. What became of their rows is told on stderr."""
    from scan4mc.methylome.calls.read import read_calls

    # A mistyped option is refused before a large file is read.
    wanted_modifications(args.modification)
    settings = CallSettings(**{field.name: getattr(args, field.name) for field in fields(CallSettings)})
    calls = read_calls(
        genome,
        args.calls,
        regions=args.regions,
        settings=settings,
        bins=args.bins,
        per_record=args.per_record,
        circular=circular,
    )
    tell(args, str(calls.report))
    return calls


def files_of_calls(args: argparse.Namespace) -> list[str | None]:
    """The files that these options read, which no output may overwrite."""
    return [args.calls, args.regions, args.bins]


def refuse_call_options(args: argparse.Namespace) -> None:
    """Without --calls, the options that describe calls would be ignored."""
    for name in _ONLY_WITH_CALLS:
        if getattr(args, name):
            raise InputError(f"--{name.replace('_', '-')} needs a genome and --calls")


def train_on_chosen_calls(args: argparse.Namespace, genome: str, **options: Any) -> "Training":
    from scan4mc.training.own_calls import train_on_calls

    options = {"modification": args.modification, "threads": args.threads, **options}
    return train_on_calls(chosen_calls(args, genome), **options)


def evaluate_on_chosen_calls(args: argparse.Namespace, genome: str, model: "Model") -> list[dict[str, Any]]:
    """One row, whose last column has the recall of each motif."""
    from scan4mc.analysis.calls_evaluation import evaluate_on_calls
    from scan4mc.models.motif_model import with_modifications

    if args.modification is not None:
        model = with_modifications(model, wanted_modifications(args.modification))
    found = evaluate_on_calls(model, chosen_calls(args, genome), threads=args.threads)
    tell(args, f"Measured on {found.measured_on}.\n{found.describe_motifs()}")
    if not found.better_than_chance:
        tell(args, "The model is no better than chance on these calls. `scan4mc train` fits one to them.")
    row = {name: value for name, value in vars(found).items() if name not in ("measured_on", "by_motif")}
    recalls = (
        f"{each.motif}:{each.position}:{each.modification}={each.recall:.3f}" for each in found.by_motif
    )
    return [{**row, "recall_by_motif": ";".join(recalls) or None}]
