"""Two trials under one name. Where they share no treatment, no arm repeats to show it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.arms import Arm, Note, by_study
from nmaw.warehouse.inputs.readers.options import COLUMN_FIELDS, Choice, Options, Unclear
from nmaw.warehouse.inputs.readers.repeats import repeated_arms, separate_trials, whatever_it_holds
from nmaw.warehouse.inputs.readers.selection import Conditions
from nmaw.warehouse.inputs.readers.sheets import Sheet
from nmaw.warehouse.inputs.readers.spelling import spelling_key
from nmaw.warehouse.inputs.readers.tables import SECTION, Table

_FEWEST_ARMS_OF_TWO_TRIALS = 4
_ValuesOf = Callable[[Sequence[Arm]], Sequence[object]]


def separate_namesakes(sheet: Sheet, arms: Sequence[Arm]) -> list[Note]:
    """Where the study is an author with trials in several years, add the year to it, in place."""
    notes = []
    for study, members in by_study(arms).items():
        year = ""
        years = [year := arm.year or year for arm in members]
        sizes = Counter(years)
        if len(sizes) > 1 and "" not in sizes and min(sizes.values()) > 1 and re.fullmatch(r"\D+", study):
            for arm, year in zip(members, years, strict=True):
                arm.study = f"{study} {year}"
            finding = f"study {study} was read as {len(sizes)} studies, one for each year: {', '.join(sizes)}."
            notes.append(Note("studies_separated", members[0].row, f"{sheet.place(members[0].row)}: {finding}"))
    return notes


def check_ids_are_whole(sheet: Sheet, arms: Sequence[Arm]) -> None:
    for study, members in by_study(arms).items():
        if len(members) >= _FEWEST_ARMS_OF_TWO_TRIALS and re.fullmatch(r"\d([.,]\d+)?[eE]\+\d\d", study):
            raise Refusal(
                f"{sheet.place(members[0].row)}: study {study} has lost digits, so it may be several studies. "
                "Store the column as text, and enter the ids again."
            )


def check_one_trial_each(table: Table, arms: Sequence[Arm], options: Options, conditions: Conditions) -> None:
    """With a row per arm, ask about whatever is the same throughout other studies but divides one into sets of arms."""
    studies = by_study(arms)
    summed = {study for study, _, _ in repeated_arms(studies)}
    suspects = [s for s, members in studies.items() if len(members) >= _FEWEST_ARMS_OF_TWO_TRIALS and s not in summed]
    if not suspects or len(studies) < 2:
        return
    rows = {row.number: row for row in table.rows}

    def divided(values_of: _ValuesOf) -> str | None:
        found = []
        for study in [*suspects, *studies.keys() - suspects]:
            sizes = Counter(values_of(studies[study]))
            if len(sizes) > 1 and min(sizes.values()) < 2:
                return None
            if len(sizes) > 1 and study not in summed and "" not in sizes:
                found.append(study)
        return found[0] if found else None

    def cells(members: Sequence[Arm], column: int) -> list[str]:
        value = ""
        return [value := spelling_key(rows[arm.row][column]) or value for arm in members]

    for column in table.spare_columns:
        if column not in (SECTION, *conditions) and (study := divided(partial(cells, column=column))):
            raise Unclear(
                f"{table.place(studies[study][0].row)}: study {study} may be two trials, since its "
                f'{len(studies[study])} arms differ in "{table.title(column)}", unlike those of other studies. Choose:',
                [separate_trials(table, column), whatever_it_holds(table, column, "If it is one trial:")],
            )
    if "study" in options.columns:
        return
    places = {id(arm): at for at, arm in enumerate(arm for arm in arms if not arm.is_blank)}
    signs: dict[str, _ValuesOf] = {
        "its arms are in two places": lambda members: [places[id(arm)] - at for at, arm in enumerate(members)],
        "the study is blank or NA in only some rows": lambda members: [bool(arm.study) for arm in members],
    }
    for sign, values_of in signs.items():
        if study := divided(values_of):
            title = table.title(table.columns.study[0])
            raise Unclear(
                f"{table.place(studies[study][-1].row)}: study {study} may be two trials, since {sign}. "
                "Give each trial its own id. Or:",
                [Choice("If it is one trial:", [(COLUMN_FIELDS["study"], title)])],
            )
