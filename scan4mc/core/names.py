"""Names as people type them."""

import re
from collections.abc import Iterable


def bare_name(name: str) -> str:
    """Its letters and digits in lower case, so that "E. coli" and "e_coli" are equal."""
    return re.sub(r"[\W_]", "", name.lower())


def split_names(names: str | Iterable[str]) -> list[str]:
    """One text or several, each of which may hold several names between commas."""
    return [name.strip() for name in ",".join([names] if isinstance(names, str) else names).split(",")]
