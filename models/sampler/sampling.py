"""Sample one model on one network to a precision, and then stop."""

from abc import ABC, abstractmethod
from math import ceil
from typing import NamedTuple

import numpy as np

from nmaw.models.network import Floats
from nmaw.models.sampler.posterior import Posterior
from nmaw.models.sampler.precision import excess_divergences, shortfalls
from nmaw.models.settings import DEFAULT_ESS

CHAINS = 3
# Divergences move a fit along these, to shorter steps and a longer pilot and warm-up.
TARGET_ACCEPTS = (0.8, 0.93, 0.98, 0.995)
FIRST_DRAWS_PER_ESS = 0.85  # Whitened, NUTS usually gives more than one effective draw a draw.
# The budget of one fit, per unit of ESS asked for. It is counted, not timed, so that results do not depend on load.
DRAWS_PER_ESS = 100
STEPS_PER_ESS = 5000
MARGIN = 1.12  # On an extension, so that one is usually enough.
GREATEST_GROWTH = 3.0


class Chain(NamedTuple):
    draws: Floats  # A row per draw.
    divergences: int
    steps: int  # Gradient evaluations, warm-up included.


class Sampler(ABC):
    def __init__(self, ess: int, rng: np.random.Generator) -> None:
        self.ess, self.rng = ess, rng
        self.longest_chain = DRAWS_PER_ESS * max(ess, DEFAULT_ESS) // CHAINS
        self.steps_left = STEPS_PER_ESS * max(ess, DEFAULT_ESS)
        self.caution = 0  # An index into TARGET_ACCEPTS.

    def adapt(self) -> None:  # noqa: B027
        """Get ready for a start, or for a new start."""

    @abstractmethod
    def chain(self, length: int) -> Chain:
        """A new chain, with its own warm-up."""

    @abstractmethod
    def posterior(self, draws: Floats, divergences: int) -> Posterior:
        """From the chains' draws, with the axes quantity, chain, draw."""

    def sample(self) -> Posterior:
        """Extend the chains until they are precise. A few divergences make the extension safer; many, a new start."""
        posterior = self._started()
        while self.steps_left > 0 and posterior.length < self.longest_chain:
            excess = excess_divergences(posterior)
            if excess > 1 and not self.grow_cautious():
                break
            if excess > GREATEST_GROWTH:
                posterior = self._started()
                continue
            growth = max([excess, *shortfalls(posterior, self.ess).values()])
            if growth <= 1:
                break
            length = ceil(posterior.length * min(GREATEST_GROWTH, MARGIN * growth))
            posterior = self._extended(min(length, self.longest_chain) - posterior.length)
        return posterior

    def grow_cautious(self) -> bool:
        can = self.caution + 1 < len(TARGET_ACCEPTS)
        self.caution += can
        return can

    def _started(self) -> Posterior:
        self.adapt()
        self._draws: list[Floats] = []
        self._divergences = 0
        return self._extended(max(100, ceil(FIRST_DRAWS_PER_ESS * self.ess / CHAINS)))

    def _extended(self, length: int) -> Posterior:
        chains = [self.chain(length) for _ in range(CHAINS)]
        self.steps_left -= sum(chain.steps for chain in chains)
        self._divergences += sum(chain.divergences for chain in chains)
        self._draws.append(np.stack([chain.draws.T for chain in chains], axis=1))
        return self.posterior(np.ascontiguousarray(np.concatenate(self._draws, axis=2)), self._divergences)
