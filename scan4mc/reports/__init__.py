"""Pages and figures: the reports of scans, of a lab's calls and of batches, and the plots that they share."""

from scan4mc.core.errors import require_extra

require_extra("matplotlib", "report")
require_extra("jinja2", "report")
