"""What the steps of one run share: the home's working files, held under its lock."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import dagster as dg
from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.columns import Columns
from nmaw.warehouse.catalog.relations import catalogue
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.ledger import Ledger, Recipe


class Workspace:
    def __init__(self, home: Home, recipes: dict[str, Recipe]) -> None:
        self.home = home
        self.file = home.work / "working.duckdb"
        self.report = home.work / "report"
        self.ledger = Ledger(home.work / "ledger.json", recipes)
        self.columns = Columns(catalogue())
        self.made: set[str] = set()
        self.inputs: str | None = None  # Their digest, taken before this run read them.
        self.report.mkdir(exist_ok=True)
        if not database.is_whole(self.file):
            self._start_again()
        with self.connect() as db:
            # The SQL files may have changed since the last run.
            database.drop_unknown(db, keep=recipes.keys() - catalogue().keys())
            if database.drop_outdated(db):
                self.ledger.forget(recipes)

    def _start_again(self) -> None:
        """From the published copy if that is whole, since it knows which fits a run on a subset must keep."""
        self.ledger.forget(self.ledger.recipes)
        self._discard_file()
        if self.home.warehouse.exists():
            shutil.copyfile(self.home.warehouse, self.file)
            if not database.is_whole(self.file):
                self._discard_file()

    def _discard_file(self) -> None:
        for path in (self.file, Path(f"{self.file}.wal")):
            path.unlink(missing_ok=True)

    def connect(self) -> DuckDBPyConnection:
        return database.connect(self.file)

    def table_metadata(self, db: DuckDBPyConnection, name: str, row_count: int | None = None) -> dict[str, Any]:
        """A relation's row count, schema and column lineage, as the UI shows them."""
        relation, columns = self.columns.relations[name], self.columns.of(db, name)
        if relation.kind == "macro":
            return {}
        if row_count is None:
            row_count = db.execute(f"select count(*) from {relation.qualified_name}").fetchall()[0][0]
        lineage = {c.name: [dg.TableColumnDep(asset_key(name), column) for name, column in c.sources] for c in columns}
        return {
            "dagster/row_count": row_count,
            "dagster/column_schema": dg.TableSchema([dg.TableColumn(c.name, c.type, c.comment) for c in columns]),
            "dagster/column_lineage": dg.TableColumnLineage({name: deps for name, deps in lineage.items() if deps}),
        }


@cache
def asset_key(name: str) -> dg.AssetKey:
    """A user's file may have any name. Dagster takes only ASCII, and reserves some words in lower case."""
    plain = name.encode("ascii", "backslashreplace").decode().replace("\\", "_")
    try:
        dg.GraphDefinition(plain)
    except dg.DagsterInvalidDefinitionError:
        return dg.AssetKey(plain.upper())
    return dg.AssetKey(plain)


@contextmanager
def open_workspace(context: dg.InitResourceContext, home: Home, recipes: dict[str, Recipe]) -> Iterator[Workspace]:
    with home.lock():
        # A run that was killed left its id behind, and would show as running for ever.
        holder = home.work / "run_id"
        instance = context.instance
        if (
            instance
            and holder.exists()
            and (run := instance.get_run_by_id(holder.read_text(errors="replace")))
            and not run.is_finished
        ):
            instance.report_run_failed(run, "The run's process was killed.")
        holder.write_text(context.run.run_id if context.run else "")
        try:
            yield Workspace(home, recipes)
        finally:
            holder.unlink()
