"""Writers of synthetic GenBank, 2bit and GFF files."""

import re
import struct


def genbank_text(name, sequence, topology="linear", features=(), version=True):
    """A feature is (kind, location, qualifiers)."""
    lines = [
        f"LOCUS       {name.split('.')[0]:16}{len(sequence):12} bp    DNA     {topology:8} BCT 01-JAN-2020",
        "DEFINITION  A synthetic record.",
        f"VERSION     {name if version else ''}",
        "FEATURES             Location/Qualifiers",
    ]
    for kind, location, qualifiers in [("source", f"1..{len(sequence)}", {}), *features]:
        lines.append(f"     {kind:16}{location}")
        lines.extend(f'{"":21}/{key}="{value}"' for key, value in qualifiers.items())
    lines.append("ORIGIN")
    for start in range(0, len(sequence), 60):
        lines.append(
            f"{start + 1:9} " + " ".join(re.findall(".{1,10}", sequence[start : start + 60].lower()))
        )
    return "\n".join([*lines, "//", ""])


def twobit_bytes(records, order="<"):
    """`records` is a list of (name, sequence)."""

    def words(*values):
        return struct.pack(f"{order}{len(values)}I", *values)

    def blocks(pattern, sequence):
        runs = list(re.finditer(pattern, sequence))
        return words(len(runs), *[run.start() for run in runs], *[len(run[0]) for run in runs])

    index = bodies = b""
    first_body = 16 + sum(5 + len(name) for name, _ in records)
    for name, sequence in records:
        index += bytes([len(name)]) + name.encode() + words(first_body + len(bodies))
        digits = sequence.upper().translate(str.maketrans("TCAGN", "01230")) + "0" * (-len(sequence) % 4)
        bodies += words(len(sequence)) + blocks("[Nn]+", sequence) + blocks("[a-z]+", sequence) + words(0)
        bodies += bytes(int(digits[at : at + 4], 4) for at in range(0, len(digits), 4))
    return words(0x1A412743, 0, len(records), 0) + index + bodies


def gff_text(*rows):
    """A row is "chrom kind start end strand attributes"."""
    cells = (row.split(" ", 5) for row in rows)
    return "".join(
        f"{chrom}\ttest\t{kind}\t{start}\t{end}\t.\t{strand}\t.\t{attributes}\n"
        for chrom, kind, start, end, strand, attributes in cells
    )
