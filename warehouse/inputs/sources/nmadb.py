"""Downloading the nmadb database, once, and checking that it is the version the study uses."""

import hashlib
import re
import shutil
import tarfile
import tempfile
import zlib
from pathlib import Path, PurePosixPath

from filelock import FileLock

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.sources.folders import files_in

REPOSITORY = "https://github.com/esm-ispm-unibe-ch/nmadata"
COMMIT = "8bc4ce31f36695e5c224ce2ec80e4014eea79a07"
URL = f"{REPOSITORY}/archive/{COMMIT}.tar.gz"
# Of the files, since GitHub's archives are not stable: `LC_ALL=C sha256sum * | sha256sum` in the folder.
SHA256 = "9d8d392a957974851837d691ffbe10889a8ad71f8b03827677d87b1e3ab51563"
MAX_BYTES = 1_000_000_000
TIMEOUT_SECONDS = 30


def folder(cache_dir: Path) -> Path:
    return cache_dir / f"nmadb-{COMMIT[:12]}"


def contents_hash(directory: Path) -> str:
    listing = "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in files_in(directory))
    return hashlib.sha256(listing.encode(errors="surrogateescape")).hexdigest()


def fetch(cache_dir: Path) -> None:
    """Make sure that the cache holds the database. It is verified at every use, and downloaded if it is absent."""
    target = folder(cache_dir)
    cache_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_dir / ".nmadb.lock"):
        if not target.exists():
            _install(target)
        elif contents_hash(target) != SHA256:
            raise Refusal(
                f"{target} has changed since it was downloaded. Delete that folder to download it again or, "
                "to use the changes, move it and run with --source FOLDER."
            )


def _install(target: Path) -> None:
    for abandoned in target.parent.glob(".nmadb-download-*"):
        shutil.rmtree(abandoned)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".nmadb-download-") as scratch:
        archive, unpacked = Path(scratch, "archive.tar.gz"), Path(scratch, "nmadb")
        try:
            _download(archive)
            _unpack(archive, unpacked)
        except (OSError, EOFError, tarfile.TarError, zlib.error) as error:
            raise _failure(str(error)) from error
        if contents_hash(unpacked) != SHA256:
            raise _failure("its files are not those of the pinned version")
        unpacked.rename(target)


def _failure(cause: str) -> Refusal:
    return Refusal(
        f"The nmadb database could not be downloaded from {URL}: {cause}.\nTo use a local copy:\n"
        f"  git clone {REPOSITORY}\n  git -C nmadata checkout {COMMIT}\n  nmaw run --source nmadata/nmadb"
    )


def _download(archive: Path) -> None:
    import requests
    from tqdm import tqdm

    with requests.get(URL, stream=True, timeout=TIMEOUT_SECONDS) as response, archive.open("wb") as file:
        response.raise_for_status()
        size = response.headers.get("Content-Length", "")
        with tqdm(
            desc="Downloading nmadb", total=int(size) if size.isdecimal() else None, unit="B", unit_scale=True
        ) as bar:
            for chunk in response.iter_content(1 << 16):
                bar.update(file.write(chunk))
                if file.tell() > MAX_BYTES:
                    raise _failure("the archive is far larger than the database")


def _unpack(archive: Path, directory: Path) -> None:
    """Copy the plain files of the archive's nmadb folder. No path or link in the archive decides where they go."""
    directory.mkdir()
    size = 0
    with tarfile.open(archive, "r:gz") as members:
        for member in members:
            if (size := size + member.size) > MAX_BYTES:
                raise _failure("the archive unpacks to far more than the database")
            path = PurePosixPath(member.name)
            is_wanted = member.isfile() and path.parts[1:-1] == ("nmadb",) and re.fullmatch(r"\w[\w .-]*", path.name)
            if is_wanted and (content := members.extractfile(member)):
                (directory / path.name).write_bytes(content.read())
