"""Rows of a view, and the forms in which they leave the warehouse: packed for a page, or as CSV."""

import base64
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog.quoting import literal
from nmaw.warehouse.spreadsheets import escape_in_sql

Row = dict[str, Any]
Filters = Mapping[str, Iterable[str]]


@dataclass(frozen=True)
class Dataset:
    """By column, as NumPy arrays in which nulls are masked."""

    columns: Mapping[str, Any]

    @classmethod
    def read(cls, db: DuckDBPyConnection, view: str, filters: Filters | None = None) -> "Dataset":
        columns = db.sql(f"from {view}").columns if filters else []
        return cls(db.execute(_selection(view, columns, filters or {})).fetchnumpy())

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def split(self, column: str) -> dict[str, "Dataset"]:
        levels, codes = _coded(self.columns[column])
        parts = np.split(codes.argsort(kind="stable"), np.bincount(codes).cumsum())
        return {
            level: Dataset({name: values[part] for name, values in self.columns.items()})
            for level, part in zip(levels, parts, strict=False)
        }

    def rows(self) -> list[Row]:
        return [
            dict(zip(self.columns, row, strict=True)) for row in zip(*map(_listed, self.columns.values()), strict=True)
        ]

    def packed(self) -> list[Row]:
        """By column, mostly as the bytes of a JavaScript typed array. figures.js unpacks it."""
        return [{"name": name} | _packed(values) for name, values in self.columns.items()] if self else []


def write_csv(db: DuckDBPyConnection, view: str, filters: Filters, path: Path, is_draft: bool) -> None:
    """A column of lists is spread over one row for each item, numbered from 1."""
    described = db.sql(f"from {view}")
    cells = {"precision": "'draft'"} if is_draft else {}
    for name, kind in zip(described.columns, described.types, strict=True):
        column = f'"{name}"'
        if kind.id == "list":
            cells |= {"number": f"generate_subscripts({column}, 1)", name: f"unnest({column})"}
        else:
            cells[name] = escape_in_sql(column) if kind.id == "varchar" else column
    # The mark before the first name tells Excel that the text is UTF-8.
    columns = ", ".join(f'{cell} as "{name}"' for name, cell in cells.items()).replace(' as "', ' as "\ufeff', 1)
    # The old file may be a hard link to a published one.
    path.unlink(missing_ok=True)
    query = f"select {columns} from ({_selection(view, described.columns, filters)})"
    db.execute(rf"copy ({query}) to {literal(str(path.absolute()))} (format csv, new_line '\r\n')")


def _selection(view: str, columns: list[str], filters: Filters) -> str:
    """A view's rows, sorted by its `draw_order` or else by its columns. A filter applies if the view has its column."""
    wanted = {name: ", ".join(map(literal, filters[name])) or "null" for name in columns if name in filters}
    rows = f"from {view} where {' and '.join(f'{name} in ({values})' for name, values in wanted.items()) or 'true'}"
    if "draw_order" in columns:
        return f"select * exclude (draw_order) {rows} order by draw_order"
    return f"{rows} order by all"


def _holds_lists(values: Any) -> bool:
    return values.dtype == object and isinstance(next(iter(np.ma.compressed(values)), None), np.ndarray)


def _listed(values: Any) -> list[Any]:
    items = values.tolist()
    return [item if item is None else item.tolist() for item in items] if _holds_lists(values) else items


def _coded(values: Any) -> tuple[list[Any], np.ndarray]:
    """The distinct values, and each row's place among them."""
    places: dict[Any, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, values.tolist()), np.uint32, len(values))
    return list(places), codes.astype(np.min_scalar_type(len(places)))


def _packed(values: Any) -> Row:
    if _holds_lists(values):
        return {"values": _listed(values)}
    if values.dtype.kind == "f":
        largest = np.finfo(np.float32).max
        return _typed(np.ma.filled(values, np.nan).clip(-largest, largest).astype(np.float32))
    if values.dtype.kind == "i" and not np.ma.is_masked(values) and 0 <= values.min() <= values.max() < 2**32:
        return _typed(values.astype(np.min_scalar_type(values.max())))
    levels, codes = _coded(values)
    return {"levels": levels} | _typed(codes)


def _typed(values: np.ndarray) -> Row:
    return {"type": f"{values.dtype.name.title()}Array", "bytes": base64.b64encode(values.tobytes()).decode()}
