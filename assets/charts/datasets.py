"""Rows of a view, and the forms in which they leave the warehouse: packed for a page, or as CSV."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from nmaw.warehouse.spreadsheets import csv_text

Row = dict[str, Any]
Filters = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Dataset:
    columns: list[str]
    values: list[tuple[Any, ...]]

    @classmethod
    def read(cls, db: DuckDBPyConnection, view: str, filters: Filters | None = None) -> "Dataset":
        """A view's rows, sorted by its columns, to six significant digits. A filter applies where its column exists."""
        relation = db.sql(f"from {view}")
        selected = [
            f'printf(\'%.6g\', "{name}")::double as "{name}"' if kind == "DOUBLE" else f'"{name}"'
            for name, kind in zip(relation.columns, relation.types, strict=True)
        ]
        wanted = {name: list(values) for name, values in (filters or {}).items() if name in relation.columns}
        conditions = " and ".join(["true", *(f"{name} in (select unnest(${name}::varchar[]))" for name in wanted)])
        query = f"select {', '.join(selected)} from {view} where {conditions} order by all"
        return cls(relation.columns, db.execute(query, wanted).fetchall())

    def split(self, column: str) -> dict[str, "Dataset"]:
        index = self.columns.index(column)
        parts: dict[str, Dataset] = {}
        for row in self.values:
            if row[index] not in parts:
                parts[row[index]] = Dataset(self.columns, [])
            parts[row[index]].values.append(row)
        return parts

    def rows(self) -> list[Row]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.values]

    def packed(self) -> list[Row]:
        """By column, with each distinct text or truth value written once. report.js unpacks it."""
        packed = []
        for name, values in zip(self.columns, zip(*self.values, strict=True), strict=False):
            column: Row = {"name": name, "values": values}
            if isinstance(values[0], str | bool):
                codes = {level: code for code, level in enumerate(dict.fromkeys(values))}
                column |= {"levels": list(codes), "values": [codes[value] for value in values]}
            packed.append(column)
        return packed

    def csv(self) -> str:
        """A last column of lists is spread over one row for each item, numbered from 1."""
        if self.values and isinstance(self.values[0][-1], list):
            spread = [(*row, number, item) for *row, items in self.values for number, item in enumerate(items, 1)]
            return csv_text([(*self.columns[:-1], "number", self.columns[-1]), *spread])
        return csv_text([self.columns, *self.values])
