"""What each thing in the working files was made from. Nothing else decides what a run may skip."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nmaw.warehouse.files import read_cached, write_cached

Parts = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """All are fingerprints. The default is that of a thing never made."""

    code: str | None = None
    reads: str | None = None  # Of the relations and assets that it read.
    inputs: dict[str, str] = field(default_factory=dict)  # Of the files and settings that it read.
    data: str | None = None  # Of the result. While it stays the same, nothing downstream is made again.
    parts: Parts = field(default_factory=dict)  # By network, where an asset is made one network at a time.


class Ledger(dict[str, Entry]):
    @classmethod
    def read(cls, path: Path) -> "Ledger":
        return cls({name: Entry(**entry) for name, entry in read_cached(path).get("entries", {}).items()})

    def write(self, path: Path) -> None:
        write_cached(path, {"entries": {name: vars(entry) for name, entry in self.items()}})

    def __missing__(self, name: str) -> Entry:
        return Entry()
