"""What annotating a file of sites found."""

from dataclasses import dataclass

from scan4mc.annotation.tally import ProfileBin, RegionCount
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.record_names import list_names

_BASE_NAMES = {"C": "cytosines", "A": "adenines"}


@dataclass(frozen=True)
class AnnotationSummary:
    rows: int
    genes: int
    upstream: int
    call_rule: str
    """Which rows count as calls, in words."""
    has_states: bool
    regions: list[RegionCount]
    profile: list[ProfileBin]
    why_no_enrichment: str | None
    unannotated_records: list[str]
    """Records that have sites and that the annotation does not name. Their sites are intergenic."""

    def __str__(self) -> str:
        calls = sum(count.calls for count in self.regions)
        lines = [
            f"{self.rows:,} sites, of which {calls:,} are calls ({self.call_rule}).",
            f"{self.genes:,} genes, each with an upstream region of {self.upstream:,} bases.",
        ]
        for name in dict.fromkeys(count.modification for count in self.regions):
            lines += self._table(name)
        if self.why_no_enrichment:
            lines.append(f"Enrichment cannot be known: {self.why_no_enrichment}")
        if self.unannotated_records:
            lines.append(
                f"The annotation does not name {len(self.unannotated_records):,} of the records "
                f"({list_names(self.unannotated_records)}). Their sites are intergenic, with no gene."
            )
        return "\n".join(lines)

    def _table(self, modification: str) -> list[str]:
        counts = [count for count in self.regions if count.modification == modification]
        columns = {f"{modification} calls": [f"{count.calls:,}" for count in counts]}
        if self.has_states:
            columns["unmethylated"] = [f"{count.unmethylated:,}" for count in counts]
        if not self.why_no_enrichment:
            bases = _BASE_NAMES[MODIFICATIONS[modification].base]
            columns[bases] = [f"{count.bases or 0:,}" for count in counts]
            columns["enrichment"] = [
                "-" if count.enrichment is None else f"{count.enrichment:.2f}" for count in counts
            ]
        regions = ["region", *(count.region for count in counts)]
        rows = zip(regions, [list(columns), *zip(*columns.values(), strict=True)], strict=True)
        return [f"  {region:<12}" + "".join(f"{cell:>14}" for cell in cells) for region, cells in rows]
