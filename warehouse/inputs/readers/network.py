"""The one reader: a file or a data frame to a network's raw arms and treatment names."""

from collections.abc import Sequence

from nmaw.warehouse.errors import Refusal, some_of
from nmaw.warehouse.inputs.readers.arms import Arm, Note, Reading
from nmaw.warehouse.inputs.readers.blocks import chosen_block
from nmaw.warehouse.inputs.readers.columns import choose_columns
from nmaw.warehouse.inputs.readers.comparisons import check_comparisons, count_repeats_once
from nmaw.warehouse.inputs.readers.counts import check_events_are_counts, parse_counts
from nmaw.warehouse.inputs.readers.headers import find_header
from nmaw.warehouse.inputs.readers.layouts import read_arms
from nmaw.warehouse.inputs.readers.legends import treatment_names
from nmaw.warehouse.inputs.readers.limits import MAX_NAME_LENGTH, MAX_STUDIES, MAX_TREATMENTS
from nmaw.warehouse.inputs.readers.namesakes import check_ids_are_whole, check_one_trial_each, separate_namesakes
from nmaw.warehouse.inputs.readers.omissions import drop_totals, drop_unreported
from nmaw.warehouse.inputs.readers.options import ROLES, Options
from nmaw.warehouse.inputs.readers.repeats import check_no_repeats, check_one_outcome
from nmaw.warehouse.inputs.readers.selection import Conditions, conditions_on, selected_rows
from nmaw.warehouse.inputs.readers.sheets import Sheet
from nmaw.warehouse.inputs.readers.spelling import unify_spellings
from nmaw.warehouse.inputs.readers.tables import Table, read_table, without_footer


def read_network(sheets: Sequence[Sheet], options: Options) -> Reading:
    """Refuse what cannot be read in one way only. Faults in the counts are left to the cleaning rules."""
    header, where = chosen_block(find_header(sheets, options), options.where)
    sheet, table = header.sheet, read_table(header, choose_columns(header))
    conditions = conditions_on(table, where)
    arms = read_arms(table, without_footer(table, selected_rows(table, conditions)))
    if not arms:
        raise Refusal(f"{header.titles.place}: there are no arms under the header. Enter them below it.")
    parse_counts(sheet, arms)
    notes = table.notes + _hidden_rows(sheet, arms)
    notes += unify_spellings(sheet, arms, "study")
    notes += unify_spellings(sheet, arms, "treatment")
    notes += separate_namesakes(sheet, arms)
    _check_limits(sheet, arms)
    check_events_are_counts(sheet, arms, options)
    is_wide = len(table.columns.arms) > 1
    arms, totals = (arms, []) if is_wide else drop_totals(sheet, arms)
    if not options.is_published:
        notes += _check_rows_belong_together(table, arms, options, conditions)
        arms, unreported = drop_unreported(sheet, arms)
        notes += unreported
    arms, joined = count_repeats_once(sheet, arms) if is_wide else (arms, [])
    names, doubts = treatment_names(header, table.columns, arms, [other for other in sheets if not other.delimiter])
    layout = "comparison" if joined else "study" if is_wide else "arm"
    understood = f"{sheet.place()}: one row per {layout}; {_describe(table, options.where)}."
    return Reading(sheet.file, sheet.shown_name, understood, arms, names, notes + totals + joined + doubts)


def _check_rows_belong_together(table: Table, arms: list[Arm], options: Options, conditions: Conditions) -> list[Note]:
    notes = check_one_outcome(table, arms, conditions)
    if len(table.columns.arms) > 1:
        check_comparisons(table, arms, options.sum_doses)
    else:
        check_ids_are_whole(table.header.sheet, arms)
        if not options.sum_doses:
            check_no_repeats(table, arms)
        check_one_trial_each(table, arms, options, conditions)
    return notes


def _describe(table: Table, where: Sequence[str]) -> str:
    roles = [
        f"{role} from {table.header.quoted(table.columns.of_role(role)) or f'the order of the {order}'}"
        for role, order in zip(ROLES, ("rows", "columns", "", ""), strict=True)
    ]
    return "; ".join([*roles, *(f"where {condition}" for condition in where)])


def _hidden_rows(sheet: Sheet, arms: Sequence[Arm]) -> list[Note]:
    if not (rows := sorted({arm.row for arm in arms if not arm.is_blank}.intersection(sheet.hidden_rows()))):
        return []
    finding = f"hidden rows were read like the others: {some_of(list(map(str, rows)))}."
    return [Note("rows_hidden", rows[0], f"{sheet.place()}: {finding} To leave them out, delete them or use --where.")]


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
