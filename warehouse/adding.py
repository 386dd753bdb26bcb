"""Checking a network, and adding it to or removing it from the home's networks folder."""

import re
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
from duckdb import DuckDBPyConnection
from filelock import FileLock

from nmaw.warehouse import database
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.files import staged
from nmaw.warehouse.labels import COLUMN_FIELDS, LABELS_FILE, Label, edited_labels, standard_value
from nmaw.warehouse.loading import USER_LABELS, Collection, gather
from nmaw.warehouse.readers.arms import Reading
from nmaw.warehouse.readers.headers import ROLES
from nmaw.warehouse.readers.network import read_network
from nmaw.warehouse.readers.sheets import cell_text, frame_sheets, open_sheets
from nmaw.warehouse.relations import catalogue
from nmaw.warehouse.sources.folders import files_of, is_reserved, printable

if TYPE_CHECKING:
    import pandas as pd

FRAME_ID = "table"
_FAULTS = ("no_arm_data", "counts_missing", "counts_invalid", "disconnected")
_LINES_PER_KIND = 5
_Values = Mapping[str, str | None]


def cleaned(tables: Mapping[str, pa.Table]) -> DuckDBPyConnection:
    """An in-memory database in which the warehouse's own SQL has cleaned the raw tables."""
    db = database.connect()
    for name, table in tables.items():
        database.replace(db, name, table)
    database.build(db, [name for name, relation in catalogue().items() if relation.layer in ("cleaning", "cohort")])
    return db


def check(db: DuckDBPyConnection, network_id: str = FRAME_ID) -> None:
    """Refuse a network that cannot be fitted."""
    if faults := [line for kind, lines in _notes(db, network_id).items() if kind in _FAULTS for line in lines]:
        raise Refusal("\n".join(faults))


def tables_of(
    frame: "pd.DataFrame | pa.Table",
    *,
    direction: str | None = None,
    objectivity: str | None = None,
    comparison_type: str | None = None,
    columns: _Values | None = None,
) -> dict[str, pa.Table]:
    """The raw tables for one network, in any layout, under the id FRAME_ID."""
    values = _standard({"direction": direction, "objectivity": objectivity, "comparison_type": comparison_type})
    try:
        reading = read_network(frame_sheets(frame, "the table"), _given_columns(columns))
    except Refusal as refusal:
        raise Refusal(re.sub(r"--(\w+) COLUMN", r'columns={"\1": ...}', str(refusal))) from None
    return _alone(FRAME_ID, reading, values).tables()


def add_network(
    file: Path,
    network_id: str,
    *,
    source: str,
    networks_dir: Path,
    cache_dir: Path,
    labels: _Values | None = None,
    columns: _Values | None = None,
    sheet: str | None = None,
    replace: bool = False,
) -> list[str]:
    """Store an unchanged copy of the file and its labels, or refuse and store nothing. Returns what was understood."""
    network_id = _checked_id(network_id)
    values, named = _standard(labels or {}), _given_columns(columns)
    sheet = sheet and cell_text(sheet)
    reading = read_network(open_sheets(file, printable(file.name)), named, sheet)
    with cleaned(_alone(network_id, reading, values).tables()) as db:
        check(db, network_id)
        lines = [f"Read {reading.understood}", *_summary(db, network_id)]

    stored = networks_dir / f"{network_id}{file.suffix.lower()}"
    # How the last file under this id was read says nothing of this one.
    options = {"sheet": sheet, **{COLUMN_FIELDS[role]: named.get(role) for role in ROLES}}
    with _editing(networks_dir):
        is_in_place = stored.exists() and stored.samefile(file)
        previous = [path for path in files_of(networks_dir, network_id) if not (is_in_place and path == stored)]
        _check_id_is_free(network_id, gather(source, networks_dir, cache_dir), previous, replace)
        text = edited_labels(networks_dir / LABELS_FILE, USER_LABELS, network_id, {**values, **options})
        with staged(networks_dir / LABELS_FILE) as new_labels, staged(stored) as new_file:
            new_labels.write_text(text, encoding="utf-8-sig", newline="")
            shutil.copyfile(file, new_file)
            lines += [f"The file it replaces is now {_retire(path)}." for path in previous]
        lines.append(f"Stored as {stored}.")
        with cleaned(gather(source, networks_dir, cache_dir).tables()) as db:
            return lines + _standing(db, network_id)


def remove_network(network_id: str, *, source: str, networks_dir: Path, cache_dir: Path) -> list[str]:
    """Move an added network and its labels aside, or exclude one of the source's."""
    labels_file = networks_dir / LABELS_FILE
    with _editing(networks_dir):
        records = gather(source, networks_dir, cache_dir).rows["records"]
        paths = [path for path in files_of(networks_dir, network_id) if printable(path.stem) == network_id]
        if not paths and all(record["network_id"] != network_id for record in records):
            added = ", ".join(record["network_id"] for record in records if record["origin"] == "added")
            raise Refusal(f'There is no network "{network_id}". Added networks: {added or "none"}.')
        is_the_sources = any(r["network_id"] == network_id and r["origin"] == "source" for r in records)
        if paths and is_the_sources:
            return [f"{path.name} is now {_retire(path)}. The source's network {network_id} stays." for path in paths]
        with staged(labels_file) as new_labels:
            values = None if paths else {"excluded": "true"}
            text = edited_labels(labels_file, USER_LABELS, network_id, values)
            new_labels.write_text(text, encoding="utf-8-sig", newline="")
            if not paths:
                return [
                    f"{network_id} belongs to the source, so it is marked excluded from the study.",
                    f"To undo this, delete its line in {labels_file}.",
                ]
            lines = [f"Removed {network_id}. Its file is now {_retire(path)}." for path in paths]
            if labels_file.exists():
                copy = shutil.copyfile(labels_file, _unused_path(networks_dir, f"{network_id}-{LABELS_FILE}"))
                lines.append(f"The labels as they were are in {copy}.")
        return lines


