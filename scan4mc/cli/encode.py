"""scan4mc encode"""

import argparse

from scan4mc.cli.options import (
    add_circular_option,
    add_quiet_option,
    add_threads_option,
    compile_notice,
    tell,
)
from scan4mc.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", nargs="?", metavar="WINDOWS", help="FASTA, one window a line, CSV, TSV or a data set's name"
    )
    parser.add_argument(
        "-e", "--encoding", action="append", metavar="NAME", help="such as bpf or dpe,lpdf; may be repeated"
    )
    parser.add_argument("-o", "--output", metavar="FILE", help=".parquet or .npy")
    parser.add_argument("--list", action="store_true", help="list the encodings or, with -e, their columns")
    parser.add_argument("--column", metavar="NAME", help="the column of windows, if several hold sequences")
    parser.add_argument("--fit-on", metavar="DATA", help="labelled windows or a data set, for pstnp and knn")
    genome = parser.add_argument_group("a genome's sites")
    genome.add_argument("--genome", action="store_true", help="the input is a genome; implied by those below")
    genome.add_argument(
        "--region", action="append", metavar="NAME:START-END", help="1-based and inclusive; may be repeated"
    )
    genome.add_argument("--regions", metavar="FILE.bed", help="encode only these regions")
    genome.add_argument("--strand", choices=["+", "-"], help="encode only this strand")
    add_circular_option(genome)
    add_threads_option(parser)
    add_quiet_option(parser)


def _list(names: list[str] | None) -> None:
    from scan4mc.encodings.table import ENCODINGS, resolve_encodings

    if names:
        print(*(column for encoding in resolve_encodings(names) for column in encoding.columns), sep="\n")
        return
    for name, encoding in ENCODINGS.items():
        fitted = " (needs --fit-on)" if encoding.needs_labels else ""
        print(f"{name:<11}{len(encoding.columns):>5}  {encoding.description}{fitted}")


def _write(args: argparse.Namespace) -> tuple[int, int]:
    from scan4mc.analysis.features import encode_genome, encode_windows

    sites = {name: getattr(args, name) for name in ("region", "regions", "strand", "circular")}
    if args.genome or any(sites.values()):
        return encode_genome(
            args.source, args.output, args.encoding, fit_on=args.fit_on, progress=not args.quiet, **sites
        )
    return encode_windows(args.source, args.output, args.encoding, column=args.column, fit_on=args.fit_on)


def run(args: argparse.Namespace) -> None:
    if args.list:
        _list(args.encoding)
        return
    if not (args.source and args.encoding and args.output):
        raise InputError(
            "name an input, an encoding and an output, as in `encode windows.fa -e bpf -o bpf.parquet`. "
            "--list shows the encodings."
        )
    with compile_notice(args):
        rows, columns = _write(args)
    tell(args, f"Wrote {rows:,} rows of {columns:,} features to {args.output}.")
