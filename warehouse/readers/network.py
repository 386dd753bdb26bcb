"""The one reader: a file or a data frame to a network's raw arms and treatment names."""

from collections.abc import Mapping, Sequence

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.readers.arms import Arm, Reading
from nmaw.warehouse.readers.columns import Columns, choose_columns
from nmaw.warehouse.readers.counts import parse_counts
from nmaw.warehouse.readers.headers import Header, find_header
from nmaw.warehouse.readers.layouts import read_arms
from nmaw.warehouse.readers.legends import treatment_names
from nmaw.warehouse.readers.limits import MAX_NAME_LENGTH, MAX_STUDIES, MAX_TREATMENTS
from nmaw.warehouse.readers.repeats import check_repeats_are_doses, count_repeats_once, drop_totals, separate_namesakes
from nmaw.warehouse.readers.sheets import Sheet
from nmaw.warehouse.readers.spelling import unify_spellings


def read_network(sheets: Sequence[Sheet], columns: Mapping[str, str], sheet_name: str | None = None) -> Reading:
    """Refuse what cannot be read in one way only. Faults in the counts are left to the cleaning rules."""
    header = find_header(sheets, columns, sheet_name)
    sheet = header.sheet
    chosen = choose_columns(header)
    arms, notes = read_arms(header, chosen)
    if not arms:
        raise Refusal(f"{sheet.place(header.row.number)}: there are no arms under the header. Enter them below it.")
    parse_counts(sheet, arms)
    notes += unify_spellings(sheet, arms, "study")
    notes += unify_spellings(sheet, arms, "treatment")
    notes += separate_namesakes(sheet, arms)
    _check_limits(sheet, arms)
    _check_not_proportions(sheet, arms)
    if len(chosen.arms) == 1:
        arms, dropped = drop_totals(sheet, arms)
        check_repeats_are_doses(header, arms)
        layout = "arm"
    else:
        arms, dropped = count_repeats_once(sheet, arms)
        layout = "comparison" if dropped else "study"
    names, doubts = treatment_names(header, chosen, arms, [other for other in sheets if not other.delimiter])
    understood = f"{sheet.place()}: one row per {layout}; {_describe(header, chosen)}."
    return Reading(sheet.file, sheet.shown_name, understood, arms, names, notes + dropped + doubts)


def _describe(header: Header, columns: Columns) -> str:
    roles = {
        "study": [] if columns.study is None else [columns.study],
        "treatment": [arm.treatment for arm in columns.arms],
        "events": [arm.events for arm in columns.arms],
        "participants": [arm.participants for arm in columns.arms],
    }
    return "; ".join(f"{role} from {header.titles(found) or 'the order of the rows'}" for role, found in roles.items())


def _check_limits(sheet: Sheet, arms: Sequence[Arm]) -> None:
    for role, plural, limit in [("study", "studies", MAX_STUDIES), ("treatment", "treatments", MAX_TREATMENTS)]:
        seen = {""}
        for arm in arms:
            seen.add(name := getattr(arm, role))
            if len(name) > MAX_NAME_LENGTH:
                raise Refusal(
                    f"{sheet.place(arm.row)}: the {role} is past the limit of {MAX_NAME_LENGTH} characters. "
                    "Shorten it, or look for a quotation mark that is not closed."
                )
            if len(seen) - 1 > limit:
                raise Refusal(
                    f"{sheet.place(arm.row)}: the network passes the limit of {limit:,} {plural} here. "
                    f"Check that the right column is read as the {role} (--{role} COLUMN), or split the network."
                )


def _check_not_proportions(sheet: Sheet, arms: Sequence[Arm]) -> None:
    """Rounding would turn a column of proportions into 0s and 1s."""
    fractions = [arm for arm in arms if arm.events and 0 < arm.events < 1 and arm.events != 0.5]
    if fractions and all(arm.events <= 1 for arm in arms if arm.events is not None):
        raise Refusal(
            f"{sheet.place(fractions[0].row)}: the events, such as {fractions[0].events_text}, are proportions. "
            "Multiply them by the participants to give counts."
        )
