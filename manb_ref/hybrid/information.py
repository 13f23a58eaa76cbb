"""Entropy and mutual information, in nats, from the cells of a table that occur."""

import math
from collections import defaultdict
from collections.abc import Mapping

Cells = Mapping[tuple[int, int, int], int]
Margin = Mapping[tuple[int, int], int]


def margins(cells: Cells) -> tuple[Margin, Margin, Mapping[int, int]]:
    """The counts summed over y, over x, and over both."""
    N_xz: dict[tuple[int, int], int] = defaultdict(int)
    N_yz: dict[tuple[int, int], int] = defaultdict(int)
    N_z: dict[int, int] = defaultdict(int)
    for (x, y, z), N in cells.items():
        if N:
            N_xz[x, z] += N
            N_yz[y, z] += N
    for (_, z), N in N_yz.items():
        N_z[z] += N
    return N_xz, N_yz, N_z


def conditional_entropy(N_xz: Margin) -> float:
    r"""H(X|Z): What is left to learn about X.

    $$
    H(X \mid Z) = \sum_{x, z} \frac{N_{xz}}{n} \ln \frac{N_z}{N_{xz}}
    $$

    The argument maps each $(x, z)$ to its count. The result is exactly 0 when $Z$
    decides $X$, because each ratio of counts is then exactly 1.

    >>> smoker_and_class = {(0, 0): 3, (1, 0): 1, (0, 1): 1, (1, 1): 2}
    >>> round(conditional_entropy(smoker_and_class), 6)
    0.594126
    """
    N_z: dict[int, int] = defaultdict(int)
    for (_, z), N in N_xz.items():
        N_z[z] += N
    terms = [N * math.log(N_z[z] / N) for (_, z), N in N_xz.items() if N]
    return math.fsum(terms) / sum(N_z.values()) if terms else 0.0


def conditional_mutual_information(cells: Cells) -> float:
    r"""I(X;Y|Z): What Y tells about X, once Z is known.

    $$
    I(X; Y \mid Z) = \sum_{x, y, z} \frac{N_{xyz}}{n}
      \ln \frac{N_{xyz} \, N_z}{N_{xz} \, N_{yz}}
    $$

    It is 0 when $X$ and $Y$ are independent within each value of $Z$, which is what
    naive Bayes assumes of its features given the class. The example is genotype
    and smoker, given the class.

    >>> cells = {(0, 0, 0): 2, (0, 1, 0): 1, (1, 0, 0): 1,
    ...          (1, 1, 1): 1, (2, 0, 1): 1, (2, 1, 1): 1}
    >>> round(conditional_mutual_information(cells), 6)
    0.123292
    """
    N_xz, N_yz, N_z = margins(cells)
    terms = [
        N * math.log(N * N_z[z] / (N_xz[x, z] * N_yz[y, z]))
        for (x, y, z), N in cells.items()
        if N
    ]
    return max(0.0, math.fsum(terms)) / sum(N_z.values()) if terms else 0.0


def normalised_mutual_information(cells: Cells) -> float:
    r"""norMI: Dependence on a scale from 0 to 1.

    $$
    \operatorname{norMI}(X; Y \mid C) =
      \frac{I(X; Y \mid C)}{\sqrt{H(X \mid C) \, H(Y \mid C)}}
    $$

    Features with many values have more information to share. Dividing by the
    entropies lets one threshold serve all pairs. It is 0 if either entropy is.

    !!! warning "Not defined in the slides"
        The paper only cites Strehl and Ghosh. This form gives its sizes of the LR
        part on Car and Nursery. It uses the rows where both features are observed.

    >>> cells = {(0, 0, 0): 2, (0, 1, 0): 1, (1, 0, 0): 1,
    ...          (1, 1, 1): 1, (2, 0, 1): 1, (2, 1, 1): 1}
    >>> round(normalised_mutual_information(cells), 6)
    0.207519
    """
    N_xc, N_yc, _ = margins(cells)
    scale = math.sqrt(conditional_entropy(N_xc) * conditional_entropy(N_yc))
    return conditional_mutual_information(cells) / scale if scale else 0.0
