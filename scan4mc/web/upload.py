"""Receiving a request's files, within limits of size and time."""

import asyncio
import re
import shutil
import time
from collections.abc import AsyncGenerator
from pathlib import Path
from typing import NamedTuple

from fastapi import HTTPException, Request
from starlette.datastructures import UploadFile
from starlette.formparsers import MultiPartException, MultiPartParser
from starlette.requests import ClientDisconnect

from scan4mc.web.jobs import log
from scan4mc.web.settings import ServerSettings

# An upload holds a place in the queue, which it loses unless it brings this much in each such time.
PACE_BYTES = 250_000
PACE_SECONDS = 15

DEFAULT_NAME = "sequence.fa"
# File systems allow 255 bytes, and the outputs add their suffixes to the name.
_LONGEST_NAME_BYTES = 200


class Uploads(NamedTuple):
    """The fields of a form have these names."""

    sequence: Path
    annotation: Path | None = None
    motifs: Path | None = None


def file_name(given: str) -> str:
    """Reports and messages show the name, so it is kept as far as is safe in a path."""
    name = re.sub(r"[^\w.+-]", "_", re.split(r"[/\\]", given)[-1]).lstrip(".").encode()
    if len(name) > _LONGEST_NAME_BYTES:
        half = _LONGEST_NAME_BYTES // 2
        name = name[:half] + b"___" + name[-half:]
    return name.decode(errors="ignore") or DEFAULT_NAME


async def receive(request: Request, folder: Path, name: str | None, settings: ServerSettings) -> Uploads:
    """The body is the sequence itself, or a form of files. Each file gets a folder of its own."""
    blocks = _paced_blocks(request, settings)
    try:
        if request.headers.get("content-type", "").startswith("multipart/"):
            return await _receive_form(request, blocks, folder, name)
        path = _new_path(folder / "sequence", name)
        with path.open("wb") as file:
            async for block in blocks:
                file.write(block)
        return Uploads(path)
    except TimeoutError:
        pace = f"{PACE_BYTES // 1000} kB in {PACE_SECONDS:g} seconds"
        raise HTTPException(408, f"The upload stopped, or brought less than {pace}.") from None
    except ClientDisconnect:
        raise HTTPException(408, "The upload stopped before it was complete.") from None
    except OSError as error:
        log.error("Cannot store an upload: %s", error)
        raise HTTPException(507, f"The server cannot store the file: {error.strerror}.") from None


async def _paced_blocks(request: Request, settings: ServerSettings) -> AsyncGenerator[bytes, None]:
    stream, received, due = request.stream(), 0, 0
    while True:
        if received >= due:
            due, deadline = received + PACE_BYTES, time.monotonic() + PACE_SECONDS
        block = await asyncio.wait_for(anext(stream, b""), deadline - time.monotonic())
        if not block:
            return
        received += len(block)
        if received > settings.max_bytes:
            raise HTTPException(413, settings.size_refusal)
        yield block


async def _receive_form(
    request: Request, blocks: AsyncGenerator[bytes, None], folder: Path, name: str | None
) -> Uploads:
    refusal = HTTPException(
        415,
        "Send the FASTA itself as the body, as curl --data-binary does, or a form with a file named "
        "`sequence` and, if you have them, files named `annotation` and `motifs`.",
    )
    try:
        form = await MultiPartParser(
            request.headers, blocks, max_files=len(Uploads._fields), max_fields=0
        ).parse()
    except (MultiPartException, ValueError):
        raise refusal from None
    try:
        if (
            "sequence" not in form
            or not set(form) <= set(Uploads._fields)
            or len(form.multi_items()) > len(form)
        ):
            raise refusal
        paths = {}
        for field, upload in form.items():
            assert isinstance(upload, UploadFile)
            given = name if field == "sequence" and name else upload.filename
            paths[field] = _new_path(folder / field, given)
            with paths[field].open("wb") as file:
                await asyncio.to_thread(shutil.copyfileobj, upload.file, file)
        return Uploads(**paths)
    finally:
        await form.close()


def _new_path(folder: Path, name: str | None) -> Path:
    folder.mkdir()
    return folder / file_name(name or "")
