"""The map from the coordinates z that NUTS samples to a model's parameters, its log Jacobian, and their gradient.

The map is triangular: variance parameters; then treatment effects given those; then each arm's predictor given
the effects and the arms before it. It makes z nearly standard normal by standing a Gaussian in for each arm's
likelihood. Its settings decide the speed alone: the posterior is exact for any of them.

In every structure, an arm's predictor is its treatment's effect plus `scale` times u, where a study's u have
precision I − ρ/(1 + (m − 1)ρ)·11′. Fixed baselines are the case ρ = 1. docs/sampler.md derives each step.

Each `_pull_back…` is the reverse-mode derivative of the step above it; `d_x` is the gradient with respect to x.
"""

from math import exp, inf, log, sqrt
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from nmaw.models.network import Floats
from nmaw.models.sampler.data import Structure


def _record(integers: str, floats: str) -> np.dtype:
    """Indices are unsigned, which spares Numba its test for negative ones."""
    return np.dtype(
        [*((name, "u4") for name in integers.split()), *((name, "f8") for name in floats.split())], align=True
    )


# In each record the settings come first, then what the map keeps for its gradient.
# A variance parameter's or effect's coordinate is shifted, and stretched by `left` below the knee and `right` above.
# With a `wall_width`, `right` follows that width and the treatment's σ; `side` -1 mirrors the whole warp.
WARP = _record(
    "sigma",
    "shift left right knee sharpness side wall_width low high"
    "  warped slope d_log_slope warped_by_sigma log_slope_by_sigma",
)
TREATMENT = _record("", "scale inverse_scale effect mean d_scale d_effect d_mean")
STUDY = _record("start stop shares_wall", "weight load shrinkage")
# An arm has a stand-in (mean, precision) that the steps before it see, and one that its own step uses.
# With no events, or only events, its likelihood is a soft wall on `side`, which its own step bends away from.
ARM = _record(
    "parameter treatment",
    "mean precision own_mean own_precision side own_wall wall_width"
    "  wall wall_share diluted loading coupling others centre sd softplus sigmoid d_weight d_pull",
)


class Workspace(NamedTuple):
    warps: Any
    treatments: Any
    studies: Any
    arms: Any
    factor: Floats  # The effects' precision, then its Cholesky factor.
    d_factor: Floats
    parameters: Floats
    n_variances: int
    structure: int
    n_held: int  # The number of effects held at 0: one with fixed baselines, else none.
    effect_precision: float


# Never called from Python and never allocating, so they need neither wrappers nor reference counts.
# No fastmath: its rounding differs between code just compiled and code from the cache, and so would the draws.
compiled = njit(  # type: ignore[call-overload]
    error_model="numpy",
    no_cpython_wrapper=True,
    no_cfunc_wrapper=True,
    _nrt=False,
    forceinline=True,
)


@compiled
def push_forward(work: Workspace, z: Floats) -> float:
    """Fill `work.parameters` and return the log Jacobian."""
    log_jacobian = _warp(work, z)
    rho = _share_variances(work)
    _accumulate_precision(work, rho)
    log_jacobian += _place_effects(work)
    return log_jacobian + _place_arms(work, rho, z)


@compiled
def pull_back(work: Workspace, z: Floats, d_parameters: Floats, d_z: Floats) -> None:
    """From the log density's gradient, fill `d_z` with that of the log density plus the log Jacobian."""
    rho = _correlation(work)
    for k, treatment in enumerate(work.treatments):
        treatment.d_scale = treatment.d_mean = 0.0
        treatment.d_effect = d_parameters[work.n_variances + k - work.n_held] if k >= work.n_held else 0.0
    d_rho = _pull_back_arms(work, rho, z, d_parameters, d_z)
    _pull_back_effects(work, d_z)
    d_rho += _pull_back_precision(work, rho)
    _pull_back_variances(work, rho, d_rho, d_parameters, d_z)
    _pull_back_warp(work, d_z)


@compiled
def _softplus_and_sigmoid(x: float) -> tuple[float, float]:
    small = exp(-abs(x))
    return max(x, 0.0) + log(1 + small), (1.0 if x > 0 else small) / (1 + small)


