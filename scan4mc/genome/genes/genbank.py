"""The features of a GenBank file."""

import warnings
from typing import BinaryIO

from scan4mc.core.errors import InputError
from scan4mc.genome.genbank_records import GenBankFeature, GenBankRecord, read_genbank
from scan4mc.genome.genes.features import Feature, FeatureFile, is_gene, is_gene_product


def read_genbank_features(stream: BinaryIO, source: str) -> FeatureFile:
    file = FeatureFile(source)
    for record in read_genbank(stream, source, features=True):
        file.lengths[record.name] = record.length or None
        if record.circular:
            file.circular.add(record.name)
        if record.sequence:
            file.sequences[record.name] = bytearray(record.sequence, "ascii", "replace")
        wanted = [entry for entry in record.features if is_gene(entry.kind) or is_gene_product(entry.kind)]
        with warnings.catch_warnings():
            # Biopython warns when it reads 9000..100 as crossing the origin, which is what it means.
            warnings.simplefilter("ignore")
            features = [_feature(record, entry, source) for entry in wanted]
        file.features += [feature for feature in features if feature.parts]
    return file


def _feature(record: GenBankRecord, entry: GenBankFeature, source: str) -> Feature:
    from Bio.SeqFeature import Location

    try:
        location = Location.fromstring(entry.location.replace(" ", ""), record.length, record.circular)
        # A part that has a `ref` lies on another record.
        local = [part for part in location.parts if part.ref is None and part.start < part.end]
        parts = [(int(part.start), int(part.end)) for part in local]
    except (ValueError, AssertionError, TypeError) as error:
        problem = f"cannot read the location of a {entry.kind} on {record.name}: {entry.location[:80]!r}"
        raise InputError(problem, source) from error
    values = {key: (value or "").strip('"') for key, value in reversed(entry.qualifiers)}
    labels = (values.get(key) for key in ("label", "standard_name", "protein_id", "product"))
    return Feature(
        record.name,
        "-" if local and local[0].strand == -1 else "+",
        parts,
        list(parts) if entry.kind.upper() == "CDS" else [],
        is_gene(entry.kind),
        symbol=values.get("gene", ""),
        tag=values.get("locus_tag", ""),
        label=next(filter(None, labels), ""),
    )
