"""A Bayesian model whose structure the whitened sampler knows, so that it is sampled at full speed."""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from nmaw.models.jobs import FitJob
from nmaw.models.kinds.base import Fitted, Method
from nmaw.models.network import Floats, Network
from nmaw.models.priors import vague_effect_sd
from nmaw.models.sampler.data import Data, Structure
from nmaw.models.versions import code_version, hash_of


class Variance(NamedTuple):
    """A variance parameter, and the range that its prior gives it."""

    name: str
    low: float
    high: float
    treatment_id: str | None = None


@dataclass(frozen=True)
class WhitenedModel(Method):
    structure: ClassVar[Structure]
    link = "logit"
    has_risks = False  # Whether `log_odds` are those of absolute risks.
    is_bayesian = True

    def variances(self, network: Network) -> list[Variance]:
        """In the order that the structure gives."""
        raise NotImplementedError

    def declare(self, data: Data) -> None:
        """State the model in PyMC, plain and centred: variance parameters, effects, then a predictor for each arm."""
        raise NotImplementedError

    def effect_sd(self, network: Network) -> float:
        """The SD of the vague normal priors."""
        return vague_effect_sd(network)

    def log_odds(self, variances: Floats, effects: Floats) -> Floats:
        """Each treatment's, from draws of the parameters."""
        return effects

    def data(self, job: FitJob) -> Data:
        return Data.of(job.network, self.effect_sd(job.network), self.prior_used(job))

    @property
    def density_version(self) -> str:
        """Names the machine code. Models that differ only in title and id share it."""
        return hash_of(code_version(type(self).__module__), repr(replace(self, title="-", id="-")))[:16]

    def prepare(self) -> None:
        from nmaw.models.sampler import callbacks, summary, whitened  # noqa: F401

        callbacks.density(self)
        callbacks.callbacks()

    def fit(self, job: FitJob) -> Fitted:
        from nmaw.models.sampler.summary import fitted
        from nmaw.models.sampler.whitened import WhitenedSampler

        return fitted(WhitenedSampler(job.network, self, self.data(job), job.settings.ess, job.random_generator()))
