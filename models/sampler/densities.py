"""The four Bayesian models, plain and centred. Each takes its data as arrays or, to compile once, as symbols.

Each declares its variance parameters, then the treatment effects, then a linear predictor per arm.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from nmaw.models.network import Network
from nmaw.models.priors import SIGMA_BOUNDS, TAU_BOUNDS, HeterogeneityPrior, rho_bounds

PROBIT_TAIL = 30.0  # erfc underflows soon after.


class Data(NamedTuple):
    """Vectors by arm, then by study, then by treatment, then the priors' constants."""

    events: Any
    participants: Any
    study: Any
    treatment: Any
    baseline_arm: Any
    study_size: Any
    treatment_size: Any
    effect_sd: Any
    log_tau2_mean: Any
    log_tau2_sd: Any

    @classmethod
    def of(cls, network: Network, effect_sd: float, prior: HeterogeneityPrior | None) -> "Data":
        return cls(
            network.events,
            network.participants,
            network.study,
            network.treatment,
            network.baseline_arms,
            network.study_sizes.astype(float),
            np.bincount(network.treatment).astype(float),
            *np.array([effect_sd, *((prior.log_tau2_mean, prior.log_tau2_sd) if prior else (np.nan, np.nan))]),
        )


def csm1(data: Data) -> None:
    _contrast_synthesis(data, pm.Uniform("tau", *TAU_BOUNDS))


def csm2(data: Data) -> None:
    _contrast_synthesis(data, pm.LogNormal("tau", data.log_tau2_mean / 2, data.log_tau2_sd / 2))


def asm1(data: Data) -> None:
    _arm_synthesis(data, pm.Uniform("sigma", *SIGMA_BOUNDS) * pt.ones_like(data.treatment_size))


def asm2(data: Data) -> None:
    _arm_synthesis(data, pm.Uniform("sigma", *SIGMA_BOUNDS, shape=data.treatment_size.shape))


MODELS: dict[str, Callable[[Data], None]] = {model.__name__: model for model in (csm1, csm2, asm1, asm2)}


def _contrast_synthesis(data: Data, tau: TensorVariable) -> None:
    basic_effects = pm.Normal("effects", 0, data.effect_sd, shape=(data.treatment_size.shape[0] - 1,))
    log_odds = pm.Flat("predictors", shape=data.events.shape)
    pm.Potential("baselines", pm.logp(pm.Normal.dist(0, data.effect_sd), log_odds[data.baseline_arm]).sum())

    # A study's contrasts have covariance τ²(I + J)/2: its arms scatter about their mean with variance τ²/2.
    level = log_odds - pt.concatenate([[0.0], basic_effects])[data.treatment]
    scatter = level - (_study_sum(data, level) / data.study_size)[data.study]
    n_contrasts = data.events.shape[0] - data.study_size.shape[0]
    pm.Potential("random_effects", -(scatter**2).sum() / tau**2 - n_contrasts * pt.log(tau))

    pm.Potential("binomial", (data.events * log_odds - data.participants * pt.softplus(log_odds)).sum())


def _arm_synthesis(data: Data, sigma: TensorVariable) -> None:
    rho = pm.Uniform("rho", *rho_bounds(data.treatment_size.shape[0]))
    mu = pm.Normal("effects", 0, data.effect_sd, shape=data.treatment_size.shape)
    probit = pm.Flat("predictors", shape=data.events.shape)

    # Equal correlations give m observed arms the eigenvalue 1 + (m − 1)ρ along their mean and 1 − ρ across it.
    standardised = (probit - mu[data.treatment]) * (1 / sigma)[data.treatment]
    mean = _study_sum(data, standardised) / data.study_size
    along = 1 + (data.study_size - 1) * rho
    n_across = data.events.shape[0] - data.study_size.shape[0]
    deviance = (
        (data.study_size * mean**2 / along + pt.log(along)).sum()
        + ((standardised - mean[data.study]) ** 2).sum() / (1 - rho)
        + n_across * pt.log1p(-rho)
    )
    pm.Potential("random_effects", -deviance / 2 - (data.treatment_size * pt.log(sigma)).sum())

    pm.Potential("binomial", _probit_binomial(data, probit).sum())


def _study_sum(data: Data, by_arm: TensorVariable) -> TensorVariable:
    return pt.zeros(data.study_size.shape)[data.study].inc(by_arm)


def _probit_binomial(data: Data, probit: TensorVariable) -> TensorVariable:
    """From the smaller tail, which stays accurate and needs one erfc."""
    distance = pt.minimum(abs(probit), PROBIT_TAIL)
    tail = pt.erfc(distance / np.sqrt(2)) / 2
    in_tail = pt.where(probit < 0, data.events, data.participants - data.events)
    log_tail = pt.log(tail) - (probit**2 - distance**2) / 2
    return in_tail * log_tail + (data.participants - in_tail) * pt.log(1 - tail)
