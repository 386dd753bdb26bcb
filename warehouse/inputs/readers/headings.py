"""The headings that stand above a header, each over a block of its columns."""

from itertools import groupby

from nmaw.warehouse.inputs.readers.sheets import Row
from nmaw.warehouse.inputs.readers.titles import plain


def column_headings(above: Row, header: Row) -> dict[int, str]:
    """By column; none unless there are several. Copies of one table, side by side, are numbered if they have none."""
    runs = [list(run) for is_titled, run in groupby(range(len(header.cells)), lambda c: bool(header[c])) if is_titled]
    headings: dict[int, str] = {}
    for run in runs:
        heads = [above[column] for column in run if above[column]]
        # A run's only heading may be centred over it.
        heading = heads[0] if len(heads) == 1 < len(runs) else ""
        for column in run:
            if heading := above[column] or heading:
                headings[column] = heading
    if len(set(headings.values())) > 1:
        return headings
    if len(runs) > 1 and len({tuple(plain(header[column]) for column in run) for run in runs}) == 1:
        return {column: str(number) for number, run in enumerate(runs, start=1) for column in run}
    return {}
