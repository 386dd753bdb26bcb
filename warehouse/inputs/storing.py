"""The files in the home's networks folder. Nothing there is deleted: it is moved to removed/."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.labels import LABELS_FILE


@contextmanager
def editing(networks_dir: Path) -> Iterator[None]:
    try:
        networks_dir.mkdir(parents=True, exist_ok=True)
        with FileLock(networks_dir / ".labels.lock"):
            yield
    except OSError as error:
        raise Refusal(f"{networks_dir} cannot be written ({error.strerror}). Free space or allow writing.") from error


def retire(path: Path) -> Path:
    return path.rename(_unused_path(path.parent, path.name))


def back_up_labels(networks_dir: Path, reason: str) -> list[str]:
    """Returns what to tell the user."""
    if not (networks_dir / LABELS_FILE).exists():
        return []
    copy = shutil.copyfile(networks_dir / LABELS_FILE, _unused_path(networks_dir, f"{reason}-{LABELS_FILE}"))
    return [f"The labels as they were are in {copy}."]


def _unused_path(networks_dir: Path, name: str) -> Path:
    folder = networks_dir / "removed"
    folder.mkdir(exist_ok=True)
    return next(path for number in count(1) if not (path := folder / f"{number}-{name}").exists())
