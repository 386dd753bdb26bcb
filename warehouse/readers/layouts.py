"""Arms from rows that each hold an arm, a study or a comparison."""

import re

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.readers.arms import Arm, Note
from nmaw.warehouse.readers.columns import Columns
from nmaw.warehouse.readers.counts import parse_count
from nmaw.warehouse.readers.headers import Header, plain
from nmaw.warehouse.readers.sheets import Row, Sheet

# What R, Stata, pandas and spreadsheets write in an empty cell.
_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".", "-", "–", "—"}
_CELL_ERROR = re.compile(r"#(DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)")
TOTAL = re.compile(r"(grand)?(total|sum|overall|all)s?")


def _code(text: str) -> str:
    """pandas writes the code 1 as 1.0 in a column that has a blank."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)


def read_arms(header: Header, columns: Columns) -> tuple[list[Arm], list[Note]]:
    """Every arm in the table's rows, blank ones included."""
    rows, notes = _table_rows(header, columns)
    arm_count = header.column("na") if len(columns.arms) > 1 else None
    if columns.study is None and arm_count is None and "[" not in header.row[columns.arms[0].treatment]:
        raise Refusal(
            f"{header.sheet.place(header.row.number)}: no column is recognised as the study, so the rows of a "
            "multi-arm study cannot be told from separate studies. Add one, or name it with --study COLUMN."
        )
    arms: list[Arm] = []
    n_studies = 0
    for row in rows:
        study = "" if row[columns.study] in _MISSING else _code(row[columns.study])
        year = _code(row[columns.year]) if re.match(r"\d{4}", row[columns.year]) else ""
        shared = (row.number, study, _study_name(row, columns, year), year)
        found = [
            Arm(*shared, _code(row[c.treatment]), row[c.treatment_name], row[c.events], row[c.participants])
            for c in columns.arms
        ]
        if len(columns.arms) == 1:
            found = [arm for arm in found if {arm.treatment, arm.events_text, arm.participants_text} - _MISSING]
        else:
            found = _filled_slots(header.sheet, found, row[arm_count])
        if found and columns.study is None:
            n_studies += 1
            for arm in found:
                arm.study = str(n_studies)
        arms += found or [Arm(*shared)]
    # Among names, NA may be a treatment. Among numeric codes it is a blank.
    are_coded = all(arm.treatment.isdecimal() for arm in arms if arm.treatment not in _MISSING)
    for arm in arms:
        if arm.treatment in _MISSING and (are_coded or arm.treatment != "NA"):
            arm.treatment = ""
    return arms, notes


def _study_name(row: Row, columns: Columns, year: str) -> str:
    if columns.study is None:
        # WinBUGS data name each study in a comment at the end of its row.
        return " ".join(row.cells).partition("#")[2].strip()
    name = row[columns.study_name]
    return f"{name} {year}" if name and year and not re.search(r"\d{4}", name) else name


def _filled_slots(sheet: Sheet, slots: list[Arm], stated: str) -> list[Arm]:
    # WinBUGS wants a number in every cell of `n`, so people pad unused arms with 0 or 1.
    filled = [
        arm
        for arm in slots
        if {arm.treatment, arm.events_text, arm.participants_text} - _MISSING - {"0"}
        and not (arm.treatment in _MISSING and arm.events_text in _MISSING and arm.participants_text == "1")
    ]
    if (stated := _code(stated)).isdecimal():
        filled = [arm for at, arm in enumerate(filled) if at < int(stated) or arm.events_text not in _MISSING]
        if len(filled) != int(stated):
            raise Refusal(
                f"{sheet.place(slots[0].row)}: the number of arms is given as {stated}, but the row holds "
                f"{len(filled)}. Correct one or the other."
            )
    return filled


def _table_rows(header: Header, columns: Columns) -> tuple[list[Row], list[Note]]:
    """The rows under the header, without comments, repeats of the header, and the totals and remarks at the end."""
    sheet = header.sheet
    counts = [column for arm in columns.arms for column in (arm.events, arm.participants)]
    labels = [columns.study, *(arm.treatment for arm in columns.arms)]
    notes = []

    def skip(row: Row, what: str) -> None:
        notes.append(Note("row_skipped", row.number, f"{sheet.place(row.number)}: {what} was skipped."))

    rows = []
    for row in _aligned(header):
        if is_repeated_header(row, header):
            skip(row, "a repeat of the header")
        elif _is_comment(row, columns):
            skip(row, "a comment")
        elif errors := [row[column] for column in labels if _CELL_ERROR.fullmatch(row[column])]:
            raise Refusal(f"{sheet.place(row.number)}: {errors[0]} is a spreadsheet's error. Enter the cell's value.")
        else:
            rows.append(row)
    while rows:
        row = rows[-1]
        filled = [column for column in {*labels, *counts} if row[column]]
        is_apart = len(rows) > 1 and not any(rows[-2][column] for column in [*labels, *counts])
        is_remark = len(filled) == 1 and (filled[0] == columns.study or is_apart or row[filled[0]].upper() == "END")
        if _ends_with_totals(rows, columns):
            skip(row, "a row of totals")
        elif is_remark and not row[filled[0]].isdecimal():
            skip(row, f'the remark "{row[filled[0]][:60]}"')
        elif filled:
            break
        rows.pop()
    return rows, notes


def is_repeated_header(row: Row, header: Header) -> bool:
    columns = [header.slots[0][role][0] for role in ("events", "participants")]
    return all(row[column].casefold() == header.row[column].casefold() for column in columns)


def _is_comment(row: Row, columns: Columns) -> bool:
    """A row that starts with # is commented out, unless it starts with a study such as "#12" or a cell's error."""
    is_study = columns.study == 0 and re.fullmatch(r"#\d+", row[0])
    return row[0].startswith("#") and row[0] not in _MISSING and not is_study and not _CELL_ERROR.fullmatch(row[0])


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
