"""A table of text cells: what every file format becomes before it is read as a network."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.limits import MAX_CELLS, MAX_ROWS, MAX_UNPACKED_MB
from nmaw.warehouse.spreadsheets import unescape

HEADER_SEARCH_ROWS = 100
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u2060\u00ad\u200e\u200f\x00\x1a"))
# What a spreadsheet writes to CSV for an error, in any language, or for a number too wide for its column.
_SAVED_ERROR = re.compile(r"#[¡¿]?[A-Z][A-Z/0_]+[!?]|#N/[AD]|#NV|####+")
_LARGEST_EXACT = 2**53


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
    hidden_rows: Callable[[], Iterable[int]] = tuple
    text: str = ""  # The whole of a text file.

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
            check_size(self.place(), len(rows), cells)
        return rows

    def _rows(self) -> Iterator[Row]:
        return (Row(number, list(map(cell_text, values))) for number, values in self.read())


class Number(str):
    """The text of a cell that its file stores as a number, so that its point is known to be a decimal point."""


class Valueless(str):
    """A workbook's cell that is not empty, yet has no value. It reads as blank; `fault_in` tells it from one."""

    fault: str

    @classmethod
    def because(cls, fault: str) -> "Valueless":
        cell = cls()
        cell.fault = fault
        return cell


def fault_in(cell: str) -> str | None:
    if isinstance(cell, Valueless):
        return cell.fault
    return f"the error {cell}" if cell[:1] == "#" and _SAVED_ERROR.fullmatch(cell) else None


def cell_text(value: object) -> str:
    if isinstance(value, float):
        if value.is_integer() and abs(value) <= _LARGEST_EXACT:
            return Number(int(value))
        return "" if math.isnan(value) else Number(f"{value:.15g}")
    if isinstance(value, Decimal):
        return Number(f"{value.normalize():f}")
    if isinstance(value, Number | Valueless):
        return value
    text = "" if value is None else str(value)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return unescape(" ".join(text.split()))


def check_size(place: str, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise Refusal(
            f"{place}: the table is past the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells. "
            "Copy the network's own rows and columns to a new file."
        )


def check_unpacked_size(file: str, size: int) -> None:
    if size > MAX_UNPACKED_MB * 10**6:
        raise Refusal(f"{file}: it unpacks past the limit of {MAX_UNPACKED_MB} MB. Save the network's table alone.")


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
