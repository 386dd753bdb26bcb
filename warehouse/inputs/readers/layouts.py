"""Arms from rows that each hold an arm, a study or a comparison."""

import re
from collections.abc import Iterator, Sequence

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.arms import Arm
from nmaw.warehouse.inputs.readers.columns import ArmColumns, Columns
from nmaw.warehouse.inputs.readers.marks import MISSING, code, is_unreported
from nmaw.warehouse.inputs.readers.sheets import Row, fault_in
from nmaw.warehouse.inputs.readers.tables import Table
from nmaw.warehouse.inputs.readers.titles import UNNAMED_ARMS


def read_arms(table: Table, rows: Sequence[Row]) -> list[Arm]:
    """Every arm in the rows, blank ones included."""
    header, columns = table.header, table.columns
    is_wide = len(columns.arms) > 1
    arm_count = header.column("na") if is_wide else None
    holds_whole_studies = len(columns.arms) > 2 or arm_count is not None or "[" in header.row[columns.arms[0].treatment]
    if not columns.study and not holds_whole_studies:
        raise Refusal(
            f"{header.titles.place}: no column is recognised as the study, so the rows of a "
            "multi-arm study cannot be told from separate studies. Add one, or name it with --study COLUMN."
        )
    arms: list[Arm] = []
    n_studies = 0
    for row, study in zip(rows, _studies(columns, rows), strict=True):
        _check_cells(table, row)
        year = code(row[columns.year]) if re.match(r"\d{4}", row[columns.year]) else ""
        shared = (row.number, study, _study_name(row, columns, year), year)
        found = [
            Arm(*shared, _treatment(row, c, at), row[c.treatment_name], row[c.events], row[c.participants])
            for at, c in enumerate(columns.arms)
        ]
        if is_wide:
            found = _filled_slots(table, found, row[arm_count])
        else:
            found = [arm for arm in found if {arm.treatment, arm.events_text, arm.participants_text} - MISSING]
        if found and not columns.study:
            n_studies += 1
            for arm in found:
                arm.study = str(n_studies)
        arms += found or [Arm(*shared)]
    # Among names, NA may be a treatment. Among numeric codes it is a blank.
    are_coded = all(arm.treatment.isdecimal() for arm in arms if arm.treatment not in MISSING)
    for arm in arms:
        if arm.treatment in MISSING and (are_coded or arm.treatment not in ("NA", "NaN")):
            arm.treatment = ""
    return arms


def _check_cells(table: Table, row: Row) -> None:
    """An error is no blank: as one it would merge two studies or drop an arm."""
    groups: list[Sequence[int | None]] = [table.columns.study]
    groups += [(arm.treatment, arm.events, arm.participants) for arm in table.columns.arms]
    for at, group in enumerate(groups):
        for column in group:
            # A lookup leaves #N/A in all the cells of an arm that a study does not have.
            if (fault := fault_in(row[column])) and not (at > 2 and all(row[other] in MISSING for other in group)):
                raise Refusal(
                    f'{table.place(row.number)}: "{table.header.row[column]}" holds {fault}. '
                    "Enter the cell's value, or calculate the workbook and save it."
                )


def _studies(columns: Columns, rows: Sequence[Row]) -> Iterator[str]:
    """Each row's study, blank where it continues the one above. Where several columns name it, each continues alone."""
    last = [""] * len(columns.study)
    for row in rows:
        cells = ["" if row[column] in MISSING else code(row[column]) for column in columns.study]
        is_same = bool(cells) and cells[0] in ("", last[0])
        last = [cell or above for cell, above in zip(cells, last, strict=True)] if is_same else cells
        yield " ".join(filter(None, last)) if any(cells) else ""


def _treatment(row: Row, columns: ArmColumns, at: int) -> str:
    if columns.treatment is None:
        return UNNAMED_ARMS[min(at, 1)] if row[columns.events] or row[columns.participants] else ""
    return code(row[columns.treatment])


def _study_name(row: Row, columns: Columns, year: str) -> str:
    if not columns.study:
        # WinBUGS data name each study in a comment at the end of its row.
        return " ".join(row.cells).partition("#")[2].strip()
    name = row[columns.study_name]
    return f"{name} {year}" if name and year and not re.search(r"\d{4}", name) else name


def _filled_slots(table: Table, slots: list[Arm], stated: str) -> list[Arm]:
    def is_empty(cell: str) -> bool:
        return cell in MISSING or is_unreported(cell)

    # WinBUGS wants a number in every cell of `n`, so people pad unused arms with 0 or 1.
    filled = [
        arm
        for arm in slots
        if not all(cell == "0" or is_empty(cell) for cell in (arm.events_text, arm.participants_text, arm.treatment))
        and not (arm.participants_text == "1" and is_empty(arm.treatment) and is_empty(arm.events_text))
    ]
    if (stated := code(stated)).isdecimal():
        filled = [arm for at, arm in enumerate(filled) if at < int(stated) or not is_empty(arm.events_text)]
        if len(filled) != int(stated):
            raise Refusal(
                f"{table.place(slots[0].row)}: the number of arms is given as {stated}, but the row holds "
                f"{len(filled)}. Correct one or the other."
            )
    return filled
