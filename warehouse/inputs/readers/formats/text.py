"""Delimited text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.sheets import Sheet


def text_sheets(data: bytes, file: str) -> list[Sheet]:
    """One sheet for each delimiter. The header that is recognised tells which is meant."""
    from bs4 import UnicodeDammit  # Most runs parse no file.

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if re.search(r"=\s*structure\(\s*\.Data", text):
        raise Refusal(
            f"{file}: it is in WinBUGS's list format, which is not read. Use its rectangular format, "
            "with a row for each study under the header t[,1] r[,1] n[,1] t[,2] r[,2] n[,2] na[]."
        )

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
                if reader.line_num > number and any(_swallows_rows(cell, delimiter) for cell in cells):
                    raise csv.Error("a quoted cell runs over the rows below")
                yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            raise Refusal(f"{file}, row {number}: {error}. Look for a quotation mark that is not closed.") from error

    return [Sheet(file, partial(split, delimiter), delimiter=delimiter, text=text) for delimiter in ",;\t| "]


def _swallows_rows(cell: str, delimiter: str) -> bool:
    return "\n" in cell and sum(piece.strip().isdecimal() for piece in re.split(f"[{delimiter}\n]", cell)) > 1
