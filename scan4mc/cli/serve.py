"""scan4mc serve"""

import argparse
from dataclasses import asdict

from scan4mc.cli.options import add_threads_option, positive_int
from scan4mc.web.settings import ServerSettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", metavar="ADDRESS", help="to listen on (default: %(default)s, this machine)")
    parser.add_argument("--port", type=int, metavar="N", help="0 takes any free one (default: %(default)s)")
    parser.add_argument(
        "--allow-host", action="append", metavar="NAME", help="a name of this machine that browsers may use"
    )
    parser.add_argument(
        "--max-mb", type=float, metavar="N", help="the largest file, uncompressed (default: %(default)s)"
    )
    parser.add_argument(
        "--max-queue",
        type=positive_int,
        metavar="N",
        help="unfinished scans at a time (default: %(default)s)",
    )
    parser.add_argument(
        "--keep-minutes", type=float, metavar="N", help="how long results are kept (default: %(default)s)"
    )
    parser.add_argument(
        "--keep-scans", type=positive_int, metavar="N", help="how many are kept (default: %(default)s)"
    )
    add_threads_option(parser)
    parser.set_defaults(**asdict(ServerSettings(allow_host=[])))


def run(args: argparse.Namespace) -> None:
    from scan4mc.web.server import serve

    serve(**{name: getattr(args, name) for name in asdict(ServerSettings())})
