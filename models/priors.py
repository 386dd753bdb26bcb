"""The priors' constants."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nmaw.models.network import Network

TAU_BOUNDS = (0.0, 10.0)
SIGMA_BOUNDS = (0.0001, 10.0)


def rho_bounds(n_treatments: Any) -> tuple[Any, float]:
    """The range in which equal correlations are positive definite, for a number or a symbol."""
    return -1 / (n_treatments - 1), 0.9999


def variance_bounds(method: str, n_treatments: int) -> list[tuple[float, float]]:
    """Of τ, or of each σ and then ρ."""
    return {
        "csm1": [TAU_BOUNDS],
        "csm2": [(0.0, np.inf)],
        "asm1": [SIGMA_BOUNDS, rho_bounds(n_treatments)],
        "asm2": [SIGMA_BOUNDS] * n_treatments + [rho_bounds(n_treatments)],
    }[method]


def effect_sd(network: Network, method: str) -> float:
    """The SD of the vague normal priors: pcnetmeta's, or gemtc's 15 times the largest log odds ratio in a study."""
    if method.startswith("asm"):
        return 1000**0.5
    log_odds, _ = network.log_odds(0.5)
    starts = network.baseline_arms
    largest = float((np.maximum.reduceat(log_odds, starts) - np.minimum.reduceat(log_odds, starts)).max())
    # gemtc has no floor. Where trials show no effect, its prior drags rare baselines toward 50% and so invents one.
    return 15 * max(1.0, largest)


@dataclass(frozen=True)
class HeterogeneityPrior:
    """log τ² ~ Normal(mean, sd)."""

    objectivity: str
    comparison_type: str
    log_tau2_mean: float
    log_tau2_sd: float


# Turner et al. 2012, Int J Epidemiol 41:818. "objective" is their all-cause mortality.
TURNER_PRIORS = [
    HeterogeneityPrior("objective", "pharmacological vs placebo", -4.06, 1.45),
    HeterogeneityPrior("objective", "pharmacological vs pharmacological", -4.27, 1.48),
    HeterogeneityPrior("objective", "non-pharmacological vs any", -3.93, 1.51),
    HeterogeneityPrior("semi-objective", "pharmacological vs placebo", -3.02, 1.85),
    HeterogeneityPrior("semi-objective", "pharmacological vs pharmacological", -3.23, 1.88),
    HeterogeneityPrior("semi-objective", "non-pharmacological vs any", -2.89, 1.91),
    HeterogeneityPrior("subjective", "pharmacological vs placebo", -2.13, 1.58),
    HeterogeneityPrior("subjective", "pharmacological vs pharmacological", -2.34, 1.62),
    HeterogeneityPrior("subjective", "non-pharmacological vs any", -2.01, 1.64),
]


def turner_prior(objectivity: str | None, comparison_type: str | None) -> HeterogeneityPrior:
    """Where a label is unknown, the compatible prior with the largest median."""
    compatible = [
        prior
        for prior in TURNER_PRIORS
        if objectivity in (None, prior.objectivity) and comparison_type in (None, prior.comparison_type)
    ]
    if not compatible:
        raise ValueError(f"No prior has objectivity {objectivity!r} and comparison type {comparison_type!r}.")
    return max(compatible, key=lambda prior: prior.log_tau2_mean)
