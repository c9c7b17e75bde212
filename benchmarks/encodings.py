"""Each encoding's speed, as a ratio to its plain Python reference. Exits with 1 if one is under 20.

python -m benchmarks.encodings
"""

import sys
import time
from collections.abc import Callable, Sized
from functools import partial

import numpy as np

from benchmarks.common import print_table
from references.encodings import reference_for
from scan4mc.core.alphabet import FLANK, WINDOW, C, decode_windows
from scan4mc.encodings import ENCODINGS

LEAST_RATIO = 20
BATCH = 512
TRAINING_WINDOWS = 1000


def windows_per_second(encode: Callable[[], Sized]) -> float:
    """The best rate of three rounds of at least 30 ms of CPU time, after a call that compiles."""
    encode()
    rates = []
    for _ in range(3):
        count, started = 0, time.process_time()
        while (elapsed := time.process_time() - started) < 0.03:
            count += len(encode())
        rates.append(count / elapsed)
    return max(rates)


def main() -> int:
    drawn = np.random.default_rng(0).integers(4, size=(TRAINING_WINDOWS + BATCH, WINDOW), dtype=np.uint8)
    drawn[:, FLANK] = C
    training, windows = np.split(drawn, [TRAINING_WINDOWS])
    labels = np.arange(TRAINING_WINDOWS) % 2 == 0
    texts = decode_windows(windows[:8])
    rows = []
    for name, unfitted in ENCODINGS.items():
        encoding, _ = unfitted.fit_encode(training, labels)
        reference = reference_for(name, decode_windows(training), labels)
        kernel_rate = windows_per_second(partial(encoding.encode, windows))
        plain_rate = windows_per_second(lambda reference=reference: [reference(text) for text in texts])
        rows.append((name, len(encoding.columns), f"{kernel_rate / 1e6:.2f}", int(kernel_rate / plain_rate)))
    print_table(["Encoding", "Columns", "M windows per CPU second", "Times the reference"], rows)
    return int(min(row[-1] for row in rows) < LEAST_RATIO)


if __name__ == "__main__":
    sys.exit(main())
