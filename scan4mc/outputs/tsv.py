"""The Parquet columns and each site's window, as a table for people and spreadsheets."""

from collections.abc import Sequence
from typing import Any

from scan4mc.core.tables import spreadsheet_text
from scan4mc.outputs.base import Sites
from scan4mc.outputs.columns import SCHEMA, context_column, site_batch
from scan4mc.outputs.text import TextWriter


class TsvWriter(TextWriter):
    def preamble(self) -> str:
        return "\t".join([*SCHEMA.names, "context"]) + "\n"

    def columns(self, sites: Sites) -> Sequence[Any]:
        return [*site_batch(sites, self.header.names, spreadsheet_text).columns, context_column(sites)]
