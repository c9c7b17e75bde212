"""Errors that a user can mend. Each message names the cause and, where there is one, the remedy."""

import difflib
import importlib
from collections.abc import Iterable
from types import ModuleType


class Scan4mcError(Exception):
    """Base of every error that the command line prints without a traceback."""


class InputError(Scan4mcError, ValueError):
    """A file, window or option that cannot be used."""

    def __init__(self, message: str, source: object = None, line: int | None = None) -> None:
        place = f"{source}, line {line}" if line is not None else source
        super().__init__(message if source is None else f"{place}: {message}")
        self.source, self.line = source, line


class TooLargeError(InputError):
    """A genome with more bases than its reader was told to accept."""


class ModelError(Scan4mcError, ValueError):
    """A model that is missing, damaged or too new."""


class OutputError(Scan4mcError):
    """An output that cannot be written."""


class MissingExtraError(Scan4mcError, ImportError):
    """An optional dependency that is not installed."""


def require_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs {module}, which comes with the '{extra}' extra. "
            f'In the scan4mc source folder, run: pip install ".[{extra}]"'
        ) from error


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the known names nearest to a mistyped one."""
    names = list(known)
    nearest = difflib.get_close_matches(name, names[:10_000], n=3, cutoff=0.5)
    if nearest:
        return f"Did you mean {' or '.join(nearest)}?"
    return f"Choose from {', '.join(names[:20])}{', ...' if len(names) > 20 else '.'}"
