"""The entry point: picks the command, and turns errors and signals into exit statuses."""

import argparse
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from types import FrameType

from scan4mc.core.errors import Scan4mcError
from scan4mc.core.runtime import calm_libraries, library_threads
from scan4mc.core.version import __version__

# Each has a module here with add_arguments(parser) and run(args) -> exit status or None.
# The module imports the library inside run(), so that --help is instant.
COMMANDS = {
    "scan": "find a genome's modified bases (the default command)",
    "enzymes": "list a bacterium's methyltransferase genes and their motifs",
    "predict": "score 41-base windows",
    "train": "train a model on your own calls or labelled windows",
    "motifs": "find the methylated motifs in your own calls",
    "sites": "list every site of those motifs, methylated or not",
    "annotate": "relate sites to genes",
    "variants": "count the calls that each variant creates and destroys",
    "explain": "show each base's effect on a score",
    "models": "list the shipped models and their accuracy",
    "encode": "write the features of windows or of a genome's sites",
    "evaluate": "measure a model, or cross-validate a method",
    "compare": "compare methods on data sets",
    "report": "make an HTML report from a scan's Parquet file",
    "batch": "scan many genomes",
    "serve": "scan from a web page on this machine",
    "datasets": "list and download the public data sets",
}


def command_parser(command: str) -> argparse.ArgumentParser:
    summary = COMMANDS[command]
    parser = argparse.ArgumentParser(
        prog=f"scan4mc {command}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    module = importlib.import_module(f"scan4mc.cli.{command}")
    module.add_arguments(parser)
    parser.set_defaults(run=module.run)
    return parser


def _overview() -> str:
    commands = "\n".join(f"  {name:<10}{summary}" for name, summary in COMMANDS.items())
    scan_options = command_parser("scan").format_help().split("\n\n", 2)[2]
    return (
        "usage: scan4mc GENOME [-o FILE]...                 a bacterium or archaeon, by its own genes\n"
        "       scan4mc GENOME --species NAME [-o FILE]...  a published model\n"
        "       scan4mc COMMAND ...\n\n"
        "Genome-wide prediction of DNA N4-methylcytosine (4mC).\n\n"
        f"commands (each has its own --help):\n{commands}\n\n{scan_options}"
    )


def _dispatch(arguments: list[str]) -> int:
    if not arguments:
        sys.stderr.write(_overview())
        return 2
    if arguments[0] in ("-h", "--help"):
        sys.stdout.write(_overview())
        return 0
    if arguments[0] == "--version":
        print(f"scan4mc {__version__}")
        return 0
    command = arguments.pop(0) if arguments[0] in COMMANDS else "scan"
    args = command_parser(command).parse_args(arguments)
    threads = getattr(args, "threads", None)
    with nullcontext() if threads is None else library_threads(threads):
        return args.run(args) or 0


def _terminate(number: int, _: FrameType | None) -> None:
    raise SystemExit(128 + number)


def main(argv: Sequence[str] | None = None) -> int:
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes stdout again at exit, and would report the closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        print("scan4mc: interrupted", file=sys.stderr)
        return 128 + signal.SIGINT
    except (Scan4mcError, OSError) as error:
        print(f"scan4mc: error: {error}", file=sys.stderr)
        return 1
    return status


def run_as_program() -> int:
    """`main`, with the settings that belong to a whole process."""
    calm_libraries()
    # Unwinding, rather than dying, removes the temporary files.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _terminate)
    # Collecting while numba loads, and again at exit, would be a quarter of a short run.
    gc.set_threshold(400_000)
    status = main()
    gc.freeze()
    return status
