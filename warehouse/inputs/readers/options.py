"""How a file is to be read, and the question that the reader asks when it cannot tell.

A setting is a field of the labels file with its value. Each is also an option of `nmaw add`.
"""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from nmaw.warehouse.errors import Refusal

ROLES = ("study", "treatment", "events", "participants")
COLUMN_FIELDS = {role: f"{role}_column" for role in ROLES}
SWITCHES = ("sum_doses", "round_counts")
FIELDS = ("sheet", *COLUMN_FIELDS.values(), "where", *SWITCHES)
ANY_VALUE = "*"
NO_COLUMN = "none"
MOST_CHOICES = 30

Setting = tuple[str, str]


@dataclass(frozen=True)
class Options:
    """`is_published` is for a catalogue's workbook: one finished analysis, so nothing is asked about its rows."""

    sheet: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    where: Sequence[str] = ()
    sum_doses: bool = False
    round_counts: bool = False
    is_published: bool = False

    @classmethod
    def of(cls, settings: Sequence[Setting], is_published: bool = False) -> "Options":
        last = dict(settings)
        columns = {role: last[name] for role, name in COLUMN_FIELDS.items() if name in last}
        where = [value for name, value in settings if name == "where"]
        sum_doses, round_counts = (last.get(name) == "true" for name in SWITCHES)
        return cls(last.get("sheet"), columns, where, sum_doses, round_counts, is_published)


class Choice(NamedTuple):
    """`meaning` is shown as a comment among commands, so it holds none of the user's text."""

    meaning: str
    settings: Sequence[Setting]
    outcome: str = ""  # Set where each choice is a network of its own.


def column_choice(role: str, *titles: str) -> Choice:
    return Choice(f"To name the {role}:", [(COLUMN_FIELDS[role], ",".join(titles))])


class Unclear(Refusal):
    """A file that can be read in several ways. Each interface words the choices as its users give them."""

    def __init__(self, problem: str, choices: Sequence[Choice] = ()) -> None:
        self.problem, self.choices = problem, choices
        super().__init__(self.worded(lambda choice: as_flags(choice.settings)))

    def worded(self, wording: Callable[[Choice], str]) -> str:
        lines = []
        for meaning, choices in groupby(self.choices[:MOST_CHOICES], key=lambda choice: choice.meaning):
            lines += [f"  # {meaning}", *(f"  {wording(choice)}" for choice in choices)]
        more = len(self.choices) - MOST_CHOICES
        return "\n".join([self.problem, *lines, *([f"  # And {more} more like these."] if more > 0 else [])])


def option_name(name: str) -> str:
    return name.removesuffix("_column")


def as_flags(settings: Iterable[Setting]) -> str:
    """Quoted for a shell."""
    words = []
    for name, value in settings:
        flag = f"--{option_name(name).replace('_', '-')}"
        words += (
            [flag] if name in (*SWITCHES, "replace") else [f"{flag}={value}"] if value[:1] == "-" else [flag, value]
        )
    return shlex.join(words)


def amended(settings: Sequence[Setting], changes: Sequence[Setting]) -> list[Setting]:
    """A change replaces its field's setting or, for `where`, the conditions on its column."""

    def subject(name: str, value: str) -> Setting:
        return name, value.partition("=")[0].strip().casefold() if name == "where" else ""

    changed = {subject(*change) for change in changes}
    return [*(setting for setting in settings if subject(*setting) not in changed), *changes]
