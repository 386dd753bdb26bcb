"""Rows that repeat or sum other rows. Left alone, they would be pooled as doses or taken for treatments."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import groupby

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.readers.arms import Arm, Note, by_study
from nmaw.warehouse.readers.headers import Header, plain
from nmaw.warehouse.readers.layouts import TOTAL, is_repeated_header
from nmaw.warehouse.readers.sheets import Sheet

_OCCASIONS = {"outcome", "outcomes", "outcomename", "endpoint", "timepoint", "time", "followup", "visit", "week"}
_Counts = tuple[str, float | None, float | None]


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


def drop_totals(sheet: Sheet, arms: Sequence[Arm]) -> tuple[list[Arm], list[Note]]:
    """Drop an arm that is called a total and is the sum of its study's other arms."""

    rows = set()
    for members in by_study(arms).values():
        totals = [arm for arm in members if TOTAL.fullmatch(plain(arm.treatment))]
        parts = [arm.participants or 0 for arm in members if arm not in totals]
        rows |= {arm.row for arm in totals if len(parts) > 1 and arm.participants == sum(parts)}
    notes = [Note("row_skipped", row, f"{sheet.place(row)}: a row of totals was skipped.") for row in sorted(rows)]
    return [arm for arm in arms if arm.row not in rows], notes


def check_repeats_are_doses(header: Header, arms: Sequence[Arm]) -> None:
    """With a row per arm, refuse a treatment that a study has twice because of a second outcome, table or copy."""
    rows = {row.number: row for row in header.body}
    # A column of outcomes has a few values, on every row. A remark under the same title does not.
    values = {c: {rows[arm.row][c] for arm in arms if not arm.is_blank} for c in header.columns(_OCCASIONS)}
    occasions = [column for column, found in values.items() if "" not in found and 2 * len(found) <= len(arms)]
    breaks = [number for number, row in rows.items() if is_repeated_header(row, header)]
    for study, members in by_study(arms).items():
        doses = defaultdict(list)
        for arm in members:
            doses[arm.treatment].append(arm)
        are_copies = len(doses) > 1 and min(Counter(map(_counts, members)).values()) > 1
        for first, arm in ((each[0], arm) for each in doses.values() for arm in each[1:]):
            differing = [c for c in occasions if rows[first.row][c] != rows[arm.row][c]]
            if differing:
                cause = (
                    f"for another {header.titles(differing[:1])}. Keep the rows of one, and give others their own file"
                )
            elif bisect(breaks, first.row) != bisect(breaks, arm.row):
                cause = "under a second header. Give each table its own file or sheet"
            elif are_copies and any(each.events for each in members):
                cause = "and every arm of the study is there twice. Keep one row for each arm"
            else:
                continue
            raise Refusal(
                f"{header.sheet.place(arm.row)}: study {study} has treatment {arm.treatment} in row {first.row} "
                f"and again here, {cause}."
            )


def count_repeats_once(sheet: Sheet, arms: Sequence[Arm]) -> tuple[list[Arm], list[Note]]:
    """Where a study takes several rows of comparisons, keep each of its arms once."""
    repeats: set[int] = set()
    notes = []
    for study, members in by_study(arms).items():
        rows = {number: list(row) for number, row in groupby(members, key=lambda arm: arm.row)}
        if len(rows) > 1:
            _check_comparisons(sheet, study, list(rows.values()))
            kept: Counter[_Counts] = Counter()
            for row in rows.values():
                seen: Counter[_Counts] = Counter()
                for arm in row:
                    seen[_counts(arm)] += 1
                    if seen[_counts(arm)] <= kept[_counts(arm)]:
                        repeats.add(id(arm))
                kept |= seen
            finding = f"study {study} takes {len(rows)} rows; each of its {kept.total()} arms counts once."
            notes.append(Note("comparisons_joined", min(rows), f"{sheet.place(min(rows))}: {finding}"))
    return [arm for arm in arms if id(arm) not in repeats], notes


def _counts(arm: Arm) -> _Counts:
    return arm.treatment, arm.events, arm.participants


def _check_comparisons(sheet: Sheet, study: str, rows: list[list[Arm]]) -> None:
    """Refuse rows that are two trials under one name, or that give one arm two sets of counts."""
    if not study or any(None in _counts(arm) for row in rows for arm in row):
        return  # The cleaning rules report what is missing.
    # A row that compares a treatment with itself shows that the study has doses of it.
    doses = {_counts(a) for row in rows for a in row if sum(a.treatment == b.treatment for b in row) > 1}
    first: dict[str, Arm] = {}
    for arm in (arm for row in rows for arm in row):
        other = first.setdefault(arm.treatment, arm)
        if _counts(other) != _counts(arm) and not {_counts(other), _counts(arm)} <= doses:
            raise Refusal(
                f"{sheet.place(arm.row)}: study {study} gives {arm.treatment} {arm.events_text} of "
                f"{arm.participants_text} here, but {other.events_text} of {other.participants_text} in row "
                f"{other.row}. Make them agree; or give separate trials their own ids, and doses their own names."
            )
    linked = {arm.treatment for arm in rows[0]}
    while apart := [row for row in rows if not linked.issuperset(arm.treatment for arm in row)]:
        joining = [row for row in apart if not linked.isdisjoint(arm.treatment for arm in row)]
        if not joining:
            raise Refusal(
                f"{sheet.place(apart[0][0].row)}: study {study} is also in row {rows[0][0].row}, with no arm in "
                "common. Give separate trials their own ids, or put all of one trial's arms in one row."
            )
        linked.update(arm.treatment for row in joining for arm in row)
