"""When a Bayesian fit has converged, and how far it has yet to go."""

from math import inf

from nmaw.models.sampler.posterior import Posterior
from nmaw.models.settings import DEFAULT_ESS

MAX_RHAT = 1.01
MAX_DIVERGENT_SHARE = 0.001
# At the default ESS; at another, these scale with it.
VARIANCE_ESS = 400
SE_ERROR = 0.03
HEAVY_TAIL_ESS = 50_000


def excess_divergences(posterior: Posterior) -> float:
    """As a multiple of the number allowed."""
    return posterior.divergences / (MAX_DIVERGENT_SHARE * posterior.n_draws)


def shortfalls(posterior: Posterior, ess: int) -> dict[str, float]:
    """Each criterion that more draws would meet and these do not, with the factor by which they must grow."""
    scale = ess / DEFAULT_ESS
    variance_ess, se_error = posterior.variance_mixing[0].min(initial=inf), _se_error(posterior)
    growth = {
        f"the smallest ESS of a log odds ratio is {posterior.min_ess:.0f}": ess / posterior.min_ess,
        f"the smallest ESS of a variance parameter is {variance_ess:.0f}": VARIANCE_ESS * scale / variance_ess,
        f"the largest R-hat is {posterior.max_rhat:.3f}": (posterior.max_rhat - 1) / (MAX_RHAT - 1),
        f"an se has a Monte Carlo error of {se_error:.1%}": min(
            (se_error / SE_ERROR) ** 2 * scale, HEAVY_TAIL_ESS * scale / posterior.min_ess
        ),
    }
    return {criterion: factor for criterion, factor in growth.items() if not factor <= 1}


def verdict(posterior: Posterior, ess: int) -> tuple[str, str | None]:
    """The fit's status and message."""
    faults = list(shortfalls(posterior, ess))
    if excess_divergences(posterior) > 1:
        faults.append(f"{posterior.divergences} of {posterior.n_draws} draws diverged")
    if faults:
        return "not_converged", f"The sampling budget ran out: {'; '.join(faults)}."
    if (_se_error(posterior) / SE_ERROR) ** 2 * ess > DEFAULT_ESS:
        return "converged", f"Heavy tails: an se has a Monte Carlo error of {_se_error(posterior):.1%}."
    return "converged", None


def _se_error(posterior: Posterior) -> float:
    se, error = posterior.pair_spread
    return float((error / se).max())
