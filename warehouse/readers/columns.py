"""Choosing among columns that could play the same role, by what they hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.readers.headers import Header, plain
from nmaw.warehouse.readers.sheets import Row
from nmaw.warehouse.readers.spelling import spelling_key


@dataclass(frozen=True)
class ArmColumns:
    treatment: int
    treatment_name: int | None
    events: int
    participants: int


@dataclass(frozen=True)
class Columns:
    study: int | None
    study_name: int | None
    year: int | None
    arms: list[ArmColumns]


def choose_columns(header: Header) -> Columns:
    """Refuse where two columns would give different networks."""
    body = header.body
    arms = [_arm_columns(header, body, slot) for slot in header.slots]
    rows = [row for row in body if row[arms[0].treatment] and row[arms[0].participants]]
    study = _study_column(header, rows)
    name = next((column for column in header.studies if column != study and _holds_words(rows, column)), None)
    return Columns(study, name, header.column("year"), arms)


def _ambiguous(header: Header, role: str, columns: Sequence[int]) -> Refusal:
    are_alike = len({header.row[column] for column in columns}) < len(columns)
    remedy = "Give each column its own name, then choose" if are_alike else "Choose"
    return Refusal(
        f"{header.sheet.place(header.row.number)}: columns {header.titles(columns)} could each be the {role}, "
        f"and they differ. {remedy} one with --{role} COLUMN."
    )


def _holds_words(rows: Sequence[Row], column: int) -> bool:
    return any(character.isalpha() for row in rows for character in row[column])


def _groups(rows: Sequence[Row], column: int) -> list[int]:
    """For each row, the first row with the same value. A blank continues the value above."""
    first: dict[str, int] = {}
    groups: list[int] = []
    for position, row in enumerate(rows):
        value = spelling_key(row[column])
        groups.append(first.setdefault(value, position) if value or not groups else groups[-1])
    return groups


def _refines(finer: Sequence[int], coarser: Sequence[int]) -> bool:
    return all(coarser[first] == group for first, group in zip(finer, coarser, strict=True))


def _is_nmadb(header: Header) -> bool:
    """In nmadb's layout, `id` and `t` are the codes, and whatever stands beside them is a remark."""
    firsts = [columns[0] for columns in [header.studies, *header.slots[0].values()] if columns]
    titles = [plain(cell) for cell in header.row.cells]
    return [titles[column] for column in firsts] == ["id", "t", "r", "n"] and titles.count("t") == 1


def _arm_columns(header: Header, body: Sequence[Row], slot: dict[str, list[int]]) -> ArmColumns:
    chosen = {}
    for role in ("events", "participants"):
        filled = [column for column in slot[role] if any(row[column] for row in body)] or slot[role]
        if len({tuple(row[column] for row in body) for column in filled}) > 1:
            raise _ambiguous(header, role, filled)
        chosen[role] = filled[0]
    rows = [row for row in body if row[chosen["participants"]]]
    treatment, *others = [c for c in slot["treatment"] if any(row[c] for row in rows)] or slot["treatment"]
    others = [column for column in others if all(row[column] for row in rows)]
    if not _is_nmadb(header):
        groups = _groups(rows, treatment)
        if differing := [column for column in others if _groups(rows, column) != groups]:
            raise _ambiguous(header, "treatment", [treatment, *differing])
    name = next((column for column in others if _holds_words(rows, column)), None)
    return ArmColumns(treatment, name, chosen["events"], chosen["participants"])


def _study_column(header: Header, rows: Sequence[Row]) -> int | None:
    groups = {column: _groups(rows, column) for column in header.studies if any(row[column] for row in rows)}
    if not groups:
        return header.studies[0] if header.studies else None
    has_row_per_arm = len(header.slots) == 1
    if has_row_per_arm:
        # A column that gives every arm its own value numbers the rows, not the studies.
        groups = {column: each for column, each in groups.items() if len(set(each)) < len(rows)} or groups
    study, *others = groups
    for other in others:
        # Two trials may share an author and a year. In rows of comparisons, the finer column may only number the rows.
        agrees = _refines(groups[study], groups[other]) if has_row_per_arm else groups[study] == groups[other]
        if not agrees and not _is_nmadb(header):
            raise _ambiguous(header, "study", [study, other])
    return study
