"""The experiment of Tan et al. (2016) on its 21 datasets.

    python3 tests/benchmarks/paper.py run [--jobs N] [--repeats N] [DATASET ...]
    python3 tests/benchmarks/paper.py table

`run` adds to docs/examples/paper-results.json, one dataset at a time, and passes over
those that it holds already; `table` prints the tables of the docs from it.
The datasets are read from MANB_REF_DATA.
"""

import argparse
import json
import os
import statistics
import sys
import warnings
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
sys.path.insert(0, str(ROOT))

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes, evaluate, read_table  # noqa: E402

UCI = Path(os.environ.get("MANB_REF_DATA", ROOT.parent / "shared")) / "uci"
RESULTS = ROOT / "docs/examples/paper-results.json"
MODELS = ("hybrid", "lr", "nb")


def datasets():
    """The entries of datasets.json, by short name."""
    listed = json.loads((UCI / "datasets.json").read_text())
    return {one["file"].removesuffix(".csv.gz"): one for one in listed}


def column_types(dataset, table):
    """Columns of numbers are numeric, unless datasets.json says otherwise."""
    numeric = [
        name
        for name in table.names[:-1]
        if name not in dataset["categorical"]
        and all(x == "?" or is_number(x) for x in set(table[name]))
    ]
    return {"numeric": numeric, "categorical": "all"}


def is_number(text):
    try:
        float(text)
    except ValueError:
        return False
    return True


def experiment(dataset, repeats, jobs):
    table = read_table(UCI / dataset["file"])
    types = column_types(dataset, table)
    models = {
        "hybrid": Hybrid(**types),
        "lr": LogisticRegression(select="boundary", **types),
        "nb": NaiveBayes(select="boundary", **types),
        "manb": MANB(**types),
    }
    result = evaluate(table, model=models, repeats=repeats, jobs=jobs)
    ours = {
        key: result["models"]["hybrid"][f"{size}_size"]
        for key, size in [
            ("mb", "boundary"),
            ("lr_part", "lr_part"),
            ("nb_part", "nb_part"),
        ]
    }
    for name, scores in result["models"].items():
        ours |= {
            f"acc_{name}": 100 * scores["accuracy"],
            f"acc_{name}_se": 100 * scores["accuracy_se"],
        }
    ours |= {f"p_{c['models'][1]}": c["p"] for c in result["comparisons"][:2]}
    ours = {key: float(f"{value:.5g}") for key, value in ours.items()}
    return {
        "name": dataset["name"],
        "repeats": repeats,
        "ours": ours,
        "paper": dataset["paper"],
    }


def load():
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def run(names, repeats, jobs):
    warnings.simplefilter("ignore")
    for key, dataset in sorted(datasets().items(), key=lambda item: item[1]["rows"]):
        if key in (names or [key]) and load().get(key, {}).get("repeats", 0) < repeats:
            entry = experiment(dataset, repeats, jobs)
            lines = (
                f'"{k}": {json.dumps(v)}'
                for k, v in sorted((load() | {key: entry}).items())
            )
            RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
            print(key, entry["ours"], flush=True)


def tables():
    """Markdown: the accuracies, the sizes, and the wins, ties and losses."""
    results = load()
    accuracy = [
        "| Dataset | Splits | Hybrid | paper | LR | paper | NB | paper | MANB |",
        "| --- |" + " ---: |" * 8,
    ]
    sizes = [
        "| Dataset | Boundary | paper | LR part | paper | NB part | paper |",
        "| --- |" + " ---: |" * 6,
    ]
    for key, entry in results.items():
        ours, paper, cells = entry["ours"], entry["paper"], []
        for k in (f"acc_{model}" for model in MODELS):
            mark = "**" * (abs(ours[k] - paper[k]) > 3)
            cells += [
                f"{mark}{ours[k]:.1f}{mark}&nbsp;({ours[k + '_se']:.1f})",
                f"{paper[k]:.1f}",
            ]
        accuracy.append(
            f"| {key} | {entry['repeats']} | {' | '.join(cells)} | {ours['acc_manb']:.1f} |"
        )
        cells = [
            f"{side[k]:.1f}"
            for k in ("mb", "lr_part", "nb_part")
            for side in (ours, paper)
        ]
        sizes.append(f"| {key} | {' | '.join(cells)} |")
    columns = [(side, model) for model in MODELS for side in ("ours", "paper")] + [
        ("ours", "manb")
    ]
    means = [
        statistics.fmean(e[side][f"acc_{m}"] for e in results.values())
        for side, m in columns
    ]
    accuracy.append(
        "| *mean* | | " + " | ".join(f"*{mean:.1f}*" for mean in means) + " |"
    )
    contests = [
        "| Hybrid against | Wins / ties / losses | paper |",
        "| --- | --- | --- |",
    ]
    for rival, theirs in (("lr", "6 / 3 / 12"), ("nb", "12 / 5 / 4")):
        tally = Counter(
            1
            if o[f"p_{rival}"] > 0.05
            else 0
            if o["acc_hybrid"] > o[f"acc_{rival}"]
            else 2
            for o in (entry["ours"] for entry in results.values())
        )
        contests.append(
            f"| {rival.upper()} | {tally[0]} / {tally[1]} / {tally[2]} | {theirs} |"
        )
    return {
        "accuracy": "\n".join(accuracy),
        "sizes": "\n".join(sizes),
        "contests": "\n".join(contests),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["run", "table"])
    parser.add_argument("names", nargs="*", metavar="DATASET")
    parser.add_argument("--repeats", type=int, default=100)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_intermixed_args()
    if args.command == "run":
        run(args.names, args.repeats, args.jobs)
    else:
        print(*tables().values(), sep="\n\n")
