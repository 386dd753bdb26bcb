"""The files in the home's methods folder. They run in workers alone, so a faulty one stops nothing else."""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from nmaw.models.methods import METHODS, Method
from nmaw.models.methods.user import FaultyMethod, MethodFile, describe, source_version
from nmaw.warehouse.catalog.user_views import name_of
from nmaw.warehouse.files import digest
from nmaw.warehouse.fits.workers import WorkerLost, call_in_worker
from nmaw.warehouse.home.ledger import Parts
from nmaw.warehouse.inputs.sources.folders import printable

SECONDS_TO_LOAD = 120


def source_of(path: Path) -> bytes:
    """A file that cannot be read is empty, and is reported for having no method."""
    with suppress(OSError):
        return path.read_bytes()
    return b""


def by_id(paths: Collection[Path]) -> dict[str, Path]:
    """Without the files whose names cannot be a method's id."""
    found: dict[str, Path] = {}
    for path in paths:
        if re.fullmatch("[a-z0-9_]+", id_ := name_of(path)) and id_ not in METHODS:
            found.setdefault(id_, path)
    return found


def load(paths: Collection[Path], before: Parts) -> tuple[Parts, dict[str, str]]:
    """What each file describes, by id, and what is wrong with the others. Only new and edited files are run."""
    named, parts = by_id(paths), {}
    problems = {
        shown(path): f"{shown(path)} is left out: the id {name_of(path)} is taken, or has a letter outside a to z. "
        "Rename the file."
        for path in paths
        if path not in named.values()
    }
    for id_, path in named.items():
        source, file = source_of(path), shown(path)
        # JSON holds no bytes, and Latin-1 has a character for each.
        part = {"file": file, "source": source.decode("latin-1")}
        fingerprint = digest(part, source_version(source))
        if before.get(id_, {}).get("fingerprint") == fingerprint:
            parts[id_] = before[id_]
            continue
        try:
            description = call_in_worker(_describe, (id_, file, source), SECONDS_TO_LOAD)
        except WorkerLost as error:
            description = f"{file} is left out: running it {error}. It should only define `method`."
        if isinstance(description, str):
            problems[file] = description
        else:
            parts[id_] = part | {"fingerprint": fingerprint, "description": description}
    return parts, problems


def all_methods(parts: Parts) -> list[Method]:
    """The built-in ones, then those that `load` found."""
    own = (MethodFile(id_, p["file"], p["source"].encode("latin-1"), p["description"]) for id_, p in parts.items())
    return [*METHODS.values(), *own]


def _describe(id_: str, file: str, source: bytes) -> object:
    try:
        return describe(id_, file, source)
    except FaultyMethod as fault:
        return str(fault)


def shown(path: Path) -> str:
    return f"{path.parent.name}/{printable(path.name)}"
