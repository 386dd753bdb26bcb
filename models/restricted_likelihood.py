"""Restricted maximum likelihood (REML) for τ, in any linear model of the studies' contrasts."""

from collections.abc import Callable, Iterable

import numpy as np

from nmaw.models.network import Floats
from nmaw.models.outcomes.binary import Studies

TAU_GRID = np.append(0, np.geomspace(0.02, 50, 16))  # The restricted likelihood can have two peaks.


def negative_log_likelihood(q: float, precision: Floats, groups: Iterable[Studies], tau: float) -> float:
    """From the weighted sum of squared residuals, and the estimates' precision as one matrix or as diagonal blocks."""
    of_weights = sum(np.linalg.slogdet(studies.weights(tau**2)[:, 1:, 1:])[1].sum() for studies in groups)
    return float(q + np.linalg.slogdet(precision)[1].sum() - of_weights) / 2


def best_tau(misfit: Callable[[float], float]) -> float:
    """The τ with the least negative log-likelihood."""
    from scipy.optimize import minimize_scalar

    on_grid = [misfit(tau) for tau in TAU_GRID]
    best = int(np.argmin(on_grid))
    around = TAU_GRID[max(best - 1, 0) : best + 2]
    search = minimize_scalar(misfit, bounds=(around[0], around[-1]), options={"xatol": 1e-7})
    # The search never reaches its bounds, and beside 0 it sees only rounding errors.
    return float(search.x) if search.fun < on_grid[0] - 1e-10 else 0.0
