"""Rows of comparisons, in which a study with several arms takes several rows."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from nmaw.warehouse.inputs.readers.arms import Arm, Note, by_study, without
from nmaw.warehouse.inputs.readers.repeats import Repeat, what_tells_apart
from nmaw.warehouse.inputs.readers.sheets import Sheet
from nmaw.warehouse.inputs.readers.tables import Table


def _rows(members: Sequence[Arm]) -> list[list[Arm]]:
    return [list(row) for _, row in groupby(members, key=lambda arm: arm.row)]


def check_comparisons(table: Table, arms: Sequence[Arm], sum_doses: bool) -> None:
    """Ask about rows that give one arm two sets of counts, or that are two trials under one name."""
    studies = by_study(arms)
    several = {study: rows for study, members in studies.items() if study and len(rows := _rows(members)) > 1}
    conflicts = [(study, *pair) for study, rows in several.items() for pair in _conflicts(rows)]
    if conflicts and not sum_doses:
        study, first, arm = conflicts[0]
        problem = (
            f"study {study} gives {arm.treatment} {arm.events_text} of {arm.participants_text} here, "
            f"but {first.events_text} of {first.participants_text} in row {first.row}"
        )
        raise what_tells_apart(table, studies, conflicts, problem, could_be_doses=True)
    apart: list[Repeat] = [(study, rows[0][0], odd) for study, rows in several.items() if (odd := _unlinked(rows))]
    if apart:
        study, first, _ = apart[0]
        problem = f"study {study} is also in row {first.row}, with no arm in common"
        raise what_tells_apart(table, studies, apart, problem, could_be_doses=False)


def _conflicts(rows: Sequence[Sequence[Arm]]) -> Iterator[tuple[Arm, Arm]]:
    # A row that compares a treatment with itself shows that the study has doses of it.
    doses = {a.counts for row in rows for a in row if sum(a.treatment == b.treatment for b in row) > 1}
    first: dict[str, Arm] = {}
    for arm in (arm for row in rows for arm in row if None not in arm.counts):
        other = first.setdefault(arm.treatment, arm)
        if other.counts != arm.counts and not {other.counts, arm.counts} <= doses:
            yield other, arm


def _unlinked(rows: Sequence[Sequence[Arm]]) -> Arm | None:
    """An arm that no chain of shared treatments links to the first row."""
    rows = [row for row in rows if any(arm.treatment for arm in row)]
    linked = {arm.treatment for row in rows[:1] for arm in row}
    while apart := [row for row in rows if not linked.issuperset(arm.treatment for arm in row)]:
        joining = [row for row in apart if not linked.isdisjoint(arm.treatment for arm in row)]
        if not joining:
            return apart[0][0]
        linked.update(arm.treatment for row in joining for arm in row)
    return None


def count_repeats_once(sheet: Sheet, arms: Sequence[Arm]) -> tuple[list[Arm], list[Note]]:
    """Where a study takes several rows, keep each of its arms once."""
    repeats: set[int] = set()
    notes = []
    for study, members in by_study(arms).items():
        if len(rows := _rows(members)) > 1:
            kept: Counter[object] = Counter()
            for row in rows:
                seen: Counter[object] = Counter()
                for arm in row:
                    seen[arm.counts] += 1
                    if seen[arm.counts] <= kept[arm.counts]:
                        repeats.add(id(arm))
                kept |= seen
            finding = f"study {study} takes {len(rows)} rows; each of its {kept.total()} arms counts once."
            notes.append(Note("comparisons_joined", members[0].row, f"{sheet.place(members[0].row)}: {finding}"))
    return without(arms, repeats), notes
