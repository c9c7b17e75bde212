"""Options as programs pass them. NumPy's numbers and 1e4 are taken for what they mean, and others refused."""

import os
from collections.abc import Iterable
from numbers import Real
from typing import TypeGuard

import numpy as np

from scan4mc.core.errors import InputError


def as_whole_number(name: str, value: object, lowest: int = 1) -> int:
    if not _is_number(value) or not float(value).is_integer() or value < lowest:
        raise InputError(f"{name} must be a whole number of {lowest} or more, not {_shown(value)}")
    return int(value)


def as_share(name: str, value: object) -> float:
    if not _is_number(value) or not 0 <= value <= 1:
        raise InputError(f"{name} must be a number between 0 and 1, not {_shown(value)}")
    return float(value)


def as_flag(name: str, value: object) -> bool:
    if not isinstance(value, Real | np.bool_) or value not in (0, 1):
        raise InputError(f"{name} must be True or False, not {_shown(value)}")
    return bool(value)


def as_texts(name: str, value: object) -> tuple[str, ...]:
    """One text or several. An empty list could mean everything or nothing, so it is refused."""
    texts = tuple(value) if isinstance(value, Iterable) and not isinstance(value, str) else (value,)
    if not texts:
        raise InputError(f"{name} is an empty list. Name at least one, or leave the option out.")
    for text in texts:
        require_text(name, text)
    return tuple(map(str, texts))


def require_text(name: str, value: object) -> None:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {_shown(value)}")


def require_path(name: str, value: object) -> None:
    if not isinstance(value, str | os.PathLike):
        raise InputError(f"{name} must be the name of a file, not {_shown(value)}")


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, Real) and not isinstance(value, bool)


def _shown(value: object) -> str:
    return f"{value}" if isinstance(value, Real) else f"{value!r:.60}"
