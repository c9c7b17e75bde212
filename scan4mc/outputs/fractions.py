"""Scores and p-values as text: the fewest digits that read back as the same float32.

A float stands for every number that is nearer to it than to its neighbours. Following Schubfach
(Giulietti, 2020), that interval is scaled by the power of ten that makes it between 1 and 10 wide. It then
holds at most one multiple of ten. If it holds one, that is the shortest form. Otherwise the nearest whole
number is. For example, the float nearest 0.3, scaled by 10^8, stands for 29999999.7 to 30000002.7. That
holds 30000000, so the text is "0.3".

The spelling is Arrow's: "0", "1", "0.000001", and below that "9.5e-7".
"""

import math

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel
from scan4mc.outputs.float_codes import FloatTable
from scan4mc.outputs.lines import Bytes, Offsets, TextColumn, TextTable

_FRACTION_BITS = 23
_EXPONENT_OF_ONE = 127
_MAX_CHARACTERS = len("-0.00000123456789")
_MAX_PLAIN_EXPONENT = 6
_ZERO, _POINT, _MINUS, _E = b"0.-e"


def _scale(exponent_field: int, is_power_of_two: bool) -> tuple[int, int, int, int]:
    """The decimal places for such floats, 10^places as the two halves of its top 64 bits, and a shift."""
    exponent = max(exponent_field, 1) - _EXPONENT_OF_ONE - _FRACTION_BITS
    # Below a power of two the floats are twice as dense, so its interval is narrower.
    width = 0.75 * 2.0**exponent if is_power_of_two else 2.0**exponent
    places = -math.floor(math.log10(width))
    power = 10**places
    top_bits = -(-(power << 64) >> power.bit_length())
    return places, top_bits >> 32, top_bits & 0xFFFFFFFF, exponent + power.bit_length()


_SCALES = np.array([[_scale(field, False), _scale(field, True)] for field in range(_EXPONENT_OF_ONE + 1)])


def fraction_texts(values: NDArray[np.float32]) -> TextColumn:
    """The text of each number, all of which are from -1 to 1."""
    table = FloatTable(values)
    if not np.abs(table.values).max() <= 1:
        raise ValueError("a score or a p-value is not between 0 and 1")
    bits = table.values.view(np.uint32)
    data, offsets = np.empty(len(bits) * _MAX_CHARACTERS, np.uint8), np.empty(len(bits) + 1, np.int64)
    _spell(bits, _SCALES, data, offsets)
    return TextColumn(TextTable(data[: offsets[-1]], offsets), table.own_codes)


@kernel
def _times(value: int, high: int, low: int) -> int:
    """value * (high * 2^32 + low) / 2^64, made odd if it is not whole, so that comparisons stay exact."""
    product = np.uint64(value) * np.uint64(high) + ((np.uint64(value) * np.uint64(low)) >> np.uint64(32))
    return np.int64(product >> np.uint64(32)) | (np.int64(product) & 0xFFFFFFFF > 1)  # type: ignore[return-value]


@kernel
def _shortest(bits: int, scales: NDArray[np.int64]) -> tuple[int, int]:
    """The digits and the decimal places of the float with these bits, which is above 0."""
    field, significand = bits >> _FRACTION_BITS, bits & ((1 << _FRACTION_BITS) - 1)
    is_power_of_two = int(significand == 0 and field > 1)
    if field > 0:
        significand += 1 << _FRACTION_BITS
    places, shift = scales[field, is_power_of_two, 0], scales[field, is_power_of_two, 3]
    high, low = scales[field, is_power_of_two, 1], scales[field, is_power_of_two, 2]
    # These three are in quarters. A number halfway between two floats belongs to the even one.
    value = _times((4 * significand) << shift, high, low)
    lower = _times((4 * significand - 2 + is_power_of_two) << shift, high, low) + (significand & 1)
    upper = _times((4 * significand + 2) << shift, high, low) - (significand & 1)

    digits = value >> 2
    tens = digits // 10 * 10
    if lower <= 4 * tens:
        return tens, places
    if 4 * (tens + 10) <= upper:
        return tens + 10, places
    is_nearer_above = (value & 3) + (digits & 1) > 2
    if 4 * digits < lower or (is_nearer_above and 4 * (digits + 1) <= upper):
        digits += 1
    return digits, places


@kernel
def _spell(bits: NDArray[np.uint32], scales: NDArray[np.int64], out: Bytes, ends: Offsets) -> None:
    ten = np.uint64(10)
    at = ends[0] = 0
    for row in range(len(bits)):
        out[at] = _MINUS
        at += int(bits[row] >> 31)
        magnitude = int(bits[row] & 0x7FFFFFFF)
        digits, places = np.uint64(0), 0
        if magnitude:
            shortest, places = _shortest(magnitude, scales)
            digits = np.uint64(shortest)
        while places > 0 and digits % ten == 0:
            digits //= ten
            places -= 1
        count, power = 1, ten
        while digits >= power:
            count += 1
            power *= ten
        # In the form with an exponent, the point comes after the first digit.
        exponent = places - count + 1
        if exponent > _MAX_PLAIN_EXPONENT:
            places = count - 1
        for place in range(places):
            out[np.uint64(at + 1 + places - place)] = _ZERO + digits % ten
            digits //= ten
        out[at] = _ZERO + digits
        at += 1
        if places:
            out[at] = _POINT
            at += 1 + places
        if exponent > _MAX_PLAIN_EXPONENT:
            out[at], out[at + 1], out[at + 2] = _E, _MINUS, _ZERO + exponent // 10
            at += 4 if exponent >= 10 else 3
            out[at - 1] = _ZERO + exponent % 10
        ends[row + 1] = at
