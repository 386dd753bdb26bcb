"""Choosing among columns that could play the same role, by what they hold."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.absence import outcome_choices
from nmaw.warehouse.inputs.readers.blocks import block_choices
from nmaw.warehouse.inputs.readers.contents import (
    SAMPLE,
    groups,
    holds_counts,
    holds_names,
    holds_words,
    refines,
    varies_within,
)
from nmaw.warehouse.inputs.readers.headers import Header
from nmaw.warehouse.inputs.readers.options import NO_COLUMN, ROLES, Unclear, column_choice
from nmaw.warehouse.inputs.readers.sheets import Row
from nmaw.warehouse.inputs.readers.slots import Slot
from nmaw.warehouse.inputs.readers.titles import (
    UNNAMED_ARMS,
    are_partners,
    lists_outcomes,
    may_number_arms,
    names_an_outcome,
    parts,
)


@dataclass(frozen=True)
class ArmColumns:
    treatment: int | None
    treatment_name: int | None
    events: int
    participants: int


@dataclass(frozen=True)
class Columns:
    """`study` is the columns that together name a study. It is empty where the order of the rows does."""

    study: list[int]
    study_name: int | None
    year: int | None
    arms: list[ArmColumns]

    def of_role(self, role: str) -> list[int]:
        found = self.study if role == "study" else [getattr(arm, role) for arm in self.arms]
        return [column for column in found if column is not None]

    @property
    def used(self) -> list[int]:
        return [column for role in ROLES for column in self.of_role(role)]


def choose_columns(header: Header) -> Columns:
    """Ask where two columns would give different networks."""
    arms = [_arm_columns(header, slot) for slot in header.slots]
    first = arms[0]
    rows = [row for row in header.body if row[first.participants] and (first.treatment is None or row[first.treatment])]
    study = [each[0] for each in header.titles.listed("study")] or _study_column(header, rows, first.treatment)
    name = next((column for column in header.studies if column not in study and holds_words(rows, column)), None)
    columns = Columns(study, name, header.column("year"), arms)
    _check_one_role_each(header, columns)
    spare = sorted(header.titles.keys.keys() - {*columns.used, *header.studies, columns.year})
    if "treatment" not in header.titles.named:
        _check_treatments_are_named(header, columns, rows[:SAMPLE], spare)
        _check_sides_follow_numbers(header, columns)
    if "events" not in header.titles.named and names_an_outcome(header.row[first.events]):
        _check_no_other_outcome(header, columns, rows[:SAMPLE], spare)
    return columns


def _ambiguous(header: Header, role: str, columns: Sequence[int]) -> Refusal:
    place = header.titles.place
    if len(blocks := block_choices(header, columns)) > 1:
        return Unclear(f"{place}: {len(blocks)} blocks of columns stand side by side. Choose one with --where:", blocks)
    problem = f"{place}: columns {header.quoted(columns)} could each be the {role}, and they differ."
    if len({header.row[column] for column in columns}) < len(columns):
        return Refusal(f"{problem} Give each column its own name, then choose one with --{role} COLUMN.")
    if slot := next((slot for slot in header.slots[1:] if columns[0] in slot.get(role, ())), None):
        each = ",".join(header.row[other[role][0]] if other is not slot else "{}" for other in header.slots)
        return Refusal(
            f"{problem} Name each arm's column, as in --{role} {each.replace('{}', header.row[columns[0]])}."
        )
    sizes = header.slots[0]["participants"]
    choices = (
        outcome_choices(header.row, columns, sizes if sizes[1:] else ())
        if role == "events"
        else [column_choice(role, header.row[column]) for column in columns]
    )
    return Unclear(f"{problem} Choose one with --{role} COLUMN:", choices)


def is_nmadb(header: Header) -> bool:
    """In nmadb's layout, `id` and `t` are the codes, and whatever stands beside them is a remark."""
    firsts = [columns[0] for columns in [header.studies, *header.slots[0].values()] if columns]
    keys = header.titles.keys
    return [keys[column] for column in firsts] == ["id", "t", "r", "n"] and list(keys.values()).count("t") == 1


def _count_column(header: Header, role: str, columns: list[int]) -> int:
    filled = [column for column in columns if any(row[column] for row in header.body)] or columns
    if any(row[one] != row[other] for one, other in pairwise(filled) for row in header.body):
        raise _ambiguous(header, role, filled)
    return filled[0]


def _arm_columns(header: Header, slot: Slot) -> ArmColumns:
    events = _count_column(header, "events", slot["events"])
    partners = [column for column in slot["participants"] if are_partners(header.row[events], header.row[column])]
    participants = _count_column(header, "participants", partners or slot["participants"])
    if not slot["treatment"]:
        return ArmColumns(None, None, events, participants)
    rows = [row for row in header.body if row[participants]]
    candidates = [column for column in slot["treatment"] if any(row[column] for row in rows)] or slot["treatment"]
    treatment, *others = [c for c in candidates if not _numbers_the_arms(header, rows, c)] or candidates
    others = [column for column in others if all(row[column] for row in rows)]
    differing = [column for column in others if groups(rows, column) != groups(rows, treatment)]
    if differing and not is_nmadb(header):
        raise _ambiguous(header, "treatment", [treatment, *differing])
    name = next((column for column in others if holds_words(rows, column)), None)
    return ArmColumns(treatment, name, events, participants)


