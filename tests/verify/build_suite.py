"""The shipped cases, and the wrong answers to them. To rebuild both:

PYTHONPATH=tests python3 -m verify.build_suite

A case is flagged with a mistake when that mistake changes its final answer.
"""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from verify import independent

from manb_ref.hybrid._boundary import METHODS
from manb_ref.manb import class_prior
from manb_ref.verify._conformance import export
from manb_ref.verify._generate import Draw, Input
from manb_ref.verify._json import strict
from manb_ref.verify._mistakes import MISTAKES
from manb_ref.verify._tasks import FINAL, Case, case

FOLDER = Path(__file__).parents[2] / "manb_ref" / "verify"
_SOURCE = Path(independent.__file__).read_text()
Entry = tuple[str, str, Input]  # id, what it exercises, input
# Switches of `independent` that are further ways to make a catalogued mistake.
_WAYS = {
    "partition-loop": ["no-line-5", "first-pair", "least-runner-up", "mean-runner-up"]
}
_SEVEN: Input = {
    "r_T": 2,
    "r": [3, 2],
    "arc_priors": [0.5, 0.5],
    "class_prior": class_prior([4, 3]),
    "rows": [[0, 0], [0, 0], [0, 1], [1, 0], [1, 1], [2, 1], [2, 0]],
    "labels": [0, 0, 0, 0, 1, 1, 1],
    "queries": [[2, 1], [0, 0]],
}


def _logs() -> Iterator[Entry]:
    for name, about, pairs in [
        (
            "ordinary",
            "terms of a similar size",
            [[0.0, 0.0], [-1.0, -2.5], [-30.25, -29.125]],
        ),
        (
            "far-apart",
            "terms 1,000 nats apart",
            [[-2000.0, -1000.0], [-1000.0, -2000.0]],
        ),
        ("both-tiny", "terms whose exp is 0", [[-1000.0, -1000.0], [-800.5, -801.0]]),
        ("zero", "one term of ln 0", [[-math.inf, -3.0], [-3.0, -math.inf]]),
        ("both-zero", "two terms of ln 0", [[-math.inf, -math.inf]]),
        ("small-term", "a small term that still counts", [[0.0, -11.0], [-19.0, -1.0]]),
    ]:
        yield f"lnadd-{name}", about, {"pairs": pairs}
    yield "lnfact-past-170", "factorials that overflow a float", {"m": 200}


def _manb() -> Iterator[Entry]:
    draw = Draw("manb")

    def one(labels: list[int], arc_prior: float = 0.5, r: int = 2) -> Input:
        return {
            "r_T": 2,
            "r": [r],
            "arc_priors": [arc_prior],
            "class_prior": class_prior([labels.count(0), labels.count(1)]),
            "rows": [[0], [0], [1], [1], [1], [0]],
            "labels": labels,
            "queries": [[0], [1]],
        }

    even, gaps = [0, 0, 0, 1, 1, 1], [[None, 1], [2, None], [None, None]]
    yield "manb-seven-cases", "the manual's seven cases", _SEVEN
    yield "manb-balanced", "one weak predictor and equal classes", one(even)
    yield "manb-class-prior", "a predictor that tells nothing", one([0, 0, 0, 0, 1, 1])
    yield "manb-other-arc-prior", "an arc prior of 1/8", one(even, 0.125)
    yield "manb-prior-one", "an arc prior of 1", one(even, 1.0)
    yield "manb-prior-zero", "an arc prior of 0", one([0, 0, 1, 1, 1, 1], 0.0)
    yield "manb-missing-query", "a query with no value", _SEVEN | {"queries": gaps}
    yield "manb-unused-level", "a level that nothing has", one(even, r=3)
    asked = one(even, r=3) | {"queries": [[2], [0]]}
    yield "manb-unused-level-asked", "a level that only a query has", asked
    many_classes = draw.manb(24, 4, [2, 3], [0.5] * 2)
    yield "manb-more-classes-than-values", "the outer limit of Eq. 6", many_classes
    many_values = draw.manb(12, 2, [6, 4], [0.5] * 2)
    yield "manb-more-values-than-classes", "r_i in the estimates", many_values
    priors = draw.manb(30, 3, [3, 3, 3], [0.9, 0.25, 20 / 312318])
    yield "manb-priors-by-predictor", "an arc prior for each predictor", priors
    tall = draw.manb(1411, 2, [3, 3], [0.5, 0.5])
    yield "manb-many-rows", "scores and factorials of 1,411 rows", tall
    wide = draw.manb(3, 2, [9] * 400, [0.5] * 400)
    del wide["queries"][1:]
    yield "manb-many-predictors", "a product of 400 factors", wide
    rows = [[0, 0], [0, None], [None, 1], [1, 0], [1, 1], [2, None], [2, 0]]
    yield "manb-training-gaps", "N_i below N", _SEVEN | {"rows": rows}
    labels = [0] * 12 + [1] * 12
    strong = one(labels) | {"rows": [[t] for t in labels], "labels": labels}
    yield "manb-nearly-certain-arc", "a no-arc term of 1e-6 in Eq. 3", strong
    certain = strong | {"r": [2] * 20, "arc_priors": [0.5] * 20}
    certain |= {"rows": [[t] * 20 for t in labels], "queries": [[0] * 20]}
    yield "manb-tiny-posterior", "a posterior of 1e-22", certain


