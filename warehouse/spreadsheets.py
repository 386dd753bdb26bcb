"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from nmaw.warehouse.catalog.quoting import literal

# A spreadsheet runs a cell that starts like a formula. A signed number is harmless. Python, DuckDB and the report's
# pages all use this pattern, so it has no lookahead, and spells out the spaces and digits on which they differ.
_SPACE = "[\t-\r\x1c- \x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]"
_NO_NUMBER = r"([0-9]+\.)?($|[^0-9])|[0-9]+[^0-9.]|[0-9]+\.[0-9]+[^0-9]"
FORMULA = rf"^('*[\t\r]|'*{_SPACE}*[=@]|('+{_SPACE}*|{_SPACE}+)[+-]|[+-]({_NO_NUMBER}))"
_FORMULA = re.compile(FORMULA)


def escape(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def escape_in_sql(column: str) -> str:
    """`escape`, as an expression on a column of text."""
    # Most text starts with a letter or a digit, which is quicker to see than that the pattern fails.
    return f"""case
        when ascii({column}) between 48 and 57 or ascii({column}) between 65 and 122 then {column}
        when regexp_matches({column}, {literal(FORMULA)}) then '''' || {column}
        else {column} end"""


def unescape(text: str) -> str:
    """Undo `escape`."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text[1:]) else text


def csv_text(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    """The rows, header included, as CSV. None is an empty cell."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([escape(value) for value in row] for row in rows)
    return text.getvalue()
