"""Writing the files that a user asks for, without replacing any that the user made."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from nmaw.warehouse.errors import Refusal, some_of
from nmaw.warehouse.files import content_hash, digest, staged
from nmaw.warehouse.home.folder import Home

# Kept beside the files, so that it moves with them: a hash of each name and content that was written there.
RECORD = ".nmaw-written"


@dataclass(frozen=True)
class Output:
    home: Home | None = None
    replace: bool = False

    def check(self, paths: Iterable[Path]) -> None:
        """Refuse if any of the paths may not be written. Call it first, so that a refusal leaves no half set."""
        taken = []
        for path in (path.resolve() for path in paths):
            if self.home:
                self.home.protect(path)
            if not self.replace and path.is_file() and path.stat().st_size and not _is_as_written(path):
                taken.append(str(path))
        if taken:
            raise Refusal(
                f"Nothing was written, as it would replace what nmaw did not write, or what has been edited since: "
                f"{some_of(taken)}. Write somewhere else, or add --replace."
            )

    @contextmanager
    def writing(self, path: Path) -> Iterator[Path]:
        """The file to fill. It takes the path's place once it is whole."""
        if path.is_fifo() or path.is_char_device():
            yield path
            return
        try:
            self.check([path])
            target = path.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            with staged(target) as new:
                yield new
                with target.with_name(RECORD).open("ab") as record:
                    record.write(_entry(target, new))
        except OSError as error:
            raise Refusal(f"{path} cannot be written ({error.strerror or error}). Write somewhere else.") from error


CAREFUL = Output()


def _entry(path: Path, content: Path) -> bytes:
    return f"{digest(path.name, content_hash(content))}\n".encode()


def _is_as_written(path: Path) -> bool:
    record = path.with_name(RECORD)
    return record.exists() and _entry(path, path) in record.read_bytes()
