"""The user's own .sql files, as views. A faulty file is reported and left out; it stops nothing else."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from glob import glob
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection
from sqlglot import exp

from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.quoting import literal
from nmaw.warehouse.catalog.relations import Mention, Relation, in_build_order, sql_relations
from nmaw.warehouse.errors import Refusal


def name_of(path: Path) -> str:
    """What a user's file is called as a view or a method."""
    return re.sub(r"\W+", "_", path.stem).lower()


class UserRelation(Relation):
    @property
    def name(self) -> str:
        return name_of(self.path)

    @cached_property
    def mentions(self) -> list[Mention]:
        """Nothing of the user's is kept outside their home."""
        return self._find_mentions()

    def reads_outside(self, known: Mapping[str, Relation]) -> bool:
        """Whether it reads anything but the warehouse's relations, such as a file."""
        return any((table.name or table.this.name).lower() not in known for table in self.tables)

    @property
    def files(self) -> set[Path]:
        """The files that it names as tables, or gives to functions such as read_csv."""
        patterns = {".".join(part.name for part in table.parts) for table in self.tables}
        patterns |= {text.name for table in self.tables for text in table.this.find_all(exp.Literal) if text.is_string}
        found = (
            folder / name
            for folder in (Path.cwd(), self.path.parent)
            for pattern in patterns
            for name in glob(os.path.expanduser(pattern), root_dir=folder, recursive=True)  # noqa: PTH111, PTH207
        )
        return {path for path in found if path.is_file()}


@dataclass
class UserViews:
    """The files that can be tried, each after those it reads, and what is wrong with any file."""

    relations: dict[str, UserRelation] = field(default_factory=dict)
    problems: dict[Path, str] = field(default_factory=dict)

    @classmethod
    def read(cls, paths: Iterable[Path]) -> "UserViews":
        views, parsed = cls(), dict[str, UserRelation]()
        for path in paths:
            try:
                relation = _parse(path, {*sql_relations(), *parsed})
                parsed[relation.name] = relation
            except Refusal as error:
                views.problems[path] = str(error)
        for name, relation in parsed.items():
            try:
                views.relations |= {ordered.name: parsed[ordered.name] for ordered in in_build_order(parsed, [name])}
            except Refusal as error:
                views.problems[relation.path] = f"{relation.path}: {error}"
        return views

    def build(self, db: DuckDBPyConnection) -> dict[str, int]:
        """Create the views and fill `sql_warnings`. Returns the number of rows in each view that works."""
        known, problems, row_counts = sql_relations() | self.relations, dict(self.problems), {}
        database.drop_unknown(db)
        for name, relation in self.relations.items():
            try:
                db.execute(f"set file_search_path = {literal(relation.path.parent)}")
                # As a view, it would need the file wherever and whenever the warehouse is read.
                db.execute(relation.definition(known, is_stored=relation.reads_outside(known)))
                row_counts[name] = database.read_through(db, relation.qualified_name)
            except duckdb.Error as error:
                database.drop_unknown(db, keep=row_counts)
                reason = " ".join(str(error).partition("\n\n")[0].split())
                problems[relation.path] = f"{relation.path} is left out. {reason}"
        db.execute("reset file_search_path")
        rows = [{"file": str(path), "message": message} for path, message in problems.items()]
        database.replace(db, "sql_warnings", rows)
        return row_counts


def _parse(path: Path, taken: Collection[str]) -> UserRelation:
    try:
        relation = UserRelation(path, path.read_text(encoding="utf-8-sig").rstrip())
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{path} is left out: it cannot be read as UTF-8 text ({error}). Save it as UTF-8.") from error
    if relation.name in taken:
        raise Refusal(f"{path} is left out: the name {relation.name} is taken. Rename the file.")
    if not isinstance(relation.tree, exp.Query | exp.Pivot | exp.Values):
        raise Refusal(f"{path} is left out: it must hold one SELECT and nothing else. The file's name names the view.")
    return relation
