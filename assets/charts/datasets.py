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
        """A view's rows, sorted by its columns. A filter applies only if the view has its column."""
        columns = db.sql(f"from {view}").columns
        wanted = {name: list(values) for name, values in (filters or {}).items() if name in columns}
        conditions = " and ".join(["true", *(f"{name} in ${name}" for name in wanted)])
        return cls(columns, db.execute(f"from {view} where {conditions} order by all", wanted).fetchall())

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
        """By column, with each distinct text written once and numbers to six digits. figures.js unpacks it."""
        packed = []
        for name, values in zip(self.columns, zip(*self.values, strict=True), strict=False):
            if isinstance(next((value for value in values if value is not None), None), str | bool):
                codes = {level: code for code, level in enumerate(dict.fromkeys(values))}
                packed.append({"name": name, "levels": list(codes), "values": [codes[value] for value in values]})
            else:
                shortened = [float(f"{value:.6g}") if isinstance(value, float) else value for value in values]
                packed.append({"name": name, "values": shortened})
        return packed

    def csv(self) -> str:
        """A last column of lists is spread over one row for each item, numbered from 1."""
        if self.values and isinstance(self.values[0][-1], list):
            spread = [(*row, number, item) for *row, items in self.values for number, item in enumerate(items, 1)]
            return csv_text([(*self.columns[:-1], "number", self.columns[-1]), *spread])
        return csv_text([self.columns, *self.values])
