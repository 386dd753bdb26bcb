"""Open the published warehouse, read-only."""

from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home.folder import Home

DRAFT = "DRAFT: some fits ran at less than the default precision. Run without --ess before you quote these results."
_versions_opened: dict[tuple[int, int], int] = {}


def _spelling(path: Path) -> str:
    """DuckDB hands a process the snapshot that it already has open under the same name, even once a run has replaced
    the file. With the `duckdb:` prefix it compares names as written, so each version gets its own number of slashes.
    """
    stat = path.stat()
    slashes = _versions_opened.setdefault((stat.st_ino, stat.st_mtime_ns), len(_versions_opened))
    return f"duckdb:{path.parent}{'/' * slashes}/{path.name}"


def open_warehouse(home: Home) -> DuckDBPyConnection:
    if not home.warehouse.exists():
        raise Refusal(f"There is no warehouse in {home.path}. Build one with `nmaw run`, or give another --home.")
    try:
        return duckdb.connect(_spelling(home.warehouse), read_only=True)
    except duckdb.Error as error:
        raise Refusal(
            f"{home.warehouse} cannot be opened. If another program has it open for writing, open it read-only there; "
            f"if it is damaged, `nmaw run` replaces it. DuckDB says: {error}"
        ) from error


def is_draft(db: DuckDBPyConnection) -> bool:
    return bool(db.execute("from fits where is_draft limit 1").fetchall())
