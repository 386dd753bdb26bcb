"""Choosing a table's rows by what a column holds."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from nmaw.warehouse.errors import Refusal, some_of
from nmaw.warehouse.inputs.readers.arms import Note
from nmaw.warehouse.inputs.readers.marks import MISSING, code
from nmaw.warehouse.inputs.readers.options import ANY_VALUE, Choice, Unclear
from nmaw.warehouse.inputs.readers.sheets import Row, fault_in
from nmaw.warehouse.inputs.readers.spelling import spelling_key
from nmaw.warehouse.inputs.readers.tables import SECTION, Table

Conditions = dict[int, list[str]]


def conditions_on(table: Table, where: Sequence[str]) -> Conditions:
    """The values that are wanted in each column."""
    conditions = defaultdict(list)
    for condition in where:
        column, value = _resolve(table, condition)
        conditions[column].append(value.strip())
    return dict(conditions)


def _resolve(table: Table, condition: str) -> tuple[int, str]:
    # A title may itself hold the sign, as "Sex (1=male)" does.
    for at in [at for at, character in enumerate(condition) if character == "="]:
        if columns := table.header.titles.called(condition[:at].strip()):
            return columns[0], condition[at + 1 :]
    name, _, value = condition.partition("=")
    headings = count_values(list(table.sections.values()))
    if headings and spelling_key(value) in (ANY_VALUE, *map(spelling_key, headings)):
        return SECTION, value
    titles = ", ".join(table.title(column) for column in table.spare_columns) or "none"
    raise Unclear(
        f'{table.header.titles.place}: there is no column "{name.strip()}" and no heading "{value.strip()}". '
        f"The columns beside the arms are: {titles}.",
        value_choices(table, SECTION, headings),
    )


def value_choices(table: Table, column: int, values: Iterable[str]) -> list[Choice]:
    title = table.title(column)
    return [Choice("To read only some rows:", [("where", f"{title}={value}")], value) for value in values]


def count_values(values: Sequence[str]) -> Counter[str]:
    """Under the first spelling of each."""
    first: dict[str, str] = {}
    return Counter(first.setdefault(spelling_key(value), value) for value in values)


def selected_rows(table: Table, conditions: Conditions) -> list[Row]:
    """The rows that have, in each column, one of the values wanted."""
    kept = {row.number for row in table.rows}
    for column, wanted in conditions.items():
        if ANY_VALUE not in wanted:
            kept = _matching(table, column, wanted, kept)
    return _inheriting(table, kept) if len(kept) < len(table.rows) else list(table.rows)


def _matching(table: Table, column: int, wanted: Sequence[str], among: set[int]) -> set[int]:
    title, used = table.title(column), table.columns.used
    rows = [row for row in table.rows if row.number in among and any(row[c] or fault_in(row[c]) for c in used)]
    for row in rows if column != SECTION else ():
        if fault := fault_in(row[column]):
            raise Refusal(f'{table.place(row.number)}: "{title}" holds {fault}. Enter the cell\'s value.')
    filled = table.values(column)
    values = {row.number: filled.get(row.number, "") for row in rows}
    counts = count_values(list(values.values()))
    keys = {spelling_key(code(value)): value for value in wanted}
    if absent := keys.keys() - map(spelling_key, counts):
        raise Unclear(
            f'{table.place()}: no row has "{keys[min(absent)]}" as its {title}. Choose from what the rows have:',
            value_choices(table, column, counts),
        )
    matching = {number for number, value in values.items() if spelling_key(value) in keys}
    if others := [value or "blank" for value in counts if spelling_key(value) not in keys]:
        finding = (
            f"{len(matching):,} of {len(rows):,} rows were read: those whose {title} is "
            f"{' or '.join(each or 'blank' for each in wanted)}, not {some_of(others)}."
        )
        blanks = [row for row in rows if column != SECTION and row.number in matching and not row[column]]
        if merged := sum(bool(values[row.number]) for row in blanks):
            finding += f" In {merged:,} of them a blank was taken to continue the cell above."
        table.notes.append(Note("rows_selected", None, f"{table.place()}: {finding}"))
    return matching


def _inheriting(table: Table, kept: set[int]) -> list[Row]:
    """The kept rows, with what they share, through merged cells, with rows above that are not kept."""
    columns, first = table.columns, table.columns.arms[0]
    of_study = [column for column in (*columns.study, columns.study_name, columns.year) if column is not None]
    of_arm = [c for c in (first.treatment, first.treatment_name, first.participants) if c is not None]
    rows = []
    owed: dict[int, str] = {}
    study = ""
    for row in table.rows:
        named = row[of_study[0]] if columns.study and row[of_study[0]] not in MISSING else study
        if named != study:
            study, owed = named, {}
        if row[first.treatment]:
            owed = {column: cell for column, cell in owed.items() if column not in of_arm}
        given = {
            c: row[c]
            for c in of_study + (of_arm if len(columns.arms) == 1 else [])
            if row[c] not in MISSING or fault_in(row[c])
        }
        if row.number not in kept:
            owed |= given
        elif owed:
            cells = dict(enumerate(row.cells)) | owed | given
            rows.append(Row(row.number, [cells.get(column, "") for column in range(max(cells) + 1)]))
            owed = {}
        else:
            rows.append(row)
    return rows
