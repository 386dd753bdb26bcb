"""Arms that are left out: totals, and those that do not report the outcome."""

from collections.abc import Sequence

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.arms import Arm, Note, by_study, without
from nmaw.warehouse.inputs.readers.marks import TOTAL, is_unreported
from nmaw.warehouse.inputs.readers.sheets import Sheet
from nmaw.warehouse.inputs.readers.titles import plain


def drop_totals(sheet: Sheet, arms: Sequence[Arm]) -> tuple[list[Arm], list[Note]]:
    """Drop an arm that is called a total and is the sum of its study's other arms."""
    dropped = []
    for members in by_study(arms).values():
        totals = {id(arm): arm for arm in members if TOTAL.fullmatch(plain(arm.treatment))}
        parts = [arm.participants or 0 for arm in members if totals and id(arm) not in totals]
        dropped += [arm for arm in totals.values() if len(parts) > 1 and arm.participants == sum(parts)]
    notes = [Note("row_skipped", arm.row, f"{sheet.place(arm.row)}: a row of totals was skipped.") for arm in dropped]
    return without(arms, set(map(id, dropped))), notes


def lacks_outcome(arm: Arm) -> bool:
    """Events beside a blank for the participants are a slip, not a study's silence."""
    return is_unreported(arm.events_text) or (arm.participants_text != "" and is_unreported(arm.participants_text))


def drop_unreported(sheet: Sheet, arms: Sequence[Arm]) -> tuple[list[Arm], list[Note]]:
    dropped: set[int] = set()
    studies: dict[tuple[str, str], Arm] = {}
    partial: dict[tuple[str, str], Arm] = {}
    for study, members in by_study(arms).items():
        if silent := [arm for arm in members if lacks_outcome(arm)]:
            dropped.update(map(id, silent))
            if len(silent) == len(members):
                studies[study, ""] = silent[0]
            else:
                # In rows of comparisons, another row may report the arm.
                reported = {"", *(arm.treatment for arm in members if id(arm) not in dropped)}
                is_wide = len({arm.row for arm in members}) < len(members)
                partial |= {
                    (study, a.treatment): a for a in silent if a.treatment not in (reported if is_wide else {""})
                }
    kept = without(arms, dropped)
    if all(arm.is_blank for arm in kept):
        raise Refusal(
            f"{sheet.place()}: no arm reports the outcome. Enter the counts, or name another --events COLUMN."
        )
    notes = []
    for kind, found, what in [("study_unreported", studies, "studies"), ("arm_unreported", partial, "arms")]:
        if found:
            names = "; ".join(_name(study, treatment, arm) for (study, treatment), arm in found.items())
            row = next(iter(found.values())).row
            notes.append(
                Note(kind, row, f"{sheet.place()}: {what} left out, as they do not report the outcome: {names}.")
            )
    return kept, notes


def _name(study: str, treatment: str, arm: Arm) -> str:
    name = f"{study} = {arm.study_name}" if arm.study_name else study
    return f"{treatment} in {name} (row {arm.row})" if treatment else f"{name} (row {arm.row})"