@compiled
def _multiply(product: float, logarithm: float, factor: float) -> tuple[float, float]:
    """A sum of logs, kept as a product for as long as it fits, since a log costs more than the rest of a step."""
    product *= factor
    if 1e-200 < product < 1e200:
        return product, logarithm
    return 1.0, logarithm + log(product)


@compiled
def _warp(work: Workspace, z: Floats) -> float:
    """Skew the leading coordinates, and bring the variance parameters within their bounds."""
    product, logarithm = 1.0, 0.0
    for i, warp in enumerate(work.warps):
        right, right_by_sigma = warp.right, 0.0
        if warp.wall_width:
            sigma = work.parameters[warp.sigma]
            width = sqrt(warp.wall_width**2 + sigma**2)
            right, right_by_sigma = right * width, right * sigma / width
        bend, past_knee = right - warp.left, warp.side * z[i] - warp.knee
        softplus, sigmoid = _softplus_and_sigmoid(warp.sharpness * past_knee) if bend else (0.0, 0.0)
        warp.warped = warp.shift + warp.side * (warp.left * past_knee + bend * softplus / warp.sharpness)
        warp.slope = warp.left + bend * sigmoid
        warp.d_log_slope = warp.side * bend * warp.sharpness * sigmoid * (1 - sigmoid) / warp.slope
        warp.warped_by_sigma = right_by_sigma * warp.side * softplus / warp.sharpness
        warp.log_slope_by_sigma = right_by_sigma * sigmoid / warp.slope
        if i < work.n_variances:
            odds = exp(warp.warped)
            if warp.high == inf:
                work.parameters[i] = warp.low + odds
                warp.d_log_slope += warp.slope
                warp.slope *= odds
            else:
                remainder = 1 / (1 + odds)
                above_low = (warp.high - warp.low) * odds * remainder
                work.parameters[i] = warp.low + above_low
                warp.d_log_slope += warp.slope * (2 * remainder - 1)
                warp.slope *= above_low * remainder
        product, logarithm = _multiply(product, logarithm, warp.slope)
    return logarithm + log(product)


@compiled
def _pull_back_warp(work: Workspace, d_z: Floats) -> None:
    for i in range(len(work.warps) - 1, -1, -1):
        warp = work.warps[i]
        if warp.wall_width:
            d_z[warp.sigma] += d_z[i] * warp.warped_by_sigma + warp.log_slope_by_sigma
        d_z[i] = d_z[i] * warp.slope + warp.d_log_slope


@compiled
def _correlation(work: Workspace) -> float:
    if work.structure == Structure.RANDOM_BASELINES:
        tau, baseline_sd = work.parameters[0], work.parameters[1]
        return baseline_sd**2 / (baseline_sd**2 + tau**2 / 2)
    return work.parameters[work.n_variances - 1] if work.structure == Structure.CORRELATED_ARMS else 1.0


@compiled
def _share_variances(work: Workspace) -> float:
    """Set each treatment's scale, τ/√2 or σ√(1 − ρ), and return ρ."""
    rho = _correlation(work)
    unshared = sqrt(1 - rho if work.structure == Structure.CORRELATED_ARMS else 0.5)
    for k, treatment in enumerate(work.treatments):
        treatment.scale = work.parameters[k if work.n_variances > 2 else 0] * unshared
        treatment.inverse_scale = 1 / treatment.scale
    return rho


@compiled
def _pull_back_variances(work: Workspace, rho: float, d_rho: float, d_parameters: Floats, d_z: Floats) -> None:
    for i in range(work.n_variances):
        d_z[i] = d_parameters[i]
    d_log_unshared = 0.0
    for k, treatment in enumerate(work.treatments):
        i = k if work.n_variances > 2 else 0
        d_z[i] += treatment.d_scale * treatment.scale / work.parameters[i]
        d_log_unshared += treatment.d_scale * treatment.scale
    if work.structure == Structure.CORRELATED_ARMS:
        d_z[work.n_variances - 1] += d_rho - d_log_unshared / (2 * (1 - rho))
    elif work.structure == Structure.RANDOM_BASELINES:
        d_log_ratio = d_rho * 2 * rho * (1 - rho)  # ρ depends only on the ratio of the baselines' SD to τ.
        d_z[0] -= d_log_ratio / work.parameters[0]
        d_z[1] += d_log_ratio / work.parameters[1]


