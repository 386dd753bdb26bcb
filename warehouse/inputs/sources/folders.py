"""Where a source's files are, and which network each file holds."""

import os
from collections import defaultdict
from pathlib import Path

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.readers.sheets import cell_text

EXAMPLES = Path(__file__).parents[2] / "data" / "examples"
# What editors, browsers and file managers leave in a folder.
_LEFTOVERS = ("~", ".tmp", ".part", ".crdownload", ".swp", ".bak", ".md", "thumbs.db", "desktop.ini")


def files_in(folder: Path) -> list[Path]:
    """The folder's own files, without hidden and temporary ones. A folder that is absent has none."""
    try:
        paths = sorted(folder.iterdir()) if folder.exists() else []
    except OSError as error:
        raise Refusal(f"{folder} cannot be listed ({error.strerror}). Give a folder that you can read.") from error
    return [
        path
        for path in paths
        if not path.name.startswith((".", "~$")) and not path.name.lower().endswith(_LEFTOVERS) and path.is_file()
    ]


def printable(name: str) -> str:
    """A file's name as valid text, written the way a cell that mentions it is read."""
    return cell_text(os.fsencode(name).decode(errors="replace"))


def is_reserved(stem: str) -> bool:
    return stem.casefold() in ("label", "labels")


def by_network(paths: list[Path]) -> dict[str, list[Path]]:
    networks = defaultdict(list)
    for path in paths:
        networks[printable(path.stem)].append(path)
    return dict(networks)
