"""Telling whole genes from broken ones, which are common among these enzymes and must not be called."""

from dataclasses import replace

from scan4mc.methylome.enzymes.catalysis import catalysed_modifications
from scan4mc.methylome.enzymes.genes import Gene
from scan4mc.methylome.enzymes.known import METHYLASE_TYPES
from scan4mc.methylome.enzymes.model import EnzymeModel

# A gene with less than this share of its relatives' length is broken.
MIN_WHOLE_SHARE = 0.75

_SHORTEST_WORKING_PROTEIN = 130
# The fold goes on for longer than this after the catalytic site.
_MIN_RESIDUES_AFTER_SITE = 20
# The pieces of one gene may have an insertion sequence between them.
_MAX_BASES_BETWEEN_PIECES = 2500
_MIN_PIECE_SEEDS = 5
_MAX_JOINED_SHARE = 1.3


def assess_damage(model: EnzymeModel, genes: list[Gene]) -> list[Gene]:
    """Join the pieces of broken genes, and say what is wrong with each. The genes are of one strand."""
    groups: list[list[Gene]] = []
    for gene in genes:
        if groups and _continues(model, groups[-1], gene):
            groups[-1].append(gene)
        else:
            groups.append([gene])
    return [_assessed(model, pieces) for pieces in groups]


def _continues(model: EnzymeModel, pieces: list[Gene], gene: Gene) -> bool:
    """Whether the gene is one more piece of these, and no neighbour in its own right."""
    together = [*pieces, gene]
    nearest = max(together, key=lambda piece: len(piece.hits.shared_positions(piece.nearest))).nearest
    return (
        gene.start - pieces[-1].end <= _MAX_BASES_BETWEEN_PIECES
        and not pieces[-1].lacks_end
        and all(len(piece.hits.shared_positions(nearest)) >= _MIN_PIECE_SEEDS for piece in together)
        and _codons_covered(together) <= _MAX_JOINED_SHARE * model.enzymes[nearest].length
        and sum(bool(catalysed_modifications(piece.protein)) for piece in together) <= 1
    )


def _codons_covered(pieces: list[Gene]) -> int:
    """Overlaps count once. In DNA that is rich in G and C, a shifted frame can run on to the gene's end."""
    return len(set().union(*(range(piece.start, piece.end) for piece in pieces))) // 3


def _assessed(model: EnzymeModel, pieces: list[Gene]) -> Gene:
    gene = max(pieces, key=lambda piece: len(piece.protein))
    start, end = pieces[0].start, pieces[-1].end
    if len(pieces) > 1 and not _is_most_of_gene(gene, pieces):
        protein = "".join(piece.protein for piece in pieces)
        return replace(
            gene,
            start=start,
            end=end,
            protein=protein,
            hits=model.proteins.search(protein),
            length_share=sum(piece.length_share for piece in pieces),
            damage=f"in {len(pieces)} pieces",
        )
    if len(pieces) > 1:
        gene = replace(gene, start=start, end=end, remark="interrupted near one end")
    if gene.is_cut_off:
        return replace(gene, remark="runs into a gap or the end of its record")
    if gene.damage:
        return gene
    if gene.is_related and gene.length_share < MIN_WHOLE_SHARE:
        return replace(gene, damage=f"{gene.length_share:.0%} of the usual length")
    if len(gene.protein) < _SHORTEST_WORKING_PROTEIN:
        return replace(gene, damage=f"only {len(gene.protein)} codons")
    needs_site = gene.enzyme_type in METHYLASE_TYPES and model.enzymes[gene.nearest].has_catalytic_site
    if needs_site and not catalysed_modifications(gene.protein[:-_MIN_RESIDUES_AFTER_SITE]):
        return replace(gene, damage="no catalytic site")
    return gene


def _is_most_of_gene(main: Gene, pieces: list[Gene]) -> bool:
    """Whether the longest piece can pass for the gene.

    A stop codon before it ends the protein. A frameshift there may be an error of the assembly, or a run of
    one base that slips back in some cells, and such genes are seen to work.
    """
    if any(piece.start < main.start and (main.start - piece.start) % 3 == 0 for piece in pieces):
        return False
    # A frame can be open far before a gene and far beyond a frameshift, so only the part that matches counts.
    matched, length = main.hits.shared_positions(main.nearest), len(main.protein)
    first = matched.min(initial=length)
    last = length if main is pieces[-1] else matched.max(initial=0)
    return bool(main.length_share * (last - first) / length >= MIN_WHOLE_SHARE)
