"""The rows under a header that are data, and the headings that divide them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.arms import Note
from nmaw.warehouse.inputs.readers.blocks import heading_condition
from nmaw.warehouse.inputs.readers.columns import Columns
from nmaw.warehouse.inputs.readers.counts import parse_count
from nmaw.warehouse.inputs.readers.headers import Header
from nmaw.warehouse.inputs.readers.marks import TOTAL, code
from nmaw.warehouse.inputs.readers.sheets import Row, fault_in
from nmaw.warehouse.inputs.readers.titles import plain

# Stands for a column that holds the heading above each row.
SECTION = -1


@dataclass
class Table:
    header: Header
    columns: Columns
    rows: list[Row] = field(default_factory=list)
    sections: dict[int, str] = field(default_factory=dict)  # By row number; only where there are several.
    has_named_sections: bool = False
    notes: list[Note] = field(default_factory=list)

    @property
    def spare_columns(self) -> list[int]:
        return [*([SECTION] if self.sections else []), *sorted(self.header.titles.keys.keys() - set(self.columns.used))]

    def place(self, row: int | None = None) -> str:
        return self.header.sheet.place(row)

    def title(self, column: int) -> str:
        return heading_condition(self.header, "")[:-1] if column == SECTION else self.header.row[column]

    def is_margin(self, column: int) -> bool:
        """Whether the column is mostly blank, and a gap parts it from the data."""
        beyond = range(max(self.columns.used) + 1, column)
        is_apart = any(not self.header.row[between] for between in beyond)
        return is_apart and 2 * sum(bool(row[column]) for row in self.rows) < len(self.rows)

    def skip(self, row: Row, what: str) -> None:
        self.notes.append(Note("row_skipped", row.number, f"{self.place(row.number)}: {what} was skipped."))

    def values(self, column: int) -> dict[int, str]:
        """By row number, with merged cells filled down.

        Where a column starts blank, or has a value twice running, its cells are not merged across studies: a blank
        then continues the row above only within a study.
        """
        if column == SECTION:
            return self.sections
        used, study = self.columns.used, next(iter(self.columns.study), None)
        rows = [row for row in self.rows if row[column] or any(row[other] for other in used)]
        cells = [code(row[column]) for row in rows]
        is_merged = bool(cells and cells[0]) and not any(a and a == b for a, b in pairwise(cells))
        values, value, current = {}, "", ""
        for row, cell in zip(rows, cells, strict=True):
            is_new_study = study is None or row[study] not in ("", current)
            current = row[study] or current
            values[row.number] = value = cell or (value if is_merged or not is_new_study else "")
        return values


def read_table(header: Header, columns: Columns) -> Table:
    """Without comments, headings and repeats of the header."""
    table = Table(header, columns)
    body = _aligned(header)
    filled = [row for row in body if any(row.cells)]
    repeats = {row.number for row in filled if _is_repeated_header(row, header, columns)}
    headings = _headings(table, filled, repeats)
    comments = _comments(columns, filled) - headings.keys()
    section, n_tables = _lone_cell(header.above) or "1", 1
    for row in body:
        if row.number in headings:
            section = headings[row.number]
            table.skip(row, f'the heading "{section[:60]}"')
        elif row.number in repeats:
            n_tables += 1
            section = section if headings else str(n_tables)
            table.skip(row, "a repeat of the header")
        elif row.number in comments:
            table.skip(row, f'the comment "{" ".join(filter(None, row.cells))[:60]}"')
        else:
            table.rows.append(row)
            table.sections[row.number] = section
    if len({table.sections[row.number] for row in filled if row.number in table.sections}) < 2:
        table.sections = {}
    table.has_named_sections = bool(headings and table.sections)
    return table


def _lone_cell(row: Row) -> str:
    cells = list(filter(None, row.cells))
    return cells[0] if len(cells) == 1 and not cells[0].isdecimal() else ""


def _headings(table: Table, rows: Sequence[Row], repeats: set[int]) -> dict[int, str]:
    """Words alone in a row are a heading if the header follows, or if the table starts with such a row.

    Otherwise they are a study: one that reports nothing, or whose arms follow.
    """
    study = next(iter(table.columns.study), None)
    labels = [*table.columns.study, *table.columns.of_role("treatment")]
    found = {}
    for row, below in pairwise(rows):
        is_divided = row is rows[0] or rows[0].number in found
        is_placed = below.number in repeats or (is_divided and below[study] and any(row[column] for column in labels))
        if is_placed and (heading := _lone_cell(row)) and not heading.startswith("#"):
            found[row.number] = heading
    return found


def _is_repeated_header(row: Row, header: Header, columns: Columns) -> bool:
    first = columns.arms[0]
    return all(row[c] and row[c].casefold() == header.row[c].casefold() for c in (first.events, first.participants))


def _comments(columns: Columns, rows: Sequence[Row]) -> set[int]:
    """A row that starts with # is commented out, unless that is how its study is numbered, or a cell's error."""
    marked = [row for row in rows if row[0].startswith("#") and not fault_in(row[0])]
    if marked and 0 in columns.study:
        # Beside a study "2 Berg", "#1 Adams" is one that was taken out.
        numbered = r"#\d+" if any(row[0][:1].isdecimal() for row in rows) else r"#\d.*"
        marked = [row for row in marked if not (re.fullmatch(numbered, row[0]) and any(row.cells[1:]))]
    return {row.number for row in marked}


def without_footer(table: Table, rows: list[Row]) -> list[Row]:
    """Without the totals and remarks at the end."""
    used = table.columns.used
    while rows:
        row = rows[-1]
        filled = [column for column in used if row[column] or fault_in(row[column])]
        is_apart = len(rows) > 1 and not any(rows[-2][column] for column in used)
        remark = row[filled[0]] if len(filled) == 1 else ""
        if _ends_with_totals(rows, table.columns):
            table.skip(row, "a row of totals")
        elif (
            remark
            and not remark.isdecimal()
            and (filled[0] in table.columns.study or is_apart or remark.upper() == "END")
        ):
            table.skip(row, f'the remark "{remark[:60]}"')
        elif filled:
            break
        rows.pop()
    return rows


def _ends_with_totals(rows: list[Row], columns: Columns) -> bool:
    """Whether the last row is called a total, and has no treatment or the sum of the participants above."""
    last, first_arm = rows[-1], columns.arms[0]
    if not any(TOTAL.fullmatch(plain(cell)) for cell in last.cells):
        return False
    *above, total = (parse_count(row[first_arm.participants], ".") or 0 for row in rows)
    return not last[first_arm.treatment] or (len(above) > 1 and total == sum(above))


def _aligned(header: Header) -> list[Row]:
    """A text file's rows, checked to have no cell beyond the header, which would shift the others."""
    rows = header.body
    if header.sheet.delimiter is None:
        return rows
    width = len(header.row.cells)
    full = [row for row in rows if any(row.cells)]
    # R's write.table numbers the rows and gives that column no name.
    if full and all(len(row.cells) == width + 1 and row[0] == str(at) for at, row in enumerate(full, start=1)):
        return [Row(row.number, row.cells[1:]) for row in rows]
    for row in full:
        is_commented = any(cell.startswith("#") for cell in row.cells[: width + 1])
        if any(row.cells[width:]) and not is_commented and any(cell.isdecimal() for cell in row.cells):
            raise Refusal(
                f"{header.sheet.place(row.number)}: the row has {len(row.cells)} cells and the header {width}. "
                f'Put quotation marks around any name or number that holds "{header.sheet.delimiter}".'
            )
    return rows
