"""Each published run's headline results. They are kept in a file of their own, which no reader can lock."""

import json
from datetime import UTC, datetime
from pathlib import Path

import pyarrow as pa
from duckdb import DuckDBPyConnection

from nmaw.warehouse import database
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.reading import is_draft

READS = ("headline_results", "fits")


def record_run(db: DuckDBPyConnection, history: Path) -> None:
    """Fill `run_history` with the published runs and this one."""
    try:
        rows = json.loads(history.read_bytes()) if history.exists() else []
    except ValueError as error:
        raise Refusal(
            f"{history} is damaged. Restore it from a backup, or delete it to start a new history."
        ) from error
    run = {
        "run_number": max((row["run_number"] for row in rows), default=0) + 1,
        "finished_at": datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S"),
        "is_draft": is_draft(db),
    }
    results = db.sql("select name, description, value from headline_results").to_arrow_table().to_pylist()
    database.replace(db, "run_history", pa.Table.from_pylist([*rows, *(run | result for result in results)]))


def rows_to_keep(db: DuckDBPyConnection) -> list[dict[str, object]]:
    return (
        db.sql("select * replace (finished_at::varchar as finished_at) from run_history").to_arrow_table().to_pylist()
    )
