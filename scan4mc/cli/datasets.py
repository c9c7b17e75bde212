"""scan4mc datasets"""

import argparse

from scan4mc.cli.options import add_quiet_option, tell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="such as chen, li/e_coli or li/e_coli/test (default: all)"
    )
    parser.add_argument("--download", action="store_true", help="fetch what is missing and verify the rest")
    add_quiet_option(parser)


def run(args: argparse.Namespace) -> None:
    from scan4mc.training.datasets import data_folder, download_datasets, list_datasets

    if args.download:
        download_datasets(args.names, progress=not args.quiet)
    entries = list_datasets(args.names)
    width = max(len(entry.name) for entry in entries)
    heading = None
    for entry in entries:
        if (entry.content, entry.credit) != heading:
            heading = (entry.content, entry.credit)
            print(f"{entry.content}. Credit: {entry.credit}")
        print(
            f"  {entry.name:<{width}}{entry.size / 1e6:7.2f} MB  {'present' if entry.present else 'missing'}"
        )
    hint = "" if all(entry.present for entry in entries) else " Add --download to fetch what is missing."
    tell(args, f"The data folder is {data_folder()}; SCAN4MC_DATA names another.{hint}")
