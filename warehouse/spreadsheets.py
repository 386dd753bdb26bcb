"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

# A spreadsheet runs a cell that starts like a formula. A signed number is harmless.
_FORMULA = re.compile(r"(?![+-]?\d+(\.\d+)?\Z)'*\s*[=+\-@]|'*[\t\r]")


def escape(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def unescape(text: str) -> str:
    """Undo `escape`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text, 1) else text


def csv_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """The rows, header included, as CSV. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([escape(value) for value in row] for row in rows)
    return text.getvalue()
