"""Sample one model on one network to a precision, and then stop."""

from math import ceil

import numpy as np

from nmaw.models.methods import DEFAULT_ESS
from nmaw.models.network import Floats
from nmaw.models.sampler.nuts import Chain, run_chain
from nmaw.models.sampler.posterior import Posterior
from nmaw.models.sampler.precision import excess_divergences, shortfalls
from nmaw.models.sampler.whitening import Whitening

CHAINS = 3
# Divergences move a fit along these, to shorter steps and a longer pilot and warm-up.
TARGET_ACCEPTS = (0.8, 0.93, 0.98, 0.995)
PILOT_DRAWS = 200
WARM_UP = 80
FIRST_DRAWS_PER_ESS = 0.85  # Whitened, NUTS usually gives more than one effective draw a draw.
# The budget of one fit, per unit of ESS asked for. It is counted, not timed, so that results do not depend on load.
DRAWS_PER_ESS = 100
STEPS_PER_ESS = 5000
MARGIN = 1.12  # On an extension, so that one is usually enough.
GREATEST_GROWTH = 3.0


class Sampler:
    def __init__(self, whitening: Whitening, method: str, ess: int, rng: np.random.Generator) -> None:
        self.whitening, self.method, self.ess, self.rng = whitening, method, ess, rng
        self.longest_chain = DRAWS_PER_ESS * max(ess, DEFAULT_ESS) // CHAINS
        self.steps_left = STEPS_PER_ESS * max(ess, DEFAULT_ESS)
        self.caution = 0  # An index into TARGET_ACCEPTS.

    def sample(self) -> Posterior:
        """Extend the chains until they are precise. A few divergences make the extension safer; many, a new start."""
        self._fit_whitening()
        posterior = self._extended(None, self._first_length)
        while self.steps_left > 0 and posterior.length < self.longest_chain:
            excess = excess_divergences(posterior)
            if excess > 1 and not self._grow_cautious():
                break
            if excess > GREATEST_GROWTH:
                self._fit_whitening()
                posterior = self._extended(None, self._first_length)
                continue
            growth = max([excess, *shortfalls(posterior, self.ess).values()])
            if growth <= 1:
                break
            length = ceil(posterior.length * min(GREATEST_GROWTH, MARGIN * growth))
            posterior = self._extended(posterior, min(length, self.longest_chain) - posterior.length)
        return posterior

    @property
    def _first_length(self) -> int:
        return max(100, ceil(FIRST_DRAWS_PER_ESS * self.ess / CHAINS))

    def _grow_cautious(self) -> bool:
        can = self.caution + 1 < len(TARGET_ACCEPTS)
        self.caution += can
        return can

    def _fit_whitening(self) -> None:
        whitening = self.whitening
        pilot = self._pilot()
        whitening.refit_variance_warps(pilot)
        whitening.refit_stand_ins(pilot)
        if whitening.may_have_unbounded_contrasts(pilot):
            # New stand-ins move the effects' coordinates, so their warps come last.
            for refit in (whitening.refit_stand_ins, whitening.refit_unbounded_warps, whitening.refit_unbounded_warps):
                refit(self._pilot())

    def _pilot(self) -> Floats:
        work = self.whitening.work
        while True:
            pilot = self._chain(PILOT_DRAWS * (1 + self.caution), len(work.parameters) + len(work.warps)).draws
            has_moved = len(np.unique(pilot[:, 0])) > len(pilot) / 10
            if has_moved:
                return pilot
            if not self._grow_cautious():
                raise RuntimeError("The sampler could not move, even with its shortest steps.")

    def _extended(self, posterior: Posterior | None, length: int) -> Posterior:
        work = self.whitening.work
        chains = [self._chain(length, len(work.warps)) for _ in range(CHAINS)]
        draws = np.ascontiguousarray(np.stack([chain.draws.T for chain in chains], axis=1))
        divergences = sum(chain.divergences for chain in chains)
        if posterior:
            draws = np.concatenate([np.concatenate([posterior.variances, posterior.effects]), draws], axis=2)
            divergences += posterior.divergences
        variances, effects = np.split(draws, [work.n_variances])
        return Posterior(self.whitening.network, self.method, variances, effects, divergences)

    def _chain(self, draws: int, n_kept: int) -> Chain:
        chain = run_chain(
            self.whitening.target,
            self.rng,
            warm_up=WARM_UP * (1 + self.caution),
            draws=draws,
            n_kept=n_kept,
            target_accept=TARGET_ACCEPTS[self.caution],
        )
        self.steps_left -= chain.steps
        return chain
