"""The networks of a source and of the home, with their files and labels, before any file is read."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.labels import CORRECTIONS, LABELS_FILE, USER_LABELS, Label, in_force, read_labels
from nmaw.warehouse.inputs.readers.formats import READERS
from nmaw.warehouse.inputs.sources import nmadb
from nmaw.warehouse.inputs.sources.catalogue import CATALOGUE_FILE, read_catalogue
from nmaw.warehouse.inputs.sources.folders import EXAMPLES, by_network, files_in, is_reserved, printable


@dataclass(frozen=True)
class Entry:
    """One network. It has no paths if its file is absent, and several if files share its id."""

    network_id: str
    origin: str
    paths: Sequence[Path]
    labels: Sequence[Label]
    catalogued: Mapping[str, Any] | None = None

    @property
    def files(self) -> list[str]:
        """As messages call them."""
        return [_shown(path, self.origin) for path in self.paths]


@dataclass
class Listing:
    """`entries` are in the order of precedence among duplicates. `skipped` gives the reason for each file."""

    labels: list[Label]
    entries: list[Entry] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)


def source_folder(source: str, cache_dir: Path) -> Path:
    """Where the source's files are, or will be once they are downloaded."""
    return {"examples": EXAMPLES, "nmadb": nmadb.folder(cache_dir)}.get(source, Path(source))


def list_networks(source: str, networks_dir: Path, cache_dir: Path) -> Listing:
    if source == "nmadb":
        nmadb.fetch(cache_dir)
    folder = source_folder(source, cache_dir)
    if not folder.is_dir():
        raise Refusal(f"The source {folder} is not a folder. Give --source examples, nmadb or a folder of networks.")
    is_own_source = networks_dir.exists() and folder.samefile(networks_dir)
    catalogue = read_catalogue(folder / CATALOGUE_FILE) if (folder / CATALOGUE_FILE).exists() else None
    corrections = read_labels(CORRECTIONS, CORRECTIONS.name, "correction")
    listing = Listing(
        [
            *(label for label in corrections if label.network_id in (catalogue or {})),
            *([] if is_own_source else read_labels(folder / LABELS_FILE, LABELS_FILE, "source")),
            *user_labels(networks_dir),
        ]
    )
    if catalogue is not None:
        labels = _by_network(listing.labels)
        files = by_network([path for path in files_in(folder) if path.suffix.lower() in READERS])
        for network_id in sorted(catalogue, key=_id_order):
            paths = files.get(network_id, [])
            # nmadb has one network in both of Excel's formats.
            paths = [path for path in paths if path.suffix == ".xlsx"] or paths
            listing.entries.append(Entry(network_id, "source", paths, labels[network_id], catalogue[network_id]))
    elif not is_own_source:
        listing.entries += entries_in(folder, "source", listing)

    taken = {entry.network_id.casefold() for entry in listing.entries}
    # Labels are appended, so their order is that of adding: a later copy of a network is the duplicate.
    order = {network_id: position for position, network_id in enumerate(_by_network(listing.labels))}
    for entry in sorted(entries_in(networks_dir, "added", listing), key=lambda e: order.get(e.network_id, len(order))):
        if entry.network_id.casefold() in taken:
            listing.skipped[next(iter(entry.files), USER_LABELS)] = (
                f"it is not read, because the source has a network {entry.network_id}. Rename the file, and the id in "
                f"those lines of {USER_LABELS} that are meant for it: until then they apply to the source's network."
            )
        else:
            listing.entries.append(entry)
    return listing


def user_labels(networks_dir: Path) -> list[Label]:
    return read_labels(networks_dir / LABELS_FILE, USER_LABELS, "user")


def entries_in(folder: Path, origin: str, listing: Listing) -> list[Entry]:
    """A file is the network of its name. One that a `file` label names is so only if that name has labels too."""
    labels, paths = _by_network(listing.labels), _network_files(folder, origin, listing)
    named = {
        label.network_id: [path for path in paths if printable(path.name) == label.value]
        for label in listing.labels
        if label.field == "file" and (label.set_by == "user") == (origin == "added")
    }
    shared = {path for found in named.values() for path in found}
    stems = {path: printable(path.stem) for path in paths}
    own = by_network([p for p, stem in stems.items() if p not in shared or (stem in labels and stem not in named)])
    return [
        Entry(network_id, origin, named.get(network_id, []) + own.get(network_id, []), labels[network_id])
        for network_id in sorted({*named, *own}, key=_id_order)
    ]


def label_of(entry: Entry, name: str) -> Label | None:
    return next((label for label in in_force(entry.labels) if label.field == name), None)


def _by_network(labels: Sequence[Label]) -> dict[str, list[Label]]:
    grouped = defaultdict(list)
    for label in labels:
        grouped[label.network_id].append(label)
    return grouped


def _id_order(network_id: str) -> tuple[float, str]:
    return float(network_id) if network_id.isdecimal() else float("inf"), network_id


def _shown(path: Path, origin: str) -> str:
    return ("networks/" if origin == "added" else "") + printable(path.name)


def _network_files(folder: Path, origin: str, listing: Listing) -> list[Path]:
    paths = []
    for path in files_in(folder):
        file, labels_file = _shown(path, origin), folder / LABELS_FILE
        if is_reserved(path.stem):
            if not (path.suffix.lower() == ".csv" and labels_file.exists() and path.samefile(labels_file)):
                raise Refusal(f"{file}: labels are read only from {LABELS_FILE}. Move them there and delete this file.")
        elif path.suffix.lower() in READERS:
            paths.append(path)
        else:
            listing.skipped[file] = f"this type of file is not read. Save it as one of {', '.join(READERS)}."
    return paths
