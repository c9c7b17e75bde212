"""The options of the commands that read a lab's own calls."""

import argparse
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

from scan4mc.cli.options import tell
from scan4mc.core.errors import InputError
from scan4mc.methylome.calls.settings import CallSettings

if TYPE_CHECKING:
    from scan4mc.methylome.calls.calls import Calls
    from scan4mc.models.model import Model
    from scan4mc.training.trained import Training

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


def files_of_calls(args: argparse.Namespace) -> list[str | None]:
    """The files that these options read, which no output may overwrite."""
    return [args.calls, args.regions]


def refuse_call_options(args: argparse.Namespace) -> None:
    """Without --calls, the options that describe calls would be ignored."""
    for name in ("regions", "combined_motif"):
        if getattr(args, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} needs a genome and --calls")


def train_on_chosen_calls(args: argparse.Namespace, genome: str, **options: Any) -> "Training":
    from scan4mc.training.own_calls import train_on_calls

    return train_on_calls(chosen_calls(args, genome), **options)


def evaluate_on_chosen_calls(args: argparse.Namespace, genome: str, model: "Model") -> list[dict[str, Any]]:
    from scan4mc.analysis.calls_evaluation import evaluate_on_calls

    found = evaluate_on_calls(model, chosen_calls(args, genome))
    tell(args, f"Measured on {found.measured_on}.")
    if not found.better_than_chance:
        tell(args, "The model is no better than chance on these calls. `scan4mc train` fits one to them.")
    return [{name: value for name, value in asdict(found).items() if name != "measured_on"}]
