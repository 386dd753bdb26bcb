"""Each column's type, comment and lineage, from the SQL that defines it."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from functools import cache

import duckdb
import sqlglot
from duckdb import DuckDBPyConnection
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import Node, lineage

from nmaw.warehouse.cache import cached
from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.quoting import literal
from nmaw.warehouse.catalog.relations import Relation, sql_relations
from nmaw.warehouse.files import code_digest

Source = tuple[str, str]  # A relation and one of its columns.


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    comment: str
    sources: list[Source]


class Columns(dict[str, list[Column]]):
    """The columns of each relation, worked out when first asked for. The relation must exist in the database."""

    def __init__(self, relations: Mapping[str, Relation]) -> None:
        self.relations = dict(relations)

    def of(self, db: DuckDBPyConnection, name: str) -> list[Column]:
        if name not in self:
            relation = self.relations[name]
            self[name] = [] if relation.kind == "macro" else self._describe(db, relation)
        return self[name]

    def _describe(self, db: DuckDBPyConnection, relation: Relation) -> list[Column]:
        described = db.sql(f"from {relation.qualified_name}")
        types = dict(zip(described.columns, map(str, described.types), strict=True))
        if relation.kind == "table":
            comments = {column.name: _comment(column) for column in relation.tree.this.expressions}
            return [Column(name, type_, comments[name], []) for name, type_ in types.items()]
        inputs = {name: columns for name in relation.reads(self.relations) if (columns := self.of(db, name))}
        schema = {name: {column.name: "unknown" for column in columns} for name, columns in inputs.items()}
        known = {(name, column.name.lower()): column.comment for name in inputs for column in inputs[name]}
        try:
            nodes = lineage(None, relation.tree, schema, dialect="duckdb", trim_selects=False)
        except SqlglotError:
            # DuckDB runs some queries that sqlglot cannot trace. They lose only their column lineage.
            nodes = {}
        return [
            Column(name, type_, _inherited_comment(node, known), sorted(_sources(node) & known.keys()))
            if (node := nodes.get(name.lower()))
            else Column(name, type_, "", [])
            for name, type_ in types.items()
        ]


@cache
def product_columns() -> dict[str, list[Column]]:
    """Those of all the product's own relations."""

    def describe() -> dict[str, list[tuple]]:
        columns = Columns(sql_relations())
        with database.connect() as db:
            database.build(db)
            return {name: list(map(astuple, columns.of(db, name))) for name in sql_relations()}

    code = code_digest("sql/*/*.sql", "warehouse/catalog/*.py")
    return {
        name: [Column(column, type_, comment, [(a, b) for a, b in sources]) for column, type_, comment, sources in rows]
        for name, rows in cached(describe, "columns", code, duckdb.__version__, sqlglot.__version__).items()
    }


def _comment(expression: exp.Expr) -> str:
    return " ".join(comment.strip() for node in expression.walk() for comment in node.comments or [])


def _source(leaf: Node) -> Source:
    return leaf.expression.name, leaf.name.rpartition(".")[2].strip('"')


def _sources(node: Node) -> set[Source]:
    return {_source(leaf) for leaf in node.walk() if isinstance(leaf.expression, exp.Table)}


def _inherited_comment(node: Node, known: Mapping[Source, str]) -> str:
    """A column's own comment or, if it is passed through unchanged, that of the column that it comes from."""
    if isinstance(node.expression, exp.Table):
        return known.get(_source(node), "")
    value = node.expression.unalias()
    # sqlglot spells the column of a join's USING as a COALESCE of both sides.
    parts = [value.this, *value.expressions] if isinstance(value, exp.Coalesce) else [value]
    is_unchanged = all(isinstance(part, exp.Column) and part.name == parts[0].name for part in parts)
    if (own := _comment(node.expression)) or not is_unchanged:
        return own
    upstream = sorted(
        node.downstream, key=lambda source: (not source.name.startswith(f"{parts[0].text('table')}."), source.name)
    )
    return next(filter(None, (_inherited_comment(source, known) for source in upstream)), "")


def write_comments(db: DuckDBPyConnection) -> None:
    """On each of the product's relations that has none, since replacing one drops them."""
    query = "select table_name, comment from duckdb_tables() union all select view_name, comment from duckdb_views()"
    done = {name for name, comment in db.execute(query).fetchall() if comment}
    statements = []
    for relation in (relation for name, relation in sql_relations().items() if name not in done):
        kind = "view" if relation.kind == "view" else "table"
        if relation.kind == "macro":
            kind = "macro table" if isinstance(relation.tree, exp.Query) else "macro"
        comments = {f"{kind} {relation.qualified_name}": relation.description} | {
            f'column {relation.qualified_name}."{column.name}"': column.comment
            for column in product_columns()[relation.name]
        }
        statements += [f"comment on {on} is {literal(text)}" for on, text in comments.items() if text]
    db.execute(";".join(["begin", *statements, "commit"]))
