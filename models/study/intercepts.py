"""The REML variances of a regression with a random intercept for each group, from the groups' means."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The ratios of the two variances at which the search starts, and the widths, on a log scale, to which it narrows.
RATIOS = np.append(0, np.exp(np.arange(-16, 24)))
WIDTHS = (1, 2e-2, 1e-4)


def variances(means: Floats, sizes: Floats, design: Floats, squares: float, df: float) -> tuple[float, float]:
    """Between groups, which may be exactly zero, and within them.

    `design` has a row for each group. `squares` is the sum of squares within the groups, on `df` degrees of freedom.
    """
    n_groups, n_terms = design.shape
    products = (design[:, :, None] * design[:, None, :]).reshape(n_groups, -1)
    total_df = df + n_groups - n_terms

    def profile(ratios: Floats) -> tuple[Floats, Floats, Floats]:
        """At each ratio: minus twice the restricted log-likelihood, its slope, and the variance within groups."""
        weights = sizes / (1 + ratios[:, None] * sizes)
        information = (weights @ products).reshape(-1, n_terms, n_terms)
        inverse = np.linalg.inv(information)
        residuals = means - np.matvec(inverse, (weights * means) @ design) @ design.T
        weighted = weights * residuals
        within = (squares + np.vecdot(weighted, residuals)) / total_df
        leverages = weights * (inverse.reshape(len(ratios), -1) @ products.T)
        deviance = total_df * np.log(within) + np.linalg.slogdet(information)[1] - np.log(weights).sum(axis=1)
        return deviance, np.vecdot(weights, 1 - leverages) - np.vecdot(weighted, weighted) / within, within

    # The deviance finds the lowest of several minima. Its slope then places that more exactly than its value could.
    ratio = RATIOS[profile(RATIOS)[0].argmin()]
    for width in WIDTHS:
        near = ratio * np.exp(np.linspace(-width, width, 17))
        _, slope, within = profile(near)
        ratio, variance = np.interp(0, slope, near), np.interp(0, slope, within)
    return float(ratio * variance), float(variance)
