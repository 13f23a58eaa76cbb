"""Every choice behind a fitted model's numbers, in words, for summaries and traces."""

from ..hybrid._boundary import DISCRETE
from ._fit import Fit
from ._manb import ManbFit

_DEGREES = {
    **dict.fromkeys(["mi", "x2", "mi-sh"], "(R-1)(C-1)L"),
    **dict.fromkeys(["mi-adf", "x2-adf"], "from the margins that occur"),
    **{"cor": "n-z-2", "zf": "n-z-3", "mi-g": "1", "mi-g-sh": "1"},
}


def conventions(fit: Fit) -> dict[str, str]:
    settings, data, used = fit.settings, fit.settings.data, {}
    if settings.model == "manb" and isinstance(fit, ManbFit):
        used["arc prior"] = str(fit.arc_priors[None])
        if own := len(fit.arc_priors) - 1:
            used["arc prior"] += f", but {own} set by name"
    logistic = not isinstance(fit, ManbFit)
    a = "1" if settings.smoothing == 1 else f"{float(settings.smoothing):.15g}"
    prior = "(N_t + 1) / (N + r_T)" if a == "1" else f"(N_t + {a}) / (N + {a} r_T)"
    used["class prior"] = "the logistic intercept alone" if logistic else prior
    if settings.model != "lr":
        added = "one" if a == "1" else a
        used["estimates"] = f"add {added}; r_i counts the values seen in training"
        if data.levels:
            used["estimates"] += ", or declared"
        used["missing"] = (
            "level: a missing value is one more level; an unseen one drops its factor"
            if data.missing_level
            else "skip: a missing or unseen value drops its factor"
        )
    if settings.search:
        methods, alpha = ", ".join(settings.search.methods), settings.search.alpha
        tests = list(dict.fromkeys(one.test for one in fit.searches))
        used["searches"] = f"the union of {methods} at alpha {alpha}"
        used["tests"] = ", ".join(f"{test} (df {_DEGREES[test]})" for test in tests)
        if tests[-1] not in DISCRETE:
            used["tests"] += "; classes coded 1, 2, ..."
    if settings.model == "hybrid":
        rule = f"Algorithm 1 at norMI >= {settings.threshold}; on a tie the later column moves"
        used["partition"] = rule if settings.lr_part is None else "as given"
    if logistic:
        used["LR penalty"] = f"ridge {settings.ridge}" if settings.ridge else "none"
        used["LR reference"] = "the first class, and each feature's first level"
        rules = {
            "a gap in a categorical column is a level": data.missing_level,
            "incomplete training rows are dropped": settings.drop_incomplete,
            "a gap or unseen level takes the training means": True,
        }
        used["LR missing"] = "; ".join(rule for rule in rules if rules[rule])
    return used | {"ties": "the first class in sorted order"}
