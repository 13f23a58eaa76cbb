"""The experiment of Tan et al. (2016) on its 21 datasets.

    python3 tests/benchmarks/paper.py run [--jobs N] [--repeats N] [DATASET ...]
    python3 tests/benchmarks/paper.py table

`run` renews docs/examples/paper-results.json, one dataset at a time; `table` prints
the tables of the docs from it. A dataset gets 100 splits, or 20 if it has over 10,000
rows. With --small, `run` tries two splits of one dataset and keeps nothing.
The datasets are read from MANB_REF_DATA; docs/examples/datasets.json describes them.
"""

import argparse
import json
import math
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
FACTS = ROOT / "docs/examples/datasets.json"
MODELS = ("hybrid", "lr", "nb")


def datasets(names=()):
    """These entries of datasets.json, or all, by short name. Their files must be there."""
    listed = json.loads(FACTS.read_text("utf-8"))
    known = {one["file"].removesuffix(".csv.gz"): one for one in listed}
    for name in names or known:
        if name not in known:
            sys.exit(f"no dataset is named {name}; choose from {', '.join(known)}")
        if not (path := UCI / known[name]["file"]).is_file():
            sys.exit(f"no file {path}; set MANB_REF_DATA, as docs/results.md says")
    return {name: known[name] for name in names or known}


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
            f"loss_{name}": scores["log_loss"],
        }
    shares = [N / len(table) for N in Counter(table[-1]).values()]
    ours["loss_guess"] = -sum(p * math.log(p) for p in shares)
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


def run(names, given, jobs):
    warnings.simplefilter("ignore")
    for key, dataset in sorted(
        datasets(names).items(), key=lambda item: item[1]["rows"]
    ):
        repeats = given or (20 if dataset["rows"] > 10_000 else 100)
        entry = experiment(dataset, repeats, jobs)
        results = sorted((load() | {key: entry}).items())
        lines = (f'"{k}": {json.dumps(v)}' for k, v in results)
        RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
        print(key, entry["ours"], flush=True)


def markdown(header, rows):
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def accuracies(results):
    rows = []
    for key, entry in results.items():
        ours, paper, cells = entry["ours"], entry["paper"], [key]
        for k in (f"acc_{model}" for model in MODELS):
            mark = "**" if abs(ours[k] - paper[k]) > 3 else ""
            cells += [f"{mark}{ours[k]:.1f}{mark}", f"{paper[k]:.1f}"]
        rows.append([*cells, f"{ours['acc_manb']:.1f}", f"{ours['acc_hybrid_se']:.1f}"])
    columns = [(side, m) for m in MODELS for side in ("ours", "paper")]
    means = [
        statistics.fmean(entry[side][f"acc_{m}"] for entry in results.values())
        for side, m in [*columns, ("ours", "manb")]
    ]
    rows.append(["*mean*", *(f"*{mean:.1f}*" for mean in means), ""])
    header = ["Dataset", "Hybrid", "paper", "LR", "paper", "NB", "paper", "MANB", "SE"]
    return markdown(header, rows)


def losses(results):
    rows = [
        [key]
        + [f"{entry['ours'][f'loss_{m}']:.3f}" for m in (*MODELS, "manb", "guess")]
        + [f"{entry[side]['mb']:.1f}" for side in ("ours", "paper")]
        for key, entry in results.items()
    ]
    header = ["Dataset", "Hybrid", "LR", "NB", "MANB", "Guess", "Boundary", "paper"]
    return markdown(header, rows)


def contests(results):
    rows = []
    for rival, theirs in (("lr", "6 / 3 / 12"), ("nb", "12 / 5 / 4")):
        ours = [entry["ours"] for entry in results.values()]
        decided = [o for o in ours if o[f"p_{rival}"] <= 0.05]
        wins = sum(o["acc_hybrid"] > o[f"acc_{rival}"] for o in decided)
        tally = f"{wins} / {len(ours) - len(decided)} / {len(decided) - wins}"
        rows.append([rival.upper(), tally, theirs])
    return markdown(["Hybrid against", "Wins / ties / losses", "paper"], rows)


def tables():
    return [table(load()) for table in (accuracies, losses, contests)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["run", "table"])
    parser.add_argument("names", nargs="*", metavar="DATASET")
    parser.add_argument("--repeats", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--small", action="store_true")
    args = parser.parse_intermixed_args()
    if args.small:
        print(experiment(datasets(["wine"])["wine"], 2, args.jobs)["ours"])
    elif args.command == "run":
        run(args.names, args.repeats, args.jobs)
    else:
        print(*tables(), sep="\n\n")
