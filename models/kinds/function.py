"""What the kinds share that call a user's function on a network's arms."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import Any

from nmaw.models.kinds.base import FaultyMethod, Method
from nmaw.models.network import Network


@dataclass(frozen=True)
class FunctionOfArms(Method):
    function: Callable[[Any], Any]
    _: KW_ONLY
    family: str = "contrast"
    estimand: str = "conditional"

    def __post_init__(self) -> None:
        super().__post_init__()
        if not callable(self.function):
            raise FaultyMethod(f"function is {self.function!r}: give a function that takes the arms.")

    def call(self, network: Network, expected: type, name: str) -> Any:
        """The function's result, which must be of the type that users know by this name."""
        import pandas as pd

        arms = {
            "study": network.study,
            "treatment": pd.Categorical.from_codes(network.treatment, pd.Index(network.treatment_ids)),
            "events": network.events.astype(int),
            "participants": network.participants.astype(int),
        }
        result = self.function(pd.DataFrame(arms).copy())
        if not isinstance(result, expected):
            raise FaultyMethod(f"The function returned a {type(result).__name__}: return a {name}.")
        return result


def positions(network: Network, labels: Iterable[object], name: str) -> list[int]:
    """Where each of the network's treatments is among the labels."""
    given = [str(label) for label in labels]
    surplus = Counter(given) - Counter(network.treatment_ids)
    missing = [id_ for id_ in network.treatment_ids if id_ not in given]
    if missing or surplus:
        fault = f"lacks the treatment {missing[0]!r}" if missing else f"has {min(surplus)!r} once too often"
        raise FaultyMethod(f"{name} {fault}: label it with each treatment once, the reference included.")
    return [given.index(id_) for id_ in network.treatment_ids]
