"""Made-up rows, written without a genome or a model, so that any shape of scan is quick to try."""

from functools import cache
from itertools import pairwise

import numpy as np

from scan4mc.genome.regions import Regions
from scan4mc.outputs import resolve_outputs
from scan4mc.outputs.base import ScanHeader, Sites
from scan4mc.scanning.sinks import Sink

# As many as the `fast` model has.
SCORES = (1 / (1 + np.exp(np.linspace(16, -16, 16_383)))).astype(np.float32)
PVALUES = np.geomspace(1, 1e-8, len(SCORES)).astype(np.float32)


def header_of(lengths, **fields):
    """The header of a scan of whole records, from their lengths by name."""
    sizes = np.array(list(lengths.values()), np.int64)
    records = np.flatnonzero(sizes)
    regions = Regions(records, np.zeros_like(records), sizes[records])
    fields = {"possible_scores": SCORES, "possible_pvalues": PVALUES, **fields}
    return ScanHeader(list(lengths), sizes, regions, **fields)


def sites_at(record, start, seed=0):
    generator, start = np.random.default_rng(seed), np.array(start, np.int64)
    level = generator.normal(7000, 1000, len(start)).astype(int).clip(0, len(SCORES) - 1)
    return Sites(
        np.broadcast_to(record, start.shape).astype(np.int32),
        start,
        generator.random(len(start)) < 0.5,
        SCORES[level],
        PVALUES[level],
        generator.integers(0, 4, (len(start), 41), np.uint8),
    )


def random_sites(header, density, seed=0):
    """Each base of the genome is a site with this probability."""
    generator, ends = np.random.default_rng(seed), np.cumsum(header.lengths)
    places = np.cumsum(generator.geometric(density, int(ends[-1] * density * 1.1) + 100)) - 1
    places = places[places < ends[-1]]
    record = np.searchsorted(ends, places, "right")
    return sites_at(record, places - (ends - header.lengths)[record], seed)


@cache
def crowded_scan():
    """70,000 records with a row each, not in byte order, then one with none, an empty one and a long one."""
    header = header_of({**{f"c{n}": 100 for n in range(70_000)}, "no_rows": 500, "empty": 0, "Long": 600_000})
    long_record = sites_at(70_002, random_sites(header_of({"Long": 600_000}), 0.05).start)
    return header, Sites.concatenate([sites_at(np.arange(70_000), np.arange(70_000) % 100), long_record])


def write(path, header, sites, cuts=()):
    """Write the rows as chunks that end at these rows. A number is the size of every chunk."""
    cuts = range(cuts, len(sites), cuts) if isinstance(cuts, int) else sorted(cuts)
    with Sink(*resolve_outputs([path], bin_size=header.bin_size)) as sink:
        sink.start(header)
        for first, last in pairwise([0, *cuts, len(sites)]):
            sink.append(sink.encoder.encode(sites[first:last]))
        sink.finish({})
    return path


def crowded_file(tmp_path_factory, suffix):
    """It is written once for all the tests that read it."""
    path = tmp_path_factory.getbasetemp() / f"crowded.{suffix}"
    return path if path.exists() else write(path, *crowded_scan(), 9000)


def rows_of(header, sites):
    """The rows as `read_parquet` gives them."""
    columns = sites.record.tolist(), sites.start.tolist(), sites.minus.tolist(), sites.score, sites.pvalue
    return [
        (header.names[record], start, start + 1, "-" if minus else "+", score, pvalue)
        for record, start, minus, score, pvalue in zip(*columns, strict=True)
    ]
