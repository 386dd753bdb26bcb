"""Linear models with random intercepts for network and for unit within network, fitted by REML.

With nested intercepts the restricted likelihood has a closed form in group sums, so its cost does not depend on the
size of the largest network. Once the variances are known the data are whitened, and the rest is least squares.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.sandwich_covariance import cov_cluster

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Deviance = Callable[[float], float]

# A sum of squares this small, as a share of another, is rounding error.
ROUNDING = 1e-12
LARGEST_RATIO = 1e10


class NotEstimable(Exception):
    """The data cannot identify the model. The message says why, as a clause."""


@dataclass(frozen=True)
class MultilevelFit:
    """Coefficients in the order of the design's columns, and the variance components."""

    estimate: Floats
    se: Floats
    robust_se: Floats
    mcse: Floats
    network_variance: float | None
    unit_variance: float | None
    residual_variance: float
    n_networks: int

    @property
    def margin(self) -> Floats:
        """Half the width of the model's own 95% interval."""
        return stats.norm.ppf(0.975) * self.se

    @property
    def robust_margin(self) -> Floats:
        """Half the width of the 95% interval that is robust to clustering by network."""
        return stats.t.ppf(0.975, self.n_networks - 1) * self.robust_se


def fit_nested_intercepts(response: Floats, design: Floats, network: Codes, unit: Codes, mcse: Floats) -> MultilevelFit:
    """Fit `response ~ design + (1 | network) + (1 | unit)`. Codes count from 0 without gaps; a unit is in one network.

    An intercept that cannot be told from the level above it, or from the residual, is left out. With one row for each
    network, that leaves a plain regression. `mcse` holds the responses' independent Monte Carlo errors.
    """
    groups = _Groups(np.column_stack([design, response]), network, unit)
    n_networks, n_units = groups.units_of_networks.shape
    if n_networks < 2:
        raise NotEstimable("it needs at least two networks")
    if np.linalg.matrix_rank(design) < design.shape[1]:
        raise NotEstimable("its terms cannot be told apart in these networks")
    has_networks, has_units = n_networks < len(response), n_networks < n_units < len(response)
    # What the finest intercept leaves, and then the design.
    left = groups.columns - _group_means(groups.columns, unit if has_units else network) * has_networks
    squares = left.T @ left
    slopes = np.linalg.lstsq(squares[:-1, :-1], squares[:-1, -1], rcond=ROUNDING)[0]
    if squares[-1, -1] - slopes @ squares[:-1, -1] <= ROUNDING * (response @ response):
        raise NotEstimable("the responses leave no residual variation")

    # One search inside another needs no gradient, and so no guess at the variances' sizes.
    unit_ratio = _least(lambda ratio: _least(groups.deviance(ratio))[0])[1] if has_units else 0.0
    network_ratio = _least(groups.deviance(unit_ratio))[1] if has_networks else 0.0
    whitened = groups.whiten(network_ratio, unit_ratio)
    least_squares = OLS(whitened[:, -1], whitened[:, :-1], hasconst=False).fit()
    sandwich = cov_cluster(least_squares, network, use_correction=False) * n_networks / (n_networks - 1)
    influence = groups.solve(network_ratio, unit_ratio)[:, :-1] @ least_squares.normalized_cov_params
    return MultilevelFit(
        estimate=least_squares.params,
        se=least_squares.bse,
        robust_se=np.sqrt(np.diag(sandwich).clip(min=0)),
        mcse=np.sqrt(mcse**2 @ influence**2),
        network_variance=float(network_ratio * least_squares.scale) if has_networks else None,
        unit_variance=float(unit_ratio * least_squares.scale) if has_units else None,
        residual_variance=float(least_squares.scale),
        n_networks=n_networks,
    )


def _least(deviance: Deviance) -> tuple[float, float]:
    """The smallest deviance, and the ratio of variances that gives it, which may be exactly zero."""
    bounds = 0, np.log(LARGEST_RATIO)
    found = optimize.minimize_scalar(lambda log: deviance(np.expm1(log)), bounds=bounds, options={"xatol": 1e-6})
    return min((deviance(0.0), 0.0), (found.fun, np.expm1(found.x)))


class _Groups:
    """The design with the response as its last column, summed by unit. Ratios are variances over the residual one."""

    def __init__(self, columns: Floats, network: Codes, unit: Codes) -> None:
        self.columns, self.network, self.unit = columns, network, unit
        self.sizes = np.bincount(unit)
        self.means = _membership(unit) @ columns / self.sizes[:, None]
        self.units_of_networks = _membership(network[np.unique(unit, return_index=True)[1]])
        centred = columns - self.means[unit]
        self.within = centred.T @ centred

    def deviance(self, unit_ratio: float) -> Deviance:
        """Minus twice the restricted log-likelihood by the network's ratio, with all else profiled out."""
        weights, totals, network_means = self._weighted(unit_ratio)
        deviations = self.means - self.units_of_networks.T @ network_means
        within_networks = self.within + (deviations.T * weights) @ deviations
        of_units = np.log1p(unit_ratio * self.sizes).sum()
        residual_df = len(self.columns) - len(self.within) + 1

        def at(network_ratio: float) -> float:
            inflation = 1 + network_ratio * totals
            cross_products = within_networks + (network_means.T * (totals / inflation)) @ network_means
            log_pivots = 2 * np.log(np.linalg.cholesky(cross_products).diagonal())
            return float(of_units + np.log(inflation).sum() + log_pivots[:-1].sum() + residual_df * log_pivots[-1])

        return at

    def whiten(self, network_ratio: float, unit_ratio: float) -> Floats:
        """The columns times an inverse root of the covariance: part of each unit's and network's mean is taken off."""
        _, totals, network_means = self._weighted(unit_ratio)
        unit_kept = (1 + unit_ratio * self.sizes[self.unit, None]) ** -0.5
        network_kept = (1 + network_ratio * totals[self.network, None]) ** -0.5
        return (
            self.columns
            - (1 - unit_kept) * self.means[self.unit]
            - (1 - network_kept) * unit_kept * network_means[self.network]
        )

    def solve(self, network_ratio: float, unit_ratio: float) -> Floats:
        """The columns times the inverse of the covariance."""
        weights, totals, network_means = self._weighted(unit_ratio)
        of_network = network_means * (1 - 1 / (1 + network_ratio * totals[:, None]))
        means = self.means[self.unit]
        return self.columns - means + (weights / self.sizes)[self.unit, None] * (means - of_network[self.network])

    def _weighted(self, unit_ratio: float) -> tuple[Floats, Floats, Floats]:
        """The precision of each unit's mean, their total in each network, and each network's weighted mean."""
        weights = self.sizes / (1 + unit_ratio * self.sizes)
        totals = self.units_of_networks @ weights
        return weights, totals, self.units_of_networks @ (weights[:, None] * self.means) / totals[:, None]


def _group_means(columns: Floats, codes: Codes) -> Floats:
    """For each row, the means of its group."""
    return (_membership(codes) @ columns / np.bincount(codes)[:, None])[codes]


def _membership(codes: Codes) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(codes)), (codes, np.arange(len(codes)))))
