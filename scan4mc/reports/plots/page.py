"""HTML pages from templates, in which every value is escaped."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from scan4mc.core.version import __version__

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[2]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals["version"] = __version__
_TEMPLATES.filters["thousands"] = "{:,}".format
_TEMPLATES.filters["percent"] = lambda share, decimals=1: f"{share:.{decimals}%}"


def render_page(template: str, /, **values: Any) -> str:
    """`template` is a path within the package, of a file that extends reports/plots/page.html."""
    return _TEMPLATES.get_template(template).render(values)
