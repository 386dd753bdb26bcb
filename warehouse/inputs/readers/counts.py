"""Counts, as typed with thousands separators or a decimal comma, and numbers that are not counts."""

import re
from collections.abc import Sequence

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.arms import Arm
from nmaw.warehouse.inputs.readers.options import Choice, Options, Unclear
from nmaw.warehouse.inputs.readers.sheets import Number, Sheet


def parse_count(text: str, decimal_mark: str) -> float | None:
    """The number that the text is under one decimal mark, if any."""
    if isinstance(text, Number) or text.isdecimal():
        return float(text)
    if not any(map(str.isdecimal, text)):
        return None
    mark, separator = re.escape(decimal_mark), "[ '’.]" if decimal_mark == "," else "[ '’,]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{separator}\d{{3}})+|[1-9]\d?(?:{separator}\d\d)+{separator}\d{{3}}"
    text = text.replace("−", "-")
    if not re.fullmatch(rf"[+-]?(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d+)?", text):
        return None
    return float(re.sub(separator, "", text).replace(decimal_mark, "."))


def parse_counts(sheet: Sheet, arms: Sequence[Arm]) -> None:
    """Fill in the arms' counts, under the decimal mark that makes more of them possible."""
    point, comma = (
        [(parse_count(arm.events_text, mark), parse_count(arm.participants_text, mark)) for arm in arms]
        for mark in ".,"
    )
    point_faults, comma_faults = (sum(r is None or n is None or r > n for r, n in counts) for counts in (point, comma))
    if point_faults == comma_faults:
        for arm, one, other in zip(arms, point, comma, strict=True):
            if one != other and None not in one + other:
                text = arm.events_text if one[0] != other[0] else arm.participants_text
                # Where commas separate cells they are no decimal marks.
                if "," in text and sheet.delimiter == ",":
                    continue
                raise Refusal(
                    f'{sheet.place(arm.row)}: the mark in "{text}" could be a decimal mark or a thousands separator. '
                    "Write the counts as whole numbers without separators."
                )
    for arm, counts in zip(arms, comma if comma_faults < point_faults else point, strict=True):
        arm.events, arm.participants = counts


def check_events_are_counts(sheet: Sheet, arms: Sequence[Arm], options: Options) -> None:
    """Rounding would turn proportions, percentages or means into counts. A half may be a continuity correction."""
    given = [(arm, arm.events) for arm in arms if arm.events]
    fractions = [arm for arm, events in given if round(2 * events, 6) % 1]
    if not fractions:
        return
    place, example = sheet.place(fractions[0].row), fractions[0].events_text
    if all(0 < events <= 1 for _, events in given):
        raise Refusal(
            f"{place}: the events, such as {example}, are proportions. "
            "Multiply them by the participants to give counts."
        )
    if fractions[1:] and 2 * len(fractions) >= len(given) and not (options.round_counts or options.is_published):
        raise Unclear(
            f"{place}: many of the events, such as {example}, are not whole numbers. Means and percentages cannot be "
            "fitted: enter each arm's count, or name its column with --events COLUMN. Or:",
            [Choice("If they are counts worked out from percentages, to round them:", [("round_counts", "true")])],
        )
