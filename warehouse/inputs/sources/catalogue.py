"""The catalogue of the nmadb database: one record per published network."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.files import content_hash
from nmaw.warehouse.inputs.labels import standard_value
from nmaw.warehouse.inputs.readers.formats import open_sheets
from nmaw.warehouse.inputs.readers.titles import plain

CATALOGUE_FILE = "catalog.xlsx"
_REQUIRED = {
    "network_id": "Ref ID",
    "outcome_type": "Type of outcome",
    "direction": "Harmful/Beneficial Outcome",
    "objectivity": "Objective outcome?",
    "comparison_type": "Intervention comparison type",
}
_CITATION = {
    "first_author": "First Author",
    "year": "Year",
    "journal": "Journal Name",
    "title": "Title",
    "outcome": "Primary Outcome(s)",
    "outcome_description": "Description of the outcome(s)",
}


def read_catalogue(path: Path) -> dict[str, dict[str, Any]]:
    """The columns of `records` that the catalogue gives, by network id."""
    return _parsed(path, content_hash(path))


@lru_cache(maxsize=1)
def _parsed(path: Path, _content: str) -> dict[str, dict[str, Any]]:
    """Several assets of a run list the networks."""
    records: dict[str, dict[str, Any]] = {}
    for place, cells in _entries(path):
        if (network_id := cells["network_id"]) in records:
            raise Refusal(f"{place}: Ref ID {network_id} is used twice. Give each record its own.")
        record: dict[str, Any] = {name: cells[name] or None for name in _CITATION}
        record["year"] = int(cells["year"]) if len(cells["year"]) == 4 and cells["year"].isdecimal() else None
        record["is_binary"] = plain(cells["outcome_type"]) == "binary"
        for field in ("direction", "objectivity", "comparison_type"):
            # A comparison type is written "2 (pharmacological vs placebo)". A label that is no choice is unknown.
            with suppress(Refusal):
                if (value := standard_value(field, cells[field].lstrip("0123456789"))) != "unknown":
                    record[field] = value
        records[network_id] = record
    return records


def _entries(path: Path) -> Iterator[tuple[str, dict[str, str]]]:
    sheet = open_sheets(path, str(path))[0]
    header = next((row for row in sheet.head if "refid" in map(plain, row.cells)), None)
    if header is None:
        raise Refusal(f'{sheet.place()}: no row has a "Ref ID" header. Use nmadb\'s catalogue, or rename the file.')
    titles = {plain(cell): column for column, cell in enumerate(header.cells)}
    if missing := [title for title in _REQUIRED.values() if plain(title) not in titles]:
        raise Refusal(f'{sheet.place(header.number)}: there is no column "{missing[0]}". Restore it.')
    columns = {name: titles.get(plain(title)) for name, title in (_REQUIRED | _CITATION).items()}
    for row in sheet.rows:
        if row.number > header.number and row[columns["network_id"]]:
            yield sheet.place(row.number), {name: row[column] for name, column in columns.items()}
