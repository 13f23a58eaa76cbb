"""A program for each mistake that the suite names. Nothing here comes from manb_ref.

Each is a right program with a line changed, or the oracle on a changed input. To add one,
add it to WAYS and describe it in `mistakes.json`. Then this rewrites `wrong_answers.json`,
and each case's `exposes` in `suite.json`:

    PYTHONPATH=tests python3 -m verify.mistakes
"""

import inspect
import json
import math
from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import NamedTuple

import oracle
from verify import in_logs

FOLDER = Path(__file__).parents[2] / "manb_ref/verify"
SUITE = json.loads((FOLDER / "suite.json").read_text())
REQUIRED_KEY = {"lnadd": "ln_add", "lnfact": "lnfact", "manb": "ln_eq1", "test": "ln_p"}
REQUIRED_KEY |= {"search": "boundary", "normi": "nor_mi", "partition": "lr_part"}
REQUIRED_KEY |= {"irls": "coefficients", "eq04": "ln_eq04"}


class Program(NamedTuple):
    tasks: list[str]  # that the mistake can reach
    answer: Callable[[dict], dict]


def edited(module, tasks, edits):
    """`edits` maps a piece of the module's source to what stands in its place."""

    def answer(case):
        if not names:
            source = inspect.getsource(module)
            for old, new in edits.items():
                if source.count(old) != 1:
                    raise LookupError(f"{module.__name__} must have {old!r} just once")
                source = source.replace(old, new)
            names.update(exp=in_logs.exp, log=in_logs.log)
            exec(source, names)
        return names["answer"](case)

    names = {}
    return Program(tasks, answer)


def in_oracle(task, old, new):
    return edited(oracle, [task], {old: new})


def in_floats(old, new):
    return edited(in_logs, ["lnadd", "lnfact", "manb"], {old: new})


def on_input(task, change):
    """`change` takes a case's input as keywords, and gives the parts to replace."""

    def answer(case):
        return oracle.answer(case | {"input": case["input"] | change(**case["input"])})

    return Program([task], answer)


def _unsmoothed(r_T, labels, **_):
    return {"class_prior": [labels.count(t) / len(labels) for t in range(r_T)]}


def _last_class_first(r_T, labels, **_):
    return {"labels": [r_T - 1 - t for t in labels]}


def _classes_reversed(class_prior, **given):
    return _last_class_first(**given) | {"class_prior": class_prior[::-1]}


def _gap_as_level(r, rows, queries, **_):
    def filled(rows):
        return [[r_i if k is None else k for k, r_i in zip(x, r)] for x in rows]

    more = [r_i + (None in column) for r_i, column in zip(r, zip(*rows, *queries))]
    return {"r": more, "rows": filled(rows), "queries": filled(queries)}


def _levels_seen(rows, queries, **_):
    """A query's value that is past them is then a gap."""
    r = [1 + max(set(column) - {None}) for column in zip(*rows)]
    known = [[k if k in range(r_i) else None for k, r_i in zip(x, r)] for x in queries]
    return {"r": r, "queries": known}


def _complete_cases(rows, labels, **_):
    kept = [m for m, row in enumerate(rows) if None not in row]
    return {"rows": [rows[m] for m in kept], "labels": [labels[m] for m in kept]}


def _gaps_counted(x, y, **_):
    return {"x": list(map(str, x)), "y": list(map(str, y))}


def _averaged_posteriors(case):
    """Over every structure, which no program could do for many predictors."""
    given = case["input"]
    if len(given["r"]) > 8:
        return {"unsupported": True}
    steps = oracle.manb(**given)
    mean = [[0.0] * given["r_T"] for _ in given["queries"]]
    for arcs in product([0, 1], repeat=len(given["r"])):
        terms = (steps["ln_eq4" if arc else "ln_eq5"][i] for i, arc in enumerate(arcs))
        weight = sum(terms)
        for row, ln_p in zip(
            mean, oracle.manb(**given | {"arc_priors": arcs})["ln_eq1"]
        ):
            row[:] = [p + math.exp(weight + v) for p, v in zip(row, ln_p)]
    return {"ln_eq1": [list(map(math.log, row)) for row in mean]}


def _clipped(case):
    ln_p = oracle.answer(case)["ln_eq1"]
    return {"ln_eq1": [[max(v, math.log(1e-15)) for v in row] for row in ln_p]}


def _against_the_rest(case):
    given = case["input"]
    classes = ([int(y == t) for y in given["labels"]] for t in range(1, given["r_T"]))
    fits = (oracle.irls(2, given["ridge"], given["rows"], y) for y in classes)
    return {"coefficients": [fit["coefficients"][0] for fit in fits]}