def _standard(values: _Values) -> dict[str, str]:
    given = {field: cell_text(value) for field, value in values.items()}
    return {field: standard_value(field, value) for field, value in given.items() if value}


def _given_columns(columns: _Values | None) -> dict[str, str]:
    if unknown := set(columns or {}) - set(ROLES):
        raise Refusal(f'Columns are named for {", ".join(ROLES)}; not for "{min(unknown)}".')
    return {role: cell_text(name) for role, name in (columns or {}).items() if name}


def _alone(network_id: str, reading: Reading, values: Mapping[str, str]) -> Collection:
    labels = [Label(network_id, field, None, value, None, "user", USER_LABELS, 0) for field, value in values.items()]
    collection = Collection(labels)
    collection.add(network_id, "added", reading)
    return collection


def _checked_id(network_id: str) -> str:
    """An id becomes a file's name, on any system."""
    name = printable(network_id)
    is_portable = re.fullmatch(r"\w[^<>:\"/\\|?*\x00-\x1f]*(?<!\.)", name) and len(name.encode()) <= 120
    if not is_portable or is_reserved(name):
        raise Refusal(
            f'"{name}" cannot be an id. Give --id a short name other than "labels" that starts with a letter or digit '
            'and has none of < > : " / \\ | ? *.'
        )
    return name


def _check_id_is_free(network_id: str, collection: Collection, previous: list[Path], replace: bool) -> None:
    for record in collection.rows["records"]:
        if record["origin"] == "source" and record["network_id"].casefold() == network_id.casefold():
            raise Refusal(f"The source has a network {record['network_id']}. Give another --id.")
    if previous and not replace:
        raise Refusal(f"{previous[0]} already has this id. Give another --id, or --replace to replace it.")


def _notes(db: DuckDBPyConnection, network_id: str) -> dict[str, list[str]]:
    """The network's first few notes of each kind."""
    query = (
        "select kind, list(detail order by file_row) from data_notes where network_id = ? group by kind order by kind"
    )
    notes = {}
    for kind, details in db.execute(query, [network_id]).fetchall():
        more = len(details) - _LINES_PER_KIND
        notes[kind] = details[:_LINES_PER_KIND] + ([f"And {more} more of this kind."] if more > 0 else [])
    return notes


def _summary(db: DuckDBPyConnection, network_id: str) -> list[str]:
    [(studies, arms, participants)] = db.sql(
        "select n_studies, n_arms, n_participants from network_covariates"
    ).fetchall()
    treatments = [
        code if name == code else f"{code} = {name}"
        for code, name in db.sql("select treatment_id, name from treatments order by place").fetchall()
    ]
    notes = [line for kind, lines in _notes(db, network_id).items() if kind != "direction_unknown" for line in lines]
    return [
        f"{studies:,} {'study' if studies == 1 else 'studies'}, {arms:,} arms, {participants:,} participants.",
        f"{len(treatments)} treatments: {'; '.join(treatments)}.",
        *(["Repairs and remarks:", *(f"  {note}" for note in notes)] if notes else ["No repairs."]),
    ]


def _standing(db: DuckDBPyConnection, network_id: str) -> list[str]:
    """The labels in force, which may be older than the file, and what keeps it or another out of the study."""
    query = (
        "select concat_ws(' ', field, treatment_id), value from current_labels where network_id = ? order by position"
    )
    labels = "; ".join(f"{field} = {value}" for field, value in db.execute(query, [network_id]).fetchall())
    notes = _notes(db, network_id)
    query = "select network_id from duplicates where original_id = ? order by network_id"
    return [
        f"Labels: {labels or 'none'}.",
        *(line for kind in ("duplicate", "excluded", "direction_unknown") for line in notes.get(kind, [])),
        *(
            f"{other} has the same counts and is marked duplicate."
            for (other,) in db.execute(query, [network_id]).fetchall()
        ),
    ]


@contextmanager
def _editing(networks_dir: Path) -> Iterator[None]:
    try:
        networks_dir.mkdir(parents=True, exist_ok=True)
        with FileLock(networks_dir / ".labels.lock"):
            yield
    except OSError as error:
        raise Refusal(f"{networks_dir} cannot be written ({error.strerror}). Free space or allow writing.") from error


def _unused_path(networks_dir: Path, name: str) -> Path:
    folder = networks_dir / "removed"
    folder.mkdir(exist_ok=True)
    return next(path for number in count(1) if not (path := folder / f"{number}-{name}").exists())


def _retire(path: Path) -> Path:
    return path.rename(_unused_path(path.parent, path.name))
