"""Changing files so that a crash leaves the old version or the new one, never a part."""

import ctypes
import hashlib
import json
import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE_DIR = Path(__file__).parents[1]
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2
_CHECKSUM = "<checksum>"  # No asset, network or field can have this name.


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A hidden file that takes the path's place in one step, if the block succeeds."""
    new = path.with_name(f".{threading.get_native_id()}.{path.name}.new")
    try:
        yield new
        replace_file(new, path)
    finally:
        new.unlink(missing_ok=True)


def write_anew(path: Path, content: bytes) -> None:
    """As a new file, since the old one may be a hard link to a published file."""
    path.unlink(missing_ok=True)
    path.write_bytes(content)


def write_json(path: Path, content: object) -> None:
    with staged(path) as new:
        new.write_text(json.dumps(content), encoding="utf-8")


def write_cached(path: Path, content: dict[str, Any]) -> None:
    """JSON that can be made again, with a checksum of its name and content."""
    write_json(path, content | {_CHECKSUM: digest(path.name, content)})


def read_cached(path: Path) -> dict[str, Any]:
    """What `write_cached` put in this file. Empty if the file is missing or holds anything else."""
    with suppress(FileNotFoundError, ValueError):
        content = json.loads(path.read_bytes())
        if isinstance(content, dict) and content.pop(_CHECKSUM, None) == digest(path.name, content):
            return content
    return {}


def replace_file(new: Path, target: Path) -> None:
    with new.open("rb+") as file:
        os.fsync(file.fileno())
    new.replace(target)


def replace_folder(new: Path, target: Path) -> None:
    """Put `new` in place of `target`. What was there ends up in the folder that held `new`."""
    if target.exists():
        # Linux swaps two folders in one step. Elsewhere `target` is missing for the instant between two renames.
        swap = getattr(ctypes.CDLL(None), "renameat2", None)
        if swap and swap(_AT_FDCWD, bytes(new), _AT_FDCWD, bytes(target), _RENAME_EXCHANGE) == 0:
            return
        target.rename(new.with_suffix(".old"))
    new.rename(target)


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:16]


def digest_files(paths: Iterable[Path]) -> str:
    """Of names and contents, so that neither a kept timestamp nor a copied home misleads it."""
    return digest(*((path.parent.name, path.name, content_hash(path)) for path in sorted(paths)))


@cache
def code_digest(*patterns: str) -> str:
    """Of the product's own files that match, such as "assets/charts/*.py"."""
    return digest_files(_files(path for pattern in patterns for path in PACKAGE_DIR.glob(pattern)))


def files_under(*folders: Path) -> list[Path]:
    return _files(path for folder in folders for path in folder.rglob("*"))


def _files(paths: Iterable[Path]) -> list[Path]:
    return [path for path in paths if "__pycache__" not in path.parts and path.is_file()]


def content_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        # Whoever reads the file reports the fault.
        return type(error).__name__
