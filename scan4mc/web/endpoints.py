"""The JSON endpoint, which the page uses too."""

import asyncio
import re
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from scan4mc.core.errors import InputError
from scan4mc.models.info import DEFAULT_METHOD
from scan4mc.web.jobs import Job, JobQueue, QueueFullError, State, log
from scan4mc.web.offer import Species, choose_offered, offered_species
from scan4mc.web.settings import ServerSettings
from scan4mc.web.table import SortKey
from scan4mc.web.work import FORMATS, ScanRequest, ScanResult, run_scan

STALL_SECONDS = 60

_DEFAULT_NAME = "sequence.fa"
_FASTA_BODY = {"requestBody": {"required": True, "content": {"application/octet-stream": {}}}}

router = APIRouter(prefix="/api")


class Status(BaseModel):
    id: str
    state: State
    ahead: int
    stage: str
    progress: float
    error: str | None
    summary: dict[str, Any] | None
    files: dict[str, str]


class Site(BaseModel):
    chrom: str
    start: int
    end: int
    strand: str
    score: float
    pvalue: float
    context: str
    call: bool


class SitePage(BaseModel):
    total: int
    sites: list[Site]


def _find_job(request: Request, scan: str) -> Job:
    job = request.state.jobs.get(scan)
    if job is None:
        raise HTTPException(404, "There is no such scan. It may have expired, or the server was restarted.")
    return job


FoundJob = Annotated[Job, Depends(_find_job)]


def _find_result(job: FoundJob) -> ScanResult:
    if job.state != "done":
        raise HTTPException(409, job.error or "This scan has not finished yet.")
    return job.result


FoundResult = Annotated[ScanResult, Depends(_find_result)]


@router.get("/models")
def list_models() -> list[Species]:
    """The species, each with the methods that this server offers for it."""
    return offered_species()


@router.post("/scans", status_code=202, openapi_extra=_FASTA_BODY)
async def start_scan(
    request: Request,
    response: Response,
    species: str,
    method: str = DEFAULT_METHOD,
    circular: bool = False,
    name: str = _DEFAULT_NAME,
    wait: bool = False,
) -> Status:
    """Scan the FASTA in the body, compressed or not. With `wait`, answer when the scan has ended."""
    settings: ServerSettings = request.state.settings
    jobs: JobQueue = request.state.jobs
    try:
        species, method = choose_offered(species, method)
    except InputError as error:
        raise HTTPException(400, str(error)) from None
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the FASTA itself as the body, as curl --data-binary does, not a form.")
    if int(request.headers.get("content-length", 0)) > settings.max_bytes:
        raise HTTPException(413, settings.size_refusal)
    try:
        job = jobs.reserve()
    except QueueFullError:
        busy = "The server is busy: its queue is full. Try again when a scan has finished."
        raise HTTPException(503, busy, {"Retry-After": "10"}) from None
    try:
        fasta = job.folder / _file_name(name)
        await _receive(request, fasta, settings)
        jobs.start(
            job, partial(run_scan, request=ScanRequest(fasta, species, method, circular), settings=settings)
        )
    except BaseException:
        jobs.remove(job)
        raise
    if wait:
        while not job.is_finished:
            if job.removed or await request.is_disconnected():
                jobs.remove(job)
                raise HTTPException(410, "The scan was cancelled.")
            await asyncio.sleep(0.05)
        if job.error:
            raise HTTPException(422, job.error)
        response.status_code = 200
    return scan_status(request, job)


def _file_name(given: str) -> str:
    """Reports and messages show the name, so it is kept as far as is safe in a path."""
    name = re.sub(r"[^\w.+-]", "_", re.split(r"[/\\]", given)[-1])
    return name[-50:].lstrip(".") or _DEFAULT_NAME


async def _receive(request: Request, path: Path, settings: ServerSettings) -> None:
    blocks = request.stream()
    try:
        with path.open("wb") as file:
            while block := await asyncio.wait_for(anext(blocks, b""), STALL_SECONDS):
                if file.tell() + len(block) > settings.max_bytes:
                    raise HTTPException(413, settings.size_refusal)
                file.write(block)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, "The upload stopped before it was complete.") from None
    except OSError as error:
        log.error("Cannot store an upload: %s", error)
        raise HTTPException(507, f"The server cannot store the file: {error.strerror}.") from None


@router.get("/scans/{scan}")
def scan_status(request: Request, job: FoundJob) -> Status:
    """How far a scan is and, once it is done, its summary and files."""
    state = job.state
    return Status(
        id=job.id,
        state=state,
        ahead=request.state.jobs.ahead_of(job),
        stage=job.stage if state == "running" else "",
        progress=1 if state == "done" else job.progress,
        error=job.error,
        summary=job.result.summary if state == "done" else None,
        files={suffix: f"/api/scans/{job.id}/files/{suffix}" for suffix in FORMATS if state == "done"},
    )


@router.delete("/scans/{scan}", status_code=204)
def delete_scan(request: Request, job: FoundJob) -> None:
    """Stop a scan, and delete its files."""
    request.state.jobs.remove(job)


@router.get("/scans/{scan}/sites")
def list_sites(
    result: FoundResult,
    sort: SortKey = "position",
    descending: bool = False,
    calls_only: bool = True,
    offset: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=10_000)] = 100,
) -> SitePage:
    """One page of the table. `start` is 0-based."""
    total, sites = result.table.page(sort, descending, calls_only, offset, limit)
    return SitePage(total=total, sites=[Site(**site) for site in sites])


@router.get("/scans/{scan}/files/{suffix}", response_class=FileResponse)
def download(result: FoundResult, suffix: str) -> FileResponse:
    """The calls as `bed` or `tsv`, every site as `parquet`, or the report as `html`."""
    if suffix not in result.files:
        raise HTTPException(404, f"There is no such file. Choose from {', '.join(result.files)}.")
    path = result.files[suffix]
    return FileResponse(path, filename=path.name, media_type="application/octet-stream")