def _traits(task: str, given: Input) -> list[str]:
    """What a case has in common with others, for the report on what failures share."""
    has = {"three or more classes": given.get("r_T", 0) > 2}
    if task == "manb":
        has |= {
            "several predictors": len(given["r"]) > 1,
            "unequal classes": len(set(given["class_prior"])) > 1,
            "r_i other than r_T": set(given["r"]) != {given["r_T"]},
            "r_i below r_T": min(given["r"]) < given["r_T"],
            "an arc prior other than 1/2": set(given["arc_priors"]) != {0.5},
            "a gap in a query": any(None in x for x in given["queries"]),
            "a gap in training": any(None in x for x in given["rows"]),
        }
    elif task == "test":
        has = {f"the test {given['test']}": True, "conditioning": bool(given["z"])}
    elif task == "search":
        has = {f"the search {given['method']}": True}
    return [trait for trait in has if has[trait]]


def _tests() -> Iterator[Entry]:
    draw = Draw("tests")
    sparse = draw.test("mi", 150, 1)
    sparse |= {"z": sparse["z"] * 2, "r": [3, 2, 2, 2]}  # two of four strata are empty
    empty = "degrees of freedom with empty strata"
    for test in ("mi", "x2"):
        yield f"test-{test}-empty-strata", empty, sparse | {"test": test}
        yield f"test-{test}-adf", empty, sparse | {"test": f"{test}-adf"}
    two = {
        "x": [0, 0, 0, 0, 0, 1, 1, 1, 1],
        "y": [0, 0, 0, 0, 1, 0, 1, 1, 1],
        "z": [],
        "r": [2, 2],
    }
    yield "test-x2-two-by-two", "no continuity correction", {"test": "x2"} | two
    yield "test-mi-adf-few-rows", "under five rows a cell", {"test": "mi-adf"} | two
    yield "test-mi-sh", "shrinkage", sparse | {"test": "mi-sh"}
    yield (
        "test-mi-tiny-p",
        "a p below any float",
        draw.test("mi", 1500, 0, strength=0.98),
    )
    for test in ("cor", "zf", "mi-g"):
        yield f"test-{test}", "a partial correlation", draw.test(test, 30, 2)
    yield "test-mi-g-sh", "shrinkage", draw.test("mi-g-sh", 30, 2)


def _searches() -> Iterator[Entry]:
    draw = Draw("searches 3")  # a seed at which only the second gs has to remove
    yield "search-gs-adding-only", "growing alone", draw.network("gs")
    network = draw.network()
    for method in METHODS:
        yield f"search-{method}", "removing a member", network | {"method": method}
    yield "search-iamb-tiny-p", "ranking by ln p", draw.network("iamb", scale=100)
    paths = Draw("rugged 9411").path_dependent()  # here the four results differ
    for method in METHODS:
        yield (
            f"search-{method}-own-path",
            "the order of steps",
            paths | {"method": method},
        )


def _normi() -> Iterator[Entry]:
    unequal = Draw("normi").normi()
    yield "normi-unequal-entropies", "the geometric mean", unequal
    c, x = [0] * 8 + [1] * 8, [0] * 6 + [1] * 8 + [0] * 2
    copies = {"x": x, "y": x, "c": c, "r": [2, 2, 2]}
    yield "normi-copies", "a norMI of 1", copies
    yield "normi-decided-by-class", "an entropy of 0", copies | {"x": c}
    gaps = {
        "x": [None, None, *unequal["x"][2:]],
        "y": [*unequal["y"][:-3], *[None] * 3],
    }
    yield "normi-gaps", "only the rows where both are observed", unequal | gaps


