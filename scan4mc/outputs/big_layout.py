"""A bigWig or bigBed with no rows, which pybigtools cannot write."""

import struct
from collections.abc import Mapping
from typing import NamedTuple

_VERSION = 4
_NAME_TREE_MAGIC = 0x78CA8C91
_INDEX_MAGIC = 0x2468ACE0
_HEADER = struct.Struct("=IHHQQQHHQQIQ")
_LEAF = struct.Struct("=?xH")


class BigKind(NamedTuple):
    name: str
    suffix: str
    magic: int
    columns: int = 0
    autosql: str = ""

    @property
    def signature(self) -> bytes:
        return struct.pack("=I", self.magic)


def empty_file(kind: BigKind, lengths: Mapping[str, int]) -> bytes:
    """It lists the records, so a query of one finds nothing rather than failing."""
    autosql = kind.autosql.encode() + b"\0" if kind.autosql else b""
    summary = struct.pack("=Qdddd", 0, 0, 0, 0, 0)
    names = _name_tree(lengths)
    row_count = struct.pack("=Q", 0)
    summary_at = _HEADER.size + len(autosql)
    names_at = summary_at + len(summary)
    rows_at = names_at + len(names)
    index_at = rows_at + len(row_count)
    index = struct.pack("=IIQ16xQI4x", _INDEX_MAGIC, 256, 0, index_at, 1) + _LEAF.pack(True, 0)

    sections, columns = (names_at, rows_at, index_at), (kind.columns, kind.columns)
    autosql_at = _HEADER.size if autosql else 0
    header = _HEADER.pack(kind.magic, _VERSION, 0, *sections, *columns, autosql_at, summary_at, 0, 0)
    return header + autosql + summary + names + row_count + index + kind.signature


def _name_tree(lengths: Mapping[str, int]) -> bytes:
    keys = sorted((name.encode(), length) for name, length in lengths.items())
    width = max((len(key) for key, _ in keys), default=1)
    head = struct.pack("=IIIIQ8x", _NAME_TREE_MAGIC, max(len(keys), 1), width, 8, len(keys))
    items = (struct.pack(f"={width}sII", key, number, length) for number, (key, length) in enumerate(keys))
    return head + _LEAF.pack(True, len(keys)) + b"".join(items)
