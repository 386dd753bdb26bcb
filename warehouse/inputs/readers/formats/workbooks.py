"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from nmaw.warehouse.inputs.readers.sheets import (
    Sheet,
    Valueless,
    cell_text,
    check_size,
    check_unpacked_size,
    refusing_damage,
)

_UNCOMPUTED = Valueless.because("a formula that was never calculated")
_HIDDEN_OR_FORMULA = re.compile(rb'[<:](?:row\s[^>]*hidden="[1t]|f[ >/])')


@dataclass
class _Markup:
    """What calamine does not report of a sheet. Rows and columns count from 1."""

    hidden_rows: list[int] = field(default_factory=list)
    uncomputed: list[tuple[int, int]] = field(default_factory=list)


def workbook_sheets(data: bytes, file: str) -> list[Sheet]:
    archive = ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
    check_unpacked_size(file, sum(member.file_size for member in archive.infolist()) if archive else 0)
    # Opened by content, since many files named .xlsx are in the older format.
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    @cache
    def markup(name: str) -> _Markup:
        with refusing_damage(file):
            return _read_markup(archive, name) if archive and "xl/workbook.xml" in archive.namelist() else _Markup()

    @cache
    def read(name: str) -> list[tuple[int, Sequence[object]]]:
        with refusing_damage(file):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        check_size(f"{file}, sheet {name}", last_row + 1, (last_row + 1) * (last_column + 1))
        rows: list[list[object]] = [
            [Valueless.because(f"the error {cell.value}") if type(cell) is CellError else cell for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
        ]
        if uncomputed := markup(name).uncomputed:
            height, width = map(max, zip(*uncomputed, strict=True))
            check_size(f"{file}, sheet {name}", height, height * width)
            rows += [[] for _ in range(height - len(rows))]
            for row, column in uncomputed:
                rows[row - 1] += [""] * (column - len(rows[row - 1]))
                rows[row - 1][column - 1] = _UNCOMPUTED
        return list(enumerate(rows, start=1))

    return [
        Sheet(
            file,
            partial(read, sheet.name),
            name=cell_text(sheet.name),
            is_hidden=sheet.visible != SheetVisibleEnum.Visible,
            is_alone=len(worksheets) == 1,
            hidden_rows=partial(lambda name: markup(name).hidden_rows, sheet.name),
        )
        for sheet in worksheets
    ]


def _read_markup(archive: ZipFile, name: str) -> _Markup:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    found = _Markup()
    if not _HIDDEN_OR_FORMULA.search(content := archive.read(_sheet_member(archive, book, name))):
        return found
    # A program that cannot calculate leaves a formula's value out, or writes 0 and asks Excel to calculate.
    is_pending = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
    number = 0
    for _, row in ElementTree.iterparse(io.BytesIO(content)):
        if row.tag.endswith("}row"):
            number, space = int(row.get("r", number + 1)), row.tag.removesuffix("row")
            if row.get("hidden") in ("1", "true"):
                found.hidden_rows.append(number)
            for at, cell in enumerate(row, start=1):
                if cell.find(f"{space}f") is not None and cell.get("t") != "str":
                    value = cell.findtext(f"{space}v")
                    if not value or (is_pending and value == "0"):
                        found.uncomputed.append((number, _column_number(cell.get("r", "")) or at))
            row.clear()
    return found


def _sheet_member(archive: ZipFile, book: ElementTree.Element, name: str) -> str:
    sheet = next(each for each in book.iterfind(".//{*}sheet") if each.get("name") == name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column_number(reference: str) -> int:
    letters = reference.rstrip("0123456789")
    return sum((ord(letter) - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters)))
