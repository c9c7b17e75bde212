"""scan4mc datasets"""

import argparse

from scan4mc.cli.options import add_quiet_option, tell
from scan4mc.core.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="such as chen, li/e_coli/test or background/e_coli/train (default: all)",
    )
    parser.add_argument("--download", action="store_true", help="fetch what is missing and verify the rest")
    parser.add_argument(
        "-o", "--output", metavar="FILE.tsv", help="write the windows and labels of one set, or - for stdout"
    )
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    if args.output is None:
        _list(args)
    else:
        _write(args)


def _write(args: argparse.Namespace) -> None:
    from scan4mc.core.alphabet import decode_windows
    from scan4mc.core.tsv import write_table
    from scan4mc.training.background import load_named_set

    if len(args.names) != 1:
        raise InputError("-o writes one set. Name it, as in `datasets background/e_coli/train -o train.tsv`.")
    windows, labels = load_named_set(args.names[0])
    write_table(args.output, ["window", "label"], zip(decode_windows(windows), labels, strict=True))
    tell(args, f"Wrote {len(labels):,} windows, of which {labels.sum():,} are sites.")


def _list(args: argparse.Namespace) -> None:
    from scan4mc.training.background.named_sets import public_sources
    from scan4mc.training.datasets import data_folder, download_datasets, list_datasets

    sources = public_sources(args.names)
    if args.download:
        download_datasets(sources, progress=not args.quiet)
    entries = list_datasets(sources)
    width = max(len(entry.name) for entry in entries)
    heading = None
    for entry in entries:
        if (entry.content, entry.credit) != heading:
            heading = (entry.content, entry.credit)
            print(f"{entry.content}. Credit: {entry.credit}")
        print(
            f"  {entry.name:<{width}}{entry.size / 1e6:7.2f} MB  {'present' if entry.present else 'missing'}"
        )
    if not args.names:
        print("The genome-background benchmark, which is made from these:")
        print("  background/SPECIES/train and background/SPECIES/test")
    hint = "" if all(entry.present for entry in entries) else " Add --download to fetch what is missing."
    tell(args, f"The data folder is {data_folder()}; SCAN4MC_DATA names another.{hint}")
