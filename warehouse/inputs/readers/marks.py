"""What people and programs write in a cell in place of a value."""

import re

# What R, Stata, pandas and spreadsheets write in an empty cell.
MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", ".", "-", "–", "—"}
# A dash is not among these, since tables also print it for no events.
_UNREPORTED = re.compile(r"|n\W?[ar]\.?|<na>|nan|null|not (reported|available|applicable)|[*.]", re.IGNORECASE)
TOTAL = re.compile(r"(grand|sub)?(total|sum|overall|all)s?")


def is_unreported(cell: str) -> bool:
    return bool(_UNREPORTED.fullmatch(cell))


def code(cell: str) -> str:
    """pandas writes the code 1 as 1.0 in a column that has a blank. Three zeros are a thousand."""
    return re.sub(r"^(\d+)[.,](?!000$)0+$", r"\1", cell) if cell[-1:] == "0" else cell
