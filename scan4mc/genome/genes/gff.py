"""The features of a GFF3 or GTF file.

The two share eight columns. In the ninth, a GTF row names its gene, and a GFF3 row names its parent,
which may come later in the file. A mammal has millions of rows, so most are searched for that name alone.

No library fits. gffutils 0.14 takes 3.4 CPU seconds to load yeast's GTF, and this module 0.4 to give its
genes. oxbow 0.8 splits the rows in 0.1, but leaves the joining into genes to us, stops before the ##FASTA
that enrichment is counted on, and loses the attributes after a bare flag, as in `pseudo;Parent=gene1`.
"""

import re
import sys
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from scan4mc.core.errors import InputError
from scan4mc.genome.genes.annotation import Span
from scan4mc.genome.genes.features import Feature, FeatureFile, is_gene, is_gene_product

_GTF_ATTRIBUTE = re.compile(r'(\w+)\s+(?:"([^"]*)"|([^\s;]+))')
_GTF_GENE_ID = re.compile(r'(?:^|;\s*)gene_id\s+(?:"([^"]+)"|([^\s;"]+))')
_GFF3_LINK = re.compile(r"(?:^|;\s*)(ID|Parent)=([^;]+)")
_SEQUENCE_REGION = re.compile(r"##sequence-region\s+(\S+)\s+(\d+)\s+(\d{1,11})\s*")
_POSITION = re.compile(r"[1-9][0-9]{0,10}")
_WHOLE_RECORD_KINDS = ("region", "chromosome", "contig", "scaffold", "source")
# GTF leaves the stop codon out of the CDS, where GFF3 and GenBank include it.
_CODING_KINDS = ("CDS", "cds", "stop_codon")


def read_gff_features(lines: Iterable[str], source: str) -> FeatureFile:
    reader = _Reader(FeatureFile(source))
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        line = line.strip().lstrip("\ufeff")
        try:
            if line.startswith(">"):
                _read_sequences(line, numbered, reader.file)
            elif region := line.startswith("##") and _SEQUENCE_REGION.fullmatch(line):
                reader.file.lengths[unquote(region[1])] = int(region[3]) if region[2] == "1" else None
            elif line and not line.startswith(("#", '"#', "track ", "browser ")):
                reader.add_row(line)
        except InputError as error:
            if str(error).startswith(f"{source}:"):
                raise
            raise InputError(str(error), source, number) from None
    return reader.finish()


def _read_sequences(header: str, numbered: Iterator[tuple[int, str]], file: FeatureFile) -> None:
    def start(line: str) -> bytearray:
        return file.sequences.setdefault(next(iter(line[1:].split()), ""), bytearray())

    bases = start(header)
    for _, line in numbered:
        if line.startswith(">"):
            bases = start(line)
        elif line.startswith("##gff") or line.count("\t") >= 7:
            raise InputError("features follow the sequences. Were two files joined with `cat`?")
        elif not line.startswith("#"):
            bases += "".join(line.split()).encode("ascii", "replace")
    for name, sequence in file.sequences.items():
        if file.lengths.get(name) not in (None, len(sequence)):
            raise InputError(
                f"the sequence of {name} has {len(sequence):,} bases, not {file.lengths[name]:,}. "
                "Is the file cut short?"
            )
        file.lengths[name] = len(sequence)


