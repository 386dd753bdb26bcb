"""Writing a file so that it is seen whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nmaw.warehouse.files import replace_file


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A hidden file that takes the path's place in one step, if the block succeeds."""
    new = path.with_name(f".{path.name}.new")
    try:
        yield new
        replace_file(new, path)
    finally:
        new.unlink(missing_ok=True)
