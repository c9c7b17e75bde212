"""A small synthetic bacterium, with genes and with an enzyme."""

import io

from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from scan4mc.core.motifs import Motif
from scan4mc.methylome.enzymes import Enzyme, Status, predict
from tests.reference import random_dna

BACTERIUM = {"chromosome": random_dna(60_000, 11), "plasmid": random_dna(4000, 12)}
# Each gene is on the chromosome, and has a start that counts from 0, an end and a strand.
GENES = {f"gene{n}": (1000 + 5000 * n, 5000 + 5000 * n, "+-"[n % 2]) for n in range(11)}


def gff_text():
    rows = [
        f"chromosome\tsynthetic\tCDS\t{start + 1}\t{end}\t.\t{strand}\t0\tID={name};gene={name}\n"
        for name, (start, end, strand) in GENES.items()
    ]
    return "##gff-version 3\n" + "".join(rows)


def genbank_text():
    records = [
        SeqRecord(Seq(bases), name, name, annotations={"molecule_type": "DNA"})
        for name, bases in BACTERIUM.items()
    ]
    records[0].features = [
        SeqFeature(
            SimpleLocation(start, end, 1 if strand == "+" else -1), type="CDS", qualifiers={"gene": name}
        )
        for name, (start, end, strand) in GENES.items()
    ]
    stream = io.StringIO()
    SeqIO.write(records, stream, "genbank")
    return stream.getvalue()


def plant_enzymes(monkeypatch):
    """Every genome is found to have a 4mC enzyme for CCGG, and a 6mA enzyme for GATC."""
    enzymes = [
        Enzyme(
            chrom="chromosome",
            start=start,
            end=start + 900,
            strand="+",
            bin=None,
            enzyme_type="II",
            modification=motif.modification,
            motifs=(motif,),
            confidence=confidence,
            status=Status.CALLED,
            nearest=nearest,
            nearest_organism="synthetic",
        )
        for start, motif, confidence, nearest in (
            (1000, Motif("CCGG", 1), 0.93, "M.SynI"),
            (6000, Motif("GATC", 2, "6mA"), 0.8, "M.SynII"),
        )
    ]
    monkeypatch.setattr(predict, "predict_enzymes", lambda *_, **__: enzymes)
