"""A DuckDB database that holds the relations in sql/."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import duckdb
from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog.relations import catalogue, in_build_order

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

Rows = list[dict[str, Any]]


def connect(path: Path | None = None) -> DuckDBPyConnection:
    """Open a database for writing, in memory if there is no path. The file's format is one that DuckDB 1.4 reads."""
    db = duckdb.connect(path or ":memory:", config={"storage_compatibility_version": "v1.4.0"})
    db.execute(
        "create schema if not exists internal; set search_path = 'main,internal'; set enable_progress_bar = false"
    )
    return db


def read_through(db: DuckDBPyConnection, qualified_name: str) -> int:
    """Count a relation's rows. The hash makes DuckDB compute every column, and so meet any fault in one."""
    return db.execute(f"select count(*), min(hash(row(*columns(*)))) from {qualified_name}").fetchall()[0][0]


def is_whole(path: Path) -> bool:
    """Whether the file opens, and all its tables can be read."""
    if not path.exists():
        return False
    try:
        with connect(path) as db:
            for schema, name in db.execute("select schema_name, table_name from duckdb_tables()").fetchall():
                read_through(db, f'{schema}."{name}"')
    except duckdb.Error:
        return False
    return True


def build(db: DuckDBPyConnection, names: Iterable[str] | None = None) -> None:
    """Create the named relations (all by default) and those they read. Declared tables keep their rows."""
    relations = catalogue()
    tables = {name for (name,) in db.execute("select table_name from duckdb_tables()").fetchall()}
    for relation in in_build_order(relations, relations if names is None else names):
        if relation.kind != "table" or relation.name not in tables:
            db.execute(relation.definition(relations))


def replace(db: DuckDBPyConnection, name: str, table: "Rows | pa.Table | pd.DataFrame") -> None:
    """Replace a declared table's rows, all or nothing. Columns are matched by name."""
    relation = catalogue()[name]
    # Closing the cursor rolls back a transaction that failed.
    with db.cursor() as cursor:
        cursor.begin()
        cursor.execute(relation.definition(catalogue()))
        if isinstance(table, list):
            _insert_rows(cursor, relation.qualified_name, table)
        elif len(table):
            cursor.register("incoming", table)
            cursor.execute(f"insert into {relation.qualified_name} by name from incoming")
        cursor.commit()


def _insert_rows(db: DuckDBPyConnection, qualified_name: str, rows: Rows) -> None:
    """As JSON text, which the table casts. Arrow would import pandas, and that takes longer than adding a network."""
    if names := set().union(*rows):
        columns = ", ".join(f"""unnest(from_json_strict(?, '["varchar"]')) as "{name}" """ for name in names)
        values = [json.dumps([row.get(name) for row in rows]) for name in names]
        db.execute(f"insert into {qualified_name} by name select {columns}", values)


def drop_unknown(db: DuckDBPyConnection, keep: Collection[str] = ()) -> None:
    """Drop all that sql/ does not define in that schema and as that kind of object, except what `keep` names."""
    defined = {(r.schema, r.name, "table" if r.kind == "stored" else r.kind) for r in catalogue().values()}
    existing = db.execute("""
        select schema_name, table_name, 'table' from duckdb_tables() where not temporary
        union all select schema_name, view_name, 'view' from duckdb_views() where not internal and not temporary
        union all select schema_name, function_name, replace(function_type, 'table_macro', 'macro table')
        from duckdb_functions() where not internal and function_type like '%macro'
    """).fetchall()
    for schema, name, kind in existing:
        if (schema, name, kind.split()[0]) not in defined and name not in keep:
            db.execute(f'drop {kind} {schema}."{name}"')


def drop_outdated(db: DuckDBPyConnection) -> list[str]:
    """Drop the declared tables whose declaration has changed, and return their names."""
    declared = [relation.name for relation in catalogue().values() if relation.kind == "table"]
    query = "select table_name, sql from duckdb_tables() where table_name in ?"
    with connect() as fresh:
        build(fresh, declared)
        current = fresh.execute(query, [declared]).fetchall()
    outdated = [name for name, sql in db.execute(query, [declared]).fetchall() if (name, sql) not in current]
    for name in outdated:
        db.execute(f'drop table "{name}"')
    return outdated