def _partitions() -> Iterator[Entry]:
    def three(ab: float, ac: float, bc: float) -> Input:
        return {
            "nor_mi": [[1.0, ab, ac], [ab, 1.0, bc], [ac, bc, 1.0]],
            "threshold": 0.05,
        }

    yield "partition-line-8", "the move at line 8", three(0.3, 0.01, 0.04)
    yield "partition-line-10", "the move at line 10", three(0.3, 0.04, 0.01)
    yield "partition-at-threshold", "equality at line 5", three(0.05, 0.04, 0.01)
    yield "partition-last-pair", "lines 13 and 14", three(0.3, 0.2, 0.1)
    two = {"nor_mi": [[1.0, 0.05], [0.05, 1.0]], "threshold": 0.05}
    yield "partition-last-pair-at-threshold", "equality at line 13", two
    five = [  # 3 moves, then 0; the other three stay at line 12
        [1.0, 0.2, 0.045, 0.01, 0.03],
        [0.2, 1.0, 0.015, 0.048, 0.035],
        [0.045, 0.015, 1.0, 0.3, 0.04],
        [0.01, 0.048, 0.3, 1.0, 0.4],
        [0.03, 0.035, 0.04, 0.4, 1.0],
    ]
    yield "partition-two-moves", "the loop", {"nor_mi": five, "threshold": 0.05}
    four = [  # 0 has the larger maximum beside the pair, and 1 the larger mean
        [1.0, 0.3, 0.045, 0.001],
        [0.3, 1.0, 0.035, 0.04],
        [0.045, 0.035, 1.0, 0.01],
        [0.001, 0.04, 0.01, 1.0],
    ]
    yield (
        "partition-lines-6-7",
        "the maxima of lines 6 and 7",
        {"nor_mi": four, "threshold": 0.05},
    )


def _logistic() -> Iterator[Entry]:
    draw = Draw("logistic")
    yield "irls-two-classes", "a binary fit", draw.irls(2, 0.0)
    yield "irls-three-classes", "a multinomial fit", draw.irls(3, 0.0)
    yield "irls-ridge", "a ridge on the slopes as given", draw.irls(2, 2.5)
    yield "eq04-two-classes", "both parts", draw.eq04(2)
    gaps = {"e": [[None, 2], [1, None], [None, None]]}
    yield "eq04-three-classes-missing", "three classes, and gaps", draw.eq04(3) | gaps
    large = {"f": [[5000.0, 0], [-5000.0, 1], [0.0, 0]]}
    yield "eq04-large-log-odds", "log odds whose exp overflows", draw.eq04(2) | large
    nothing = {"e": [[None, None]] * 3}
    yield "eq04-no-evidence", "the LR part alone", draw.eq04(2) | nothing


def _final(one: Case, how: set[str]) -> Any:
    """None is a crash."""
    try:
        return independent.answer(one, how).get(FINAL[one["task"]], "unsupported")
    except ValueError:  # ln 0
        return None


def _close(a: Any, b: Any, tolerance: float) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        if all(type(x) is int for x in a):  # a set of features
            return sorted(a) == sorted(b)
        return len(a) == len(b) and all(_close(x, y, tolerance) for x, y in zip(a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=tolerance / 1000, abs_tol=tolerance)
    return bool(a == b)


def wrong_answers(cases: list[Case]) -> list[dict[str, Any]]:
    """Each way to make each mistake, with its final answer wherever that is wrong."""
    ways = []
    for id in MISTAKES:
        for switch in [id, *_WAYS.get(id, ())]:
            answers, tasks = {}, {}
            for one in cases if f'"{switch}"' in _SOURCE else ():
                final, key = _final(one, {switch}), FINAL[one["task"]]
                rights = [expected[key] for expected in one["expected"]]
                if not any(
                    _close(x, final, one["tolerance"]) for x in [*rights, "unsupported"]
                ):
                    answers[one["id"]], tasks[one["task"]] = final, None
            if answers:
                ways.append(
                    {"id": id, "switch": switch, "tasks": [*tasks], "answers": answers}
                )
    return ways


def build() -> tuple[list[Case], list[dict[str, Any]]]:
    cases = []
    for part in (_logs, _manb, _tests, _searches, _normi, _partitions, _logistic):
        for id, about, given in part():
            one = case(id, task := id.split("-")[0], [], given)
            if task == "manb" and len(given["r"]) > 10:  # smaller ones check the tables
                one["expected"] = [
                    {k: one["expected"][0][k] for k in ("ln_eq2", "ln_eq1")}
                ]
            cases.append(one | {"exercises": [about, *_traits(task, given)]})
    ways = wrong_answers(cases)
    for one in cases:
        own = (way for way in ways if way["switch"] == way["id"])
        one["exposes"] = [way["id"] for way in own if one["id"] in way["answers"]]
    # NaN for every case is what too many other mistakes give.
    return cases, [way for way in ways if way["id"] != "short-lnfact"]


def as_text(ways: list[dict[str, Any]]) -> str:
    lines = (json.dumps(strict(way), separators=(",", ":")) for way in ways)
    return "[\n" + ",\n".join(lines) + "\n]\n"


if __name__ == "__main__":
    shipped, wrong = build()
    (FOLDER / "suite.json").write_text(export(shipped))
    (FOLDER / "wrong_answers.json").write_text(as_text(wrong))
