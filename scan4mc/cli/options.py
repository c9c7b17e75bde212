"""Options and output that several commands share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from scan4mc.core.modifications import ALL_MODIFICATIONS, DEFAULT_MODIFICATION, MODIFICATIONS

if TYPE_CHECKING:
    from scan4mc.choice import ModelChoice
    from scan4mc.models.model import Model


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--species", metavar="NAME", help="such as e_coli, mouse or pooled; see `models`")
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--method", metavar="NAME", help="another method for that species (default: fast)")
    choice.add_argument("--model", metavar="FILE", help="a model file, as `train` writes")


def add_motif_options(parser: argparse.ArgumentParser) -> None:
    """With `add_model_options`, these fill ModelChoice."""
    group = parser.add_argument_group(
        "motifs", "With no species, model or motif, a bacterium's or archaeon's own genes give its motifs."
    )
    group.add_argument(
        "--motif",
        action="append",
        metavar="MOTIF:POSITION[:MODIFICATION]",
        help="a known motif, such as GGATCC:5 or GATC:2:6mA; may be repeated",
    )
    group.add_argument("--motifs", metavar="TABLE", help="a table of known motifs, as their maker wrote it")
    add_modification_option(group)
    add_organism_options(group)
    add_enzyme_model_option(group)


def add_modification_option(parser: argparse._ActionsContainer) -> None:
    choices = "|".join([*MODIFICATIONS, ALL_MODIFICATIONS])
    parser.add_argument("--modification", metavar=choices, help=f"default: {DEFAULT_MODIFICATION}")


def add_organism_options(parser: argparse._ActionsContainer) -> None:
    """For a file that holds several organisms."""
    apart = parser.add_mutually_exclusive_group()
    apart.add_argument("--bins", metavar="TABLE", help="two columns, record and bin: each bin is an organism")
    apart.add_argument("--per-record", action="store_true", help="each record is an organism")


def add_enzyme_model_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--enzyme-model", metavar="FILE", help="a classifier that `enzymes --refit` wrote")


def add_circular_option(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--circular", action="store_true", help="join each record's end to its start")


def add_threads_option(parser: argparse.ArgumentParser) -> None:
    """`main` also holds BLAS and OpenMP to this number."""
    parser.add_argument("--threads", type=positive_int, metavar="N", help="default: every core granted")


def add_quiet_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="no progress or summary on stderr")


def chosen_model(args: argparse.Namespace) -> "Model":
    """The model that `add_model_options` names."""
    from scan4mc.choice import choose_model

    return choose_model(args.species, args.method, args.model, progress=not args.quiet)


def model_choice(args: argparse.Namespace) -> "ModelChoice":
    """What `add_model_options` and `add_motif_options` ask for."""
    from scan4mc.choice import ModelChoice

    return ModelChoice.take_from(vars(args).copy())


def tell(args: argparse.Namespace, message: str) -> None:
    if not args.quiet:
        print(message, file=sys.stderr)


@contextmanager
def compile_notice(args: argparse.Namespace) -> Iterator[None]:
    from scan4mc.core.jit import on_first_compile

    with on_first_compile(lambda: tell(args, "Compiling kernels; later runs reuse them.")):
        yield
