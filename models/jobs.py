"""What identifies one fit. Light to import, so that a run can find its stored fits without loading PyMC."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cache, cached_property
from importlib.resources import files

import numpy as np

from nmaw.models.methods import METHODS, Settings
from nmaw.models.network import Network
from nmaw.models.priors import HeterogeneityPrior, turner_prior
from nmaw.models.records import Record

SHARED_CODE = ("network.py", "ranking.py", "records.py")


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


@cache
def model_version(method: str) -> str:
    """A hash of the code behind a method's numbers, so that no edit leaves an old fit in use."""
    package = files("nmaw.models")
    if method == "csm3":
        own = [package / "outcomes/binary.py", package / "frequentist.py"]
    else:
        own = [package / "priors.py", *sorted((package / "sampler").iterdir(), key=lambda file: file.name)]
    code = [*(package / name for name in SHARED_CODE), *own]
    return _hash(*(file.read_text(encoding="utf-8") for file in code if file.name.endswith(".py")))[:12]


@dataclass(frozen=True)
class FitJob:
    network: Network
    method: str
    settings: Settings = field(default_factory=Settings)
    objectivity: str | None = None
    comparison_type: str | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise ValueError(f"method is {self.method!r}: give one of {', '.join(METHODS)}.")

    @property
    def prior(self) -> HeterogeneityPrior | None:
        return turner_prior(self.objectivity, self.comparison_type) if self.method == "csm2" else None

    @cached_property
    def provenance(self) -> Record:
        """Everything that the fit's numbers depend on."""
        prior = {f"prior_{name}": value for name, value in asdict(self.prior).items()} if self.prior else {}
        return {
            "method": self.method,
            "input_hash": _hash(self.network.treatment_ids, self.network.counts_hash)[:32],
            "model_version": model_version(self.method),
            "ess_target": None if self.method == "csm3" else self.settings.ess,
            "seed": self.settings.seed,
            **prior,
        }

    @property
    def key(self) -> str:
        return _hash(self.provenance)[:32]

    @property
    def cost(self) -> float:
        """Roughly the seconds that the fit takes."""
        if self.method == "csm3":
            return 0.01
        network = self.network
        size = 40 + network.n_arms + network.n_treatments**2 / 2
        difficulty = 1.5 if network.one_sided.any() else 1
        if self.method == "asm2":
            # A treatment whose every arm has 0 or n events gives heavy tails, which need many more draws.
            difficulty *= 1.7 if np.bincount(network.treatment, network.one_sided == 0).all() else 10
        return 3e-3 * size * difficulty * self.settings.ess / 4000

    def random_generator(self) -> np.random.Generator:
        """Its own stream for each fit, so that Monte Carlo errors are independent and workers change nothing."""
        return np.random.default_rng(int(_hash(self.settings.seed, self.method, self.network.counts_hash), 16))

    def record(self, results: Record) -> Record:
        return {**self.provenance, "fitted_at": datetime.now(UTC).replace(tzinfo=None).isoformat(), **results}


def failed_record(job: FitJob, message: str) -> Record:
    return job.record({"status": "failed", "message": message})
