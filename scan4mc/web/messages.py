"""The shapes of the JSON endpoint's answers."""

from typing import Any

from pydantic import BaseModel

from scan4mc.web.jobs import State


class Asked(BaseModel):
    """What a scan was asked to do. With neither a species nor motifs, it goes by the genome's own genes."""

    name: str
    species: str | None
    method: str | None
    motif: list[str]
    motif_table: str | None
    modification: str | None
    circular: bool


class ScanStatus(BaseModel):
    id: str
    state: State
    ahead: int
    stage: str
    progress: float
    error: str | None
    summary: dict[str, Any] | None
    files: dict[str, str]
    asked: Asked | None


class Site(BaseModel):
    """A scan by motif adds `modification` and `motif`, and a scan with genes adds `gene` and `region`."""

    chrom: str
    start: int
    end: int
    strand: str
    score: float
    pvalue: float
    context: str
    call: bool
    modification: str | None = None
    motif: str | None = None
    gene: str | None = None
    region: str | None = None


class SitePage(BaseModel):
    total: int
    sites: list[Site]
