"""Priors as small objects, which need PyMC only when a model is compiled."""

from dataclasses import dataclass
from math import inf, isfinite
from numbers import Real
from typing import Any

import numpy as np

from nmaw.models.kinds.base import FaultyMethod
from nmaw.models.network import Network

# PyMC's names.
PARAMETERS = {
    "Uniform": ("lower", "upper"),
    "HalfNormal": ("sigma",),
    "HalfCauchy": ("beta",),
    "HalfStudentT": ("nu", "sigma"),
    "Exponential": ("lam",),
    "Gamma": ("alpha", "beta"),
    "LogNormal": ("mu", "sigma"),
}


@dataclass(frozen=True, init=False)
class Prior:
    """A prior on a standard deviation: Prior("HalfNormal", sigma=0.5)."""

    distribution: str
    parameters: tuple[tuple[str, float], ...]

    def __init__(self, distribution: str, **parameters: float) -> None:
        if distribution not in PARAMETERS:
            raise FaultyMethod(f"The prior is {distribution!r}: give one of {', '.join(PARAMETERS)}.")
        names = PARAMETERS[distribution]
        if set(parameters) != set(names):
            raise FaultyMethod(f"Give {distribution} exactly these parameters: {', '.join(names)}.")
        # Compiled code does not check its parameters.
        for name, value in parameters.items():
            if not (isinstance(value, Real) and isfinite(value)):
                raise FaultyMethod(f"{name} is {value!r}: give a finite number.")
            if value <= 0 and name not in ("mu", "lower"):
                raise FaultyMethod(f"{name} is {value!r}: give a number above 0.")
        vars(self).update(
            distribution=distribution, parameters=tuple((name, float(parameters[name])) for name in names)
        )
        if not 0 <= self.bounds[0] < self.bounds[1]:
            raise FaultyMethod(f"lower is {self.bounds[0]}: give a number that is 0 or more, and below upper.")

    @property
    def bounds(self) -> tuple[float, float]:
        parameters = dict(self.parameters)
        return parameters.get("lower", 0.0), parameters.get("upper", inf)

    def declare(self, name: str, **options: Any) -> Any:
        """Add a variable with this prior to the PyMC model that is being built."""
        import pymc as pm

        return getattr(pm, self.distribution)(name, **dict(self.parameters), **options)


VAGUE_TAU = Prior("Uniform", lower=0, upper=10)
VAGUE_SIGMA = Prior("Uniform", lower=0.0001, upper=10)


def require_prior(name: str, value: object) -> None:
    if not isinstance(value, Prior):
        raise FaultyMethod(f'{name} is {value!r}: give a prior, such as nmaw.Prior("HalfNormal", sigma=0.5).')


def vague_effect_sd(network: Network) -> float:
    """gemtc's: 15 times the largest log odds ratio in a study."""
    log_odds, _ = network.log_odds(0.5)
    starts = network.baseline_arms
    largest = float((np.maximum.reduceat(log_odds, starts) - np.minimum.reduceat(log_odds, starts)).max())
    # gemtc has no floor. Where trials show no effect, its prior drags rare baselines toward 50% and so invents one.
    return 15 * max(1.0, largest)
