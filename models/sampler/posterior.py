"""A Bayesian fit's draws, the quantities that follow from them, and their diagnostics."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import log_ndtr

from nmaw.models.network import Floats, Network
from nmaw.models.sampler.diagnostics import bulk_ess_and_rhat, sd_mcse

VALUES_AT_ONCE = 500_000  # Pairs grow with the square of treatments, so their draws are never all held.


@dataclass(frozen=True)
class Posterior:
    """Arrays have the axes quantity, chain, draw."""

    network: Network
    method: str
    variances: Floats  # τ, or each σ and then ρ.
    effects: Floats  # Basic effects, or each μ.
    divergences: int

    @property
    def is_contrast(self) -> bool:
        return self.method.startswith("csm")

    @property
    def length(self) -> int:
        return self.effects.shape[2]

    @property
    def n_draws(self) -> int:
        return self.effects[0].size

    @property
    def variance_labels(self) -> list[tuple[str, str | None]]:
        """Each variance parameter's name, and its treatment if it has one."""
        if self.is_contrast:
            return [("tau", None)]
        owners = self.network.treatment_ids if self.method == "asm2" else (None,)
        return [*(("sigma", owner) for owner in owners), ("rho", None)]

    @cached_property
    def log_odds(self) -> Floats:
        """By treatment: against the reference (csm), or of the population-averaged risk (asm)."""
        if self.is_contrast:
            return np.pad(self.effects, ((1, 0), (0, 0), (0, 0)))
        probit = self.effects / np.sqrt(1 + self.variances[:-1] ** 2)
        return log_ndtr(probit) - log_ndtr(-probit)

    def log_or(self, pairs: Any) -> Floats:
        baseline, treatment = self.network.pairs
        return self.log_odds[treatment[pairs]] - self.log_odds[baseline[pairs]]

    def for_each_pair(self, statistics: Callable[[Floats], Any]) -> Floats:
        """A row for each array that `statistics` returns."""
        step = max(1, VALUES_AT_ONCE // self.n_draws)
        starts = range(0, len(self.network.pairs[0]), step)
        return np.concatenate([statistics(self.log_or(slice(start, start + step))) for start in starts], axis=-1)

    @cached_property
    def pair_mixing(self) -> Floats:
        """Bulk ESS and R-hat."""
        return self.for_each_pair(bulk_ess_and_rhat)

    @cached_property
    def pair_spread(self) -> Floats:
        """The SD and its Monte Carlo error."""
        return self.for_each_pair(lambda draws: (draws.std(axis=(1, 2), ddof=1), sd_mcse(draws)))

    @cached_property
    def variance_mixing(self) -> Floats:
        return np.array(bulk_ess_and_rhat(self.variances))

    @property
    def min_ess(self) -> float:
        return float(self.pair_mixing[0].min())

    @property
    def max_rhat(self) -> float:
        return float(np.max([self.pair_mixing[1].max(), self.variance_mixing[1].max()]))
