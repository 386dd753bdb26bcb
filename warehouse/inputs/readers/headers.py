"""Finding a network's header row among a file's sheets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.absence import explain_absence
from nmaw.warehouse.inputs.readers.formats.revman import flattened
from nmaw.warehouse.inputs.readers.headings import column_headings
from nmaw.warehouse.inputs.readers.options import Choice, Options, Unclear
from nmaw.warehouse.inputs.readers.sheets import Row, Sheet
from nmaw.warehouse.inputs.readers.slots import Slot, Titles
from nmaw.warehouse.inputs.readers.titles import plain


@dataclass(frozen=True)
class Header:
    """The columns that could play each role: the study's, and those of each arm that a row holds."""

    sheet: Sheet
    titles: Titles
    above: Row
    studies: list[int]
    slots: list[Slot]

    @property
    def row(self) -> Row:
        return self.titles.row

    @cached_property
    def body(self) -> list[Row]:
        return [row for row in self.sheet.rows if row.number > self.row.number]

    @cached_property
    def headings(self) -> dict[int, str]:
        return column_headings(self.above, self.row)

    def column(self, name: str) -> int | None:
        return next((column for column, key in self.titles.keys.items() if key == name), None)

    def quoted(self, columns: Sequence[int]) -> str:
        return ", ".join(f'"{self.row[column]}"' for column in columns)


def find_header(sheets: Sequence[Sheet], options: Options) -> Header:
    """The one header among the sheets."""
    sheets = _sheets_to_search(sheets, options.sheet)
    headers = _first_headers(sheets, options, looseness=(False, True))
    # Bare counts beside a sheet of studies or treatments are someone's working.
    headers = [header for header in headers if header.studies or header.slots[0]["treatment"]] or headers
    if len(headers) > 1:
        names = [header.sheet.name or "" for header in headers]
        listed = ", ".join(f'"{name}"' for name in names)
        raise Unclear(
            f"{sheets[0].file}: sheets {listed} each hold a network. Choose one with --sheet:",
            [Choice("To read one sheet:", [("sheet", name)], name) for name in names],
        )
    if not headers:
        raise explain_absence(sheets, options)
    return headers[0]


def standard_header(sheets: Sequence[Sheet], options: Options) -> Header | None:
    """The header whose every role has a standard title, or the user's name, if only one sheet has such a header."""
    headers = _first_headers(_sheets_to_search(sheets, options.sheet), options, looseness=(False,))
    return headers[0] if len(headers) == 1 else None


def _sheets_to_search(sheets: Sequence[Sheet], name: str | None) -> Sequence[Sheet]:
    if name is None:
        return [sheet for sheet in sheets if not sheet.is_hidden] or sheets
    found = [sheet for sheet in sheets if sheet.name == name] or [
        sheet for sheet in sheets if sheet.name and sheet.name.casefold() == name.casefold()
    ]
    if not found:
        names = [sheet.name for sheet in sheets if sheet.name]
        remedy = f"Choose one of: {', '.join(names)}." if names else "Only a workbook has sheets; leave it out."
        raise Refusal(f'{sheets[0].file}: there is no sheet "{name}". {remedy}')
    return found


def _first_headers(sheets: Sequence[Sheet], options: Options, looseness: Sequence[bool]) -> list[Header]:
    """Of each table. The sheets of a text file are one table, split at each delimiter."""
    tables = [sheets] if sheets[0].delimiter else [[sheet] for sheet in sheets]
    firsts = [
        next((header for loosely in looseness for header in _headers(table, options, loosely)), None)
        for table in tables
    ]
    return list(filter(None, firsts))


def _headers(sheets: Sequence[Sheet], options: Options, loosely: bool) -> Iterator[Header]:
    for sheet in map(flattened, sheets):
        above = Row(0, [])
        for row in filter(lambda row: any(row.cells), sheet.head):
            if header := _as_header(sheet, above, row, options, loosely):
                yield header
            above = row


def _as_header(sheet: Sheet, above: Row, row: Row, options: Options, loosely: bool) -> Header | None:
    if loosely and above.number == row.number - 1:
        # A title that is merged over both rows of a header is in the upper one.
        width = range(max(len(row.cells), len(above.cells)))
        merged = Row(row.number, [row[c] or above[c] for c in width])
        rest = Row(above.number, [above[c] if row[c] else "" for c in width])
        return _with_titles(sheet, above, row, options, True) or _with_titles(sheet, rest, merged, options, True)
    return _with_titles(sheet, above, row, options, loosely)


def _with_titles(sheet: Sheet, above: Row, row: Row, options: Options, loosely: bool) -> Header | None:
    titles = Titles(sheet.place(row.number), row, options.columns)
    studies = titles.candidates("study", loosely=loosely)
    if not studies and "study" in options.columns:
        return None
    if (headed := _under_headings(titles, above)) and (slots := headed.marked_slots()):
        return Header(sheet, headed, Row(0, []), studies, slots)
    slots = titles.numbered_slots()
    if not slots and (loosely or (studies and "events" in options.columns and titles.one_slot(False))):
        slots = titles.marked_slots()
    if not slots and studies:
        slots = titles.one_slot(loosely)
    return Header(sheet, titles, above, studies, slots) if slots else None


def _under_headings(titles: Titles, above: Row) -> Titles | None:
    """With each title that is repeated joined to its heading, which may name its arm: `Control` over `Events`."""
    uses = Counter(titles.keys.values())
    if len(uses) == len(titles.keys) or len(titles.candidates("participants", loosely=True)) < 2:
        return None
    are_whole_tables = any(uses[titles.keys[column]] > 1 for column in titles.candidates("study", loosely=True))
    if are_whole_tables or not (headings := column_headings(above, titles.row)):
        return None
    cells = [
        f"{headings[column]} {cell}" if column in headings and uses[plain(cell)] > 1 else cell
        for column, cell in enumerate(titles.row.cells)
    ]
    return replace(titles, row=Row(titles.row.number, cells))
