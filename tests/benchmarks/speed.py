"""Each job side by side with its peer: CPU time, peak memory and ratios.

    python3 tests/benchmarks/speed.py FOLDER [JOB ...] [--small]

The data is simulated into FOLDER, about 1.3 GB of it, and is reused. Needs Linux, the
peers extra, and about 12 GB of memory for the peer at full size. The
adult job reads the UCI file from MANB_REF_DATA. --small tries one quick job.
"""

import gzip
import os
import random
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
ENV = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
ADULT = Path(
    os.environ.get("MANB_REF_DATA", ROOT.parent / "shared"), "uci/adult.csv.gz"
)
SNPS = 312_318
PRIOR = ["--arc-prior", f"20/{SNPS}"]
# job: our options, and the peers
JOBS = {
    "full": (PRIOR, ["digits", "floor"]),
    "tenth": (PRIOR, ["digits"]),
    "plink": ([*PRIOR, "--missing", "level"], ["plink"]),
    "letters": (PRIOR, ["letters"]),
    "words": ([], ["letters"]),
    "adult": (["--model", "hybrid"], ["glm"]),
}
ARRAYS = ["int8", "float32", "frame"]  # timed inside one process, by arrays.py


def make(job, train, test):
    import simulate

    if job == "adult":
        with gzip.open(ADULT, "rt") as file:
            header, *rows = file
        random.Random(0).shuffle(rows)
        test.write_text("".join([header, *rows[: len(rows) // 10]]))
        train.write_text("".join([header, *rows[len(rows) // 10 :]]))
    elif job == "words":
        simulate.words(test, 100_000, seed=2)
        simulate.words(train, 1_000_000, seed=1)
    elif job == "check":
        simulate.genotypes(test, 50, 3000, "digits", seed=2)
        simulate.genotypes(train, 500, 3000, "digits", seed=1)
        chance = random.Random(0).random  # numbers that no cause fits
        rows = (f"{p:.6f},{1 - p:.6f}\n" for p in (chance() for _ in range(50)))
        train.with_name("check-theirs.txt").write_text("P(0),P(1)\n" + "".join(rows))
    else:
        n = round(SNPS / {"full": 1, "small": 1000}.get(job, 10))
        style = job if job in ("plink", "letters") else "digits"
        simulate.genotypes(test, 141, n, style, seed=2)
        simulate.genotypes(train, 1411, n, style, seed=1)


def files(folder, job):
    train, test = (
        Path(folder).resolve() / f"{job}-{part}.txt" for part in ("train", "test")
    )
    if not train.exists():
        train.parent.mkdir(parents=True, exist_ok=True)
        # In another process: a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(
                make, job, unfinished := train.with_suffix(".part"), test
            ).result()
        unfinished.rename(train)
    return train, test


def measure(*arguments, cwd=ROOT, statuses=(0,)):
    """CPU seconds and peak megabytes. One thread, so that idle BLAS threads cost nothing."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, *arguments], cwd=cwd, env=ENV, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {arguments}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def side_by_side(folder, job, options, peer):
    """Our seconds and megabytes, and the peer's.

    A shared machine's speed drifts. So ours runs again and again on the other core
    for as long as the peer takes, and both meet the same conditions.
    """
    paths = files(folder, job)
    command = ["-m", "manb_ref", *paths, *options]
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(measure, HERE / "peer.py", peer, *paths)
        runs = []
        while not runs or not other.done():
            runs.append(measure(*command))
    return *map(fmean, zip(*runs)), *other.result()


def failed_check(folder):
    """Our seconds and megabytes. It has no peer."""
    train, test = files(folder, "check")
    theirs = train.with_name("check-theirs.txt")
    return measure("-m", "manb_ref", "check", train, test, theirs, statuses=[1])


def main(folder, *jobs):
    if (not jobs or "adult" in jobs) and not ADULT.is_file():
        sys.exit(f"no file {ADULT}; set MANB_REF_DATA, as docs/results.md says")
    print(
        "| Job | Ours, s | Ours, MB | Peer | Peer, s | Peer, MB | Time ratio | Memory ratio |"
    )
    print("| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: |", flush=True)
    if "--small" in jobs:
        jobs, JOBS["small"] = ["small"], (PRIOR, ["digits"])
    for job in jobs or [*JOBS, "check", *ARRAYS]:
        if job == "check":
            seconds, size = failed_check(folder)
            print(f"| check | {seconds:.1f} | {size:,.0f} | | | | | |", flush=True)
            continue
        if job in ARRAYS:
            subprocess.run(
                [sys.executable, HERE / "arrays.py", job],
                env=ENV,
                check=True,
            )
            continue
        options, peers = JOBS[job]
        for peer in peers:
            seconds, size, theirs, their_size = side_by_side(folder, job, options, peer)
            print(
                f"| {job} | {seconds:.1f} | {size:,.0f} | {peer} | {theirs:.1f} | "
                f"{their_size:,.0f} | {theirs / seconds:.2f} | {their_size / size:.2f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
