"""Inputs for the suite's tasks, drawn at random.

None of them rests on a tie, a cycle or a separated fit, where the papers give no answer.
"""

from collections.abc import Sequence
from random import Random
from typing import Any

from ..hybrid import fit_logistic, ln_chi_square_tail
from ..hybrid._boundary import DISCRETE, GAUSSIAN, METHODS
from ..manb import class_prior
from ._tasks import GROUP, Case, case

Input = dict[str, Any]


class Draw:
    """One method for each task. All chance comes from `random()`, which is stable."""

    def __init__(self, seed: str) -> None:
        self.chance = Random(seed).random

    def whole(self, low: int, high: int) -> int:
        return low + int(self.chance() * (high - low + 1))

    def real(self, low: float, high: float) -> float:
        return round(low + self.chance() * (high - low), 3)

    def pick(self, items: Sequence[Any]) -> Any:
        return items[self.whole(0, len(items) - 1)]

    def labels(self, N: int, r_T: int) -> list[int]:
        """Unbalanced, and with every class."""
        return [*range(r_T), *(int(self.chance() ** 2 * r_T) for _ in range(N - r_T))]

    def following(
        self, parent: Sequence[int], r: int, strength: float = 0.4
    ) -> list[int]:
        return [
            p % r if self.chance() < strength else self.whole(0, r - 1) for p in parent
        ]

    def lnadd(self) -> Input:
        size = 10 ** self.whole(0, 4)
        return {"pairs": [[self.real(-size, 0), self.real(-size, 0)] for _ in range(3)]}

    def lnfact(self) -> Input:
        return {"m": self.whole(1, 300)}

    def manb(
        self,
        N: int = 0,
        r_T: int = 0,
        r: Sequence[int] = (),
        priors: Sequence[float] = (),
    ) -> Input:
        r_T = r_T or self.whole(2, 4)
        r = r or [self.whole(2, 5) for _ in range(self.whole(1, 5))]
        labels = self.labels(N or self.whole(r_T + 1, 40), r_T)
        return {
            "r_T": r_T,
            "r": list(r),
            "arc_priors": list(
                priors or [self.pick([0.5, 0.1, 0.9, 0.001]) for _ in r]
            ),
            "class_prior": class_prior([labels.count(t) for t in range(r_T)]),
            "rows": _rows([self.following(labels, r_i) for r_i in r]),
            "labels": labels,
            "queries": [[self.whole(0, r_i - 1) for r_i in r] for _ in range(3)],
        }

    def test(
        self,
        test: str = "",
        N: int = 0,
        given: int | None = None,
        strength: float = 0.4,
    ) -> Input:
        test = test or self.pick([*DISCRETE, *GAUSSIAN])
        y = self.labels(N or self.whole(20, 200), 2)
        least = int(test == "mi-g-sh")  # with Z empty, we follow a quirk of bnlearn's
        size = range(self.whole(least, 2) if given is None else given)
        if test in DISCRETE:
            z = [self.following(y, 2) for _ in size]
            return {
                "test": test,
                "x": self.following(y, 3, strength),
                "y": y,
                "z": z,
                "r": [3, 2, *(2 for _ in z)],
            }
        w = [[round(t + self.real(-2, 2), 3) for t in y] for _ in size]
        x = [
            round(2 * strength * t + sum(others) / 2 + self.real(-1, 1), 3)
            for t, *others in zip(y, *w)
        ]
        return {"test": test, "x": x, "y": y, "z": w}

    def search(self) -> Input:
        return self.network() if self.chance() < 0.25 else self.path_dependent()

    def path_dependent(self) -> Input:
        """A made-up test on which the path decides the result, and rows may run short.

        G² is the gain in a random score of sets, so no search can run in a circle.
        """
        bonus = [0, *sorted(range(1, 32), key=lambda _: self.chance())]

        def ln_p(bit: int, mask: int) -> float:
            G2 = 4 + (bonus[mask | bit] - bonus[mask]) / 8
            return round(ln_chi_square_tail(G2, 1), 6)

        return {
            "method": self.pick(list(METHODS)),
            "alpha": 0.05,
            "N": self.pick([100, 200, 5000]),
            "r_T": 2,
            "r": [self.whole(2, 3) for _ in range(5)],
            "ln_p": [
                [None if mask & bit else ln_p(bit, mask) for mask in range(32)]
                for bit in (1, 2, 4, 8, 16)
            ],
        }

    def network(self, method: str = "", scale: float = 1) -> Input:
        """A made-up test on the network  parent -> class -> child <- spouse.

        `proxy` follows both parent and child, and so looks the best of all until they
        are given. `noise` is unrelated. The columns come in a random order.
        """
        names = sorted(
            ["parent", "child", "spouse", "proxy", "noise"], key=lambda _: self.chance()
        )
        size = {name: self.real(20, 40) + 30 * (name == "proxy") for name in names}

        def ln_p(x: str, given: set[str]) -> float:
            separated = {
                "noise": True,
                "spouse": not {"child", "proxy"} & given,
                "proxy": {"parent", "child"} <= given,
            }
            G2 = (
                self.real(0, 3)
                if separated.get(x)
                else scale * size[x] / (1 + len(given) / 4)
            )
            return round(ln_chi_square_tail(G2, 1), 6)

        subsets = [
            {name for i, name in enumerate(names) if mask >> i & 1}
            for mask in range(32)
        ]
        table = [
            [None if x in given else ln_p(x, given) for given in subsets] for x in names
        ]
        method = method or self.pick(list(METHODS))
        return {
            "method": method,
            "alpha": 0.05,
            "N": 5000,
            "r_T": 2,
            "r": [2] * 5,
            "ln_p": table,
        }

    def normi(self) -> Input:
        c = self.labels(self.whole(12, 60), 2)
        x = self.following(c, 4)
        return {"x": x, "y": self.following(x, 2, 0.6), "c": c, "r": [4, 2, 2]}

    def partition(self) -> Input:
        n = self.whole(2, 6)
        values = sorted(range(23, 100, 4), key=lambda _: self.chance())  # all different
        table = [
            [
                values[max(i, j) * (max(i, j) - 1) // 2 + min(i, j)] / 1000
                if i != j
                else 1.0
                for j in range(n)
            ]
            for i in range(n)
        ]
        return {"nor_mi": table, "threshold": 0.05}

    def irls(self, r_T: int = 0, ridge: float | None = None) -> Input:
        r_T = r_T or self.whole(2, 3)
        while True:
            labels = self.labels(self.whole(15, 25) * r_T, r_T)
            x = [round(t + self.real(-3, 3), 3) for t in labels]
            rows = _rows([x, self.following(labels, 2)])
            fit = fit_logistic(
                rows, [[int(label == t) for t in range(r_T)] for label in labels]
            )
            if fit.converged and not fit.redundant:
                ridge = self.pick([0.0, 0.0, 1.0]) if ridge is None else ridge
                return {"r_T": r_T, "ridge": ridge, "rows": rows, "labels": labels}

    def eq04(self, r_T: int = 0, size: float = 2) -> Input:
        r_T = r_T or self.whole(2, 4)

        def distribution(r: int) -> list[float]:
            return class_prior([self.whole(0, 20) for _ in range(r)])

        return {
            "coefficients": [
                [self.real(-2, 2) for _ in range(3)] for _ in range(r_T - 1)
            ],
            "estimates": [[distribution(r) for _ in range(r_T)] for r in (2, 3)],
            "class_prior": class_prior([10 * t for t in range(r_T, 0, -1)]),
            "f": [[self.real(-size, size), self.whole(0, 1)] for _ in range(3)],
            "e": [[self.whole(0, 1), self.whole(0, 2)] for _ in range(3)],
        }


def generated(groups: Sequence[str], count: int, seed: int) -> list[Case]:
    tasks = [task for task, group in GROUP.items() if group in groups]
    return [
        case(
            f"random-{seed}-{k}",
            task := tasks[k % len(tasks)],
            [],
            getattr(Draw(f"{seed}/{k}"), task)(),
        )
        for k in range(count)
    ]


def _rows(columns: Sequence[Sequence[Any]]) -> list[list[Any]]:
    return list(map(list, zip(*columns)))
