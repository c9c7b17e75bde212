"""The JSON endpoint, which the page uses too."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Header, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse

from scan4mc.core.errors import InputError
from scan4mc.web.cutoffs import CutoffName
from scan4mc.web.jobs import Job, JobQueue, QueueFullError
from scan4mc.web.messages import Asked, ScanStatus, Site, SitePage
from scan4mc.web.offer import Species, choose_offered, offered_species
from scan4mc.web.settings import ServerSettings
from scan4mc.web.table import SortKey, TableView
from scan4mc.web.upload import receive
from scan4mc.web.work import ScanRequest, ScanResult, run_scan

_BODY = {"required": True, "content": {"application/octet-stream": {}, "multipart/form-data": {}}}

router = APIRouter(prefix="/api")


def _find_job(request: Request, scan: str) -> Job:
    job = request.state.jobs.get(scan)
    if job is None:
        raise HTTPException(404, request.state.jobs.why_missing(scan))
    return job


FoundJob = Annotated[Job, Depends(_find_job)]


def _find_result(job: FoundJob) -> ScanResult:
    if job.state != "done":
        raise HTTPException(409, job.error or "This scan has not finished yet.")
    return job.result


FoundResult = Annotated[ScanResult, Depends(_find_result)]


@contextmanager
def _bad_requests() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise HTTPException(400, str(error)) from None


@router.get("/models")
def list_models() -> list[Species]:
    """The species, each with the methods that this server offers for it."""
    return offered_species()


@router.post("/scans", status_code=202, openapi_extra={"requestBody": _BODY})
async def start_scan(
    request: Request,
    response: Response,
    species: str | None = None,
    method: str | None = None,
    motif: Annotated[list[str] | None, Query()] = None,
    modification: str | None = None,
    circular: bool = False,
    name: str | None = None,
    wait: bool = False,
    idempotency_key: Annotated[str | None, Header(min_length=16)] = None,
) -> ScanStatus:
    """Scan the sequence in the body, compressed or not. With `wait`, answer when the scan has ended.

    With no species and no motif, the motifs are predicted from the sequence's own genes.
    """
    settings: ServerSettings = request.state.settings
    jobs: JobQueue = request.state.jobs
    with _bad_requests():
        choice = choose_offered(species, method, motif, modification)
    if int(request.headers.get("content-length", 0)) > settings.max_bytes:
        raise HTTPException(413, settings.size_refusal)
    job = jobs.with_key(idempotency_key) if idempotency_key else None
    if job is None or job.state == "uploading":
        if job is not None:
            jobs.remove(job)
        job = _reserve(jobs, idempotency_key)
        try:
            uploads = await receive(request, job.folder, name, settings)
            with _bad_requests():
                scan = ScanRequest(uploads, replace(choice, motifs=uploads.motifs), circular)
            job.asked = _describe(scan, motif)
            jobs.start(job, partial(run_scan, request=scan, settings=settings))
        except BaseException:
            jobs.remove(job)
            raise
    if wait:
        await _wait_for(request, job)
        response.status_code = 200
    return scan_status(request, job)


def _reserve(jobs: JobQueue, key: str | None) -> Job:
    try:
        return jobs.reserve(key)
    except QueueFullError:
        busy = "The server is busy: its queue is full. Try again when a scan has finished."
        raise HTTPException(503, busy, {"Retry-After": "10"}) from None


def _describe(scan: ScanRequest, motif: list[str] | None) -> Asked:
    return Asked(
        name=scan.uploads.sequence.name,
        species=scan.choice.species,
        method=scan.choice.method,
        motif=motif or [],
        motif_table=None if scan.uploads.motifs is None else scan.uploads.motifs.name,
        modification=scan.choice.modification,
        circular=scan.circular,
    )


async def _wait_for(request: Request, job: Job) -> None:
    while not job.is_finished:
        if job.removed or await request.is_disconnected():
            request.state.jobs.remove(job)
            raise HTTPException(410, "The scan was cancelled.")
        await asyncio.sleep(0.05)
    if job.error:
        raise HTTPException(422, job.error)


@router.get("/scans/{scan}")
def scan_status(request: Request, job: FoundJob) -> ScanStatus:
    """How far a scan is and, once it is done, its summary and files."""
    state = job.state
    files = job.result.files if state == "done" else ()
    return ScanStatus(
        id=job.id,
        state=state,
        ahead=request.state.jobs.ahead_of(job),
        stage=job.stage if state == "running" else "",
        progress=1 if state == "done" else job.progress,
        error=job.error,
        summary=job.result.summary if state == "done" else None,
        files={kind: f"/api/scans/{job.id}/files/{kind}" for kind in files},
        asked=job.asked,
    )


@router.delete("/scans/{scan}", status_code=204)
def delete_scan(request: Request, job: FoundJob) -> None:
    """Stop a scan, and delete its files."""
    request.state.jobs.remove(job)


@router.get("/scans/{scan}/sites", response_model_exclude_none=True)
def list_sites(
    result: FoundResult,
    sort: SortKey = "position",
    descending: bool = False,
    calls_only: bool = True,
    cutoff: CutoffName = "model",
    where: Annotated[str, Query(max_length=1000)] = "",
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> SitePage:
    """One page of the table, in which `start` counts from 0. `where` is a record, a range or a gene."""
    if cutoff != "model" and not result.table.has_every_site:
        raise HTTPException(400, "This table holds only the calls, so its cut-off cannot be changed.")
    call_score = result.cutoffs[cutoff].score if result.cutoffs else 0
    with _bad_requests():
        view = TableView(sort, descending, calls_only, call_score, where)
        total, sites = result.table.page(view, offset, limit)
    return SitePage(total=total, sites=[Site(**site) for site in sites])


@router.get("/scans/{scan}/files/{suffix}", response_class=FileResponse)
def download(result: FoundResult, suffix: str, cutoff: CutoffName = "model") -> FileResponse:
    """The calls as `bed` or `tsv`, every site as `parquet`, or the report as `html`.

    A list of windows also has `windows`, a TSV with a row for each, whose `call` is at `cutoff`.
    """
    if suffix not in result.files:
        raise HTTPException(404, f"There is no such file. Choose from {', '.join(result.files)}.")
    path = result.window_files[cutoff] if suffix == "windows" else result.files[suffix]
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")
