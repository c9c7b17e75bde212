"""Every site of every motif, with its state in a lab's calls."""

from scan4mc.methylome.sites.files import write_site_table
from scan4mc.methylome.sites.table import SITE_STATES, site_table

__all__ = ["SITE_STATES", "site_table", "write_site_table"]