class _Reader:
    def __init__(self, file: FeatureFile) -> None:
        self.file = file
        self._features: dict[tuple[str, ...], Feature] = {}
        """By record and id. A transcript has an entry only if rows name it before its own row is read."""
        self._parent_of: dict[tuple[str, ...], tuple[str, ...]] = {}

    def add_row(self, line: str) -> None:
        chrom, kind, part, strand, attributes = _split_row(line)
        self.file.lengths.setdefault(chrom, None)
        if kind in _WHOLE_RECORD_KINDS:
            if part[0] == 0 and "is_circular=true" in attributes.lower():
                self.file.circular.add(chrom)
                self.file.lengths[chrom] = self.file.lengths[chrom] or part[1]
            return
        length = self.file.lengths[chrom]
        if part[1] <= part[0] and not (chrom in self.file.circular and length):
            raise InputError("the feature ends before it starts")
        is_part_of_gene = is_gene(kind) or is_gene_product(kind) or kind in ("exon", "stop_codon")
        if gene_id := _GTF_GENE_ID.search(attributes):
            name = gene_id[1] or gene_id[2]
            self._add((chrom, strand, name), kind, part, strand, attributes, name)
            return
        links = dict(_GFF3_LINK.findall(attributes))
        if "Parent" in links and not is_gene(kind):
            parents = [parent.strip() for parent in links["Parent"].split(",")]
            if "ID" in links and kind not in ("exon", "CDS"):
                self._parent_of[chrom, links["ID"].strip()] = (chrom, parents[0])
            for parent in parents if is_part_of_gene else []:
                self._add(
                    self._parent_of.get((chrom, parent), (chrom, parent)),
                    kind,
                    part,
                    strand,
                    attributes,
                    unquote(parent),
                )
        elif is_gene(kind) and attributes.isidentifier():
            # AUGUSTUS writes a gene's id alone, and gene_id on the other rows.
            self._add((chrom, strand, attributes), kind, part, strand, "", attributes)
        elif is_gene(kind) or is_gene_product(kind):
            name = links.get("ID", "").strip()
            key = (chrom, name) if name else self._unnamed_key(chrom)
            self._make_way_for_namesake(key, kind, strand, attributes)
            self._add(key, kind, part, strand, attributes, unquote(name))

    def _make_way_for_namesake(self, key: tuple[str, ...], kind: str, strand: str, attributes: str) -> None:
        """Rows with one ID are one feature, but some files repeat an ID for each copy of a gene.

        Another locus tag, or with none another strand, marks a copy. Later children belong to the later copy.
        """
        if (earlier := self._features.get(key)) is None:
            return
        later = Feature(earlier.chrom, strand)
        _take_names(later, kind, attributes)
        both_tagged = earlier.tag and later.tag
        is_copy = earlier.tag != later.tag if both_tagged else {earlier.strand, strand} == {"+", "-"}
        if is_copy:
            self._features[self._unnamed_key(earlier.chrom)] = earlier
            del self._features[key]

    def _unnamed_key(self, chrom: str) -> tuple[str, ...]:
        return chrom, "row", str(len(self._features))

    def _add(
        self, key: tuple[str, ...], kind: str, part: Span, strand: str, attributes: str, label: str
    ) -> None:
        feature = self._features.get(key)
        if feature is None:
            feature = self._features[key] = Feature(key[0], strand, label=label)
            _take_names(feature, kind, attributes)
        elif is_gene(kind) and not feature.is_gene:
            feature.parts.clear()
            _take_names(feature, kind, attributes)
        feature.is_gene |= is_gene(kind)
        if is_gene(kind) or not feature.is_gene:
            feature.parts.append(part)
        if kind in _CODING_KINDS:
            feature.coding.append(part)

    def finish(self) -> FeatureFile:
        """Fold each transcript into its gene."""
        for key, feature in self._features.items():
            lineage = [key]
            while (parent := self._parent_of.get(lineage[-1])) is not None:
                if parent in lineage:
                    raise InputError(f"the feature {parent[1]!r} is its own ancestor", self.file.source)
                lineage.append(parent)
            root = next(ancestor for ancestor in reversed(lineage) if ancestor in self._features)
            if root == key:
                self.file.features.append(feature)
            else:
                self._features[root].absorb(feature)
        return self.file


def _split_row(line: str) -> tuple[str, str, Span, str, str]:
    cells = line.split("\t")
    if len(cells) < 8:
        cells = line.split(None, 8)
    if len(cells) < 8:
        raise InputError(f"a GFF3 or GTF row has nine columns between tabs; this one is {line[:60]!r}")
    if line.startswith('"') or cells[-1].startswith('"'):
        # A spreadsheet has quoted the cells.
        cells = [cell[1:-1].replace('""', '"') if cell.startswith('"') else cell for cell in cells]
    start, end, strand = cells[3].strip(), cells[4].strip(), cells[6].strip()
    if not (_POSITION.fullmatch(start) and _POSITION.fullmatch(end)):
        raise InputError(
            f"positions count from 1, in plain digits; these are {start[:20]!r} and {end[:20]!r}"
        )
    if strand not in ("+", "-", ".", "?"):
        raise InputError(f"the strand is {strand[:20]!r}, not +, - or .")
    attributes = cells[8].strip() if len(cells) > 8 else ""
    span = (int(start) - 1, int(end))
    return sys.intern(unquote(cells[0].strip())), cells[2].strip(), span, strand.replace("?", "."), attributes


def _take_names(feature: Feature, kind: str, attributes: str) -> None:
    if _GTF_GENE_ID.search(attributes):
        values = {key: quoted or bare for key, quoted, bare in _GTF_ATTRIBUTE.findall(attributes)}
    else:
        pairs = (pair.partition("=") for pair in attributes.split(";"))
        values = {key.strip(): unquote(value).strip('" ') for key, _, value in pairs}
    # The Name of a CDS is its protein's accession at NCBI, and its product in Bakta's files.
    name = values.get("Name", "")
    symbol = values.get("gene") or values.get("gene_name") or values.get("gene_symbol")
    feature.symbol = symbol or (name if is_gene(kind) else "") or feature.symbol
    feature.tag = values.get("locus_tag") or values.get("gene_id") or values.get("geneID") or feature.tag
    if not is_gene(kind) and "Parent" not in values:
        feature.label = name or feature.label
