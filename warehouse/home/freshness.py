"""Whether a run would change anything. Judged by the contents of files, never by their dates."""

from pathlib import Path

from nmaw.warehouse.catalog.relations import SQL_DIR
from nmaw.warehouse.catalog.user_views import UserViews
from nmaw.warehouse.files import digest, digest_files, read_cached, write_cached
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.settings import RunSettings
from nmaw.warehouse.inputs.listing import input_files

PACKAGE_DIR = SQL_DIR.parent
CODE_DIRS = [PACKAGE_DIR / name for name in ("assets", "models", "sql", "warehouse")]


def files_under(*folders: Path) -> list[Path]:
    return [path for top in folders for path in top.rglob("*") if path.is_file() and "__pycache__" not in path.parts]


def inputs_digest(home: Home) -> str:
    """Of all that a run reads: the source, the user's files and the product itself."""
    networks = input_files(home.source, home.networks, home.downloads)
    read_by_views = {path for view in UserViews.read(home.sql_files, ()).relations.values() for path in view.files}
    users = digest_files([*networks, *home.sql_files, *read_by_views])
    return digest(home.source, users, digest_files(files_under(*CODE_DIRS)))


def write_receipt(home: Home, settings: RunSettings, inputs: str) -> None:
    """Record that what is published is the whole result of these inputs."""
    write_cached(home.work / "receipt.json", _receipt(home, settings, inputs))


def is_current(home: Home, settings: RunSettings) -> bool:
    receipt = read_cached(home.work / "receipt.json")
    return bool(receipt) and receipt == _receipt(home, settings, inputs_digest(home))


def _receipt(home: Home, settings: RunSettings, inputs: str) -> dict[str, object]:
    return {
        "inputs": inputs,
        "settings": vars(settings),
        "outputs": digest_files([home.warehouse, *files_under(home.report)]),
        "fits": digest(sorted(path.name for path in home.fits.glob("*.json"))),
    }
