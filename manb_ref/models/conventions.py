"""Every choice behind a fitted model's numbers, in words, for summaries and traces."""

from collections.abc import Iterator, Sequence

from ..hybrid.boundary import Search
from ..messages import plural, quote, quoted, some
from .fit import Fit
from .hybrid import HybridFit
from .manb import ManbFit
from .settings import HybridSettings, ManbSettings, NaiveBayesSettings

_DEGREES = {
    **dict.fromkeys(["mi", "x2", "mi-sh"], "(R-1)(C-1)L"),
    **dict.fromkeys(["mi-adf", "x2-adf"], "from the margins that occur"),
    **{"cor": "n-z-2", "zf": "n-z-3", "mi-g": "1", "mi-g-sh": "1"},
}
Lines = Iterator[tuple[str, str]]  # a subject, and the choice


def conventions(fit: Fit, searches: Sequence[Search]) -> dict[str, str]:
    used = dict(_priors(fit)) if isinstance(fit, ManbFit) else {}
    used.setdefault("class prior", "the logistic intercept alone")
    if isinstance(fit.settings, NaiveBayesSettings | HybridSettings):
        used |= _estimates(fit.settings)
    if searches:
        used |= _searches(searches, fit.settings.alpha)
    if isinstance(fit, HybridFit):
        used |= _logistic(fit)
    return used | {"ties": "the first class in sorted order"}


def _priors(fit: ManbFit) -> Lines:
    settings, n = fit.settings, len(fit.selected)
    if isinstance(settings, ManbSettings):
        text = str(fit.arc_priors[None])
        if None not in (settings.arc_prior or {}) and text != "1/2":
            text = f"20/{n} = {float(fit.arc_priors[None]):.3g}, for 20 expected arcs"
        if own := len(fit.arc_priors) - 1:
            text += f", but {own:,} set by name"
        listed = settings.arc_priors or {}
        if idle := [x for x, i in zip(listed, fit.schema.matches(listed)) if not i]:
            text += f"; {plural(len(idle), 'name')} of no predictor: {quoted(idle)}"
        yield "arc prior", text
    a = f"{float(settings.smoothing):.15g}"
    if settings.class_prior == "add-one":
        yield "class prior", f"(N_t + {a}) / (N + {'r_T' if a == '1' else a + ' r_T'})"
    elif settings.class_prior == "frequency":
        yield "class prior", "N_t / N"
    else:
        given = zip(map(quote, fit.schema.classes), map(float, fit.class_prior))
        yield "class prior", "as given: " + some([f"{t} {p:g}" for t, p in given], 10)


def _estimates(settings: NaiveBayesSettings | HybridSettings) -> Lines:
    a = "one" if settings.smoothing == 1 else f"{float(settings.smoothing):.15g}"
    declared = ", or declared" if settings.levels else ""
    yield "estimates", f"add {a}; r_i counts the values seen in training{declared}"
    if settings.missing == "level":
        rule = "a missing value is one more level; an unseen one drops its factor"
    else:
        rule = "a missing or unseen value drops its factor"
    yield "missing", f"{settings.missing}: {rule}"


def _searches(searches: Sequence[Search], alpha: float) -> Lines:
    methods = ", ".join(dict.fromkeys(one.method for one in searches))
    yield "searches", f"the union of {methods} at alpha {alpha}"
    tests = dict.fromkeys(one.test for one in searches)
    text = ", ".join(f"{test} (df {_DEGREES[test]})" for test in tests)
    if any(one.against is not None for one in searches):
        text += "; each class against the rest"
    yield "tests", text


def _logistic(fit: HybridFit) -> Lines:
    settings = fit.settings
    if isinstance(settings, HybridSettings):
        rule = f"Algorithm 1 at norMI >= {settings.threshold}; on a tie the later column moves"
        yield "partition", rule if settings.lr_part is None else "as given"
    if fit.logistic.pseudo_counts:
        yield "LR penalty", "Clogg's pseudo-counts, since the likelihood has no maximum"
    else:
        yield "LR penalty", f"ridge {settings.ridge}" if settings.ridge else "none"
    yield "LR reference", "the first class, and each feature's first level"
    rules = {
        "a gap in a categorical column is a level": settings.missing == "level",
        "incomplete training rows are dropped": settings.lr_missing == "drop",
        "a gap or unseen level takes the training means": True,
    }
    yield "LR missing", "; ".join(rule for rule in rules if rules[rule])
