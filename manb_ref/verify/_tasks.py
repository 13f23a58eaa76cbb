"""The suite's tasks: for each, from a case's input to the answers that are accepted."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from .. import hybrid, manb
from ..hybrid import _algorithm as hybrid_steps
from ..hybrid._boundary import DISCRETE, METHODS, discrete_tester, gaussian_tester
from ..hybrid._information import margins
from ..hybrid._sample import plain_sample
from ..hybrid._searches import five_rows_a_cell
from ..manb._algorithm import ln_likelihoods, ln_posteriors, ln_train
from ..manb._counting import count, gaps_last
from ._tolerance import LOGISTIC, manb_tolerance
from ._trace import TABLES

FORMAT = "manb_ref-suite-1"
Case = dict[str, Any]
Answers = list[dict[str, Any]]
Rows = Sequence[Sequence[Any]]


def _lnadd(pairs: Rows) -> Answers:
    return [{"ln_add": [manb.ln_add(x, y) for x, y in pairs]}]


def _lnfact(m: int) -> Answers:
    return [{"lnfact": list(manb.lnfact_table(m))}]


def _manb(
    r_T: int,
    r: list[int],
    arc_priors: list[float],
    class_prior: list[float],
    rows: Rows,
    labels: list[int],
    queries: Rows,
) -> Answers:
    _, N_ijk = count(rows, labels, r, r_T)
    lnfact = manb.lnfact_table(len(rows) + max(r))
    learnt = [ln_train(N, prior, lnfact) for N, prior in zip(N_ijk, arc_priors)]
    tables, xs = [one.ln_table for one in learnt], gaps_last(queries, r)
    answer = {"counts": N_ijk, "class_prior": class_prior} | {
        key: list(map(read, N_ijk, arc_priors, learnt, [1] * len(r)))
        for key, read in TABLES.items()
        if key != "arc_prior"
    }
    eq2 = list(ln_likelihoods(tables, r_T, xs))
    return [answer | {"ln_eq2": eq2, "ln_eq1": ln_posteriors(eq2, class_prior)}]


def _test(
    test: str, x: list[Any], y: list[int], z: Rows, r: Sequence[int] = ()
) -> Answers:
    """`r` has the numbers of levels of x, y and each z, for a discrete test."""
    columns, given = [x, *z], frozenset(range(1, len(z) + 1))
    if test in DISCRETE:
        levels = [r[0], *r[2:]]
        sample = plain_sample(list(zip(*columns)), y, levels, r[1], {})
        tester = discrete_tester(replace(sample, r=levels), [test])
    else:
        tester = gaussian_tester(y, columns.__getitem__)
    answer = tester(test, 0, given)._asdict()
    if test == "zf" or not answer["statistic"]:  # no df is used, so any may be reported
        del answer["df"]
    return [answer]


def _search(
    method: str, alpha: float, N: int, r_T: int, r: list[int], ln_p: Rows
) -> Answers:
    """`ln_p[x][mask]` has bit i of the mask set if feature i is given."""
    options = {}
    if method == "fast-iamb":
        options["enough_rows"] = lambda M: five_rows_a_cell(N, r_T, (r[i] for i in M))
    found = METHODS[method](
        range(len(r)), lambda x, M: ln_p[x][sum(1 << i for i in M)], alpha, **options
    )
    return [{"boundary": found}]


def _normi(x: list[int], y: list[int], c: list[int], r: list[int]) -> Answers:
    cells = Counter(cell for cell in zip(x, y, c) if None not in cell)
    N_xc, N_yc, _ = margins(cells)
    return [
        {
            "entropy_x": hybrid.conditional_entropy(N_xc),
            "entropy_y": hybrid.conditional_entropy(N_yc),
            "mutual_information": hybrid.conditional_mutual_information(cells),
            "nor_mi": hybrid.normalised_mutual_information(cells),
        }
    ]


def _partition(nor_mi: Rows, threshold: float) -> Answers:
    lr, nb, moves = hybrid.partition(
        range(len(nor_mi)), lambda i, j: nor_mi[i][j], threshold
    )
    answers = [{"lr_part": lr, "nb_part": nb}]
    if moves and moves[-1].line == 14:  # the random pick could go the other way
        last = moves[-1].feature
        answers.append({"lr_part": sorted({*lr, *nb} - {last}), "nb_part": [last]})
    return answers


def _irls(r_T: int, ridge: float, rows: Rows, labels: list[int]) -> Answers:
    Y = [[int(label == t) for t in range(r_T)] for label in labels]
    fit = hybrid.fit_logistic(rows, Y, ridge)
    start = [[0.0] * (len(rows[0]) + 1)] * (r_T - 1)
    answer = {
        "first_step": hybrid.irls_step(rows, Y, start, ridge)[0],
        "coefficients": fit.coefficients,
    }
    # With a ridge, these two have more than one definition.
    errors = {"standard_errors": fit.standard_errors, "deviance": fit.deviance}
    return [answer if ridge else {**answer, **errors}]


def _eq04(
    coefficients: Rows, estimates: Rows, class_prior: list[float], f: Rows, e: Rows
) -> Answers:
    """The class prior is there for programs that want one. Eq. 0.4 does not."""
    codes = gaps_last(e, [len(table[0]) for table in estimates])
    factors = hybrid_steps.ln_nb_factors(estimates, len(class_prior), codes)
    answer = {
        "lr_log_odds": list(hybrid_steps.lr_scores(coefficients, f)),
        "ln_nb_factors": list(factors),
        "ln_eq04": hybrid_steps.ln_predict(coefficients, estimates, f, codes),
    }
    return [answer]


# task: its group, the key of its final answer, and its solution
_TASKS: dict[str, tuple[str, str, Callable[..., Answers]]] = {
    "lnadd": ("logs", "ln_add", _lnadd),
    "lnfact": ("logs", "lnfact", _lnfact),
    "manb": ("manb", "ln_eq1", _manb),
    "test": ("tests", "ln_p", _test),
    "search": ("searches", "boundary", _search),
    "normi": ("normi", "nor_mi", _normi),
    "partition": ("partition", "lr_part", _partition),
    "irls": ("irls", "coefficients", _irls),
    "eq04": ("eq04", "ln_eq04", _eq04),
}
GROUP = {task: group for task, (group, _, _) in _TASKS.items()}
FINAL = {task: final for task, (_, final, _) in _TASKS.items()}
GROUPS = tuple(dict.fromkeys(GROUP.values()))


def case(id: str, task: str, exposes: Sequence[str], given: dict[str, Any]) -> Case:
    tolerance = LOGISTIC if task == "irls" else 1e-9
    if task in ("manb", "lnfact"):
        tolerance = manb_tolerance(
            given.get("m") or len(given["rows"]), len(given.get("r", ()))
        )
    return {
        "id": id,
        "group": GROUP[task],
        "task": task,
        "exposes": list(exposes),
        "tolerance": float(f"{tolerance:.2g}"),
        "input": given,
        "expected": _TASKS[task][2](**given),
    }