def _numbers_the_arms(header: Header, rows: Sequence[Row], column: int) -> bool:
    """Whether a column such as `Arm` has the same values in every study: 1 and 2, or intervention and control."""
    if len(header.slots) > 1 or not may_number_arms(header.row[column]):
        return False
    values = defaultdict(set)
    for study, value in zip(groups(rows[:SAMPLE], header.studies[0]), groups(rows[:SAMPLE], column), strict=True):
        values[study].add(value)
    # The sample may end within a study.
    studies = list(values.values())[: -1 if rows[SAMPLE:] else None]
    return all(fewer <= more for fewer, more in pairwise(sorted(studies, key=len)))


def _study_column(header: Header, rows: Sequence[Row], treatment: int | None) -> list[int]:
    filled = [column for column in header.studies if any(row[column] for row in rows)]
    if len(filled) < 2:
        return filled or header.studies[:1]
    grouped = {column: groups(rows, column) for column in filled}
    has_row_per_arm = len(header.slots) == 1
    if has_row_per_arm:
        # A column that gives every arm its own value numbers the rows, not the studies.
        grouped = {column: each for column, each in grouped.items() if len(set(each)) < len(rows)} or grouped
    study, *others = grouped
    year = header.column("year")
    for other in others if not is_nmadb(header) else ():
        # Two trials may share an author and a year. But the finer column may only number a trial's analyses or rows.
        names = list(zip(grouped[other], (row[year] for row in rows), strict=True))
        if has_row_per_arm:
            agrees = not _has_twins(grouped[study], names, [row[treatment] for row in rows])
        else:
            agrees = len(set(grouped[study])) in (len(set(grouped[other])), len(set(names)))
        if not (agrees and refines(grouped[study], grouped[other])):
            raise _ambiguous(header, "study", [study, other])
    return [study]


def _has_twins(studies: Sequence[int], names: Sequence[object], treatments: Sequence[str]) -> bool:
    """Whether two studies have one name and the same treatments."""
    designs = defaultdict(set)
    for study, treatment in zip(studies, treatments, strict=True):
        designs[study].add(treatment)
    return len({(names[study], frozenset(design)) for study, design in designs.items()}) < len(designs)


def _check_one_role_each(header: Header, columns: Columns) -> None:
    uses = [(role, column) for role in ROLES for column in columns.of_role(role)]
    for (role, column), (other_role, other) in combinations(uses, 2):
        if column == other:
            roles = f"{role} of two arms" if role == other_role else f"{role} and the {other_role}"
            raise Refusal(
                f"{header.titles.place}: column {header.quoted([column])} cannot be both the {roles}. "
                f"Name another with --{other_role} COLUMN."
            )


def _varies_within_studies(columns: Columns, rows: Sequence[Row], column: int) -> bool:
    return len(columns.arms) > 1 or varies_within(rows, columns.study[0], column)


def _check_treatments_are_named(header: Header, columns: Columns, rows: Sequence[Row], spare: Sequence[int]) -> None:
    """Arms that are only told apart as first and second would make two treatments of a whole network."""
    treatments = [arm.treatment for arm in columns.arms]
    if None not in treatments and not _numbers_the_arms(header, rows, columns.of_role("treatment")[0]):
        return
    named = [column for column in spare if holds_names(rows, column) and not lists_outcomes(header.row[column])]
    rivals = [column for column in named if _varies_within_studies(columns, rows, column)]
    if rivals and len(treatments) == 1:
        raise _ambiguous(header, "treatment", [*columns.of_role("treatment"), *rivals])
    if rivals:
        known = [NO_COLUMN if column is None else header.row[column] for column in treatments]
        unnamed = [arm for arm, column in enumerate(treatments) if column is None]
        choices = []
        for chosen in combinations(rivals[:6], len(unnamed)):
            names = dict(enumerate(known)) | {arm: header.row[c] for arm, c in zip(unnamed, chosen, strict=True)}
            choices.append(column_choice("treatment", *names.values()))
        called = " and ".join(UNNAMED_ARMS[arm] for arm in unnamed)
        choices.append(
            column_choice("treatment", *known)._replace(meaning=f"If all studies share the {called} treatment:")
        )
        raise Unclear(f"{header.titles.place}: no column is recognised as the {called} treatment. Choose:", choices)


def _check_sides_follow_numbers(header: Header, columns: Columns) -> None:
    """`t1` is the experimental treatment only if the experimental counts come first too."""
    treatments, events = columns.of_role("treatment"), columns.of_role("events")
    if len(treatments) != 2 or events[0] < events[1]:
        return
    is_numbered = [any(part.is_numbered for part in parts(header.row[each[0]])) for each in (treatments, events)]
    if is_numbered == [True, False]:
        titles = [header.row[column] for column in treatments]
        raise Unclear(
            f"{header.titles.place}: either of {header.quoted(treatments)} could go with {header.quoted(events[:1])}. "
            "Name that one first:",
            [column_choice("treatment", *titles), column_choice("treatment", *reversed(titles))],
        )


def _check_no_other_outcome(header: Header, columns: Columns, rows: Sequence[Row], spare: Sequence[int]) -> None:
    first = columns.arms[0]
    rivals = [
        column
        for column in spare
        if (len(columns.arms) == 1 or any(part.arm == 1 for part in parts(header.row[column])[:1]))
        and holds_counts(rows, column, [first.participants])
        and _varies_within_studies(columns, rows, column)
        and column not in header.slots[0]["treatment"]
    ]
    if rivals:
        # `n` beside `N` may count those who were analysed.
        slots = [header.slots[0] | {"participants": [first.participants]}, *header.slots[1:]]
        raise _ambiguous(replace(header, slots=slots), "events", sorted([first.events, *rivals]))
