"""A source and the user's own networks as the tables of sql/raw."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from duckdb import DuckDBPyConnection

from nmaw.models.network import coding_order, is_number
from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.database import Rows
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.files import content_hash, digest
from nmaw.warehouse.home.ledger import Parts
from nmaw.warehouse.inputs.labels import USER_LABELS, Label, settings_in
from nmaw.warehouse.inputs.listing import Entry, Listing, label_of
from nmaw.warehouse.inputs.readers.arms import Note, Reading
from nmaw.warehouse.inputs.readers.formats import open_sheets
from nmaw.warehouse.inputs.readers.network import read_network
from nmaw.warehouse.inputs.readers.options import Choice, Options, Unclear, as_flags
from nmaw.warehouse.inputs.readers.sheets import refusing_damage
from nmaw.warehouse.inputs.sources.catalogue import CATALOGUE_FILE
from nmaw.warehouse.spreadsheets import csv_text

_BY_NETWORK = ("raw_arms", "treatment_codes", "legends", "reading_notes")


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
        self.record(network_id, origin, reading.file, reading.understood, catalogued)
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
        for position, note in enumerate(reading.notes, start=1):
            self.note(network_id, position, reading.file, note)

    def record(
        self, network_id: str, origin: str, file: str | None, layout: str, catalogued: Mapping[str, Any] | None
    ) -> None:
        place = {"network_id": network_id, "position": len(self.rows["records"]) + 1, "origin": origin, "file": file}
        record = {"layout": layout or None, "is_catalogued": catalogued is not None, "is_binary": True}
        self.rows["records"].append({**place, **record, **(catalogued or {})})

    def note(self, network_id: str, position: int, file: str | None, note: Note) -> None:
        place = {"network_id": network_id, "position": position, "file": file, "file_row": note.row}
        self.rows["reading_notes"].append({**place, "kind": note.kind, "detail": note.detail})

    def tables(self) -> dict[str, Rows]:
        return {name: self.rows[name] for name in ("records", *_BY_NETWORK)} | {"labels": label_rows(self.labels)}


def label_rows(labels: Iterable[Label]) -> Rows:
    return [{"position": position, **vars(label)} for position, label in enumerate(labels, start=1)]


def load(db: DuckDBPyConnection, listing: Listing, before: Parts) -> Parts:
    """Bring the raw tables, but for `labels`, up to date. A bad network becomes a record with a note.

    `before` is what the last call on this database returned: only the files that have changed since are parsed.
    """
    collection, parts, kept = Collection(), {}, []
    for entry in listing.entries:
        fingerprint = _fingerprint(entry)
        known, file, layout = before.get(entry.network_id, (None, None, ""))
        if known == fingerprint:
            kept.append(entry.network_id)
            collection.record(entry.network_id, entry.origin, file, layout, entry.catalogued)
        else:
            reading = read_entry(entry)
            collection.add(entry.network_id, entry.origin, reading, entry.catalogued)
            file, layout = reading.file, reading.understood
            if _fingerprint(entry) != fingerprint:
                fingerprint = "changed while it was read"
        parts[entry.network_id] = [fingerprint, file, layout]
    for file, reason in listing.skipped.items():
        collection.note(file, 0, file, Note("file_skipped", None, f"{file}: {reason}"))

    database.replace(db, "records", collection.rows["records"])
    for name in _BY_NETWORK:
        database.keep_only(db, name, "network_id", kept)
    db.execute("delete from reading_notes where kind = 'file_skipped'")
    for name in _BY_NETWORK:
        database.insert(db, name, collection.rows[name])
    return parts


def _fingerprint(entry: Entry) -> str:
    """Of all that `read_entry` reads."""
    contents = [content_hash(path) for path in entry.paths]
    return digest(entry.files, contents, settings_in(entry.labels), label_of(entry, "file"), entry.catalogued)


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
