"""csm3: generalised least squares with the DerSimonian–Laird τ², as in netmeta."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from nmaw.models.network import Floats, Network
from nmaw.models.outcomes.binary import Studies, studies_by_size
from nmaw.models.ranking import rank_probabilities
from nmaw.models.records import Record, pair_rows, rows

RANK_SIMULATIONS = 10_000


class LeastSquares(NamedTuple):
    effects: Floats  # Against treatment 0.
    covariance: Floats
    q: float  # y′My
    trace: float  # tr(MP)


def least_squares(groups: list[Studies], n_treatments: int, tau2: float) -> LeastSquares:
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
    return LeastSquares(effects, covariance, float(sum_of_squares - effects @ score), trace)


def fit_csm3(network: Network, rng: np.random.Generator) -> Record:
    groups, n_treatments = studies_by_size(network), network.n_treatments
    df = network.n_arms - len(network.study_sizes) - (n_treatments - 1)
    common = least_squares(groups, n_treatments, 0.0)
    tau2 = max(0.0, float((common.q - df) / common.trace)) if df else 0.0
    effects, covariance, *_ = least_squares(groups, n_treatments, tau2)

    baseline, treatment = network.pairs
    log_or = effects[treatment] - effects[baseline]
    se = np.sqrt(
        covariance[treatment, treatment] + covariance[baseline, baseline] - 2 * covariance[treatment, baseline]
    )
    margin = ndtri(0.975) * se
    more_events = ndtr(log_or / se)
    p_score = np.bincount(np.append(treatment, baseline), np.append(more_events, 1 - more_events)) / (n_treatments - 1)
    simulated = rng.multivariate_normal(effects[1:], covariance[1:, 1:], RANK_SIMULATIONS, method="cholesky")
    return {
        "status": "converged",
        "tau2": tau2,
        "estimates": pair_rows(
            network,
            log_or=log_or,
            log_or_mean=log_or,
            se=se,
            ci_low=log_or - margin,
            ci_high=log_or + margin,
            log_or_mcse=np.zeros_like(se),
            se_mcse=np.zeros_like(se),
        ),
        "treatments": rows(
            treatment_id=network.treatment_ids,
            sucra_if_beneficial=p_score,
            sucra_mcse=np.zeros(n_treatments),
            rank_probabilities=rank_probabilities(np.pad(simulated.T, ((1, 0), (0, 0)))),
        ),
    }
