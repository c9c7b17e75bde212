"""Windows as numeric features. `ENCODINGS` lists every encoding."""

from scan4mc.encodings.base import Encoding, Features
from scan4mc.encodings.table import ENCODINGS, encoding_from_tree, resolve_encoding

__all__ = ["ENCODINGS", "Encoding", "Features", "encoding_from_tree", "resolve_encoding"]
