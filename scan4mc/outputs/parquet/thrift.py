"""Thrift's compact protocol, as far as Parquet's page headers and footer need it.

A struct is written as `struct({1: i32(7), 3: binary("a")})`, with the field numbers of parquet.thrift.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

_I32, _I64, _BINARY, _LIST, _STRUCT = 5, 6, 8, 9, 12
_MAX_SHORT_LIST = 14


class ThriftValue(NamedTuple):
    kind: int
    data: bytes


def varint(number: int) -> bytes:
    """Seven bits a byte, from the lowest. The top bit says that more follow."""
    out = bytearray()
    while number > 0x7F:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    out.append(number)
    return bytes(out)


def signed_varint(number: int) -> bytes:
    """0, -1, 1, -2 and so on are written as 0, 1, 2, 3."""
    return varint(number << 1 ^ number >> 63)


def i32(number: int) -> ThriftValue:
    return ThriftValue(_I32, signed_varint(number))


def i64(number: int) -> ThriftValue:
    return ThriftValue(_I64, signed_varint(number))


def binary(text: str | bytes) -> ThriftValue:
    data = text.encode() if isinstance(text, str) else text
    return ThriftValue(_BINARY, varint(len(data)) + data)


def list_of(items: Sequence[ThriftValue]) -> ThriftValue:
    kind = items[0].kind if items else _STRUCT
    if len(items) <= _MAX_SHORT_LIST:
        head = bytes([len(items) << 4 | kind])
    else:
        head = bytes([0xF0 | kind]) + varint(len(items))
    return ThriftValue(_LIST, head + b"".join(item.data for item in items))


def struct(fields: Mapping[int, ThriftValue]) -> ThriftValue:
    """A field's number is written as its step from the one before, which must be under 16."""
    out, previous = bytearray(), 0
    for number, value in sorted(fields.items()):
        out.append((number - previous) << 4 | value.kind)
        out += value.data
        previous = number
    return ThriftValue(_STRUCT, bytes(out) + b"\0")
