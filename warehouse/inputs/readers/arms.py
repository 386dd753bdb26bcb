"""What the reader makes of one network's file."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass
class Arm:
    """An arm's cells as text, blank where the file is, and its counts once they are parsed."""

    row: int
    study: str
    study_name: str
    year: str
    treatment: str = ""
    treatment_name: str = ""
    events_text: str = ""
    participants_text: str = ""
    events: float | None = None
    participants: float | None = None

    @property
    def counts(self) -> tuple[str, float | None, float | None]:
        return self.treatment, self.events, self.participants

    @property
    def is_blank(self) -> bool:
        return not (self.study or self.treatment or self.events_text or self.participants_text)


def by_study(arms: Iterable[Arm]) -> dict[str, list[Arm]]:
    """Each study's arms, a blank study continuing the one above."""
    studies: dict[str, list[Arm]] = {}
    study = ""
    for arm in arms:
        if not arm.is_blank:
            study = arm.study or study
            studies.setdefault(study, []).append(arm)
    return studies


def without(arms: Iterable[Arm], dropped: Container[int]) -> list[Arm]:
    """Drop the arms with these ids. One that names a study hands it on to the arm that continues it."""
    kept = []
    carrier = None
    for arm in arms:
        if id(arm) in dropped:
            carrier = arm if arm.study else carrier
            continue
        if carrier and not arm.is_blank:
            if not arm.study:
                arm.study, arm.study_name = carrier.study, arm.study_name or carrier.study_name
            carrier = None
        kept.append(arm)
    return kept


class Note(NamedTuple):
    kind: str
    row: int | None
    detail: str


@dataclass
class Reading:
    """`sheet` is set where the workbook has several. `understood` says which layout and columns were taken."""

    file: str | None
    sheet: str | None = None
    understood: str = ""
    arms: list[Arm] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
