"""What the UI shows of an asset once it is made."""

from collections.abc import Iterable, Sequence
from typing import Any

import dagster as dg

from nmaw.assets.graph import is_asset
from nmaw.warehouse.catalog.columns import Column, Source, product_columns
from nmaw.warehouse.catalog.inspection import Inspection, inspect
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.files import code_digest, digest
from nmaw.warehouse.home.working_copy import WorkingCopy

GONE = "Its file has been deleted. Reload definitions to remove the asset."
# The values that a reader looks for first, as a label and a value in each row.
HIGHLIGHTS = {
    "run_settings": "unpivot (select columns(*)::varchar from run_settings) on columns(*)",
    "eligibility": """
        select reason, count(*) from eligibility group by reason
        union all select 'inconsistency threshold', inconsistency_threshold::varchar from run_settings order by all""",
    "headline_results": "select description, printf('%.3g', value) from headline_results order by name",
}


def result(working: WorkingCopy, name: str, metadata: dict[str, Any] | None = None) -> dg.MaterializeResult:
    shown = _relation_metadata(working, name) if name in sql_relations() else {}
    version = dg.DataVersion(str(working.version(name)))
    return dg.MaterializeResult(asset_key=name, metadata=(metadata or {}) | shown, data_version=version)


def file_check(key: dg.AssetKey, name: str, reason: str | None) -> dg.AssetCheckResult:
    """The reason may quote the user's text, so it is metadata: a description would be read as Markdown."""
    return dg.AssetCheckResult(asset_key=key, check_name=name, passed=not reason, metadata={"reason": reason or "none"})


def inspection(working: WorkingCopy, name: str) -> Inspection:
    return _once(working, "inspection", name, lambda: inspect(working.db, sql_relations()[name]))


def was_inspected(working: WorkingCopy, name: str) -> bool:
    return working.ledger[f"inspection of {name}"].data == _fingerprint(working, name)


def table_metadata(columns: Sequence[Column], found: Inspection) -> dict[str, Any]:
    """The row count, first rows, schema and column lineage."""
    lineage = {
        column.name: [dg.TableColumnDep(dg.AssetKey(name), source) for name, source in sorted(sources)]
        for column in columns
        if (sources := _sources_among_assets(column.sources))
    }
    names = [column.name for column in columns]
    records = [dg.TableRecord(dict(zip(names, row, strict=True))) for row in found["sample"]]
    return {
        "dagster/row_count": found["n_rows"],
        "dagster/column_schema": dg.TableSchema([dg.TableColumn(c.name, c.type, c.comment) for c in columns]),
        "dagster/column_lineage": dg.TableColumnLineage(lineage),
    } | (
        {"rows" if len(records) == found["n_rows"] else "first rows": dg.MetadataValue.table(records)}
        if records
        else {}
    )


def _relation_metadata(working: WorkingCopy, name: str) -> dict[str, Any]:
    if sql_relations()[name].kind == "macro":
        return _once(working, "inspection", name, dict)
    found = inspection(working, name)
    if "duckdb_columns()" in sql_relations()[name].body:
        return {}  # A view of DuckDB's own catalogue has all its rows only once the run is over.
    values = {}
    if query := HIGHLIGHTS.get(name):
        values = _once(working, "highlights", name, lambda: dict(working.db.execute(query).fetchall()))
    return values | table_metadata(product_columns()[name], found)


def _sources_among_assets(sources: Iterable[Source]) -> set[Source]:
    """A helper view's columns are followed to where they come from."""
    found = set()
    for name, column in sources:
        if name in sql_relations() and is_asset(sql_relations()[name]):
            found.add((name, column))
        elif helper := next((each for each in product_columns().get(name, []) if each.name == column), None):
            found |= _sources_among_assets(helper.sources)
    return found


def _once(working: WorkingCopy, what: str, name: str, find: Any) -> Any:
    return working.recall(f"{what} of {name}", _fingerprint(working, name), find)


def _fingerprint(working: WorkingCopy, name: str) -> str:
    return digest(working.version(name), code_digest("assets/results.py", "warehouse/catalog/inspection.py"))
