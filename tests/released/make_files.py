"""Write the files of this folder from synthetic input. It runs on the code of commit 336f4ce, not on today's.

cd tests/released && PYTHONPATH=CHECKOUT_OF_336f4ce python make_files.py
"""

import json
import re
import tempfile
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

import scan4mc
from scan4mc.core.alphabet import as_windows
from scan4mc.encodings.table import ENCODINGS
from scan4mc.methods import parts
from scan4mc.models.info import ModelInfo
from scan4mc.models.pvalues import PValueTable
from scan4mc.models.steps.combine import WeightedMean
from scan4mc.training.fitting.fitter import Fitter
from scan4mc.training.fitting.nodes import Node, assemble

FOLDER = Path(__file__).parent
random = np.random.default_rng(0)


def dna(length):
    return "".join(random.choice(list("ACGT"), length))


def labelled_windows(count):
    """Every other window is a site, and has AAA before its C."""
    labels = np.arange(count) % 2 == 0
    return [dna(17) + ("AAA" if label else dna(3)) + "C" + dna(20) for label in labels], labels


def model_with_wired_motif():
    genome = dna(60_000)
    with tempfile.TemporaryDirectory() as folder:
        calls = Path(folder, "synthetic.bed")
        starts = [match.start() for match in re.finditer("GATC", genome)]
        sites = [site for start in starts for site in ((start, "-"), (start + 3, "+"))]
        calls.write_text("".join(f"chr\t{at}\t{at + 1}\t4mC\t0\t{strand}\n" for at, strand in sites))
        training = scan4mc.train_on_calls(scan4mc.read_calls({"chr": genome}, calls))
    assert [found.motif for found in training.motifs] == ["GATC"]
    return training.model


def model_with_every_step(windows, labels):
    """The mean of a vote, a reduced SVM, a network with every layer, and a small forest on each encoding."""
    layers = (parts.Conv(2, 5), parts.MaxPool(4), parts.BiLstm(2), parts.Dense(3, "tanh"))
    trees = (parts.RandomForest, parts.ExtraTrees, parts.Boosting)
    recipes = [
        parts.Vote(tuple(parts.Fit(kind(ntree=(3,)), ("bpf",)) for kind in trees)),
        parts.Fit(parts.Svm(gamma=(1,), centres=4), ("rfhc",)),
        parts.Fit(parts.Network(layers, channels=4, epochs=2), ("bpf",)),
        *(parts.Fit(parts.RandomForest(ntree=(2,)), (name,)) for name in ENCODINGS),
    ]
    fitter = Fitter(as_windows(windows), labels, {})
    nodes = [fitter.fit(recipe) for recipe in recipes]
    weights = np.full(len(nodes), 1 / len(nodes))
    mean = Node(nodes[0].held_out, [node.columns[0] for node in nodes], lambda: WeightedMean(weights))
    scorer = assemble(mean)
    background = PValueTable.from_background(scorer.score(as_windows(labelled_windows(400)[0][1::2])))
    return scan4mc.Model(scorer, background, ModelInfo("every-step", None, "synthetic windows", "the same"))


def main():
    windows, labels = labelled_windows(200)
    models = {
        "fast": scan4mc.train_on_windows(windows, labels, source="synthetic").model,
        "idna4mc": scan4mc.train_on_windows(windows, labels, method="idna4mc", source="synthetic").model,
        "wired_motif": model_with_wired_motif(),
        "every_step": model_with_every_step(windows[:80], labels[:80]),
    }
    records = {"chr": dna(60) + "GATC" + dna(30) + "AAAC" + dna(60), "plasmid": dna(25) + "GATC" + dna(25)}
    (FOLDER / "genome.fa").write_text("".join(f">{name}\n{bases}\n" for name, bases in records.items()))
    expected = {}
    for name, model in models.items():
        model.save(FOLDER / f"{name}.model")
        rows = scan4mc.scan(records, model=FOLDER / f"{name}.model").read_all()
        summary = scan4mc.scan_to(records, [], model=model)
        columns = {column: [float(str(x)) for x in rows[column].to_numpy()] for column in ("score", "pvalue")}
        expected[name] = {"checksum": model.checksum, "called": summary.called, **columns}
    (FOLDER / "expected.json").write_text(json.dumps(expected) + "\n")
    scan4mc.scan_to("genome.fa", ["sites.parquet"], model=models["wired_motif"])
    assert pq.read_metadata(FOLDER / "sites.parquet").num_rows == len(rows)


if __name__ == "__main__":
    main()
