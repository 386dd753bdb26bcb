"""The folder in which Dagster keeps its settings and history for one home."""

import logging
import sqlite3
from contextlib import closing
from importlib.resources import files
from pathlib import Path

from nmaw.warehouse.files import staged
from nmaw.warehouse.home.folder import Home

# Every run needs these. Each run's own events are in a file that no later run writes to.
SHARED_DATABASES = ("history/runs.db", "history/runs/index.db", "schedules/schedules.db")
log = logging.getLogger(__name__)


def dagster_home(home: Home) -> Path:
    """The folder for DAGSTER_HOME. Its dagster.yaml starts as ours, and is then the user's to edit."""
    home.create()
    settings = home.dagster / "dagster.yaml"
    if not settings.exists() or not settings.stat().st_size:
        with staged(settings) as new:
            new.write_bytes(files("nmaw.assets").joinpath(settings.name).read_bytes())
    for path in (home.dagster / name for name in SHARED_DATABASES):
        if path.exists() and _is_damaged(path):
            for part in path.parent.glob(f"{path.name}*"):
                part.replace(part.with_name(part.name.replace(".db", ".damaged")))
            log.warning(
                "%s was damaged, so Dagster starts it again. The UI forgets past runs; no result is lost.", path
            )
    return home.dagster


def _is_damaged(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path)) as db:
            return db.execute("pragma quick_check").fetchall() != [("ok",)]
    except sqlite3.DatabaseError as error:
        # A busy file or a full disk is no damage.
        return not isinstance(error, sqlite3.OperationalError)
