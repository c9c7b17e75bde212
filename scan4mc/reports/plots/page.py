"""HTML pages from templates, in which every value is escaped."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from scan4mc.core.errors import InputError, OutputError
from scan4mc.core.files import StrPath, staged, write_errors
from scan4mc.core.version import __version__
from scan4mc.reports.plots import text
from scan4mc.reports.plots.chart import Chart

# A table with more columns of numbers than this is cut into several, so that each fits on paper.
COLUMNS_PER_TABLE = 6

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parents[2]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    extensions=["jinja2.ext.do"],
)
_TEMPLATES.globals.update(version=__version__, columns_per_table=COLUMNS_PER_TABLE)
_TEMPLATES.filters.update(
    counted=text.counted,
    marked_motif=text.marked_motif,
    percent=text.percent,
    pvalue=text.pvalue,
    thousands=text.thousands,
    with_code=text.with_code,
)


class Page(NamedTuple):
    html: str
    charts: list[Chart]
    """Every chart that the page shows."""


def render_page(template: str, /, **values: Any) -> Page:
    """`template` is a path within the package, of a file that extends reports/plots/page.html."""
    charts: list[Chart] = []
    return Page(_TEMPLATES.get_template(template).render(values, shown_charts=charts), charts)


@contextmanager
def page_writer(output: StrPath | None, figures: StrPath | None = None) -> Iterator[Callable[[Page], None]]:
    """Yields a function that saves a page as `output`, and each of its charts in the folder `figures`.

    A page that cannot be written is refused before the block starts. No file appears unless it succeeds.
    """
    if output is None and figures is None:
        raise InputError(
            "name a page to write, with -o FILE.html, or a folder for its figures, with --figures"
        )
    if figures is not None and Path(figures).exists() and not Path(figures).is_dir():
        raise OutputError(f"{figures} is a file, and --figures takes a folder")
    with ExitStack() as stack:
        draft = None if output is None else stack.enter_context(staged(output))

        def write(page: Page) -> None:
            if output is not None and draft is not None:
                with write_errors(output):
                    draft.write_text(page.html, "utf-8", "replace")
            if figures is not None:
                with write_errors(figures):
                    Path(figures).mkdir(parents=True, exist_ok=True)
                    for name, svg in {chart.name: chart.svg for chart in page.charts}.items():
                        stack.enter_context(staged(Path(figures, f"{name}.svg"))).write_text(
                            svg, "utf-8", "replace"
                        )

        yield write
