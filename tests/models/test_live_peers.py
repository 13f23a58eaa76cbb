"""SciPy, statsmodels, scikit-learn and pandas, on seeded random inputs."""

import math
import runpy
from collections import Counter
from pathlib import Path

import pytest
from pytest import approx

from manb_ref import MANB, Hybrid, LogisticRegression, NaiveBayes, hybrid

pytestmark = [pytest.mark.peers, pytest.mark.filterwarnings("ignore::manb_ref.Note")]
EXAMPLES = Path(__file__).parent.parent.parent / "docs/examples"


@pytest.fixture(params=range(4))
def rng(request):
    import numpy as np

    return np.random.default_rng(request.param)


def numeric(rng, r_T):
    y = rng.integers(0, r_T, 200)
    return (rng.normal(size=(200, 3)) + y[:, None] / 2) * [1, 30, 0.1] + [0, 100, 0], y


def test_categorical_nb_at_prior_one(rng):
    import numpy as np
    from sklearn.naive_bayes import CategoricalNB

    X, y = rng.integers(0, [2, 3, 5], (90, 3)), rng.integers(0, 3, 90)
    theirs = CategoricalNB(class_prior=(np.bincount(y) + 1) / 93).fit(X, y)
    for model in (MANB(arc_prior=1), NaiveBayes()):
        assert model.fit(X, y).predict_log_proba(X) == approx(
            theirs.predict_log_proba(X), abs=1e-12
        )


def test_scipy_tails(rng):
    from scipy import stats

    for df in (10 ** rng.uniform(0, 9, 60)).round().tolist():
        z = rng.uniform(-3, 25)
        x = max(0.01, df + z * math.sqrt(2 * df))
        assert hybrid.ln_chi_square_tail(x, df) == approx(
            stats.chi2.logsf(x, df), rel=1e-9
        )
        t_tail = stats.t.logsf(abs(z), df) + math.log(2)
        assert hybrid.ln_student_tail(z, df) == approx(t_tail, rel=1e-9)
        assert hybrid.ln_normal_tail(99 * z) == approx(
            stats.norm.logsf(abs(99 * z)) + math.log(2), rel=1e-12
        )


def test_scipy_contingency_tests_and_sklearn_normi(rng):
    from scipy import stats
    from sklearn.metrics import normalized_mutual_info_score

    x, y = rng.integers(0, 4, 150), rng.integers(0, 3, 150)
    cells, table = (
        Counter(zip(x.tolist(), y.tolist(), [0] * 150)),
        stats.contingency.crosstab(x, y).count,
    )
    for test, kind in [
        (hybrid.g_squared_test, "log-likelihood"),
        (hybrid.pearson_test, None),
    ]:
        theirs = stats.chi2_contingency(table, correction=False, lambda_=kind)
        assert test(cells, 4, 3, 1) == approx(
            (theirs.statistic, theirs.dof, math.log(theirs.pvalue)), rel=1e-10
        )
    theirs = normalized_mutual_info_score(x, y, average_method="geometric")
    assert hybrid.normalised_mutual_information(cells) == approx(theirs, rel=1e-10)


def test_cor_is_the_t_test_of_a_least_squares_slope(rng):
    import numpy as np
    import statsmodels.api as sm

    X, y = numeric(rng, 2)
    rho = hybrid.partial_correlation(np.cov([X[:, 0], y, *X.T[1:]]).tolist())
    fit = sm.OLS(y, sm.add_constant(X)).fit()
    expected = fit.tvalues[1], fit.df_resid, math.log(fit.pvalues[1])
    assert hybrid.student_test(rho, 200, 2) == approx(expected, rel=1e-9)


@pytest.mark.parametrize("r_T", [2, 4])
def test_statsmodels_logit(rng, r_T):
    import numpy as np
    import statsmodels.api as sm

    X, y = numeric(rng, r_T)
    colour = rng.integers(0, 3, 200)
    design = sm.add_constant(np.c_[X, colour == 1, colour == 2])
    theirs = sm.MNLogit(y, design).fit(method="newton", tol=1e-12, disp=False)
    ours = LogisticRegression().fit(np.c_[X, colour], y)
    assert ours.coefficients_ == approx(theirs.params.T, rel=1e-8)
    assert ours.standard_errors_ == approx(theirs.bse.T, rel=1e-8)
    assert ours.predict_proba(np.c_[X, colour]) == approx(
        theirs.predict(design), abs=1e-10
    )


def test_sklearn_ridge(rng):
    from sklearn import linear_model

    X, y = numeric(rng, 2)
    theirs = linear_model.LogisticRegression(
        C=1 / 2.5, solver="newton-cholesky", tol=1e-13
    ).fit(X, y)
    ours = LogisticRegression(ridge=2.5).fit(X, y)
    assert ours.coefficients_[0] == approx(
        [*theirs.intercept_, *theirs.coef_[0]], rel=1e-8
    )


@pytest.mark.parametrize("kind", [MANB, NaiveBayes, LogisticRegression, Hybrid])
def test_cross_val_score_on_a_dataframe(kind):
    import pandas as pd
    from sklearn.model_selection import cross_val_score

    adapter = runpy.run_path(EXAMPLES / "sklearn_adapter.py")["Adapter"](kind())
    X = pd.read_csv(EXAMPLES / "clinic-train.csv").convert_dtypes()
    y = X.pop("class").astype(object)
    X.loc[::7, "weight"] = X.loc[::9, "smoker"] = pd.NA
    # Weight alone separates the classes by 1.3 deviations, for an AUC of 0.82.
    assert cross_val_score(adapter, X, y, scoring="roc_auc").mean() > 0.8
    assert cross_val_score(adapter, X, y).mean() > 0.72
    rows = [
        [None if v is pd.NA else v for v in row] for row in X.itertuples(index=False)
    ]
    assert kind().fit(X, y).predict_proba(X) == kind().fit(rows, list(y)).predict_proba(
        rows
    )
