"""Treatment names from a column beside the codes, or from a legend elsewhere in the file.

A wrong name is worse than none, so names are taken only if every code gets one, its own, and nothing says otherwise.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.arms import Arm, Note
from nmaw.warehouse.inputs.readers.columns import Columns
from nmaw.warehouse.inputs.readers.headers import Header
from nmaw.warehouse.inputs.readers.sheets import Sheet
from nmaw.warehouse.inputs.readers.slots import Titles
from nmaw.warehouse.inputs.readers.spelling import spelling_key

_HEADING = re.compile(r"(treatments?|interventions?|drugs?|trt)\b[\w :()]{0,20}|legend:?", re.IGNORECASE)
_CODE_AND_NAME = re.compile(r"(\w{1,3}) ?[:=] ?(.*[^\W\d].*)")
_REMARK = re.compile(r" ?- ?common comparator$", re.IGNORECASE)
# Short numbered lists are common (risk of bias, say), so they need a heading to be taken for a legend.
_FEWEST_WITHOUT_HEADING = 8

_Cells = dict[tuple[int, int], str]
_Entries = list[tuple[str, str]]


@dataclass
class _Legend:
    place: str
    entries: _Entries
    has_heading: bool


def treatment_names(
    header: Header, columns: Columns, arms: Sequence[Arm], sheets: Sequence[Sheet]
) -> tuple[dict[str, str], list[Note]]:
    """A name for every treatment, or for none. A note says why names that were found are not used."""
    codes = {arm.treatment for arm in arms if arm.treatment}
    if beside := [(arm.treatment, arm.treatment_name) for arm in arms if arm.treatment and arm.treatment_name]:
        legends = [_Legend(header.sheet.place(), beside, has_heading=True)]
    elif all(code.isdecimal() or len(code) == 1 for code in codes):
        studies = {arm.study for arm in arms if arm.study}
        legends = _covering(header.sheet, _spare_cells(header, columns), codes, studies) or [
            legend
            for sheet in sheets
            if sheet is not header.sheet
            for legend in _covering(sheet, _cells_without_arms(sheet), codes, studies)
        ]
    else:
        legends = []
    entries = [(code, _REMARK.sub("", name)) for legend in legends for code, name in legend.entries if code in codes]
    if doubt := _doubt(entries):
        detail = f"{legends[0].place}: {doubt}, so no names are used. Correct the file, or name them in labels.csv."
        return {}, [Note("names_ambiguous", None, detail)]
    return dict(reversed(entries)), []


def _doubt(entries: _Entries) -> str | None:
    names: dict[str, str] = {}
    codes: dict[str, str] = {}
    for code, name in entries:
        if spelling_key(first_name := names.setdefault(code, name)) != spelling_key(name):
            return f'treatment {code} is named both "{first_name}" and "{name}"'
        if (first_code := codes.setdefault(spelling_key(name), code)) != code:
            return f'treatments {first_code} and {code} are both named "{name}"'
    return None


def _covering(sheet: Sheet, cells: _Cells, codes: set[str], studies: set[str]) -> list[_Legend]:
    return [
        legend
        for legend in _legends(sheet, cells, codes)
        if codes <= (listed := {code for code, _ in legend.entries})
        and (legend.has_heading or (listed == codes != studies and len(codes) >= _FEWEST_WITHOUT_HEADING))
    ]


def _cells_without_arms(sheet: Sheet) -> _Cells:
    """Another sheet's filled cells. If it has counts of its own, its legend is for those, so it gives none."""
    try:
        if any(_has_counts(Titles("", row, {})) for row in sheet.head):
            return {}
        return {(row.number, column): cell for row in sheet.rows for column, cell in enumerate(row.cells) if cell}
    except Refusal:
        return {}  # Another sheet's size is no fault of the network.


def _has_counts(titles: Titles) -> bool:
    return all(titles.candidates(role, loosely=True) or titles.by_arm(role) for role in ("events", "participants"))


def _spare_cells(header: Header, columns: Columns) -> _Cells:
    """The filled cells, by row and column, outside the columns that hold the arms."""
    taken = {*header.studies, *columns.used}
    return {
        (row.number, column): cell
        for row in header.sheet.rows
        for column, cell in enumerate(row.cells)
        if cell and (column not in taken or row.number < header.row.number)
    }


def _legends(sheet: Sheet, cells: _Cells, codes: set[str]) -> Iterator[_Legend]:
    headings = {place for place, cell in cells.items() if _HEADING.fullmatch(cell)}
    is_titled = bool(_HEADING.fullmatch(sheet.name or ""))
    for side in (1, -1):
        # A long legend may be folded into blocks that stand side by side.
        for top, blocks in _blocks(cells, codes, side).items():
            for column, entries in _joined(blocks):
                near = {(top - up, column + across) for up in range(3) for across in range(-2, 2)}
                yield _Legend(sheet.place(top), entries, is_titled or not headings.isdisjoint(near))
    inline = [(match[1], match[2]) for cell in cells.values() if (match := _CODE_AND_NAME.fullmatch(cell))]
    if {code for code, _ in inline if code.isdecimal()} <= codes and (is_titled or headings):
        yield _Legend(sheet.place(), inline, has_heading=True)


def _blocks(cells: _Cells, codes: set[str], side: int) -> dict[int, list[tuple[int, _Entries]]]:
    """Unbroken runs of codes down a column, each code with words beside it: by top row, from left to right."""
    named = sorted(
        (column, row)
        for (row, column), cell in cells.items()
        if (cell.isdecimal() or cell in codes) and re.search(r"[^\W\d]", cells.get((row, column + side), ""))
    )
    blocks = defaultdict(list)
    for (column, _), run in groupby(enumerate(named), key=lambda each: (each[1][0], each[1][1] - each[0])):
        rows = [row for _, (_, row) in run]
        entries = [(cells[row, column], cells[row, column + side]) for row in rows]
        # A code that comes twice marks a column of data.
        if len(dict(entries)) == len(entries):
            blocks[rows[0]].append((column, entries))
    return blocks


def _joined(blocks: list[tuple[int, _Entries]]) -> list[tuple[int, _Entries]]:
    """Join each block to the one on its left if its codes carry on from there."""
    joined = blocks[:1]
    for column, entries in blocks[1:]:
        last, first = joined[-1][1][-1][0], entries[0][0]
        if last.isdecimal() and first.isdecimal() and int(first) == int(last) + 1:
            joined[-1][1].extend(entries)
        else:
            joined.append((column, entries))
    return joined
