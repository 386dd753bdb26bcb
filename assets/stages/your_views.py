"""The user's own .sql files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import dagster as dg
import duckdb

from nmaw.assets.graph import relation_spec, selected
from nmaw.assets.results import GONE, file_check, result, table_metadata
from nmaw.warehouse.catalog.columns import Columns, product_columns
from nmaw.warehouse.catalog.inspection import inspect
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.catalog.user_views import UserViews, name_of
from nmaw.warehouse.files import code_digest
from nmaw.warehouse.home.ledger import Parts
from nmaw.warehouse.home.working_copy import Made, Recipe, WorkingCopy

VIEWS_GROUP = "your_views"
# A user's file may read any relation, so these come last.
YOUR_VIEWS = Recipe(
    "sql_warnings",
    code_digest("warehouse/catalog/user_views.py", "sql/*/sql_warnings.sql"),
    tuple(name for name in sql_relations() if name != "sql_warnings"),
    ("sql",),
)


def view_assets(specs: Mapping[str, dg.AssetSpec]) -> dg.AssetsDefinition:
    warnings = relation_spec("sql_warnings", YOUR_VIEWS).replace_attributes(
        deps=["report", *specs.values()], group_name=VIEWS_GROUP
    )

    @dg.multi_asset(
        specs=[*specs.values(), warnings],
        check_specs=[
            dg.AssetCheckSpec("builds", asset=s.key, description="The file is a view.") for s in specs.values()
        ],
        can_subset=True,
    )
    def build_your_views(
        context: dg.AssetExecutionContext, working: dg.ResourceParam[WorkingCopy]
    ) -> Iterator[dg.MaterializeResult | dg.AssetCheckResult]:
        db, files = working.db, working.home.sql_files

        def build(_: Parts) -> Made:
            return Made(parts=UserViews.read(working.home.sql_files).build(db))

        working.refresh(YOUR_VIEWS, build)
        built, views = working.ledger[YOUR_VIEWS.name].parts, UserViews.read(files).relations
        problems = dict(db.execute("select file, message from sql_warnings").fetchall())
        reasons = {name_of(path): problems.get(str(path)) for path in files}
        columns = Columns(sql_relations() | views)
        columns.update(product_columns())
        for name, spec in specs.items():
            reason = None if name in built and name in views else reasons.get(name) or GONE
            if name in selected(context, specs):
                shown: dict[str, Any] = {"dagster/row_count": built.get(name, 0)}
                if reason:
                    shown["left out"] = reason
                else:
                    # The view stands, even if it states a key that it lacks or has values that Python cannot hold.
                    with suppress(duckdb.Error, ValueError, OverflowError):
                        shown = table_metadata(columns.of(db, name), inspect(db, views[name]))
                version = dg.DataVersion(str(working.version(YOUR_VIEWS.name)))
                yield dg.MaterializeResult(asset_key=spec.key, metadata=shown, data_version=version)
            if dg.AssetCheckKey(spec.key, "builds") in context.selected_asset_check_keys:
                yield file_check(spec.key, "builds", reason)
        if warnings.key in context.selected_asset_keys:
            yield result(working, "sql_warnings")

    return build_your_views
