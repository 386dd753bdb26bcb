"""Choose the transform's settings for one network: first from its counts, then from a pilot's draws."""

import numpy as np
from scipy import stats
from scipy.special import expit, ndtri

from nmaw.models.bayesian.callbacks import Target
from nmaw.models.bayesian.compilation import density_address
from nmaw.models.bayesian.densities import Data
from nmaw.models.bayesian.transform import ARM, STUDY, TREATMENT, WARP, Workspace
from nmaw.models.network import Floats, Network
from nmaw.models.priors import SIGMA_BOUNDS, TAU_BOUNDS, HeterogeneityPrior, rho_bounds

LEAST_PRECISION = 1e-6
UNBOUNDED_SD = 8.0
HALF_NORMAL_KNEE, HALF_NORMAL_SHARPNESS = 0.4, 1.7  # The warp nearest to a half normal's quantile function.
# The greatest ratio of a warp's two slopes: a short pilot overstates it.
VARIANCE_SKEW, EFFECT_SKEW = 3.0, 100.0


def variance_bounds(method: str, n_treatments: int) -> list[tuple[float, float]]:
    return {
        "csm1": [TAU_BOUNDS],
        "csm2": [(0.0, np.inf)],
        "asm1": [SIGMA_BOUNDS, rho_bounds(n_treatments)],
        "asm2": [SIGMA_BOUNDS] * n_treatments + [rho_bounds(n_treatments)],
    }[method]


class Whitening:
    def __init__(self, network: Network, method: str, prior: HeterogeneityPrior | None, effect_sd: float) -> None:
        is_contrast = method.startswith("csm")
        self.network = network
        self.link = stats.logistic if is_contrast else stats.norm
        self.baseline_precision = np.zeros(network.n_arms)
        self.baseline_precision[network.baseline_arms] = is_contrast / effect_sd**2

        bounds, n_treatments = variance_bounds(method, network.n_treatments), network.n_treatments
        warps = np.zeros(len(bounds) + n_treatments - is_contrast, WARP)
        warps["left"] = warps["right"] = warps["sharpness"] = 1
        variances = warps[: len(bounds)]
        variances["low"], variances["high"] = np.transpose(bounds)
        variances["shift"] = np.select([variances["high"] == np.inf, variances["high"] > 1], [-1.5, -3.0], 0.5)
        studies = np.zeros(len(network.study_sizes), STUDY)
        studies["start"], studies["stop"] = network.baseline_arms, network.study_sizes.cumsum()
        studies["shares_wall"] = is_contrast & (
            abs(np.bincount(network.study, network.one_sided)) == network.study_sizes
        )
        self.work = Workspace(
            warps,
            np.zeros(n_treatments, TREATMENT),
            studies,
            np.zeros(network.n_arms, ARM),
            np.zeros((n_treatments, n_treatments)),
            np.zeros((n_treatments, n_treatments)),
            np.zeros(len(warps) + network.n_arms),
            len(bounds),
            int(is_contrast),
            effect_sd**-2,
        )
        self.target = Target(density_address(method), Data.of(network, effect_sd, prior), self.work)

        risk = (network.events + 0.5) / (network.participants + 1)
        observed = self.link.ppf(risk)
        precision = network.participants * self.link.pdf(observed) ** 2 / (risk * (1 - risk))
        self._set_stand_ins(observed, precision)

    def refit_stand_ins(self, pilot: Floats) -> None:
        """Regress each likelihood's slope on its predictor: a Gaussian's slope is linear."""
        predictors = pilot[:, len(self.work.warps) : len(self.work.parameters)]
        events, non_events = self.network.events, self.network.participants - self.network.events
        log_pdf = self.link.logpdf(predictors)
        slope = events * np.exp(log_pdf - self.link.logcdf(predictors)) - non_events * np.exp(
            log_pdf - self.link.logcdf(-predictors)
        )
        centred = predictors - predictors.mean(axis=0)
        precision = np.maximum(-(slope * centred).sum(axis=0) / (centred**2).sum(axis=0), LEAST_PRECISION)
        self._set_stand_ins(predictors.mean(axis=0) + slope.mean(axis=0) / precision, precision)

    def refit_variance_warps(self, pilot: Floats) -> None:
        for i in range(self.work.n_variances):
            self._refit_warp(i, pilot, VARIANCE_SKEW, knee=0, sharpness=1)

    def refit_effect_warps(self, pilot: Floats) -> None:
        """An effect with the prior on one side and a wall on the other is about half normal."""
        for i in range(self.work.n_variances, len(self.work.warps)):
            if pilot[:, i].std() > UNBOUNDED_SD:
                wall_side = np.sign(np.median(pilot[:, i]) - pilot[:, i].mean())
                self._refit_warp(i, pilot, EFFECT_SKEW, HALF_NORMAL_KNEE * wall_side, HALF_NORMAL_SHARPNESS)

    @property
    def has_warped_effects(self) -> bool:
        return bool(self.work.warps["shift"][self.work.n_variances :].any())

    def may_be_unbounded(self, pilot: Floats) -> bool:
        """Whether only the prior may bound some effect. A first pilot seldom sees all of its range."""
        effects = pilot[:, self.work.n_variances : len(self.work.warps)]
        return bool(self.network.one_sided.any() and (effects.std(axis=0) > UNBOUNDED_SD / 4).any())

    def _refit_warp(self, i: int, pilot: Floats, greatest_skew: float, knee: float, sharpness: float) -> None:
        """Regress a coordinate's quantiles on a standard normal's, weighting the errors as they would be in z."""
        z = ndtri((np.arange(len(pilot)) + 0.5) / len(pilot))
        sides = sharpness * np.array([knee - z, z - knee])
        basis = np.column_stack([np.ones_like(z), np.logaddexp(0, sides).T * [-1, 1] / sharpness])
        quantiles, slopes = np.sort(pilot[:, len(self.work.parameters) + i]), np.ones(2)
        if np.ptp(quantiles) == 0:  # The pilot stood still.
            return
        for _ in range(3):
            weight = np.exp(-(z**2) / 8) / (slopes @ expit(sides))
            slopes = np.linalg.lstsq(basis * weight[:, None], quantiles * weight)[0][1:]
            slopes = np.maximum(slopes, slopes.max() / greatest_skew)
        shift = np.average(quantiles - basis[:, 1:] @ slopes, weights=weight**2)
        self.work.warps[["shift", "left", "right", "knee", "sharpness"]][i] = shift, *slopes, knee, sharpness

    def _set_stand_ins(self, mean: Floats, precision: Floats) -> None:
        network, side = self.network, self.network.one_sided
        arms = np.zeros(network.n_arms, ARM)
        arms["parameter"] = len(self.work.warps) + np.arange(network.n_arms)
        arms["treatment"], arms["side"] = network.treatment, side
        arms["precision"] = precision + self.baseline_precision
        arms["mean"] = mean * precision / arms["precision"]
        arms["own_precision"] = np.where(side, self.baseline_precision, arms["precision"])
        arms["own_mean"] = np.where(side, 0, arms["mean"])
        # Where the chance of no events falls through 84%, 50% and 16%.
        near, middle, far = self.link.ppf(-np.expm1(np.log([[0.84], [0.5], [0.16]]) / network.participants))
        arms["own_wall"] = arms["wall"] = side * middle
        arms["wall_width"] = (far - near) / 2
        # The best-known arms go first, so that a wall meets the arm that it bounds.
        self.work.arms[:] = arms[np.lexsort((-precision, side != 0, network.study))]
