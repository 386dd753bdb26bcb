"""Open the published warehouse, read-only."""

import duckdb
from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog.quoting import literal
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home.folder import Home

DRAFT = "DRAFT: some fits ran at less than the default precision. Run without --ess before you quote these results."


def open_warehouse(home: Home) -> DuckDBPyConnection:
    if not home.warehouse.exists():
        raise Refusal(f"There is no warehouse in {home.path}. Build one with `nmaw run`, or give another --home.")
    # Opened by its path, a file that this process has open already would give the old snapshot, even after a run.
    db, path = duckdb.connect(), literal(home.warehouse)
    try:
        return db.execute(f"attach {path} as warehouse (type duckdb, read_only); use warehouse; detach memory")
    except duckdb.Error as error:
        raise Refusal(
            f"{home.warehouse} cannot be opened. If another program has it open for writing, open it read-only there; "
            f"if it is damaged, `nmaw run` replaces it. DuckDB says: {error}"
        ) from error


def is_draft(db: DuckDBPyConnection) -> bool:
    return bool(db.execute("from fits where is_draft limit 1").fetchall())
