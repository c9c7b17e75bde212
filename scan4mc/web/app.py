"""The application: its pages, its endpoint and its queue."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import HTMLResponse, PlainTextResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

from scan4mc.core.version import __version__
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
    page = render_page("web/templates/form.html", settings=request.state.settings, offer=offered_species())
    return HTMLResponse(page)


@_pages.get("/scans/{scan}")
def result(request: Request, scan: str) -> Response:
    job = request.state.jobs.get(scan)
    if job is None or job.state != "done":
        # The form follows a scan that is under way, and says what became of any other.
        return RedirectResponse(f"/#{scan}")
    return HTMLResponse(job.result.page)


@_pages.get("/example.fa")
def example() -> Response:
    return PlainTextResponse(example_fasta())


def create_app(settings: ServerSettings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, Any]]:
        with closing(JobQueue(settings)) as jobs:
            yield {"jobs": jobs, "settings": settings}

    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(title="scan4mc", version=__version__, lifespan=lifespan, docs_url=None, redoc_url=None)
    app.add_middleware(SameSiteGuard, host_names=[settings.host, *settings.allow_host])
    app.include_router(_pages)
    app.include_router(endpoints.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
