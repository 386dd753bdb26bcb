"""The five methods and the settings that a fit is run with."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Method:
    id: str
    title: str
    family: str = "contrast"
    estimand: str = "conditional"
    is_bayesian: bool = True
    has_variance_per_treatment: bool = False
    file: str | None = None


METHODS = {
    method.id: method
    for method in (
        Method("csm1", "Contrast synthesis, Bayesian, vague prior on τ"),
        Method("csm2", "Contrast synthesis, Bayesian, empirical prior on τ²"),
        Method("csm3", "Contrast synthesis, frequentist", is_bayesian=False),
        Method("asm1", "Arm synthesis, one variance", "arm", "averaged"),
        Method("asm2", "Arm synthesis, a variance for each treatment", "arm", "averaged", True, True),
    )
}
PROTOCOL = tuple(METHODS)


def method_rows(methods: Iterable[Method], protocol: Collection[str] = PROTOCOL) -> list[dict[str, object]]:
    """The rows of the table `methods`, the protocol's first."""
    ordered = sorted(methods, key=lambda method: method.id not in protocol)
    return [
        {"method": method.id, "in_protocol": method.id in protocol, "place": place, "version": ""}
        | {name: value for name, value in vars(method).items() if name != "id"}
        for place, method in enumerate(ordered, start=1)
    ]


ARM_METHODS = [method for method in METHODS if method.startswith("asm")]
DEFAULT_ESS = 4000
DEFAULT_SEED = 2017
ESS_RANGE = range(100, 50_001)


@dataclass(frozen=True)
class Settings:
    """Precision, as the bulk ESS of every pairwise log odds ratio, and the random seed."""

    ess: int = DEFAULT_ESS
    seed: int = DEFAULT_SEED

    def __post_init__(self) -> None:
        if self.ess not in ESS_RANGE:
            raise ValueError(f"ess is {self.ess}: give a whole number from {ESS_RANGE[0]} to {ESS_RANGE[-1]}.")
        if self.seed < 0:
            raise ValueError(f"seed is {self.seed}: give a whole number, 0 or more.")
