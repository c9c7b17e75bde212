"""The application: its pages, its endpoint and its queue."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.core.version import __version__
from scan4mc.methods import METHODS
from scan4mc.reports.plots import render_page
from scan4mc.web import endpoints
from scan4mc.web.example import example_fasta
from scan4mc.web.guard import SameSiteGuard
from scan4mc.web.jobs import JobQueue
from scan4mc.web.offer import offered_species
from scan4mc.web.settings import ServerSettings

_pages = APIRouter(include_in_schema=False)


@_pages.get("/")
def form(request: Request) -> Response:
    offer = offered_species()
    page = render_page(
        "web/templates/form.html",
        settings=request.state.settings,
        offer=offer,
        methods=[name for name in METHODS if any(name in species.methods for species in offer)],
        modifications=MODIFICATIONS,
    )
    return HTMLResponse(page.html)


@_pages.get("/scans/{scan}")
def result(request: Request, scan: str) -> Response:
    job = request.state.jobs.get(scan)
    if job is None or job.state != "done":
        return _to_form(scan)
    return HTMLResponse(job.result.page)


@_pages.get("/example.fa")
def example() -> Response:
    return PlainTextResponse(example_fasta())


def _to_form(scan: str) -> Response:
    """The form follows a scan that is under way, and says what became of any other."""
    return RedirectResponse(f"/#{scan}")


async def _refuse(request: Request, error: Any) -> Response:
    """A browser that opens the link of a file that is gone gets a page, and a script gets JSON."""
    scan = request.path_params.get("scan")
    if scan and "text/html" in request.headers.get("accept", ""):
        job = request.state.jobs.get(scan)
        if job is None or job.state != "done":
            return _to_form(scan)
    return await http_exception_handler(request, error)


def create_app(settings: ServerSettings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        with closing(JobQueue(settings)) as jobs:
            yield {"jobs": jobs, "settings": settings}

    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(title="scan4mc", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(SameSiteGuard, host_names=[settings.host, *settings.allow_host])
    app.add_exception_handler(HTTPException, _refuse)
    app.include_router(_pages)
    app.include_router(endpoints.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
