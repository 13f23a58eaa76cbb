"""The shipped cases. To rebuild them:

python -m tests.verify.build_suite > manb_ref/verify/suite.json

A case is flagged with a mistake when that mistake changes its final answer.
"""

import math
import sys
from array import array
from collections.abc import Iterator
from typing import Any

from manb_ref.hybrid._boundary import METHODS
from manb_ref.manb import class_prior
from manb_ref.verify._conformance import export
from manb_ref.verify._generate import Draw, Input
from manb_ref.verify._tasks import FINAL, Case, case

Entry = tuple[str, str, Input]  # id, the mistakes that it exposes, input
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
    yield (
        "lnadd-ordinary",
        "",
        {"pairs": [[0.0, 0.0], [-1.0, -2.5], [-30.25, -29.125]]},
    )
    yield (
        "lnadd-far-apart",
        "lnadd-no-swap lnadd-naive",
        {"pairs": [[-2000.0, -1000.0], [-1000.0, -2000.0]]},
    )
    yield (
        "lnadd-both-tiny",
        "lnadd-naive",
        {"pairs": [[-1000.0, -1000.0], [-800.5, -801.0]]},
    )
    yield (
        "lnadd-zero",
        "lnadd-no-swap",
        {"pairs": [[-math.inf, -3.0], [-3.0, -math.inf]]},
    )
    yield "lnadd-both-zero", "lnadd-infinity", {"pairs": [[-math.inf, -math.inf]]}
    yield "lnfact-past-170", "", {"m": 200}


def _manb() -> Iterator[Entry]:
    draw = Draw("manb")
    arcs = "no-averaging hard-selection"
    averaging = f"{arcs} averaged-posteriors"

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
    yield "manb-seven-cases", averaging, _SEVEN
    yield "manb-balanced", arcs, one(even)
    yield "manb-class-prior", "", one([0, 0, 0, 0, 1, 1])  # X tells nothing
    yield "manb-other-arc-prior", arcs, one(even, 0.125)
    yield "manb-prior-one", "", one(even, 1.0)
    yield "manb-prior-zero", "no-averaging", one([0, 0, 1, 1, 1, 1], 0.0)
    yield "manb-missing-query", averaging, _SEVEN | {"queries": gaps}
    unused = f"{averaging} levels-from-data"
    yield "manb-unused-level", unused, one(even, r=3)
    yield "manb-unused-level-asked", unused, one(even, r=3) | {"queries": [[2], [0]]}
    yield (
        "manb-more-classes-than-values",
        averaging,
        draw.manb(24, 4, [2, 3], [0.5] * 2),
    )
    yield (
        "manb-more-values-than-classes",
        averaging,
        draw.manb(12, 2, [6, 4], [0.5] * 2),
    )
    priors = [0.9, 0.25, 20 / 312318]
    yield "manb-priors-by-predictor", averaging, draw.manb(30, 3, [3, 3, 3], priors)
    tall = draw.manb(1411, 2, [3, 3], [0.5, 0.5])
    yield "manb-many-rows", "eq6-underflow lnfact-limit lnadd-naive", tall
    wide = draw.manb(3, 2, [9] * 400, [0.5] * 400)
    del wide["queries"][1:]
    yield "manb-many-predictors", f"{arcs} underflow lnadd-naive levels-from-data", wide


def _evident(given: Input) -> list[str]:
    """The mistakes that a MANB case exposes by its dimensions and priors alone."""
    r, r_T, priors = given["r"], given["r_T"], set(given["arc_priors"])
    unbalanced = len(set(given["class_prior"])) > 1
    shown = {
        "class-order": True,
        "short-lnfact": True,
        "class-prior-unsmoothed": unbalanced,
        "class-prior-uniform": unbalanced,
        "smoothing-r_T": set(r) != {r_T},
        "eq6-outer-limit": min(r) < r_T,
        "declared-levels": min(r) < max(r),
        "arc-prior": priors != {0.5},
        "prior-0-or-1": bool(priors & {0, 1}),
        "missing-as-level": any(None in x for x in given["queries"]),
    }
    return [id for id in shown if shown[id]]


def _tests() -> Iterator[Entry]:
    draw = Draw("tests")
    sparse = draw.test("mi", 150, 1)
    sparse |= {"z": sparse["z"] * 2, "r": [3, 2, 2, 2]}  # two of four strata are empty
    for test in ("mi", "x2"):
        yield f"test-{test}-empty-strata", "df-observed", sparse | {"test": test}
        yield f"test-{test}-adf", "df-unadjusted", sparse | {"test": f"{test}-adf"}
    two = {
        "x": [0, 0, 0, 0, 0, 1, 1, 1, 1],
        "y": [0, 0, 0, 0, 1, 0, 1, 1, 1],
        "z": [],
        "r": [2, 2],
    }
    yield "test-x2-two-by-two", "continuity-correction", {"test": "x2"} | two
    yield "test-mi-adf-few-rows", "no-five-rows-rule", {"test": "mi-adf"} | two
    yield "test-mi-sh", "no-shrinkage df-observed", sparse | {"test": "mi-sh"}
    yield "test-mi-tiny-p", "p-underflow", draw.test("mi", 1500, 0, strength=0.98)
    for test in ("cor", "zf", "mi-g"):
        yield f"test-{test}", "marginal-correlation", draw.test(test, 30, 2)
    yield (
        "test-mi-g-sh",
        "no-shrinkage marginal-correlation",
        draw.test("mi-g-sh", 30, 2),
    )


