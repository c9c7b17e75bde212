"""A small synthetic bacterium, with genes, enzymes and a lab's calls."""

import io

from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqFeature import SeqFeature, SimpleLocation
from Bio.SeqRecord import SeqRecord

from scan4mc.core.motifs import Motif
from scan4mc.methylome.enzymes import Enzyme, Status, predict
from tests.calls.synthetic import pileup, sites_of
from tests.reference import fasta_text, random_dna

BACTERIUM = {"chromosome": random_dna(60_000, 11), "plasmid": random_dna(4000, 12)}
# Each gene is on the chromosome, and has a start that counts from 0, an end and a strand.
GENES = {f"gene{n}": (1000 + 5000 * n, 5000 + 5000 * n, "+-"[n % 2]) for n in range(11)}
CCGG_SITES = sites_of(BACTERIUM["chromosome"], "CCGG:1")
# In the calls, these sites are unmethylated, and every other has 90% of its reads modified.
ESCAPED = [start for start in CCGG_SITES if start > 1000][:150:50]


def write_site_tables(cli, folder, suffixes):
    """Run `sites` on a pileup of the chromosome."""
    (folder / "genome.fa").write_text(fasta_text({"chromosome": BACTERIUM["chromosome"]}))
    percents = {start: 90 for start in CCGG_SITES if start not in ESCAPED}
    (folder / "pileup.bed").write_text(
        "".join(pileup(BACTERIUM["chromosome"], {"4mC": percents}, "chromosome"))
    )
    tables = [folder / f"sites.{suffix}" for suffix in suffixes]
    outputs = [word for table in tables for word in ("-o", table)]
    outcome = cli("sites", folder / "genome.fa", "--calls", folder / "pileup.bed", *outputs)
    assert outcome.status == 0, outcome.stderr
    return tables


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
