"""Scan several genomes with one model, and print each one's best site.

python examples/batch_job.py OUTPUT_FOLDER GENOME...
"""

import sys
from pathlib import Path

import pyarrow.parquet as pq

import scan4mc


def main(folder: Path, genomes: list[str]) -> None:
    model = scan4mc.load_model("e_coli")
    folder.mkdir(parents=True, exist_ok=True)
    print("genome", "sites", "calls", "best_site", sep="\t")
    for number, genome in enumerate(genomes, 1):
        calls = folder / f"{number}-{Path(genome).name}.parquet"
        summary = scan4mc.scan_to(genome, [calls], model=model, max_pvalue=0.01)
        ranked = pq.read_table(calls).sort_by([("score", "descending")])
        best = [f"{row['chrom']}:{row['end']}({row['strand']})" for row in ranked[:1].to_pylist()]
        print(genome, summary.scored, summary.called, *best, sep="\t")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
