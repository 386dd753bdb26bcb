"""Files and data frames as sheets of text cells, whatever their format."""

import csv
import io
import math
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from xml.parsers import expat

import pyarrow as pa
from bs4 import UnicodeDammit
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.readers.limits import MAX_CELLS, MAX_FILE_MB, MAX_ROWS, MAX_UNPACKED_MB
from nmaw.warehouse.spreadsheets import unescape

if TYPE_CHECKING:
    import pandas as pd

HEADER_SEARCH_ROWS = 100
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad\u200e\u200f\x00\x1a"))


@dataclass(frozen=True)
class Row:
    """A row's cells, as text, under the number that the user's editor shows."""

    number: int
    cells: Sequence[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class Sheet:
    """A worksheet, or a text file split at one delimiter. Rows are read only when they are asked for."""

    file: str
    read: Callable[[], Iterable[tuple[int, Iterable[object]]]]
    name: str | None = None
    delimiter: str | None = None
    is_hidden: bool = False
    is_alone: bool = True

    @property
    def shown_name(self) -> str | None:
        return None if self.is_alone else self.name

    def place(self, row: int | None = None) -> str:
        return self.file + (f", sheet {self.shown_name}" if self.shown_name else "") + (f", row {row}" if row else "")

    @cached_property
    def head(self) -> list[Row]:
        return list(islice(self._rows(), HEADER_SEARCH_ROWS))

    @cached_property
    def rows(self) -> list[Row]:
        rows, cells = [], 0
        for row in self._rows():
            rows.append(row)
            cells += len(row.cells)
            _check_size(self.place(), len(rows), cells)
        return rows

    def _rows(self) -> Iterator[Row]:
        return (Row(number, [cell_text(value) for value in values]) for number, values in self.read())


class Number(str):
    """The text of a cell that its file stores as a number, so that its point is known to be a decimal point."""


def cell_text(value: object) -> str:
    if value is None or value == "":
        return ""
    if isinstance(value, float):
        return "" if math.isnan(value) else Number(f"{value:.15g}")
    return unescape(" ".join(unicodedata.normalize("NFC", str(value).translate(_INVISIBLE)).split()))


def _check_size(place: str, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise Refusal(
            f"{place}: the table is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Copy the network's own rows and columns to a new file."
        )


def text_sheets(data: bytes, file: str) -> list[Sheet]:
    """One sheet for each delimiter. The header that is recognised tells which is meant."""
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""

    def split(delimiter: str) -> Iterator[tuple[int, list[str]]]:
        # The comma of WinBUGS's t[,1] is no delimiter.
        whole = re.sub(r"(?<=\b[trn]\[), ?(?=\d+\])", "", text) if delimiter in ", " else text
        lines: Iterable[str] = io.StringIO(whole, newline=None)
        if delimiter == " ":
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        number = 1
        try:
            for cells in reader:
                if any(_swallows_rows(cell, delimiter) for cell in cells):
                    raise csv.Error("a quoted cell runs over the rows below")
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise Refusal(f"{file}, row {number}: {error}. Look for a quotation mark that is not closed.") from error

    return [Sheet(file, partial(split, delimiter), delimiter=delimiter) for delimiter in ",;\t| "]


def _swallows_rows(cell: str, delimiter: str) -> bool:
    return "\n" in cell and sum(piece.strip().isdecimal() for piece in re.split(f"[{delimiter}\n]", cell)) > 1


def workbook_sheets(data: bytes, file: str) -> list[Sheet]:
    if data.startswith(b"PK"):
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > MAX_UNPACKED_MB * 10**6:
            raise Refusal(f"{file}: it unpacks past the limit of {MAX_UNPACKED_MB} MB. Save the network's sheet alone.")
    # Opened by content, since many files named .xlsx are in the older format.
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    worksheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]

    @cache
    def read(name: str) -> list[tuple[int, Sequence[object]]]:
        with refusing_damage(file):
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (0, 0)
        _check_size(f"{file}, sheet {name}", last_row + 1, (last_row + 1) * (last_column + 1))
        return list(enumerate(sheet.to_python(skip_empty_area=False), start=1))

    return [
        Sheet(
            file,
            partial(read, sheet.name),
            name=cell_text(sheet.name),
            is_hidden=sheet.visible != SheetVisibleEnum.Visible,
            is_alone=len(worksheets) == 1,
        )
        for sheet in worksheets
    ]


def frame_sheets(frame: "pd.DataFrame | pa.Table", file: str) -> list[Sheet]:
    """The header is row 0, so that observations count from 1."""
    rows, columns = frame.shape
    _check_size(file, rows, rows * columns)
    if isinstance(frame, pa.Table):
        header, values = frame.column_names, [column.to_pylist() for column in frame.columns]
    else:
        if any(frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        header, values = list(frame.columns), frame.astype(object).where(frame.notna(), None).T.to_numpy().tolist()
    return [Sheet(file, lambda: enumerate([header, *zip(*values, strict=True)]))]


def stata_sheets(data: bytes, file: str) -> list[Sheet]:
    import pandas as pd

    with pd.read_stata(io.BytesIO(data), iterator=True) as reader:
        return frame_sheets(reader.read(MAX_ROWS + 1), file)


def parquet_sheets(data: bytes, file: str) -> list[Sheet]:
    from pyarrow.parquet import ParquetFile

    parquet = ParquetFile(io.BytesIO(data))
    _check_size(file, parquet.metadata.num_rows, parquet.metadata.num_rows * parquet.metadata.num_columns)
    return frame_sheets(parquet.read(), file)


def gemtc_sheets(data: bytes, file: str) -> list[Sheet]:
    """GeMTC's XML as a table of its measurements, each under its line number."""
    parser = expat.ParserCreate()
    open_ids: dict[str, str] = {}
    descriptions: dict[str, str] = {}
    measurements: list[tuple[int, dict[str, str]]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        open_ids[tag] = attributes.get("id", "")
        if tag == "measurement":
            measurements.append((parser.CurrentLineNumber, {"study": open_ids.get("study", ""), **attributes}))

    def describe(text: str) -> None:
        if treatment := open_ids.get("treatment"):
            descriptions[treatment] = descriptions.get(treatment, "") + text

    def refuse_entities(*_: object) -> None:
        raise Refusal(f"{file}, row {parser.CurrentLineNumber}: XML entities are not read. Write their text out.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: open_ids.pop(tag, None)
    parser.CharacterDataHandler = describe
    parser.EntityDeclHandler = refuse_entities
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        fault = expat.ErrorString(error.code)
        raise Refusal(f"{file}, row {error.lineno}: the XML is not valid ({fault}). Mend it there.") from error
    if not measurements:
        raise Refusal(f"{file}: the XML has no <measurement> elements. Only GeMTC's XML is read; save others as CSV.")
    header = list(dict.fromkeys(key for _, attributes in measurements for key in attributes))
    _check_size(file, len(measurements), len(measurements) * len(header))
    rows = [
        (line, [*map(attributes.get, header), descriptions.get(attributes.get("treatment", ""))])
        for line, attributes in measurements
    ]
    return [Sheet(file, lambda: [(0, [*header, "treatment name"]), *rows])]


READERS: dict[str, Callable[[bytes, str], list[Sheet]]] = {
    **dict.fromkeys([".xlsx", ".xls", ".xlsm", ".ods"], workbook_sheets),
    **dict.fromkeys([".csv", ".tsv", ".txt"], text_sheets),
    ".dta": stata_sheets,
    ".parquet": parquet_sheets,
    **dict.fromkeys([".gemtc", ".xml"], gemtc_sheets),
}


@contextmanager
def refusing_damage(file: str) -> Iterator[None]:
    """Turn any failure to read a file into a refusal that names it."""
    try:
        yield
    except Refusal:
        raise
    except OSError as error:
        raise Refusal(f"{file}: it cannot be opened ({error.strerror or error}). Check the path and file.") from error
    except Exception as error:  # The parsers raise errors of every type on a damaged file.
        raise Refusal(
            f"{file}: it is damaged, protected by a password or not what its extension says ({error}). "
            "Open it in the program that made it and save it again."
        ) from error


def open_sheets(path: Path, file: str) -> list[Sheet]:
    """The sheets of a file, which messages call `file`."""
    if (reader := READERS.get(path.suffix.lower())) is None:
        raise Refusal(f"{file}: this type of file is not read. Save it as one of {', '.join(READERS)}.")
    with refusing_damage(file):
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise Refusal(f"{file}: it is past the limit of {MAX_FILE_MB} MB. Save the network's table alone.")
        return reader(path.read_bytes(), file)
