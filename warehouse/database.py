"""A DuckDB database that holds the relations in sql/."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb
from duckdb import DuckDBPyConnection

from nmaw.warehouse.relations import catalogue, in_build_order

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


def connect(path: Path | None = None) -> DuckDBPyConnection:
    """Open a database for writing, in memory if there is no path. The file's format is one that DuckDB 1.4 reads."""
    db = duckdb.connect(path or ":memory:", config={"storage_compatibility_version": "v1.4.0"})
    db.execute(
        "create schema if not exists internal; set search_path = 'main,internal'; set enable_progress_bar = false"
    )
    return db


def build(db: DuckDBPyConnection, names: Iterable[str] | None = None) -> None:
    """Create the named relations (all by default) and those they read. Declared tables keep their rows."""
    relations = catalogue()
    tables = {name for (name,) in db.execute("select table_name from duckdb_tables()").fetchall()}
    for relation in in_build_order(relations, relations if names is None else names):
        if relation.kind != "table" or relation.name not in tables:
            db.execute(relation.definition(relations))


def replace(db: DuckDBPyConnection, name: str, table: "pa.Table | pd.DataFrame") -> None:
    """Replace a declared table's rows, all or nothing. Columns are matched by name."""
    relation = catalogue()[name]
    # Closing the cursor rolls back a transaction that failed.
    with db.cursor() as cursor:
        cursor.register("incoming", table)
        cursor.begin()
        cursor.execute(relation.definition(catalogue()))
        if len(table):
            cursor.execute(f"insert into {relation.qualified_name} by name from incoming")
        cursor.commit()
