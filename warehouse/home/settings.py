"""The choices that a run's results depend on."""

from dataclasses import dataclass

from nmaw.models.settings import DEFAULT_ESS, DEFAULT_SEED, Settings
from nmaw.warehouse.errors import Refusal

DEFAULT_THRESHOLD = 0.10
MEANINGS = {
    "ess": f"Effective sample size for every log odds ratio. Below {DEFAULT_ESS}, results are marked as a draft.",
    "seed": "Seed of the samplers.",
    "inconsistency_threshold": "A network whose design-by-treatment test gives a smaller p-value is not eligible.",
    "networks": "Fit only the networks with these ids. The others keep the fits that they have.",
    "workers": "Processes that fit at once. By default, one for each core.",
    "scheduler": "Address of a Dask scheduler to send the fits to, such as tcp://127.0.0.1:8786.",
}


@dataclass(frozen=True)
class RunSettings:
    ess: int = DEFAULT_ESS
    seed: int = DEFAULT_SEED
    inconsistency_threshold: float = DEFAULT_THRESHOLD

    def __post_init__(self) -> None:
        try:
            Settings(self.ess, self.seed)
        except ValueError as error:
            raise Refusal(str(error)) from error
        if self.seed >= 2**63:
            raise Refusal(f"seed is {self.seed}: give a whole number of at most 18 digits.")
        if not 0 <= self.inconsistency_threshold <= 1:
            raise Refusal(f"The inconsistency threshold is {self.inconsistency_threshold}: give a p-value from 0 to 1.")

    def row(self, source: str) -> dict[str, object]:
        """The row of the `run_settings` table."""
        return {"source": source, **vars(self), "is_draft": self.ess < DEFAULT_ESS}
