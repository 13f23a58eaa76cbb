"""How quickly each limit refuses, under a 2 GB memory cap; and how work grows below.

    python3 tests/benchmarks/limits.py FOLDER

Writes up to 1 GB into FOLDER. Needs Linux.
"""

import gzip
import random
import resource
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path

from speed import ROOT, measure


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))


def refusals(folder):
    def rows(cell):
        return [b"x,class\n", *(cell(k).encode() + b"\n" for k in range(100_000))]

    inputs = {
        "a 1 GB line without an end": (open, [b"a," * 500_000] * 1000, []),
        "1 GB of rows in a 1 MB gzip": (gzip.open, [b"a,b\n" * 250_000] * 1000, []),
        "100,000 classes": (open, rows(lambda k: f"a,c{k}"), []),
        "100,000 ids under lr": (
            open,
            rows(lambda k: f"p{k},{k % 2}"),
            ["--model", "lr", "--categorical", "x"],
        ),
    }
    for name, (opener, pieces, options) in inputs.items():
        with opener(path := folder / "too-much", "wb") as file:
            file.writelines(pieces)
        start, command = (
            time.monotonic(),
            [sys.executable, "-m", "manb_ref", "trace", path],
        )
        done = subprocess.run(
            command + options,
            cwd=ROOT,
            capture_output=True,
            text=True,
            timeout=20,
            preexec_fn=capped,
        )
        if done.returncode != 2 or "limit" not in done.stderr:
            sys.exit(f"{name}: exit {done.returncode}, {done.stderr}")
        print(f"{name}: {time.monotonic() - start:.1f} s\n  {done.stderr}", end="")
        path.unlink()


def growth(folder):
    """Words, and numbers with two decimals; less what an empty run costs."""
    chance, costs = random.Random(0), {}
    for rows, columns in [(4, 2), (20_000, 8), (200_000, 8), (20_000, 80)]:
        with open(path := folder / "growth.csv", "w") as file:
            print(*(f"x{j}" for j in range(columns)), "class", sep=",", file=file)
            for k in range(rows):
                words = chance.choices(["red", "green", "blue"], k=columns // 2)
                numbers = (f"{chance.gauss(k % 2, 1):.2f}" for _ in words)
                print(*words, *numbers, k % 2, sep=",", file=file)
        costs[rows, columns] = measure("-m", "manb_ref", path, path)
    empty, base, *larger = costs.values()
    for name, cost in zip(["rows", "columns"], larger):
        seconds, size = ((c - e) / (b - e) for c, b, e in zip(cost, base, empty))
        print(
            f"ten times the {name}: {seconds:.1f} times the time, {size:.1f} the memory"
        )


def memory(folder):
    """Bytes a cell, by tracemalloc: once read, and at the peak of reading."""
    sys.path.insert(0, str(ROOT))
    from manb_ref import read_table

    chance = random.Random(0)
    kinds = {
        "genotypes": lambda: chance.choice("012"),
        "six decimals": lambda: f"{chance.gauss(0, 1):.6f}",
        "full precision": lambda: repr(chance.gauss(0, 1)),
    }
    for name, cell in kinds.items():
        rows = (",".join(cell() for _ in range(10)) + "\n" for _ in range(50_000))
        (path := folder / "memory.csv").write_text(
            "a,b,c,d,e,f,g,h,i,j\n" + "".join(rows)
        )
        tracemalloc.start()
        table = read_table(path)
        held, peak = (
            size / 10 / len(table) for size in tracemalloc.get_traced_memory()
        )
        tracemalloc.stop()
        print(f"{name}: {held:.1f} bytes a cell, {peak:.0f} while reading")


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    (folder := Path(sys.argv[1]).resolve()).mkdir(parents=True, exist_ok=True)
    growth(folder)
    refusals(folder)
    memory(folder)
