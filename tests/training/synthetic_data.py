"""A data folder that has a tiny synthetic file in place of each public one."""

import hashlib
import zlib
from contextlib import contextmanager

import numpy as np
import pytest

from scan4mc.core.alphabet import A, G, decode_windows
from scan4mc.genome.sites import find_sites, windows_at
from scan4mc.training.background import stretches
from scan4mc.training.datasets.catalogue import SOURCES
from tests.encodings.samples import random_windows

WINDOWS_PER_CLASS = 60


def planted_sites(count, seed):
    """Windows that have AAAG before their C."""
    sites = random_windows(count, seed)
    sites[:, 16:20] = A, A, A, G
    return sites


def random_dna(length, seed, gc=0.5):
    shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
    return "".join(np.random.default_rng(seed).choice(list("ACGT"), length, p=shares))


def _genome_text(file, seed):
    names = {"chr9_4Mb": ["chr9"], "part118": ["chr13_1_2", "chr8_1_2"], "part27": ["chr4_1_2"]}
    names["part47"] = ["chr3_1_2", "chr5_1_2"]
    records = names.get(file.split(".")[1], ["record"])
    return "".join(f">{name}\n{random_dna(3000, [seed, n])}\n" for n, name in enumerate(records))


def _overlapping_windows(seed):
    """The windows of one strand of a stretch, in order, as the `li` negatives are."""
    codes = np.random.default_rng(seed).integers(4, size=2000, dtype=np.uint8)
    sites = find_sites(codes)
    return windows_at(codes, sites[codes[sites] != G])


def _labelled_text(file, seed):
    rows = []
    if ".neg." not in file:
        rows += [(window, 1) for window in decode_windows(planted_sites(WINDOWS_PER_CLASS, seed))]
    if ".pos." not in file:
        others = (
            _overlapping_windows(seed)
            if file.startswith("li/g_")
            else random_windows(WINDOWS_PER_CLASS, seed + 1)
        )
        rows += [(window, 0) for window in decode_windows(others)]
    if file.endswith(".csv"):
        return "window,label\n" + "".join(f"{window},{label}\n" for window, label in rows)
    if file.endswith(".fa"):
        return "".join(f">{'NP'[label]}\n{window}\n" for window, label in rows)
    return "".join(f"{window}\n" for window, _ in rows)


@contextmanager
def synthetic_data(folder):
    with pytest.MonkeyPatch.context() as patch:
        for file, source in SOURCES.items():
            if not file.startswith("calls/"):
                write = _genome_text if file.startswith("genomes/") else _labelled_text
                content = write(file, zlib.crc32(file.encode())).encode()
                (folder / file).parent.mkdir(exist_ok=True)
                (folder / file).write_bytes(content)
                patch.setitem(SOURCES, file, source._replace(sha256=hashlib.sha256(content).hexdigest()))
        patch.setenv("SCAN4MC_DATA", str(folder))
        patch.setattr("pooch.HTTPDownloader", None)
        patch.setattr(stretches, "_BLOCK_BASES", 300)
        patch.setattr(stretches, "_SIMULATED_BLOCKS", 10)
        yield folder
