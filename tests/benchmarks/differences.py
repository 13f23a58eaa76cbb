"""The experiments of docs/differences.md. `procedure.py` defines the changes.

    python3 tests/benchmarks/differences.py [--repeats N] [DATASET ...]

Each line gives the boundary's mean size, and each accuracy minus the paper's.
"""

import argparse
import sys
import warnings

from paper import datasets
from procedure import experiment

EXPERIMENTS = [
    ("blogger", ["reverse"]),
    ("car", ["reverse"]),
    ("ecoli", ["reverse"]),
    ("pima", ["all-cuts"]),
    ("pima", ["all-cuts", "test-complete"]),
    ("sonar", ["reverse"]),
]


def main(names, repeats):
    warnings.simplefilter("ignore")
    if unknown := set(names) - {key for key, _ in EXPERIMENTS}:
        sys.exit(f"no experiment on {', '.join(sorted(unknown))}")
    by_name = datasets(names or [key for key, _ in EXPERIMENTS])
    for key, changes in EXPERIMENTS:
        if key in by_name:
            paper = by_name[key]["paper"]
            ours = experiment(by_name[key], changes, repeats)
            print(
                f"{key}, {' and '.join(changes)}",
                f"{ours.pop('mb'):.1f} features (paper {paper['mb']:.1f})",
                *(f"{k.removeprefix('acc_')} {ours[k] - paper[k]:+.1f}" for k in ours),
                sep="; ",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="DATASET")
    parser.add_argument("--repeats", type=int, default=100)
    main(**vars(parser.parse_args()))
