"""The diagnostics of Vehtari et al. 2021, for many quantities at once. Draws have the axes quantity, chain, draw.

Tests hold them to ArviZ's, whose import alone takes longer than most fits.
"""

from functools import lru_cache

import numpy as np
from scipy.fft import irfft, next_fast_len, rfft
from scipy.special import ndtri

from nmaw.models.network import Floats


def bulk_ess_and_rhat(draws: Floats) -> tuple[Floats, Floats]:
    """Of the rank-normalised halves of the chains."""
    halves = _split(draws)
    scores = _normal_scores(halves)
    folded = _normal_scores(abs(halves - np.median(halves, axis=(1, 2), keepdims=True)))
    return _ess(scores), np.maximum(_rhat(scores), _rhat(folded))


def mean_mcse(draws: Floats) -> Floats:
    return draws.std(axis=(1, 2), ddof=1) / np.sqrt(_ess(_split(draws)))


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


def _rhat(draws: Floats) -> Floats:
    n = draws.shape[2]
    return np.sqrt((n - 1) / n + draws.mean(axis=2).var(axis=1, ddof=1) / draws.var(axis=2, ddof=1).mean(axis=1))


def _ess(draws: Floats) -> Floats:
    """Geyer's estimate: sum the autocorrelations in pairs, each no larger than the last, while they are positive."""
    _, m, n = draws.shape
    means, padded = draws.mean(axis=2, keepdims=True), next_fast_len(2 * n, real=True)
    spectrum = rfft(draws - means, padded)
    autocovariance = irfft((spectrum.real**2 + spectrum.imag**2).mean(axis=1), padded)[:, :n] / n
    ess = np.full(len(draws), float(m * n))
    for i in np.flatnonzero(np.ptp(draws, axis=(1, 2)) != 0):
        within = autocovariance[i, 0]
        correlation = 1 - (within * n / (n - 1) - autocovariance[i]) / (within + means[i].var(ddof=1))
        correlation[0] = 1
        pairs = correlation[: (n - 1) // 2 * 2].reshape(-1, 2).sum(axis=1)
        stop = np.append(pairs[:-1] > 0, False).argmin()
        time = 2 * np.minimum.accumulate(pairs[:stop]).sum() - 1 + np.maximum(correlation[2 * stop], 0)
        ess[i] /= np.maximum(time, 1 / np.log10(m * n))
    return ess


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
