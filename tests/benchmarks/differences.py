"""The experiments of docs/differences.md. `procedure.py` defines the changes.

    python3 tests/benchmarks/differences.py [DATASET ...]

Each line gives the boundary's mean size, and each accuracy minus the paper's.
"""

import sys
import warnings

from paper import datasets
from procedure import experiment

NB = {"models": ["nb"]}
EXPERIMENTS = [
    ("bank-marketing", ["test-complete"], {"splits": 20}),
    ("blogger", ["reverse"], {}),
    ("car", ["reverse"], {}),
    ("chronic-kidney-disease", ["nb-complete"], {}),
    ("chronic-kidney-disease", ["test-complete"], NB),
    ("ecoli", ["reverse"], {}),
    ("glass", ["reverse"], NB),
    ("glass", ["all-cuts"], NB),
    ("glass", [], {"features": ["Na", "Mg", "Al", "Si", "K"]}),
    ("mushroom", ["nb-complete"], {}),
    ("mushroom", ["test-complete"], NB),
    ("mushroom", ["unsmoothed"], NB),
    ("pima", ["all-cuts"], {}),
    ("pima", ["all-cuts", "test-complete"], {}),
    ("sonar", ["reverse"], {}),
    ("vehicle", ["all-cuts"], {}),
    ("vehicle", ["all-cuts", "unsmoothed"], {}),
    ("vehicle", ["reverse"], NB),
]


def main(names):
    warnings.simplefilter("ignore")
    by_name = datasets()
    if unknown := set(names) - {key for key, _, _ in EXPERIMENTS}:
        sys.exit(f"no experiment on {', '.join(sorted(unknown))}")
    for key, changes, options in EXPERIMENTS:
        if key in (names or [key]):
            paper = by_name[key]["paper"]
            ours = experiment(by_name[key], changes, **options)
            print(
                f"{key}, {' and '.join(changes) or ' '.join(options['features'])}",
                f"{ours.pop('mb'):.1f} features (paper {paper['mb']:.1f})",
                *(f"{k.removeprefix('acc_')} {ours[k] - paper[k]:+.1f}" for k in ours),
                sep="; ",
                flush=True,
            )


if __name__ == "__main__":
    main(sys.argv[1:])
