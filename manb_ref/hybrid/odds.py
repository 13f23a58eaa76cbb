"""Eq. 0.1-0.4 of the slides: from coefficients and estimates to a prediction.

The examples put smoker in the LR part and genotype in the NB part, on the seven
cases of `manb_ref.manb`. The odds of yes are 1/3 for non-smokers and 2 for smokers.
"""

import math
from collections.abc import Iterable
from operator import sub

from .linear import Matrix, Vector


def log_odds(beta: Vector, x: Vector) -> float:
    r"""Eq. 0.1: Log odds that are linear in the features.

    $$
    \ln \frac{P(Y = y_j \mid \mathbf{x})}{P(Y = y_1 \mid \mathbf{x})}
      = \beta_{0j} + \sum_{i=1}^{n} \beta_{ij} x_i
    $$

    `beta` is one class's intercept and then its slopes.

    !!! warning "Differs from the printed slides"
        They set each class against all the others. With three or more classes such
        probabilities need not sum to 1, so here each is set against the first class.
        With two classes it is the same thing.

    >>> beta = [math.log(1 / 3), math.log(6)]
    >>> round(log_odds(beta, [1]), 6)  # a smoker: ln 2
    0.693147
    """
    return math.fsum([beta[0], *(b * v for b, v in zip(beta[1:], x))])


def logistic_odds(beta: Vector, x: Vector) -> float:
    r"""Eq. 0.2: The odds of logistic regression.

    $$
    \operatorname{odds}(Y = 1 \mid \mathbf{x})
      = \exp\left(\beta_0 + \sum_{i=1}^{n} \beta_i x_i\right)
    $$

    Eq. 0.1 without the logarithm: one more unit of $x_i$ multiplies the odds by
    $e^{\beta_i}$. It overflows past log odds of 709, so the models stay in logs.

    >>> round(logistic_odds([math.log(1 / 3), math.log(6)], [1]), 6)
    2.0
    """
    return math.exp(log_odds(beta, x))


def ln_softmax(scores: Vector) -> list[float]:
    r"""Softmax: From log odds to log probabilities.

    $$
    \ln P(y_j \mid \mathbf{x}) = s_j - \ln \sum_{k} e^{s_k}
    $$

    $s_j$ is Eq. 0.1 for class $j$, and 0 for the first class. The largest score is
    moved to 0, so nothing overflows. Its own term, exactly 1, is left to `log1p`,
    so a probability close to 1 keeps its distance from 1.

    >>> [round(math.exp(v), 6) for v in ln_softmax([0, math.log(2)])]
    [0.333333, 0.666667]
    """
    *others, largest = sorted(scores)
    ln_sum = math.log1p(sum([math.exp(s - largest) for s in others]))
    return [s - largest - ln_sum for s in scores]


def naive_bayes_odds(prior_odds: float, ratios: Iterable[float]) -> float:
    r"""Eq. 0.3: The odds of naive Bayes.

    $$
    \operatorname{odds}(Y = 1 \mid \mathbf{x}) = \operatorname{odds}(Y = 1)
      \prod_{i=1}^{m} \frac{P(x_i \mid Y = 1)}{P(x_i \mid Y = 0)}
    $$

    Each feature multiplies the odds by its likelihood ratio. A missing value has
    ratio 1, which is why naive Bayes is so little troubled by gaps.

    >>> aa, smoker = (1 / 2) / (1 / 7), (3 / 5) / (1 / 3)
    >>> round(naive_bayes_odds(4 / 5, [aa, smoker]), 6)
    5.04
    """
    return prior_odds * math.prod(ratios)


def ln_naive_bayes_odds(ln_prior_odds: float, ln_ratios: Iterable[float]) -> float:
    r"""Eq. 0.3′: The log odds of naive Bayes.

    $$
    \ln \operatorname{odds}(Y = 1 \mid \mathbf{x}) = \ln \operatorname{odds}(Y = 1)
      + \sum_{i=1}^{m} \ln \operatorname{lr}(x_i, Y = 1)
    $$

    A constant plus a term for each feature: the shape of Eq. 0.1. The two models
    differ in how the terms are learnt, one at a time here and jointly there.

    >>> ln_ratios = [math.log(7 / 2), math.log(9 / 5)]
    >>> round(math.exp(ln_naive_bayes_odds(math.log(4 / 5), ln_ratios)), 6)
    5.04
    """
    return math.fsum([ln_prior_odds, *ln_ratios])


def hybrid_odds(beta: Vector, f: Vector, ratios: Iterable[float]) -> float:
    r"""Eq. 0.4: The odds of the hybrid.

    $$
    \operatorname{odds}(C = 1 \mid \mathbf{e}, \mathbf{f})
      = \exp\left(\beta_0 + \sum_{i=1}^{n} \beta_i f_i\right)
      \prod_{j=1}^{m} \operatorname{lr}(e_j, C = 1)
    $$

    Eq. 0.3 for the NB part $\mathbf{e}$, with Eq. 0.2 for the LR part $\mathbf{f}$
    in place of the prior odds. The intercept already carries the class prior; to
    multiply by it again is a common mistake.

    >>> beta = [math.log(1 / 3), math.log(6)]
    >>> round(hybrid_odds(beta, [1], [7 / 2]), 6)  # a smoker with aa
    7.0
    """
    return naive_bayes_odds(logistic_odds(beta, f), ratios)


def ln_hybrid_odds(beta: Vector, f: Vector, ln_ratios: Iterable[float]) -> float:
    r"""Eq. 0.4′: The log odds of the hybrid.

    $$
    \ln \operatorname{odds}(C = 1 \mid \mathbf{e}, \mathbf{f})
      = \beta_0 + \sum_{i=1}^{n} \beta_i f_i
      + \sum_{j=1}^{m} \ln \operatorname{lr}(e_j, C = 1)
    $$

    Eq. 0.3′, starting from Eq. 0.1.

    >>> beta = [math.log(1 / 3), math.log(6)]
    >>> round(math.exp(ln_hybrid_odds(beta, [1], [math.log(7 / 2)])), 6)
    7.0
    """
    return ln_naive_bayes_odds(log_odds(beta, f), ln_ratios)


def ln_hybrid_posterior(scores: Vector, ln_factors: Matrix) -> list[float]:
    r"""Eq. 0.4″: Any number of classes.

    $$
    P(c \mid \mathbf{f}, \mathbf{e}) \propto
      P_{\mathrm{LR}}(c \mid \mathbf{f}) \prod_{j=1}^{m} P(e_j \mid c)
    $$

    Eq. 0.3′, starting from Eq. 0.1, gives each class's log odds against the first,
    and the softmax turns those into log probabilities. `scores[c]` is Eq. 0.1, which
    is 0 for the first class, and `ln_factors[c][j]` is $\ln P(e_j \mid c)$.

    !!! warning "Not in the slides"
        They give Eq. 0.4 for two classes only. The two parts are fitted separately,
        and the NB part uses add-one estimates.

    >>> ln_factors = [[math.log(1 / 7)], [math.log(1 / 2)]]
    >>> ln_p = ln_hybrid_posterior([0, math.log(2)], ln_factors)
    >>> [round(math.exp(v), 6) for v in ln_p]
    [0.125, 0.875]
    """
    ln_odds = [
        ln_naive_bayes_odds(score, map(sub, factors, ln_factors[0]))
        for score, factors in zip(scores, ln_factors)
    ]
    return ln_softmax(ln_odds)
