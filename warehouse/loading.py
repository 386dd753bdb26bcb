"""A source and the user's own networks as the tables of sql/raw."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa

from nmaw.models.network import coding_order, is_number
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.labels import CORRECTIONS, LABELS_FILE, Label, read_labels, reading_options
from nmaw.warehouse.readers.arms import Note, Reading
from nmaw.warehouse.readers.network import read_network
from nmaw.warehouse.readers.sheets import READERS, open_sheets, refusing_damage
from nmaw.warehouse.sources import nmadb
from nmaw.warehouse.sources.catalogue import CATALOGUE_FILE, read_catalogue
from nmaw.warehouse.sources.folders import EXAMPLES, by_network, files_in, is_reserved, printable

RAW_TABLES = ("records", "raw_arms", "treatment_codes", "legends", "reading_notes", "labels")
USER_LABELS = f"networks/{LABELS_FILE}"


@dataclass
class Collection:
    """Rows of the raw tables, gathered one network at a time."""

    labels: list[Label] = field(default_factory=list)
    rows: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: defaultdict(list))

    def add(self, network_id: str, origin: str, reading: Reading, catalogued: Mapping[str, Any] | None = None) -> None:
        key = {"network_id": network_id}
        record = {"origin": origin, "file": reading.file, "is_catalogued": catalogued is not None, "is_binary": True}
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

    def skip(self, file: str, reason: str) -> None:
        self.note(file, file, Note("file_skipped", None, f"{file}: {reason}"))

    def tables(self) -> dict[str, pa.Table]:
        labels = [{"position": position, **asdict(label)} for position, label in enumerate(self.labels, start=1)]
        rows = {**self.rows, "labels": labels}
        return {name: _as_table(rows.get(name, [])) for name in RAW_TABLES}


def _as_table(rows: Sequence[Mapping[str, Any]]) -> pa.Table:
    names = dict.fromkeys(["network_id", *(name for row in rows for name in row)])
    return pa.table({name: [row.get(name) for row in rows] for name in names})


def source_folder(source: str, cache_dir: Path) -> Path:
    """Where the source's files are, or will be once they are downloaded."""
    return {"examples": EXAMPLES, "nmadb": nmadb.folder(cache_dir)}.get(source, Path(source))


def input_files(source: str, networks_dir: Path, cache_dir: Path) -> list[Path]:
    """Every file that can change what `read_collection` returns. Nothing is downloaded."""
    return sorted({CORRECTIONS, *files_in(source_folder(source, cache_dir)), *files_in(networks_dir)})


def read_collection(source: str, networks_dir: Path, cache_dir: Path) -> dict[str, pa.Table]:
    """One table for each name in RAW_TABLES. A bad network becomes a record with a note; bad labels are refused."""
    return gather(source, networks_dir, cache_dir).tables()


def gather(source: str, networks_dir: Path, cache_dir: Path) -> Collection:
    if source == "nmadb":
        nmadb.fetch(cache_dir)
    folder = source_folder(source, cache_dir)
    if not folder.is_dir():
        raise Refusal(f"The source {folder} is not a folder. Give --source examples, nmadb or a folder of networks.")
    is_own_source = networks_dir.exists() and folder.samefile(networks_dir)
    catalogue = read_catalogue(folder / CATALOGUE_FILE) if (folder / CATALOGUE_FILE).exists() else None
    corrections = read_labels(CORRECTIONS, CORRECTIONS.name, "correction")
    collection = Collection(
        [
            *(label for label in corrections if label.network_id in (catalogue or {})),
            *([] if is_own_source else read_labels(folder / LABELS_FILE, LABELS_FILE, "source")),
            *read_labels(networks_dir / LABELS_FILE, USER_LABELS, "user"),
        ]
    )
    labels: dict[str, list[Label]] = defaultdict(list)
    for label in collection.labels:
        labels[label.network_id].append(label)

    if catalogue is not None:
        files = by_network([path for path in files_in(folder) if path.suffix.lower() in READERS])
        for network_id, record in sorted(catalogue.items(), key=lambda entry: _id_order(entry[0])):
            reading = _read_catalogued(network_id, record, files.get(network_id, []), labels[network_id])
            collection.add(network_id, "source", reading, record)
    elif not is_own_source:
        files = _network_files(collection, folder, "")
        for network_id in sorted(files, key=_id_order):
            collection.add(network_id, "source", _read_file(files[network_id], "", labels[network_id]))

    taken = {record["network_id"].casefold() for record in collection.rows["records"]}
    files = _network_files(collection, networks_dir, "networks/")
    # Labels are appended, so their order is that of adding: a later copy of a network is the duplicate.
    order = {network_id: position for position, network_id in enumerate(labels)}
    for network_id in sorted(files, key=lambda each: (order.get(each, len(order)), _id_order(each))):
        if network_id.casefold() in taken:
            collection.skip(
                f"networks/{printable(files[network_id][0].name)}",
                f"it is not read, because the source has a network {network_id}. Rename the file, and the id in "
                f"those lines of {USER_LABELS} that are meant for it: until then they apply to the source's network.",
            )
        else:
            collection.add(network_id, "added", _read_file(files[network_id], "networks/", labels[network_id]))
    return collection


def _id_order(network_id: str) -> tuple[float, str]:
    return float(network_id) if network_id.isdecimal() else float("inf"), network_id


def _network_files(collection: Collection, folder: Path, prefix: str) -> dict[str, list[Path]]:
    paths = []
    for path in files_in(folder):
        file = prefix + printable(path.name)
        if is_reserved(path.stem):
            if not (path.suffix.lower() == ".csv" and _is_same(path, folder / LABELS_FILE)):
                raise Refusal(f"{file}: labels are read only from {LABELS_FILE}. Move them there and delete this file.")
        elif path.suffix.lower() in READERS:
            paths.append(path)
        else:
            collection.skip(file, f"this type of file is not read. Save it as one of {', '.join(READERS)}.")
    return by_network(paths)


def _is_same(path: Path, other: Path) -> bool:
    return other.exists() and path.samefile(other)


def _unread(file: str | None, detail: str) -> Reading:
    return Reading(file, notes=[Note("no_arm_data", None, detail)])


def _read_catalogued(network_id: str, record: Mapping[str, Any], paths: list[Path], labels: list[Label]) -> Reading:
    # nmadb has one network in both of Excel's formats.
    paths = [path for path in paths if path.suffix == ".xlsx"] or paths
    if not record["is_binary"]:
        return Reading(printable(paths[0].name) if paths else None)
    if not paths:
        return _unread(None, f"{CATALOGUE_FILE} lists the network, but there is no file {network_id}.xlsx.")
    return _read_file(paths, "", labels, takes_first_sheet=True)


def _read_file(paths: list[Path], prefix: str, labels: Iterable[Label], takes_first_sheet: bool = False) -> Reading:
    file, *others = (prefix + printable(path.name) for path in paths)
    if others:
        return _unread(file, f"{file} and {others[0]} have the same id, so neither is read. Rename or delete one.")
    columns, sheet_name = reading_options(labels)
    try:
        sheets = open_sheets(paths[0], file)
        with refusing_damage(file):
            return read_network(sheets, columns, sheet_name or (sheets[0].name if takes_first_sheet else None))
    except Refusal as refusal:
        hint = f" In {USER_LABELS}, an option is a field: --events is events_column, --sheet is sheet."
        return _unread(file, f"{refusal}{hint if ' --' in str(refusal) else ''}")
