from scan4mc.methods.method import Method
from scan4mc.models.info import DEFAULT_METHOD

METHOD = Method(
    name=DEFAULT_METHOD,
    title="Lookup network",
    citation="this project",
    recipe=None,
    published="",
    chosen="A small network, folded into k-mer tables and trained against genome background.",
)
