"""The user's own .sql files, as views. A faulty file is reported and left out; it stops nothing else."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

import duckdb
import pyarrow as pa
from duckdb import DuckDBPyConnection
from sqlglot import exp

from nmaw.warehouse import database
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.relations import Relation, catalogue, in_build_order


class UserRelation(Relation):
    @property
    def name(self) -> str:
        return re.sub(r"\W+", "_", self.path.stem).lower()


@dataclass
class UserViews:
    """The files that can be tried, each after those it reads, and what is wrong with any file."""

    relations: dict[str, Relation] = field(default_factory=dict)
    problems: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def read(cls, paths: Iterable[Path], taken: Collection[str]) -> "UserViews":
        views, parsed = cls(), dict[str, Relation]()
        for path in paths:
            try:
                relation = _parse(path, {*taken, *parsed})
                parsed[relation.name] = relation
            except Refusal as error:
                views.problems[path] = str(error)
        for name, relation in parsed.items():
            try:
                views.relations |= {ordered.name: ordered for ordered in in_build_order(parsed, [name])}
            except Refusal as error:
                views.problems[relation.path] = f"{relation.path}: {error}"
        return views

    def build(self, db: DuckDBPyConnection) -> dict[str, int]:
        """Create the views and fill `sql_warnings`. Returns the number of rows in each view that works."""
        known, problems, row_counts = catalogue() | self.relations, dict(self.problems), {}
        database.drop_unknown(db)
        for name, relation in self.relations.items():
            try:
                db.execute(relation.definition(known))
                # The hash makes DuckDB compute every column.
                query = f"select count(*), min(hash(row(*columns(*)))) from {relation.qualified_name}"
                row_counts[name] = db.execute(query).fetchall()[0][0]
            except duckdb.Error as error:
                database.drop_unknown(db, keep=row_counts)
                reason = " ".join(str(error).partition("\n\n")[0].split())
                problems[relation.path] = f"{relation.path} is left out. {reason}"
        rows = [{"file": str(path), "message": message} for path, message in problems.items()]
        database.replace(db, "sql_warnings", pa.Table.from_pylist(rows))
        return row_counts


def _parse(path: Path, taken: Collection[str]) -> Relation:
    try:
        relation = UserRelation(path, path.read_text(encoding="utf-8-sig").rstrip())
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} is left out: it cannot be read as UTF-8 text ({error}). Save it as UTF-8.") from error
    if relation.name in taken:
        raise Refusal(f"{path} is left out: the name {relation.name} is taken. Rename the file.")
    if not isinstance(relation.tree, exp.Query | exp.Pivot | exp.Values):
        raise Refusal(f"{path} is left out: it must hold one SELECT and nothing else. The file's name names the view.")
    return relation
