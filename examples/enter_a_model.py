"""Enter a new model in the benchmark, beside the shipped one: python examples/enter_a_model.py SPECIES"""

import sys

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import scan4mc
from scan4mc.encodings.transformers import WindowEncoder

train, test = scan4mc.load_benchmark(sys.argv[1] if len(sys.argv) > 1 else "e_coli")

mine = make_pipeline(WindowEncoder("bpf"), LogisticRegression(class_weight="balanced"))
mine.fit(train.windows, train.labels)

(comparison,) = scan4mc.compare(test, "fast", models={"mine": mine}, trained_on=train)
print(comparison.data)
for row in comparison.rows():
    print(f"{row['model']:<6} AUC {row['auc']:.3f} ({row['auc_low']:.3f} to {row['auc_high']:.3f})")