def _p_first(case):
    return {"ln_p": in_logs.log(math.exp(oracle.answer(case)["ln_p"]))}


EQ3 = "arc * given_t + (1 - arc) * overall"
LN_ADD = "x + log(1 + exp(y - x))"
ADJUSTED = 'if test.endswith("-adf"):\n        df = sum('
FIVE_ROWS = "if n < 5 * K:"
PAIR = "i, j = max(combinations(nb, 2), key=lambda pair: nor_mi[pair[0]][pair[1]])"
BELOW = "if nor_mi[i][j] < threshold:"
EQ04 = "normalised([s + math.fsum(terms) for s, terms in zip(*row)])"

# A mistake has an entry for each way to make it.
# fmt: off
WAYS = [
    ("class-prior-unsmoothed", on_input("manb", _unsmoothed)),
    ("class-prior-uniform", on_input("manb", lambda r_T, **_: {"class_prior": [1 / r_T] * r_T})),
    ("eq6-outer-limit", in_oracle("manb", "a) for N in N_jk)", "a) for N in N_jk[:len(N_jk[0])])")),
    ("no-averaging", in_oracle("manb", EQ3, "given_t")),
    ("hard-selection", in_oracle("manb", EQ3, "given_t if arc > 1 / 2 else overall")),
    ("missing-as-level", on_input("manb", _gap_as_level)),
    ("declared-levels", on_input("manb", lambda r, **_: {"r": [max(r)] * len(r)})),
    ("class-order", on_input("manb", _classes_reversed)),
    ("arc-prior", on_input("manb", lambda r, **_: {"arc_priors": [0.5] * len(r)})),
    ("class-prior-twice", in_oracle(
        "eq04", EQ04,
        "normalised([s + math.fsum(terms) + ln(p) for s, terms, p in zip(*row, class_prior)])")),
    ("ridge", on_input("irls", lambda **_: {"ridge": 1})),  # scikit-learn's default
    ("one-against-rest", Program(["irls"], _against_the_rest)),
    ("lnadd-no-swap", in_floats("if y > x:", "if False:")),
    ("lnadd-naive", in_floats(LN_ADD, "log(exp(x) + exp(y))")),
    ("lnadd-infinity", in_floats("if x == y == -math.inf:", "if False:")),
    ("lnadd-cutoff", in_floats(LN_ADD, f"x if x - y > 10 else {LN_ADD}")),
    ("lnfact-limit", in_floats(  # JavaScript reads NaN past a table's end
        "math.lgamma(w + 1)", "math.lgamma(w + 1) if w < 1000 else math.nan")),
    ("lnfact-limit", in_floats("math.lgamma(w + 1)", "log(exp(math.lgamma(w + 1)))")),
    ("smoothing-r_T", edited(oracle, ["manb"], {
        "[estimate(N, a) for N in N_jk], marginal(N_jk, a)":
        "[with_r_T(N) for N in N_jk], with_r_T([*map(sum, zip(*N_jk))])",
        "    out = {key: [] for":
        "    with_r_T = lambda N: [Fraction(n + 1, sum(N) + r_T) for n in N]\n"
        "    out = {key: [] for"})),
    ("levels-from-data", on_input("manb", _levels_seen)),
    ("underflow", in_floats("sum(terms)", "log(math.prod(map(exp, terms)))")),
    ("eq6-underflow", in_floats(
        "eq6 + log(prior), eq7 +", "log(exp(eq6)) + log(prior), log(exp(eq7)) +")),
    ("prior-0-or-1", in_floats(
        "log(prior), eq7 + log(1 - prior)", "math.log(prior), eq7 + math.log(1 - prior)")),
    ("averaged-posteriors", Program(["manb"], _averaged_posteriors)),
    ("complete-cases", on_input("manb", _complete_cases)),
    ("clipped-output", Program(["manb"], _clipped)),
    ("df-observed", edited(oracle, ["test"], {
        ADJUSTED: "if True:\n        df = sum(",
        FIVE_ROWS: 'if test.endswith("-adf") and n < 5 * K:'})),
    ("df-unadjusted", in_oracle("test", ADJUSTED, ADJUSTED.replace("df =", "unused ="))),
    ("no-five-rows-rule", in_oracle("test", FIVE_ROWS, "if False:")),
    ("continuity-correction", in_oracle(
        "test", "(observed - expected) ** 2",
        "(abs(observed - expected) - (0.5 if R == C == 2 else 0)) ** 2")),
    ("no-shrinkage", on_input("test", lambda test, **_: {"test": test.removesuffix("-sh")})),
    ("p-underflow", Program(["test"], _p_first)),
    ("marginal-correlation", in_oracle("test", "(test, [x, y, *z])", "(test, [x, y])")),
    ("no-removal", edited(oracle, ["search"], {
        "if len(M) > 1 and removable(x):": "if False:",
        "while found := list(filter(removable, M)):": "while False:"})),
    ("marginal-search", in_oracle("search", "[sum(2**i for i in {*M} - {x})]", "[0]")),
    ("weakest-first", edited(oracle, ["search"], {
        "min(found, key=p)": "max(found, key=p)",
        "sorted(candidates(), key=p)": "sorted(candidates(), key=p, reverse=True)"})),
    ("fast-iamb-rows", on_input("search", lambda **_: {"N": math.inf})),
    ("normi-denominator", in_oracle("normi", "math.sqrt(H_x * H_y)", "((H_x + H_y) / 2)")),
    ("normi-unconditional", on_input("normi", lambda c, **_: {"c": [0] * len(c)})),
    ("normi-zero-entropy", in_oracle("normi", "H_y else 0.0", "H_y else math.nan")),
    ("normi-gap-as-level", on_input("normi", _gaps_counted)),
    ("threshold-strict", in_oracle("partition", BELOW, "if nor_mi[i][j] <= threshold:")),
    ("moves-wrong-one", in_oracle("partition", "i if s > t else j", "j if s > t else i")),
    ("partition-loop", in_oracle(  # if, in place of while
        "partition", BELOW, "if nor_mi[i][j] < threshold or (lr and len(nb) > 2):")),
    ("partition-loop", in_oracle(  # no line 5
        "partition", BELOW, "if nor_mi[i][j] < threshold and len(nb) == 2:")),
    ("partition-loop", in_oracle(  # the first pair to reach the threshold
        "partition", PAIR, PAIR.replace("[pair[1]]", "[pair[1]] >= threshold"))),
    ("partition-loop", in_oracle("partition", "max(values)", "min(values)")),
    ("partition-loop", in_oracle("partition", "max(values)", "sum(values) / len(values)")),
    ("no-last-pair", in_oracle("partition", "while len(nb) > 1:", "while len(nb) > 2:")),
    ("reference-class", on_input("irls", _last_class_first)),
    ("inverted-ratio", in_oracle("eq04", "s + math.fsum(terms)", "s - math.fsum(terms)")),
    ("overflow", edited(oracle, ["eq04"], {
        "top = max(scores)": "top = 0",
        "math.log(math.fsum(math.exp(score - top) for": "log(sum(exp(score) for",
        "[score - top - rest for": "[log(exp(score)) - rest for"})),
]
# fmt: on