@compiled
def _accumulate_precision(work: Workspace, rho: float) -> None:
    """What the stand-ins say of the effects once the predictors are integrated out: X′WX + prior, and X′Wy."""
    precision, treatments, arms = work.factor, work.treatments, work.arms
    for k in range(len(treatments)):
        for j in range(len(treatments)):
            precision[k, j] = work.effect_precision if j == k else 0.0
        treatments[k].mean = 0.0
    for study in work.studies:
        study.weight = study.load = 0.0
        for i in range(study.start, study.stop):
            arm = arms[i]
            scale = treatments[arm.treatment].scale
            arm.diluted = arm.precision / (1 + arm.precision * scale**2)
            arm.loading = arm.diluted * scale
            study.weight += arm.loading * scale
            study.load += arm.loading * arm.mean
        study.shrinkage = rho / (1 - rho + rho * study.weight)
        for i in range(study.start, study.stop):
            arm = arms[i]
            shared = study.shrinkage * arm.loading
            treatments[arm.treatment].mean += arm.diluted * arm.mean - shared * study.load
            precision[arm.treatment, arm.treatment] += arm.diluted
            for j in range(study.start, study.stop):
                precision[arm.treatment, arms[j].treatment] -= shared * arms[j].loading


@compiled
def _pull_back_precision(work: Workspace, rho: float) -> float:
    d_precision, treatments, arms = work.d_factor, work.treatments, work.arms
    d_rho = 0.0
    for study in work.studies:
        d_shared = 0.0
        for i in range(study.start, study.stop):
            d_shared += treatments[arms[i].treatment].d_mean * arms[i].loading
        d_shrinkage = -d_shared * study.load
        for i in range(study.start, study.stop):
            arm = arms[i]
            treatment = treatments[arm.treatment]
            row = 0.0
            for j in range(study.start, study.stop):
                row += d_precision[arm.treatment, arms[j].treatment] * arms[j].loading
            d_shrinkage -= arm.loading * row
            d_loading = -study.shrinkage * (2 * row + treatment.d_mean * study.load + d_shared * arm.mean)
            d_diluted = d_precision[arm.treatment, arm.treatment] + treatment.d_mean * arm.mean
            treatment.d_scale += (
                d_loading * (arm.diluted - 2 * arm.loading**2) - 2 * d_diluted * arm.loading * arm.diluted
            )
        d_rho += d_shrinkage / (1 - rho + rho * study.weight) ** 2
        for i in range(study.start, study.stop):
            arm = arms[i]
            treatment = treatments[arm.treatment]
            treatment.d_scale += (
                (arm.d_weight - d_shrinkage * study.shrinkage**2)
                * 2
                * arm.loading
                * (1 - arm.loading * treatment.scale)
            )
    return d_rho


@compiled
def _place_effects(work: Workspace) -> float:
    """With the precision LL′: effects = L⁻ᵀ(L⁻¹X′Wy + warped z)."""
    factor, treatments, first = work.factor, work.treatments, work.n_held
    product, logarithm = 1.0, 0.0
    for k in range(first, len(treatments)):
        mean = treatments[k].mean
        for j in range(first, k + 1):
            entry = factor[k, j]
            for i in range(np.uint64(first), np.uint64(j)):
                entry -= factor[k, i] * factor[j, i]
            if j < k:
                factor[k, j] = entry * factor[j, j]
                mean -= factor[k, j] * treatments[j].mean
            else:
                factor[k, k] = 1 / sqrt(entry)  # The diagonal is kept inverted.
        treatments[k].mean = mean * factor[k, k]
        treatments[k].effect = treatments[k].mean + work.warps[work.n_variances + k - first].warped
        product, logarithm = _multiply(product, logarithm, factor[k, k])
    for k in range(len(treatments) - 1, first - 1, -1):
        treatments[k].effect *= factor[k, k]
        work.parameters[work.n_variances + k - first] = treatments[k].effect
        for j in range(first, k):
            treatments[j].effect -= factor[k, j] * treatments[k].effect
    return logarithm + log(product)