def _searches() -> Iterator[Entry]:
    draw = Draw("searches 3")  # a seed at which only the second gs has to remove
    yield "search-gs-adding-only", "marginal-search", draw.network("gs")
    network = draw.network()
    for method in METHODS:
        yield (
            f"search-{method}",
            "no-removal marginal-search",
            network | {"method": method},
        )
    yield (
        "search-iamb-tiny-p",
        "no-removal marginal-search",
        draw.network("iamb", scale=100),
    )
    paths = Draw(
        "rugged 9411"
    ).path_dependent()  # a seed at which the four results differ
    for method in METHODS:
        exposes = "no-removal marginal-search" + " weakest-first" * (method != "gs")
        exposes += " fast-iamb-rows" * (method == "fast-iamb")
        yield f"search-{method}-own-path", exposes, paths | {"method": method}


def _normi() -> Iterator[Entry]:
    yield (
        "normi-unequal-entropies",
        "normi-denominator normi-unconditional",
        Draw("normi").normi(),
    )
    c, x = [0] * 8 + [1] * 8, [0] * 6 + [1] * 8 + [0] * 2
    yield "normi-copies", "", {"x": x, "y": x, "c": c, "r": [2, 2, 2]}
    yield (
        "normi-decided-by-class",
        "normi-zero-entropy normi-unconditional",
        {"x": c, "y": x, "c": c, "r": [2, 2, 2]},
    )


def _partitions() -> Iterator[Entry]:
    def three(ab: float, ac: float, bc: float) -> Input:
        return {
            "nor_mi": [[1.0, ab, ac], [ab, 1.0, bc], [ac, bc, 1.0]],
            "threshold": 0.05,
        }

    yield "partition-line-8", "moves-wrong-one", three(0.3, 0.01, 0.04)
    yield "partition-line-10", "moves-wrong-one", three(0.3, 0.04, 0.01)
    yield (
        "partition-at-threshold",
        "threshold-strict moves-wrong-one",
        three(0.05, 0.04, 0.01),
    )
    yield "partition-last-pair", "no-last-pair", three(0.3, 0.2, 0.1)
    yield (
        "partition-last-pair-at-threshold",
        "threshold-strict no-last-pair",
        {"nor_mi": [[1.0, 0.05], [0.05, 1.0]], "threshold": 0.05},
    )
    five = [  # 3 moves, then 0; the other three stay at line 12
        [1.0, 0.2, 0.045, 0.01, 0.03],
        [0.2, 1.0, 0.015, 0.048, 0.035],
        [0.045, 0.015, 1.0, 0.3, 0.04],
        [0.01, 0.048, 0.3, 1.0, 0.4],
        [0.03, 0.035, 0.04, 0.4, 1.0],
    ]
    yield (
        "partition-two-moves",
        "partition-loop moves-wrong-one",
        {"nor_mi": five, "threshold": 0.05},
    )


def _logistic() -> Iterator[Entry]:
    draw = Draw("logistic")
    yield "irls-two-classes", "ridge reference-class", draw.irls(2, 0.0)
    yield (
        "irls-three-classes",
        "one-against-rest ridge reference-class",
        draw.irls(3, 0.0),
    )
    yield "irls-ridge", "ridge reference-class", draw.irls(2, 2.5)
    yield "eq04-two-classes", "class-prior-twice inverted-ratio", draw.eq04(2)
    gaps = {"e": [[None, 2], [1, None], [None, None]]}
    yield (
        "eq04-three-classes-missing",
        "class-prior-twice inverted-ratio",
        draw.eq04(3) | gaps,
    )
    yield (
        "eq04-large-log-odds",
        "overflow class-prior-twice inverted-ratio",
        draw.eq04(2) | {"f": [[5000.0, 0], [-5000.0, 1], [0.0, 0]]},
    )
    nothing = {"e": [[None, None]] * 3}
    yield "eq04-no-evidence", "class-prior-twice", draw.eq04(2) | nothing


def _beyond_float32(value: Any, tolerance: float) -> bool:
    if isinstance(value, list):
        return any(_beyond_float32(item, tolerance) for item in value)
    return bool(abs(array("f", [value])[0] - value) > tolerance * max(1, abs(value)))


def build() -> list[Case]:
    cases = []
    for part in (_logs, _manb, _tests, _searches, _normi, _partitions, _logistic):
        for id, exposes, given in part():
            one = case(id, task := id.split("-")[0], exposes.split(), given)
            expected = one["expected"][0]
            if task == "manb":
                one["exposes"] += _evident(given)
                if len(given["r"]) > 100:  # the smaller cases check the tables
                    one["expected"] = [{k: expected[k] for k in ("ln_eq2", "ln_eq1")}]
            if _beyond_float32(expected[FINAL[task]], one["tolerance"]):
                one["exposes"].append("float32")
            cases.append(one)
    return cases


if __name__ == "__main__":
    sys.stdout.write(export(build()))
