"""The two search trees: one from a record's name to its number, and one from a stretch to its blocks.

Both are built alike. The sorted items fill leaves of up to 256, each leaf becomes an item of the level
above, and so on up to one root. The root is written first, and the leaves last.
"""

import struct
from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.big.blocks import ITEMS_PER_BLOCK

Items = NDArray[np.void]

_MAX_CHILDREN = 256
_NODE_HEAD = np.dtype([("is_leaf", "u1"), ("unused", "u1"), ("count", "<u2")])
_NAME_TREE_MAGIC, _INDEX_MAGIC = 0x78CA8C91, 0x2468ACE0
_NAME_TREE_HEAD = struct.Struct("<IIIIQ8x")
_INDEX_HEAD = struct.Struct("<IIQ4IQI4x")
_INDEX_BRANCH = np.dtype(
    [("chrom", "<u4"), ("start", "<u4"), ("end_chrom", "<u4"), ("end", "<u4"), ("offset", "<u8")]
)
_INDEX_LEAF = np.dtype([*_INDEX_BRANCH.descr, ("size", "<u8")])


def name_tree(names: list[bytes], lengths: NDArray[np.int64], offset: int) -> bytes:
    """The tree to write at `offset`. The names are sorted, and each one's number is its place among them."""
    width = max(map(len, names), default=1)
    leaves = np.empty(len(names), [("name", f"S{width}"), ("number", "<u4"), ("length", "<u4")])
    leaves["name"], leaves["number"], leaves["length"] = names, np.arange(len(names)), lengths

    def branches(firsts: Items, lasts: Items) -> Items:
        items = np.empty(len(firsts), [("name", f"S{width}"), ("offset", "<u8")])
        items["name"] = firsts["name"]
        return items

    head = _NAME_TREE_HEAD.pack(_NAME_TREE_MAGIC, _children(leaves), width, 8, len(names))
    return head + _tree(leaves, branches, offset + len(head))


def block_index(places: Items, blocks_at: int) -> bytes:
    """The index to write straight after these blocks, which lie end to end from `blocks_at` on."""
    ends = blocks_at + np.cumsum(places["size"], dtype=np.int64)
    leaves = np.empty(len(places), _INDEX_LEAF)
    leaves[["chrom", "start", "end", "size"]] = places
    leaves["end_chrom"], leaves["offset"] = places["chrom"], ends - places["size"]
    # Within a record the blocks are in order already.
    leaves = leaves[np.argsort(leaves["chrom"], kind="stable")]
    offset = int(ends[-1])

    def branches(firsts: Items, lasts: Items) -> Items:
        items = np.empty(len(firsts), _INDEX_BRANCH)
        items[["chrom", "start"]] = firsts[["chrom", "start"]]
        items[["end_chrom", "end"]] = lasts[["end_chrom", "end"]]
        return items

    extent = (*leaves[0].item()[:2], *leaves[-1].item()[2:4])
    head = _INDEX_HEAD.pack(_INDEX_MAGIC, _children(leaves), len(leaves), *extent, offset, ITEMS_PER_BLOCK)
    return head + _tree(leaves, branches, offset + len(head))


def _children(leaves: Items) -> int:
    return min(max(len(leaves), 1), _MAX_CHILDREN)


def _tree(leaves: Items, branches: Callable[[Items, Items], Items], offset: int) -> bytes:
    """`branches` makes the items above some nodes, less their offsets, from each one's first and last."""
    children = _children(leaves)
    levels = [_nodes(leaves, children)]
    levels[0]["head"]["is_leaf"] = True
    while len(below := levels[0]) > 1:
        lasts = below["items"][np.arange(len(below)), below["head"]["count"] - 1]
        levels.insert(0, _nodes(branches(below["items"][:, 0], lasts), children))
    for level, below in pairwise(levels):
        offset += level.nbytes
        level["items"]["offset"].flat[: len(below)] = offset + np.arange(len(below)) * below.itemsize
    return b"".join(level.tobytes() for level in levels)


def _nodes(items: Items, children: int) -> Items:
    """Every node has the same size, so the last is filled with zeros. No items give one empty node."""
    count = max(-(-len(items) // children), 1)
    padded = np.zeros(count * children, items.dtype)
    padded[: len(items)] = items
    nodes = np.zeros(count, [("head", _NODE_HEAD), ("items", items.dtype, (children,))])
    nodes["items"] = padded.reshape(count, children)
    nodes["head"]["count"] = np.minimum(len(items) - np.arange(count) * children, children)
    return nodes