@compiled
def _pull_back_effects(work: Workspace, d_z: Floats) -> None:
    """Leaves the gradient of X′Wy in `d_mean`, and that of the precision in `d_factor`."""
    factor, d_factor, treatments, first = work.factor, work.d_factor, work.treatments, work.n_held
    for k in range(first, len(treatments)):
        treatment = treatments[k]
        for j in range(first, k):
            treatment.d_effect -= factor[k, j] * treatments[j].d_effect
        treatment.d_effect *= factor[k, k]
        treatment.d_mean = d_z[work.n_variances + k - first] = treatment.d_effect
    for k in range(len(treatments) - 1, first - 1, -1):
        treatment = treatments[k]
        treatment.d_mean *= factor[k, k]
        for j in range(first, k + 1):
            d_factor[k, j] = -treatment.effect * treatments[j].d_effect - treatment.d_mean * treatments[j].mean
        for j in range(first, k):
            treatments[j].d_mean -= factor[k, j] * treatment.d_mean
        d_factor[k, k] -= factor[k, k]
    for k in range(len(treatments) - 1, first - 1, -1):
        for j in range(k, first - 1, -1):
            d_entry = d_factor[k, j] * factor[j, j]
            if j < k:
                d_factor[j, j] -= d_entry * factor[k, j]
                for i in range(np.uint64(first), np.uint64(j)):
                    d_factor[j, i] -= d_entry * factor[k, i]
            for i in range(np.uint64(first), np.uint64(j)):
                d_factor[k, i] -= d_entry * factor[j, i]
            d_factor[k, j] = d_factor[j, k] = d_entry / 2


@compiled
def _place_arms(work: Workspace, rho: float, z: Floats) -> float:
    """Each predictor from its normal distribution given the study's earlier arms and later stand-ins."""
    treatments, arms = work.treatments, work.arms
    product, logarithm = 1.0, 0.0
    for study in work.studies:
        if study.shares_wall:
            _share_wall(work, study)
        weight, others = study.weight, study.load
        for i in range(study.start, study.stop):
            others -= arms[i].loading * treatments[arms[i].treatment].effect
        for i in range(study.start, study.stop):
            arm = arms[i]
            treatment = treatments[arm.treatment]
            weight = max(weight - arm.loading * treatment.scale, 0.0)
            arm.others = others - arm.loading * (arm.mean - treatment.effect)
            arm.coupling = 1 / (1 + rho * weight)
            variance = 1 / ((1 - rho + rho * weight) * arm.coupling * treatment.inverse_scale**2 + arm.own_precision)
            pull = rho * arm.coupling * arm.others * treatment.inverse_scale
            arm.centre = variance * (pull + arm.own_precision * (arm.own_mean - treatment.effect))
            arm.sd = slope = sqrt(variance)
            residual = arm.centre + arm.sd * z[arm.parameter]
            if arm.side:
                _, bend, gap = _wall_shape(arm, treatment.effect)
                arm.softplus, arm.sigmoid = _softplus_and_sigmoid(arm.side * z[arm.parameter] - gap)
                residual -= arm.side * bend * arm.softplus
                slope -= bend * arm.sigmoid
            work.parameters[arm.parameter] = treatment.effect + residual
            weight, others = weight + 1, arm.others + residual * treatment.inverse_scale
            product, logarithm = _multiply(product, logarithm, slope)
    return logarithm + log(product)


@compiled
def _share_wall(work: Workspace, study: Any) -> None:
    """With fixed baselines, the first arm of a study with no events sets its level, and so meets every arm's wall."""
    first, nearest, total = work.arms[study.start], -inf, 0.0
    for i in range(study.start, study.stop):
        arm = work.arms[i]
        arm.wall_share = arm.side * (work.treatments[arm.treatment].effect - arm.own_wall)
        nearest = max(nearest, arm.wall_share)
    for i in range(study.start, study.stop):
        work.arms[i].wall_share = exp(work.arms[i].wall_share - nearest)
        total += work.arms[i].wall_share
    for i in range(study.start, study.stop):
        work.arms[i].wall_share /= total
    first.wall = work.treatments[first.treatment].effect - first.side * (nearest + log(total))


