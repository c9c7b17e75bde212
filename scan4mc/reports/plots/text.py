"""Numbers and names as pages show them."""

import re

from markupsafe import Markup, escape

from scan4mc.core.motifs import Motif

MISSING = "\N{EN DASH}"

_IN_BACKTICKS = re.compile(r"`([^`]+)`")


def thousands(number: int | None) -> str:
    return MISSING if number is None else f"{number:,}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def percent(share: float | None, decimals: int = 1) -> str:
    """Rounding never makes a share look like none or like all."""
    if share is None:
        return MISSING
    step = 10.0 ** -(decimals + 2)
    if 0 < share < step:
        return f"<{step:.{decimals}%}"
    if 1 - step < share < 1:
        return f">{1 - step:.{decimals}%}"
    return f"{share:.{decimals}%}"


def pvalue(value: float) -> str:
    """Small values are written as powers of ten, since 0.000 would read as impossible."""
    return f"{value:.1e}" if value < 0.001 else f"{value:#.3g}"


def length_unit(bases: int) -> tuple[int, str]:
    """The size and the name of the unit that suits this many bases."""
    if bases >= 1_000_000:
        return 1_000_000, "Mb"
    if bases >= 1000:
        return 1000, "kb"
    return 1, "bp"


def shortened(name: str, length: int) -> str:
    """The middle is left out, since names differ at their starts and at their ends."""
    if len(name) <= length:
        return name
    return f"{name[: length // 2]}\N{HORIZONTAL ELLIPSIS}{name[-((length - 1) // 2) :]}"


def with_code(message: str) -> Markup:
    """A message written for the terminal, with what it puts in backticks set as code."""
    return Markup(_IN_BACKTICKS.sub(r"<code>\1</code>", str(escape(message))))


def marked_motif(motif: Motif) -> Markup:
    """Its letters, with the modified base highlighted."""
    before, after = motif.letters[: motif.position - 1], motif.letters[motif.position :]
    return Markup('<span class="sequence">{}<mark>{}</mark>{}</span>').format(before, motif.base, after)
