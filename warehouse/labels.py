"""Labels files: one line per network and field, for people to edit."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.readers.headers import ROLES, plain
from nmaw.warehouse.readers.sheets import Row, Sheet, open_sheets
from nmaw.warehouse.spreadsheets import csv_text

LABELS_FILE = "labels.csv"
CORRECTIONS = Path(__file__).parent / "data" / "corrections.csv"
HEADER = ("network_id", "field", "value", "evidence")
CHOICES = {
    "direction": ("beneficial", "harmful", "unknown"),
    "objectivity": ("objective", "semi-objective", "subjective", "unknown"),
    "comparison_type": (
        "pharmacological vs placebo",
        "pharmacological vs pharmacological",
        "non-pharmacological vs any",
        "unknown",
    ),
    "excluded": ("true", "false"),
}
COLUMN_FIELDS = {role: f"{role}_column" for role in ROLES}
FIELDS = (*CHOICES, "title", "first_author", "year", "journal", "doi", "outcome", "sheet", *COLUMN_FIELDS.values())
_SYNONYMS = {"yes": "true", "1": "true", "no": "false", "0": "false", "unclear": "unknown"}


@dataclass(frozen=True)
class Label:
    network_id: str
    field: str
    treatment_id: str | None
    value: str
    evidence: str | None
    set_by: str
    file: str
    file_row: int


def standard_value(field: str, value: str) -> str:
    """The value as it is stored, whatever its case and spacing. Raises Refusal for one that the field cannot take."""
    if field == "year" and not re.fullmatch(r"[0-9]{4}", value):
        raise Refusal(f'"{value}" is not a year. Write four digits.')
    if field not in CHOICES:
        return value
    key = plain(value).replace("versus", "vs")
    for choice in CHOICES[field]:
        if plain(choice) == _SYNONYMS.get(key, key):
            return choice
    raise Refusal(f'{field} cannot be "{value}". Write one of: {", ".join(CHOICES[field])}.')


def _standard_field(text: str) -> tuple[str, str | None]:
    """The field and, for a line that names a treatment, that treatment."""
    for field in FIELDS:
        if plain(text) == plain(field):
            return field, None
    if named := re.fullmatch(r"treatment[ :_]+(.+)", text, re.IGNORECASE):
        return "treatment", named[1]
    guess = "".join(f' Did you mean "{close}"?' for close in get_close_matches(text.lower(), FIELDS, n=1))
    raise Refusal(f'there is no field "{text}".{guess} The fields are {", ".join(FIELDS)} and "treatment CODE".')


@dataclass(frozen=True)
class _Table:
    sheet: Sheet
    header: Row
    columns: Mapping[str, int]

    def cell(self, row: Row, name: str) -> str:
        return row[self.columns.get(name)]

    def is_label(self, row: Row) -> bool:
        is_comment = row[0].startswith("#") and not re.fullmatch(r"#\d+", row[0])
        return row.number > self.header.number and any(row.cells) and not is_comment and row.cells != self.header.cells


def _open_table(path: Path, file: str) -> _Table | None:
    """None if the file is absent or empty."""
    sheets = open_sheets(path, file) if path.exists() else []
    for sheet in sheets:
        for row in sheet.head:
            titles = [plain(cell) for cell in row.cells]
            columns = {name: titles.index(plain(name)) for name in HEADER if plain(name) in titles}
            if columns.keys() >= set(HEADER[:3]):
                for above in sheet.head[: sheet.head.index(row)]:
                    if plain(above[columns["field"]]) in map(plain, FIELDS):
                        raise Refusal(f"{sheet.place(above.number)}: a label is above the header. Move it below.")
                return _Table(sheet, row, columns)
    if sheets and any(any(row.cells) for row in sheets[0].head):
        raise Refusal(f'{file}, row 1: the header is missing or misspelt. Start the file with "{",".join(HEADER)}".')
    return None


def _read_label(table: _Table, row: Row, set_by: str) -> Label:
    network_id, field, value, evidence = (table.cell(row, name) for name in HEADER)
    for name in HEADER[:3]:
        if not table.cell(row, name):
            raise Refusal(f"the {name} is blank. Write the line as network_id,field,value or delete it.")
    if beyond := [cell for cell in row.cells[len(table.header.cells) :] if cell]:
        if table.columns.get("evidence") != len(table.header.cells) - 1:
            raise Refusal("the line has more cells than the header. Put quotation marks around a value with a comma.")
        evidence = ", ".join([evidence, *beyond])
    field, treatment_id = _standard_field(field)
    value = standard_value(field, value)
    return Label(network_id, field, treatment_id, value, evidence or None, set_by, table.sheet.file, row.number)


def read_labels(path: Path, file: str, set_by: str) -> list[Label]:
    """Every label, or a refusal that lists the faulty lines: a label that is passed over would change the results."""
    if (table := _open_table(path, file)) is None:
        return []
    labels: dict[tuple[str, str, str | None], Label] = {}
    faults = []
    for row in filter(table.is_label, table.sheet.rows):
        try:
            label = _read_label(table, row, set_by)
            first = labels.setdefault((label.network_id, label.field, label.treatment_id), label)
            if first.value != label.value:
                raise Refusal(f'row {first.file_row} sets the same field to "{first.value}". Delete one of the two.')
        except Refusal as fault:
            faults.append(f"{table.sheet.place(row.number)}: {fault}")
    if faults:
        raise Refusal("\n".join(faults[:20]))
    return list(labels.values())


def reading_options(labels: Iterable[Label]) -> tuple[dict[str, str], str | None]:
    """The columns and the sheet that one network's labels name."""
    values = {label.field: label.value for label in labels}
    return {role: values[field] for role, field in COLUMN_FIELDS.items() if field in values}, values.get("sheet")


def edited_labels(path: Path, file: str, network_id: str, values: Mapping[str, str | None] | None) -> str:
    """The file's text with one network's fields set. None deletes a field or, as `values`, all. Other lines stay."""
    table = _open_table(path, file) or _Table(Sheet(file, list), Row(0, HEADER), {n: i for i, n in enumerate(HEADER)})

    def is_replaced(row: Row) -> bool:
        if not table.is_label(row) or table.cell(row, "network_id") != network_id:
            return False
        return values is None or plain(table.cell(row, "field")) in map(plain, values)

    rows: list[Sequence[str]] = [row.cells for row in table.sheet.rows or [table.header] if not is_replaced(row)]
    for field, value in (values or {}).items():
        if value is None:
            continue
        cells = [""] * len(table.header.cells)
        for name, cell in zip(HEADER, [network_id, field, value], strict=False):
            cells[table.columns[name]] = cell
        rows.append(cells)
    return csv_text(rows, table.sheet.delimiter or ",")
