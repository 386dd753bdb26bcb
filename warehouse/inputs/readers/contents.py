"""What a column holds, whatever its title."""

from collections.abc import Sequence

from nmaw.warehouse.inputs.readers.counts import parse_count
from nmaw.warehouse.inputs.readers.marks import is_unreported
from nmaw.warehouse.inputs.readers.sheets import Row
from nmaw.warehouse.inputs.readers.spelling import spelling_key

# Enough rows to judge a column by.
SAMPLE = 500


def holds_words(rows: Sequence[Row], column: int) -> bool:
    return any(character.isalpha() for row in rows for character in row[column])


def numbers(rows: Sequence[Row], column: int) -> dict[int, float]:
    """By row number. Empty if the column has more text than numbers."""
    cells = {row.number: row[column] for row in rows[:SAMPLE] if not is_unreported(row[column])}
    found = {at: value for at, cell in cells.items() if (value := parse_count(cell, ".")) is not None}
    return found if 2 * len(found) > len(cells) else {}


def holds_names(rows: Sequence[Row], column: int) -> bool:
    return holds_words(rows[:SAMPLE], column) and not numbers(rows, column) and len(set(groups(rows, column))) > 1


def holds_counts(rows: Sequence[Row], column: int, participants: Sequence[int] = ()) -> bool:
    """Whole numbers, not all 0, and within one of the columns of participants, if any are given."""
    found = numbers(rows, column)
    if not any(found.values()) or not all(value >= 0 and value.is_integer() for value in found.values()):
        return False
    limits = [numbers(rows, other) for other in participants]
    return not limits or any(all(value <= limit.get(at, value) for at, value in found.items()) for limit in limits)


def groups(rows: Sequence[Row], column: int) -> list[int]:
    """For each row, the first row with the same value. A blank continues the value above."""
    first: dict[str, int] = {}
    found: list[int] = []
    for position, row in enumerate(rows):
        value = spelling_key(row[column])
        found.append(first.setdefault(value, position) if value or not found else found[-1])
    return found


def refines(finer: Sequence[int], coarser: Sequence[int]) -> bool:
    return all(coarser[first] == group for first, group in zip(finer, coarser, strict=True))


def varies_within(rows: Sequence[Row], study: int, column: int) -> bool:
    return not refines(groups(rows, study), groups(rows, column))
