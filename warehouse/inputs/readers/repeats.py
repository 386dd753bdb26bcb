"""Rows that cannot all be the arms of one study for one outcome. The reader asks what tells them apart."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from nmaw.warehouse.errors import some_of
from nmaw.warehouse.inputs.readers.arms import Arm, Note, by_study
from nmaw.warehouse.inputs.readers.omissions import lacks_outcome
from nmaw.warehouse.inputs.readers.options import ANY_VALUE, COLUMN_FIELDS, Choice, Unclear
from nmaw.warehouse.inputs.readers.selection import Conditions, count_values, value_choices
from nmaw.warehouse.inputs.readers.spelling import spelling_key
from nmaw.warehouse.inputs.readers.tables import SECTION, Table
from nmaw.warehouse.inputs.readers.titles import lists_outcomes

Studies = Mapping[str, Sequence[Arm]]
Repeat = tuple[str, Arm, Arm]
_COLUMNS_OFFERED = 2


def repeated_arms(studies: Studies) -> Iterator[Repeat]:
    """Each further arm of a treatment in a study, with the first. An empty arm adds nothing to a sum."""
    for study, members in studies.items():
        first: dict[str, Arm] = {}
        if study and not all(map(lacks_outcome, members)):
            for arm in members:
                if arm.treatment and arm.participants != 0 and first.setdefault(arm.treatment, arm) is not arm:
                    yield study, first[arm.treatment], arm


def check_no_repeats(table: Table, arms: Sequence[Arm]) -> None:
    studies = by_study(arms)
    if repeats := list(repeated_arms(studies)):
        study, first, arm = repeats[0]
        problem = f"study {study} has treatment {arm.treatment} in row {first.row} and again here"
        if first.study and not arm.study and sum(bool(each.study) for each in studies[study]) > 1:
            problem += ", where a study that is blank or NA continues the one above"
        raise what_tells_apart(table, studies, repeats, problem, could_be_doses=True)


def what_tells_apart(
    table: Table, studies: Studies, repeats: Sequence[Repeat], problem: str, could_be_doses: bool
) -> Unclear:
    """Name the columns that differ between the repeats. Offer those that divide studies into sets of arms."""
    values = {column: table.values(column) for column in table.spare_columns}
    pairs = [(first.row, arm.row) for _, first, arm in repeats]
    differences = {
        column: sum(spelling_key(each.get(one, "")) != spelling_key(each.get(other, "")) for one, other in pairs)
        for column, each in values.items()
    }
    differing = sorted(
        filter(differences.get, differences), key=lambda c: (-differences[c], len(set(values[c].values())))
    )
    repeating = {study: studies[study] for study, _, _ in repeats}
    dividing = [column for column in differing if _makes_sets_of_arms(repeating, values[column])][:_COLUMNS_OFFERED]
    choices = [
        choice
        for column in dividing
        if 2 * len(counts := _rows_by_value(studies, values[column])) <= max(counts.total(), 4)
        for choice in value_choices(table, column, counts)
    ]
    choices += [separate_trials(table, column) for column in dividing if column != SECTION]
    if could_be_doses:
        choices.append(Choice("If they are doses, or other parts of one arm, to add them up:", [("sum_doses", "true")]))
    titles = [("the heading above them" if column == SECTION else f'"{table.title(column)}"') for column in differing]
    others = f" ({len(repeats):,} repeats in all)" if repeats[1:] else ""
    evidence = f"The rows differ in {some_of(titles)}" if titles else "No other column tells the rows apart"
    remedy = (
        "Choose how to read them:"
        if dividing
        else "Correct a slip, and delete a copy. Give each trial its own id, or a column to add to --study, "
        f"and each outcome a column to choose by with --where.{' Or:' if choices else ''}"
    )
    return Unclear(f"{table.place(repeats[0][2].row)}: {problem}{others}. {evidence}. {remedy}", choices)


def separate_trials(table: Table, column: int) -> Choice:
    titles = ",".join(map(table.title, [*table.columns.study, column]))
    return Choice("If they are separate trials:", [(COLUMN_FIELDS["study"], titles)])


def whatever_it_holds(table: Table, column: int, meaning: str) -> Choice:
    return Choice(meaning, [("where", f"{table.title(column)}={ANY_VALUE}")])


def _set_sizes(studies: Studies, values: Mapping[int, str]) -> Counter[tuple[str, str]]:
    return Counter((study, spelling_key(values.get(arm.row, ""))) for study, arms in studies.items() for arm in arms)


def _makes_sets_of_arms(studies: Studies, values: Mapping[int, str]) -> bool:
    sizes = _set_sizes(studies, values).values()
    return 3 * sum(size > 1 for size in sizes) > 2 * len(sizes)


def _rows_by_value(studies: Studies, values: Mapping[int, str]) -> Counter[str]:
    rows = sorted({arm.row for arms in studies.values() for arm in arms})
    return count_values([values.get(row, "") for row in rows])


def check_one_outcome(table: Table, arms: Sequence[Arm], conditions: Conditions) -> list[Note]:
    """Where no study has two outcomes, no arm repeats: only a title or a heading shows that there are several."""
    notes = []
    for column in table.spare_columns:
        if not (table.has_named_sections if column == SECTION else lists_outcomes(table.title(column))):
            continue
        studies, values = by_study(arms), table.values(column)
        # A remark, or a count, under such a title is not shared by the arms of a study.
        shared = {value for (_, value), size in _set_sizes(studies, values).items() if size > 1}
        counts = {value: n for value, n in _rows_by_value(studies, values).items() if spelling_key(value) in shared}
        if len(named := [value for value in counts if value]) < 2:
            continue
        where = "under the headings" if column == SECTION else f'for several values of "{table.title(column)}":'
        second = next(arm.row for arm in arms if spelling_key(values.get(arm.row, "")) == spelling_key(named[1]))
        finding = f"{table.place(second)}: the rows are {where} {some_of(named)}."
        if column in conditions:
            finding += " They are read as one outcome, as asked."
        elif table.is_margin(column):
            finding = (
                f'{table.place(second)}: what stands in the margin under "{table.title(column)}" was taken for '
                "remarks. If it names each row's outcome, choose one with --where."
            )
        else:
            pooled = whatever_it_holds(table, column, "If they are all one outcome:")
            raise Unclear(
                f"{finding} Choose the outcome with --where:", [*value_choices(table, column, counts), pooled]
            )
        notes.append(Note("outcomes_pooled", second, finding))
    return notes
