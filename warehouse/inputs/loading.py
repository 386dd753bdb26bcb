"""A source and the user's own networks as the tables of sql/raw."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from nmaw.models.network import coding_order, is_number
from nmaw.warehouse.catalog.database import Rows
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.labels import USER_LABELS, Label, settings_in
from nmaw.warehouse.inputs.listing import Entry, label_of, list_networks
from nmaw.warehouse.inputs.readers.arms import Note, Reading
from nmaw.warehouse.inputs.readers.formats import open_sheets
from nmaw.warehouse.inputs.readers.network import read_network
from nmaw.warehouse.inputs.readers.options import Choice, Options, Unclear, as_flags
from nmaw.warehouse.inputs.readers.sheets import refusing_damage
from nmaw.warehouse.inputs.sources.catalogue import CATALOGUE_FILE
from nmaw.warehouse.spreadsheets import csv_text

RAW_TABLES = ("records", "raw_arms", "treatment_codes", "legends", "reading_notes", "labels")


@dataclass
class Collection:
    """Rows of the raw tables, gathered one network at a time."""

    labels: list[Label] = field(default_factory=list)
    rows: dict[str, Rows] = field(default_factory=lambda: defaultdict(list))

    def read(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.add(entry.network_id, entry.origin, read_entry(entry), entry.catalogued)

    def add(self, network_id: str, origin: str, reading: Reading, catalogued: Mapping[str, Any] | None = None) -> None:
        key = {"network_id": network_id}
        record = {"origin": origin, "file": reading.file, "is_catalogued": catalogued is not None, "is_binary": True}
        record["layout"] = reading.understood or None
        self.rows["records"].append({**key, "position": len(self.rows["records"]) + 1, **record, **(catalogued or {})})
        self.rows["raw_arms"] += [
            {
                **key,
                "position": position,
                "file": reading.file,
                "sheet": reading.sheet,
                "file_row": arm.row,
                "study_id": arm.study or None,
                "study_name": arm.study_name or None,
                "treatment_id": arm.treatment or None,
                "events_text": arm.events_text or None,
                "participants_text": arm.participants_text or None,
                "events": arm.events,
                "participants": arm.participants,
            }
            for position, arm in enumerate(reading.arms, start=1)
        ]
        codes = sorted({arm.treatment for arm in reading.arms if arm.treatment}, key=coding_order)
        self.rows["treatment_codes"] += [
            {**key, "treatment_id": code, "place": place, "is_number": is_number(code)}
            for place, code in enumerate(codes, start=1)
        ]
        self.rows["legends"] += [{**key, "treatment_id": code, "name": name} for code, name in reading.names.items()]
        for note in reading.notes:
            self.note(network_id, reading.file, note)

    def note(self, network_id: str, file: str | None, note: Note) -> None:
        notes = self.rows["reading_notes"]
        place = {"network_id": network_id, "position": len(notes) + 1, "file": file, "file_row": note.row}
        notes.append({**place, "kind": note.kind, "detail": note.detail})

    def tables(self) -> dict[str, Rows]:
        labels = [{"position": position, **asdict(label)} for position, label in enumerate(self.labels, start=1)]
        rows = {**self.rows, "labels": labels}
        return {name: rows.get(name, []) for name in RAW_TABLES}


def read_collection(source: str, networks_dir: Path, cache_dir: Path) -> dict[str, Rows]:
    """One table for each name in RAW_TABLES. A bad network becomes a record with a note; bad labels are refused."""
    listing = list_networks(source, networks_dir, cache_dir)
    collection = Collection(listing.labels)
    collection.read(listing.entries)
    for file, reason in listing.skipped.items():
        collection.note(file, file, Note("file_skipped", None, f"{file}: {reason}"))
    return collection.tables()


def read_entry(entry: Entry) -> Reading:
    file, *others = entry.files or [""]
    if entry.catalogued and not entry.catalogued["is_binary"]:
        return Reading(file or None)
    if not file and (label := label_of(entry, "file")):
        problem = f'there is no file "{label.value}" beside it. Give the name of one, with its extension.'
        return _unread(None, f"{label.file}, row {label.file_row}: {problem}")
    if not file:
        return _unread(None, f"{CATALOGUE_FILE} lists the network, but there is no file {entry.network_id}.xlsx.")
    if others:
        return _unread(file, f"{file} and {others[0]} have the same id, so neither is read. Rename or delete one.")
    options = Options.of(settings_in(entry.labels), is_published=entry.catalogued is not None)
    try:
        sheets = open_sheets(entry.paths[0], file)
        with refusing_damage(file):
            first_sheet = sheets[0].name if options.is_published else None
            return read_network(sheets, replace(options, sheet=options.sheet or first_sheet))
    except Refusal as refusal:
        return _unread(file, _for_labels(refusal, entry))


def _unread(file: str | None, detail: str) -> Reading:
    return Reading(file, notes=[Note("no_arm_data", None, detail)])


def _for_labels(refusal: Refusal, entry: Entry) -> str:
    """With each remedy as the lines that give it in the labels file."""
    if isinstance(refusal, Unclear) and entry.catalogued:
        refusal = Refusal(refusal.problem)
    if isinstance(refusal, Unclear) and refusal.choices:

        def lines(choice: Choice) -> str:
            text = csv_text((entry.network_id, *setting) for setting in choice.settings)
            return "\n  ".join([f"# As {as_flags(choice.settings)}", *text.splitlines()])

        return f"{refusal.worded(lines)}\nAdd one choice to {USER_LABELS}, under the header network_id,field,value."
    hint = f" In {USER_LABELS}, an option is a field: --events is events_column, --sheet is sheet."
    return f"{refusal}{hint if ' --' in str(refusal) else ''}"
