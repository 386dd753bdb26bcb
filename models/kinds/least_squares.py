"""Generalised least squares on the studies' observed log odds ratios, as in netmeta."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nmaw.models.jobs import FitJob
from nmaw.models.kinds.base import Fitted, Method
from nmaw.models.network import Floats, Network
from nmaw.models.normal import normal_results
from nmaw.models.outcomes.binary import Studies, studies_by_size


@dataclass(frozen=True)
class LeastSquares(Method):
    """τ² is 0 without an estimator for it, or without the degrees of freedom to estimate it."""

    tau2: Callable[[Network, list[Studies]], float] | None

    def fit(self, job: FitJob) -> Fitted:
        network, groups = job.network, studies_by_size(job.network)
        tau2 = self.tau2(network, groups) if self.tau2 and network.residual_df else 0.0
        effects, covariance, *_ = least_squares(groups, network.n_treatments, tau2)
        return Fitted(normal_results(job, effects, covariance, tau2))


class Solution(NamedTuple):
    effects: Floats  # Against treatment 0.
    covariance: Floats
    q: float  # y′My
    trace: float  # tr(MP)


def least_squares(groups: list[Studies], n_treatments: int, tau2: float) -> Solution:
    information, squared_weights = np.zeros((2, n_treatments, n_treatments))
    score = np.zeros(n_treatments)
    sum_of_squares = 0.0
    for studies in groups:
        weights = studies.weights(tau2)
        cells = studies.treatment[:, :, None], studies.treatment[:, None, :]
        weighted = np.matvec(weights, studies.log_or)
        np.add.at(information, cells, weights)
        np.add.at(squared_weights, cells, weights @ weights)
        np.add.at(score, studies.treatment, weighted)
        sum_of_squares += (weighted * studies.log_or).sum()
    covariance = np.pad(np.linalg.inv(information[1:, 1:]), (1, 0))
    effects = covariance @ score
    trace = (np.trace(information) - (covariance * squared_weights).sum()) / 2
    return Solution(effects, covariance, float(sum_of_squares - effects @ score), trace)
