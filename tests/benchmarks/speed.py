"""Each job side by side with its peer: CPU time, peak memory and ratios.

    python3 tests/benchmarks/speed.py FOLDER [JOB ...]

The data is simulated into FOLDER, about 1.8 GB of it, and is reused. Needs Linux,
the peers extra, and about 12 GB of memory for the peer at full size. The adult job
reads the UCI file from MANB_REF_DATA, and the check job needs the git history.
"""

import gzip
import os
import random
import resource
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
ENV = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
SNPS = 312_318
PRIOR = ["--arc-prior", f"20/{SNPS}"]
# job: our options, and the peers
JOBS = {
    "full": (PRIOR, ["digits", "floor"]),
    "third": (PRIOR, ["digits"]),
    "tenth": (PRIOR, ["digits"]),
    "plink": ([*PRIOR, "--missing", "level"], ["plink"]),
    "letters": (PRIOR, ["letters"]),
    "words": ([], ["letters"]),
    "adult": (["--model", "hybrid"], ["glm"]),
    "check": ([], ["released"]),
    "wide": (["--model", "hybrid"], ["released"]),
}
ARRAYS = ["int8", "float32", "frame"]  # timed inside one process, by arrays.py
RELEASED = "2b87d14"
PATIENCE = 120  # seconds, for the released commit


def make(job, train, test):
    import simulate

    if job == "adult":
        data = Path(os.environ.get("MANB_REF_DATA", ROOT.parent / "shared"))
        with gzip.open(data / "uci/adult.csv.gz", "rt") as file:
            header, *rows = file
        random.Random(0).shuffle(rows)
        test.write_text("".join([header, *rows[: len(rows) // 10]]))
        train.write_text("".join([header, *rows[len(rows) // 10 :]]))
    elif job == "words":
        simulate.words(test, 100_000, seed=2)
        simulate.words(train, 1_000_000, seed=1)
    elif job == "wide":
        simulate.measurements(test, 10, 200, seed=2)
        simulate.measurements(train, 100, 200, seed=1)
    elif job == "check":
        simulate.genotypes(test, 50, 3000, "digits", seed=2)
        simulate.genotypes(train, 500, 3000, "digits", seed=1)
        chance = random.Random(0).random  # numbers that no cause fits
        rows = (f"{p:.6f},{1 - p:.6f}\n" for p in (chance() for _ in range(50)))
        train.with_name("check-theirs.txt").write_text("P(0),P(1)\n" + "".join(rows))
    else:
        n = round(SNPS / {"full": 1, "third": 3}.get(job, 10))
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


def measure(*arguments, cwd=ROOT, statuses=(0,), patience=0):
    """CPU seconds and peak megabytes. One thread, so that idle BLAS threads cost nothing."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([sys.executable, *arguments], cwd=cwd, env=ENV, **quiet)
    if patience:
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (patience, patience))
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in statuses:
        sys.exit(f"failed: {arguments}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def released(folder, command):
    """The same command at the released commit, which is stopped if it does not end."""
    (tree := Path(folder).resolve() / RELEASED).mkdir(exist_ok=True)
    archive = subprocess.check_output(
        ["git", "archive", RELEASED, "manb_ref"], cwd=ROOT
    )
    subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
    return measure(*command, cwd=tree, statuses=(0, 1, -9), patience=PATIENCE)


def side_by_side(folder, job, peer):
    """Our seconds and megabytes, and the peer's.

    A shared machine's speed drifts. So ours runs again and again on the other core
    for as long as the peer takes, and both meet the same conditions.
    """
    paths = files(folder, job)
    command = ["-m", "manb_ref", *paths, *JOBS[job][0]]
    if job == "check":
        command[2:] = ["check", *paths, paths[0].with_name("check-theirs.txt")]
    statuses = {"check": [1], "wide": [0, 2]}.get(job, [0])  # 2 is a refusal
    with ThreadPoolExecutor(1) as pool:
        if peer == "released":
            other = pool.submit(released, folder, command)
        else:
            other = pool.submit(measure, HERE / "peer.py", peer, *paths)
        runs = []
        while not runs or not other.done():
            runs.append(measure(*command, statuses=statuses))
    return *map(fmean, zip(*runs)), *other.result()


def main(folder, *jobs):
    print(
        "| Job | Ours, s | Ours, MB | Peer | Peer, s | Peer, MB | Time ratio | Memory ratio |"
    )
    print("| --- | ---: | ---: | --- | ---: | ---: | ---: | ---: |", flush=True)
    for job in jobs or [*JOBS, *ARRAYS]:
        if job in ARRAYS:
            subprocess.run(
                [sys.executable, HERE / "arrays.py", job], env=ENV, check=True
            )
            continue
        for peer in JOBS[job][1]:
            seconds, size, theirs, their_size = side_by_side(folder, job, peer)
            print(
                f"| {job} | {seconds:.1f} | {size:,.0f} | {peer} | {theirs:.1f} | "
                f"{their_size:,.0f} | {theirs / seconds:.2f} | {their_size / size:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
