"""A relation's size and first rows, found in one pass."""

from typing import TypedDict

from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog.relations import Relation

SHOWN_WHOLE, SHOWN_OTHERWISE = 40, 5
LONGEST_TEXT = 200


class Inspection(TypedDict):
    n_rows: int
    has_repeated_key: bool
    sample: list[list[str]]


def inspect(db: DuckDBPyConnection, relation: Relation) -> Inspection:
    row = "row(*columns(*))"
    key = "row(" + ", ".join(f'"{column}"' for column in relation.key) + ")" if relation.key else None
    keys = f"count(distinct {key})" if key else "count(*)"
    first = f"arg_min({row}, {key or row}, {SHOWN_WHOLE})" if relation.schema == "main" else "null"
    [(n_rows, n_keys, rows)] = db.execute(f"select count(*), {keys}, {first} from {relation.qualified_name}").fetchall()
    sample = (rows or [])[: SHOWN_WHOLE if n_rows <= SHOWN_WHOLE else SHOWN_OTHERWISE]
    return {"n_rows": n_rows, "has_repeated_key": n_keys < n_rows, "sample": [list(map(_text, row)) for row in sample]}


def _text(value: object) -> str:
    text = "" if value is None else f"{value:.4g}" if isinstance(value, float) else str(value)
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"