@compiled
def _wall_shape(arm: Any, effect: float) -> tuple[float, float, float]:
    """Past the wall, `gap` units of z away, the map's slope falls by `bend`, to the SD of the normal times the wall."""
    spread = sqrt(arm.sd**2 + arm.wall_width**2)
    return spread, arm.sd * (1 - arm.wall_width / spread), arm.side * (arm.wall - effect - arm.centre) / spread


@compiled
def _pull_back_wall(arm: Any, effect: float, z: float, d_residual: float) -> tuple[float, float, float]:
    """The gradients of z, of the wall's distance from the centre, and of the SD."""
    spread, bend, gap = _wall_shape(arm, effect)
    d_slope = 1 / (arm.sd - bend * arm.sigmoid)
    d_bend = -arm.side * d_residual * arm.softplus - d_slope * arm.sigmoid
    d_gap = bend * arm.sigmoid * (arm.side * d_residual + d_slope * (1 - arm.sigmoid))
    d_spread = (d_bend * arm.sd * arm.wall_width / spread - d_gap * gap) / spread
    d_sd = d_residual * z + d_slope + d_bend * bend / arm.sd + d_spread * arm.sd / spread
    return d_residual * arm.sd - arm.side * d_gap, arm.side * d_gap / spread, d_sd


@compiled
def _pull_back_arms(work: Workspace, rho: float, z: Floats, d_parameters: Floats, d_z: Floats) -> float:
    """Leaves the gradient of each arm's weight in `d_weight`, and returns that of ρ."""
    treatments, arms = work.treatments, work.arms
    d_rho = 0.0
    for study in work.studies:
        d_weight = d_others = d_distance = 0.0
        for i in range(study.stop - 1, study.start - 1, -1):
            arm = arms[i]
            treatment = treatments[arm.treatment]
            inverse_scale, at = treatment.inverse_scale, arm.parameter
            d_inverse_scale = d_others * (work.parameters[at] - treatment.effect)
            d_residual = d_parameters[at] + d_others * inverse_scale
            if arm.side:
                d_z[at], d_distance, d_sd = _pull_back_wall(arm, treatment.effect, z[at], d_residual)
                d_log_sd = d_sd * arm.sd
            else:
                d_z[at], d_distance = d_residual * arm.sd, 0.0
                d_log_sd = d_z[at] * z[at] + 1
            d_centre, variance = d_residual - d_distance, arm.sd**2
            d_pull = d_centre * variance
            d_precision = -variance * (d_log_sd / 2 + d_centre * arm.centre)
            share = rho * arm.coupling
            d_share = inverse_scale * (d_pull * arm.others - d_precision * inverse_scale)
            d_inverse_scale += d_pull * share * arm.others + 2 * d_precision * (1 - share) * inverse_scale
            treatment.d_effect += d_parameters[at] - d_distance - d_pull * arm.own_precision
            treatment.d_scale -= d_inverse_scale * inverse_scale**2
            d_rho += d_share * arm.coupling**2
            d_weight -= d_share * share**2
            d_others += d_pull * share * inverse_scale
            arm.d_weight, arm.d_pull = -d_weight, -d_others
        d_shared_wall = d_distance * study.shares_wall
        treatments[arms[study.start].treatment].d_effect += d_shared_wall
        for i in range(study.start, study.stop):
            arm = arms[i]
            treatment = treatments[arm.treatment]
            arm.d_weight += d_weight
            d_pull = arm.d_pull + d_others
            treatment.d_effect -= d_pull * arm.loading + d_shared_wall * arm.wall_share
            treatment.d_scale += d_pull * (arm.mean - treatment.effect) * (arm.diluted - 2 * arm.loading**2)
    return d_rho
