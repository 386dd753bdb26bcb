"""Sample one model on one network to a precision, and then stop."""

from math import ceil

import numpy as np

from nmaw.models.bayesian.nuts import Chain, run_chain
from nmaw.models.bayesian.posterior import Posterior
from nmaw.models.bayesian.precision import diverged, shortfalls
from nmaw.models.bayesian.whitening import Whitening
from nmaw.models.methods import DEFAULT_ESS
from nmaw.models.network import Floats

CHAINS = 3
# Each attempt after the first follows divergences, with a longer pilot and shorter steps.
TARGET_ACCEPTS = (0.8, 0.93, 0.98, 0.995)
PILOT_DRAWS = 200
WARM_UP = 80
FIRST_DRAWS_PER_ESS = 0.85
# The budget of one fit, per unit of ESS asked for. It is counted, not timed, so that results do not depend on load.
DRAWS_PER_ESS = 100
STEPS_PER_ESS = 5000
MARGIN = 1.12  # On an extension, so that one is usually enough.
GREATEST_GROWTH = 3.0


class Sampler:
    def __init__(self, whitening: Whitening, method: str, ess: int, rng: np.random.Generator) -> None:
        self.whitening, self.method, self.ess, self.rng = whitening, method, ess, rng
        self.most_draws = DRAWS_PER_ESS * max(ess, DEFAULT_ESS) // CHAINS
        self.steps_left = STEPS_PER_ESS * max(ess, DEFAULT_ESS)

    def sample(self) -> Posterior:
        for self.attempt in range(len(TARGET_ACCEPTS)):
            self._pilot()
            posterior = self._extend_until_precise()
            if not diverged(posterior.divergences, posterior.n_draws) or self.steps_left <= 0:
                break
        return posterior

    def _pilot(self) -> None:
        """Fit the whitening to the posterior."""
        whitening = self.whitening
        pilot = self._pilot_draws()
        whitening.refit_variance_warps(pilot)
        if self.attempt == 0:
            whitening.refit_stand_ins(pilot)
            if whitening.is_unbounded(pilot):
                whitening.refit_stand_ins(self._pilot_draws())
                whitening.refit_effect_warps(self._pilot_draws())
                pilot = self._pilot_draws()
        whitening.refit_effect_warps(pilot)

    def _pilot_draws(self) -> Floats:
        work = self.whitening.work
        return self._chain(PILOT_DRAWS * 2**self.attempt, len(work.parameters) + len(work.warps)).draws

    def _extend_until_precise(self) -> Posterior:
        work = self.whitening.work
        draws, divergences = np.empty((len(work.warps), CHAINS, 0)), 0
        length = max(100, ceil(FIRST_DRAWS_PER_ESS * self.ess / CHAINS))
        while True:
            chains = [self._chain(length - draws.shape[2], len(work.warps)) for _ in range(CHAINS)]
            draws = np.concatenate([draws, np.stack([chain.draws.T for chain in chains], axis=1)], axis=2)
            divergences += sum(chain.divergences for chain in chains)
            variances, effects = np.split(draws, [work.n_variances])
            posterior = Posterior(self.whitening.network, self.method, variances, effects, divergences)
            if diverged(divergences, posterior.n_draws) or self.steps_left <= 0 or length == self.most_draws:
                return posterior
            growth = shortfalls(posterior, self.ess).values()
            if not growth:
                return posterior
            length = min(ceil(length * min(GREATEST_GROWTH, MARGIN * max(growth))), self.most_draws)

    def _chain(self, draws: int, n_kept: int) -> Chain:
        chain = run_chain(
            self.whitening.target,
            self.rng,
            warm_up=WARM_UP * (1 + self.attempt),
            draws=draws,
            n_kept=n_kept,
            target_accept=TARGET_ACCEPTS[self.attempt],
        )
        self.steps_left -= chain.steps
        return chain
