"""The study's multilevel models: `response ~ method * factor + (1 | network) + (1 | unit)`, fitted by REML.

Every unit has a response by each of a model's methods, and the factor belongs to the network. A network's means and
two sums of squares therefore hold all that its responses say, and each coefficient is a weighted sum of those means.
"""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from nmaw.models.study.intercepts import Floats, variances

# A sum of squares this small, as a share of another, is rounding error.
ROUNDING = 1e-12


class NotEstimable(Exception):
    """The data cannot identify the model. The message says why, as a clause."""


@dataclass(frozen=True)
class Sums:
    """A row for each network. Where there are columns, they are the methods, the reference first."""

    n_units: Floats
    means: Floats
    mcse: Floats  # Of the means.
    squares: Floats  # Of the responses about their method's mean.
    unit_squares: Floats  # The part of `squares` that lies between the units' means.

    def of(self, networks: list[int]) -> "Sums":
        return Sums(*(column[networks] for column in vars(self).values()))

    def equally_weighted(self) -> "Sums":
        """Each network as one unit, its means."""
        return Sums(np.ones_like(self.n_units), self.means, self.mcse, 0 * self.squares, 0 * self.squares)


@dataclass(frozen=True)
class MultilevelFit:
    """Coefficients have a column for each method: the first's own, then each other's difference from it.

    Their first row is the value at the factor's mean. With a factor, the second is the change for one unit of it.
    """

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
        return NormalDist().inv_cdf(0.975) * self.se

    @property
    def robust_margin(self) -> Floats:
        """Half the width of the 95% interval that is robust to clustering by network."""
        from scipy.special import stdtrit  # Slow to import, and most commands never get here.

        return stdtrit(self.n_networks - 1, 0.975) * self.robust_se


def compare_methods(sums: Sums, factor: Floats | None = None) -> MultilevelFit:
    """An intercept that cannot be told from the level above it, or from the residual, is left out."""
    design = _design(len(sums.n_units), factor)
    n_networks, n_methods = sums.means.shape
    network_variance, unit_variance, residual_variance = _variances(sums, design)
    shared = (network_variance or 0) + (unit_variance or 0) / sums.n_units
    own = residual_variance / sums.n_units

    # The intercepts cancel from a difference between methods, so those weight a network by its units alone.
    of_differences = _influence(design, sums.n_units)
    of_level = _influence(design, 1 / (shared + own / n_methods))
    contrasts = np.eye(n_methods) - np.eye(n_methods)[0]
    contrasts[0] = np.eye(n_methods)[0] - 1 / n_methods
    # By row and column of the coefficients, then by network and method.
    weights = np.einsum("tg,cm->tcgm", of_differences, contrasts)
    weights[:, 0] += of_level[:, :, None] / n_methods

    estimate = (weights * sums.means).sum(axis=(2, 3))
    fitted = design @ np.column_stack([estimate[:, 0], estimate[:, 1:] + estimate[:, :1]])
    scores = np.vecdot(weights, sums.means - fitted)
    return MultilevelFit(
        estimate=estimate,
        se=np.sqrt(weights.sum(axis=3) ** 2 @ shared + np.vecdot(weights, weights) @ own),
        robust_se=np.sqrt(np.vecdot(scores, scores) * n_networks / (n_networks - 1)),
        mcse=np.sqrt(((weights * sums.mcse) ** 2).sum(axis=(2, 3))),
        network_variance=network_variance,
        unit_variance=unit_variance,
        residual_variance=residual_variance,
        n_networks=n_networks,
    )


def _design(n_networks: int, factor: Floats | None) -> Floats:
    # With fewer networks than this a method's terms fit them exactly, and their robust errors would be zero.
    fewest = 2 if factor is None else 3
    if n_networks < fewest:
        raise NotEstimable(f"it needs at least {fewest} networks")
    if factor is None:
        return np.ones((n_networks, 1))
    if np.ptp(factor) == 0:
        raise NotEstimable("the factor is the same in every network")
    return np.column_stack([np.ones(n_networks), factor - factor.mean()])


def _influence(design: Floats, weights: Floats) -> Floats:
    """The matrix that takes responses to their weighted least-squares coefficients."""
    weighted = design.T * weights
    return np.linalg.inv(weighted @ design) @ weighted


def _variances(sums: Sums, design: Floats) -> tuple[float | None, float | None, float]:
    """Between networks, between their units, and residual."""
    n_networks, n_methods = sums.means.shape
    n_units, n_terms = sums.n_units.sum(), design.shape[1]
    levels, sizes = sums.means.mean(axis=1), sums.n_units * n_methods
    residuals = sums.means - design @ (_influence(design, sums.n_units) @ sums.means)
    total = sums.squares.sum() + (sums.n_units @ sums.means**2).sum()

    def checked(squares: float) -> float:
        if squares <= ROUNDING * total:
            raise NotEstimable("the responses leave no residual variation")
        return float(squares)

    between, between_df = sums.unit_squares.sum(), n_units - n_networks
    if n_methods == 1:
        if between_df == 0:
            return None, None, checked((residuals**2).sum()) / (n_networks - n_terms)
        of_networks, residual = variances(levels, sizes, design, checked(between), between_df)
        return of_networks, None, residual

    within = checked(sums.squares.sum() - between + sizes @ residuals.var(axis=1))
    within_df = (n_units - n_terms) * (n_methods - 1)
    if between > 0:
        of_networks, of_units = variances(levels, sizes, design, between, between_df)
        if of_units > (residual := float(within / within_df)):
            return of_networks, (of_units - residual) / n_methods, residual
    # The units differ by no more than the residual explains, so both sums of squares measure that.
    of_networks, residual = variances(levels, sizes, design, within + between, within_df + between_df)
    return of_networks, 0.0 if between_df else None, residual
