"""Why no row is a header, and which columns could make one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.contents import holds_counts, holds_names, numbers, varies_within
from nmaw.warehouse.inputs.readers.options import COLUMN_FIELDS, ROLES, Choice, Options, Unclear, column_choice
from nmaw.warehouse.inputs.readers.sheets import Row, Sheet
from nmaw.warehouse.inputs.readers.slots import ARM_ROLES, Titles
from nmaw.warehouse.inputs.readers.titles import are_partners, parts, plain

_LISTED = 40


@dataclass(frozen=True)
class NearHeader:
    sheet: Sheet
    titles: Titles

    @cached_property
    def is_wide(self) -> bool:
        if {1, 2} <= self.titles.by_arm("treatment").keys():
            return True
        # Beside a column of treatments, numbered counts are outcomes.
        has_two = {1, 2} <= self.titles.by_arm("participants").keys()
        return has_two and not self.titles.candidates("treatment", loosely=True)

    @cached_property
    def found(self) -> dict[str, list[int]]:
        """The columns of each role that has any."""
        found = {role: self.titles.candidates(role, loosely=True) for role in ROLES}
        for role in ARM_ROLES if self.is_wide else ():
            by_arm = self.titles.by_arm(role)
            found[role] = [column for each in by_arm.values() for column in each] if 2 in by_arm else []
        return {role: columns for role, columns in found.items() if columns}

    @property
    def missing(self) -> list[str]:
        needed = [role for role in ROLES if not self.is_wide or role in ("events", "participants", *self.titles.named)]
        return [role for role in needed if role not in self.found] or list(ARM_ROLES)

    @cached_property
    def rows(self) -> list[Row]:
        return [row for row in self.sheet.head if row.number > self.titles.row.number]

    @cached_property
    def spare(self) -> list[int]:
        return sorted(self.titles.keys.keys() - {column for each in self.found.values() for column in each})

    @cached_property
    def choices(self) -> list[Choice]:
        """For one missing role, each column that holds what it needs."""
        role = "events" if "events" in self.missing else self.missing[0]
        row, sizes = self.titles.row, self.found.get("participants", [])
        if role in ("study", "treatment"):
            columns = [column for column in self.spare if holds_names(self.rows, column)]
        else:
            columns = [c for c in self.spare if holds_counts(self.rows, c, sizes if role == "events" else ())]
        if self.is_wide and role != "study":
            columns = [column for column in columns if any(part.arm == 1 for part in parts(row[column])[:1])]
        if role != "events":
            return [column_choice(role, row[column]) for column in columns]
        if "study" in self.found and not self.is_wide:
            columns = [column for column in columns if varies_within(self.rows, self.found["study"][0], column)]
        choices = outcome_choices(row, columns, sizes if len(sizes) > 1 else () if sizes else self.spare)
        return [choice for choice in choices if choice.settings[1:] and not sizes] or choices


def outcome_choices(header: Row, events: Sequence[int], sizes: Sequence[int]) -> list[Choice]:
    """Each column of events, with its own among the columns of participants, if it has one."""
    partners = {
        column: next(
            (other for other in sizes if other != column and are_partners(header[column], header[other])), None
        )
        for column in events
    }
    return [
        Choice(
            "To name the events:",
            [(COLUMN_FIELDS["events"], header[column])]
            + ([] if partner is None else [(COLUMN_FIELDS["participants"], header[partner])]),
            header[column],
        )
        for column, partner in partners.items()
        if column not in partners.values()
    ]


def explain_absence(sheets: Sequence[Sheet], options: Options) -> Refusal:
    """Say what the row that comes nearest to a header lacks."""
    nearest = sorted(filter(None, (_nearest(sheet, options) for sheet in sheets)), key=_nearness, reverse=True)
    if not nearest:
        return Refusal(
            f"{sheets[0].file}: it is empty. Enter a header (study, treatment, events, participants) and the arms."
        )
    if sheets[0].delimiter:
        # Splitting at spaces would make a header of any sentence.
        nearest = [each for each in nearest if each.sheet.delimiter != " " or len(each.found) > 2][:1] or nearest[:1]
    with_counts = [each for each in nearest if "events" in each.found or each.choices]
    best = (with_counts or nearest)[0]
    titles = [cell if len(cell) <= 60 else f"{cell[:60]}…" for cell in best.titles.row.cells if cell]
    listed = ", ".join(titles[:_LISTED]) + (f" and {len(titles) - _LISTED} more" if titles[_LISTED:] else "")
    if named := [role for role in best.missing if role in options.columns and role not in best.found]:
        problem = f"{_fault_of_name(best, named[0])} The columns are: {listed}."
    else:
        flags = " and ".join(f"--{role} COLUMN" for role in best.missing)
        problem = f"no column is recognised as {' or '.join(best.missing)}. Name with {flags} from: {listed}."
        if "treatment" in best.missing and "events" in best.missing:
            problem += " If a row holds two arms, name the columns of both, as in --events A,B."
        has_counts = with_counts[1:] or any(choice.settings[1:] for choice in best.choices)
        if "events" in best.missing and not has_counts:
            problem += _other_data(best)
    choices = [
        choice._replace(settings=[("sheet", name), *choice.settings]) if (name := each.sheet.shown_name) else choice
        for each in nearest
        if "treatment" in each.found or each is best
        for choice in each.choices
    ]
    return Unclear(f"{best.titles.place}: {problem}", choices)


def _nearest(sheet: Sheet, options: Options) -> NearHeader | None:
    rows = [row for row in sheet.head if any(row.cells)]
    near = [NearHeader(sheet, Titles(sheet.place(row.number), row, options.columns)) for row in rows]
    return max(near, key=_nearness, default=None)


def _nearness(near: NearHeader) -> tuple[int, int]:
    return len(near.found), len(near.titles.keys)


def _fault_of_name(near: NearHeader, role: str) -> str:
    name = near.titles.named[role]
    unknown = [each.strip() for each in name.split(",") if not near.titles.called(each)]
    is_stem = any("".join(part.rest) == plain(name) for cell in near.titles.row.cells for part in parts(cell))
    if unknown and not is_stem and not near.titles.called(name):
        return f'there is no column "{unknown[0]}".'
    if near.is_wide:
        return (
            f'a row holds several arms, and "{name}" does not give the {role} of each. '
            "Name the first arm's column, or each arm's with commas between."
        )
    return f'a row seems to hold one arm, so the {role} must be one column, not "{name}".'


def _other_data(near: NearHeader) -> str:
    columns = [c for c in near.spare if not all(value.is_integer() for value in numbers(near.rows, c).values())]
    if not columns:
        return ""
    return (
        f' The decimals in "{near.titles.row[columns[0]]}" may be contrast-level data or a continuous outcome. '
        "The methods cannot use those: they need each arm's events and participants."
    )
