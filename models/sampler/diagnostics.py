"""ArviZ's diagnostics for many quantities at once. Draws have the axes quantity, chain, draw."""

from functools import lru_cache

import numpy as np
from arviz_stats.base import array_stats as arviz
from scipy.special import ndtri

from nmaw.models.network import Floats


def bulk_ess_and_rhat(draws: Floats) -> tuple[Floats, Floats]:
    """As ArviZ's "bulk" and "rank" methods, which spend most of their time ranking the same draws again."""
    halves = _split(draws)
    scores = _normal_scores(halves)
    folded = _normal_scores(abs(halves - np.median(halves, axis=(1, 2), keepdims=True)))
    rhat = np.maximum(arviz.rhat(scores, method="identity"), arviz.rhat(folded, method="identity"))
    return arviz.ess(scores, method="identity"), rhat


def mean_mcse(draws: Floats) -> Floats:
    return draws.std(axis=(1, 2), ddof=1) / np.sqrt(arviz.ess(_split(draws), method="identity"))


def sd_mcse(draws: Floats) -> Floats:
    """From the squares' own ESS, which under NUTS is often far below that of the draws."""
    squares = (draws - draws.mean(axis=(1, 2), keepdims=True)) ** 2
    return mean_mcse(squares) / (2 * np.sqrt(squares.mean(axis=(1, 2))))


def median_mcse(draws: Floats) -> Floats:
    """The error of the share of draws below the median, times the slope of the quantile function there."""
    below, median, above = np.quantile(draws, [0.45, 0.5, 0.55], axis=(1, 2))
    return mean_mcse((draws <= median[:, None, None]).astype(float)) * (above - below) / 0.1


def brooks_gelman_rubin(draws: Floats) -> Floats:
    """The corrected potential scale reduction factor of Brooks and Gelman 1998, as coda's gelman.diag."""
    _, m, n = draws.shape
    means, variances = draws.mean(axis=2), draws.var(axis=2, ddof=1)
    within, between = variances.mean(axis=1), (1 + 1 / m) * means.var(axis=1, ddof=1)
    pooled = (n - 1) / n * within + between
    covariance = ((variances - within[:, None]) * (means - means.mean(axis=1, keepdims=True)) ** 2).sum(axis=1) / (
        m - 1
    )
    variance_of_pooled = (
        ((n - 1) / n) ** 2 * variances.var(axis=1, ddof=1) / m
        + 2 * between**2 / (m - 1)
        + 2 * (n - 1) / n * (1 + 1 / m) * covariance / m
    )
    df = 2 * pooled**2 / variance_of_pooled
    return np.sqrt((df + 3) / (df + 1) * pooled / within)


def _split(draws: Floats) -> Floats:
    half = draws.shape[2] // 2
    return np.concatenate([draws[..., :half], draws[..., -half:]], axis=1)


def _normal_scores(draws: Floats) -> Floats:
    scores = np.empty(draws.shape)
    for row, out in zip(draws.reshape(len(draws), -1), scores.reshape(len(draws), -1), strict=True):
        order = row.argsort()
        ties = np.flatnonzero(np.diff(row[order], prepend=np.nan, append=np.nan))  # Where each run of equals starts.
        out[order] = np.repeat(_scores_by_half_rank(len(row))[ties[:-1] + ties[1:] - 1], np.diff(ties))
    return scores


@lru_cache(maxsize=1)
def _scores_by_half_rank(size: int) -> Floats:
    return ndtri((np.arange(2, 2 * size + 1) / 2 - 3 / 8) / (size + 1 / 4))
