"""Bringing a home from an earlier format to this release's."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.labels import LABELS_FILE, USER_LABELS, editing_labels, has_doubtful_commas, settings_in
from nmaw.warehouse.inputs.listing import Entry, Listing, entries_in, user_labels
from nmaw.warehouse.inputs.readers.arms import Arm, Reading, by_study
from nmaw.warehouse.inputs.readers.columns import is_nmadb
from nmaw.warehouse.inputs.readers.contents import groups, refines
from nmaw.warehouse.inputs.readers.formats import open_sheets
from nmaw.warehouse.inputs.readers.headers import Header, standard_header
from nmaw.warehouse.inputs.readers.network import read_network
from nmaw.warehouse.inputs.readers.options import ANY_VALUE, Options, Setting, Unclear, as_flags
from nmaw.warehouse.inputs.readers.repeats import repeated_arms
from nmaw.warehouse.inputs.readers.sheets import refusing_damage
from nmaw.warehouse.inputs.storing import back_up_labels, editing

log = logging.getLogger(__name__)

_OCCASIONS = {"outcome", "outcomes", "outcomename", "endpoint", "timepoint", "time", "followup", "visit", "week"}


def to_format_2(networks_dir: Path) -> None:
    """Where the reader now asks, label each network with the answer that format 1 assumed. Safe to repeat."""
    labels_file = networks_dir / LABELS_FILE
    with editing(networks_dir):
        lines = []
        if has_doubtful_commas(labels_file):
            with editing_labels(labels_file, {}):
                lines = [f"A comma may cut a value short in {USER_LABELS}. Every value is read as before; check them."]
                lines += back_up_labels(networks_dir, "format-1")
        edits = {}
        for entry in entries_in(networks_dir, "added", Listing(user_labels(networks_dir))):
            if answers := _answers(entry):
                settings = [*settings_in(entry.labels), *answers]
                edits[entry.network_id] = {name: [v for each, v in settings if each == name] for name, _ in answers}
                lines.append(f"{entry.network_id} is now labelled {as_flags(answers)}, so that it reads as it did.")
        if edits:
            with editing_labels(labels_file, edits):
                lines += back_up_labels(networks_dir, "format-1")
    for line in lines:
        log.info(line)


def _answers(entry: Entry) -> list[Setting]:
    """None for a file that format 1 did not read: it must not be guessed at now."""
    if len(entry.paths) != 1:
        return []
    settings, file = settings_in(entry.labels), entry.files[0]
    with suppress(Refusal), refusing_damage(file):
        sheets = open_sheets(entry.paths[0], file)
        if header := standard_header(sheets, Options.of(settings)):
            answers: list[Setting] = []
            while True:
                try:
                    reading = read_network(sheets, Options.of(settings + answers))
                    return answers if _was_read(header, reading) else []
                except Unclear as question:
                    offered = [each for choice in question.choices for each in choice.settings]
                    assumed = [each for each in offered if _was_assumed(header, *each)]
                    if not assumed or assumed[0] in answers:
                        break
                    answers.append(assumed[0])
    return []


def _was_assumed(header: Header, name: str, value: str) -> bool:
    if name == "sheet":
        return value == header.sheet.name
    if name == "study_column":
        return not set(header.titles.called(value)).isdisjoint(_format_1_study(header))
    if name == "sum_doses":
        return len(header.slots) == 1
    return name == "round_counts" or (name == "where" and value.endswith(f"={ANY_VALUE}"))


def _format_1_study(header: Header) -> list[int]:
    """With a row per arm: the first column that groups the rows, if no other cuts across it."""
    if len(header.slots) > 1:
        return []
    rows = [row for row in header.body if row[header.slots[0]["participants"][0]]]
    grouped = {column: groups(rows, column) for column in header.studies if any(row[column] for row in rows)}
    first, *others = [column for column, each in grouped.items() if len(set(each)) < len(rows)] or header.studies[:1]
    agree = is_nmadb(header) or all(refines(grouped[first], grouped[other]) for other in others)
    return [first] if agree else []


def _was_read(header: Header, reading: Reading) -> bool:
    """Format 1 refused a missing count, a heading, and repeats that did not look like doses."""
    if any(note.kind.endswith("_unreported") or 'the heading "' in note.detail for note in reading.notes):
        return False
    return len(header.slots) > 1 or _look_like_doses(header, reading.arms)


def _look_like_doses(header: Header, arms: Sequence[Arm]) -> bool:
    rows = {row.number: row for row in header.body}
    titled = [column for column, key in header.titles.keys.items() if key in _OCCASIONS]
    values = {column: {rows[arm.row][column] for arm in arms if not arm.is_blank} for column in titled}
    occasions = [column for column, found in values.items() if "" not in found and 2 * len(found) <= len(arms)]
    events = header.slots[0]["events"][0]
    headers = [number for number, row in rows.items() if row[events].casefold() == header.row[events].casefold()]
    studies = by_study(arms)
    copied = {
        study
        for study, members in studies.items()
        if len({arm.treatment for arm in members}) > 1
        and min(Counter(arm.counts for arm in members).values()) > 1
        and any(arm.events for arm in members)
    }
    return not any(
        study in copied
        or any(rows[first.row][column] != rows[arm.row][column] for column in occasions)
        or any(first.row < number < arm.row for number in headers)
        for study, first, arm in repeated_arms(studies)
    )