def wrong_answers(program):
    """By case, the final answers that are not accepted; None for a crash."""
    wrong = {}
    for case in SUITE["cases"]:
        if case["task"] not in program.tasks:
            continue
        try:
            answer = program.answer(case)
        except (ValueError, ArithmeticError):
            wrong[case["id"]] = None
            continue
        if "unsupported" in answer:
            continue
        key = REQUIRED_KEY[case["task"]]
        form = sorted if key in ("boundary", "lr_part") else strict
        final, accepted = form(answer[key]), (form(x[key]) for x in case["expected"])
        if not any(close(final, one, case["tolerance"]) for one in accepted):
            wrong[case["id"]] = final
    return wrong


def derived():
    """What `wrong_answers.json` should hold."""
    ways = []
    for id, program in WAYS:
        wrong = wrong_answers(program)
        tasks = {case["task"] for case in SUITE["cases"] if case["id"] in wrong}
        ways.append({"id": id, "tasks": sorted(tasks), "answers": wrong})
    return ways


def exposed(case, ways):
    return list(dict.fromkeys(x["id"] for x in ways if case["id"] in x["answers"]))


def strict(value):
    if isinstance(value, list):
        return list(map(strict, value))
    return (
        str(value) if isinstance(value, float) and not math.isfinite(value) else value
    )


def close(a, b, tolerance):
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(close(a[k], b[k], tolerance) for k in a)
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(close(x, y, tolerance) for x, y in zip(a, b))
    if isinstance(a, float) and isinstance(b, float):
        return abs(a - b) <= tolerance
    return a == b


def _a_line_each(items):
    return ",\n".join(json.dumps(item, separators=(",", ":")) for item in items)


if __name__ == "__main__":
    ways = derived()
    cases = _a_line_each(x | {"exposes": exposed(x, ways)} for x in SUITE["cases"])
    (FOLDER / "wrong_answers.json").write_text(f"[\n{_a_line_each(ways)}\n]\n")
    suite = f'{{"format":"{SUITE["format"]}","cases":[\n{cases}\n]}}\n'
    (FOLDER / "suite.json").write_text(suite)
