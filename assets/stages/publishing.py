"""The last asset, and the only one that changes what readers see."""

from collections.abc import Iterator

import dagster as dg

from nmaw.assets.graph import GROUPS
from nmaw.assets.results import inspection, result
from nmaw.assets.stages.checks import faults_of, subset_fitted
from nmaw.assets.stages.recipes import RECIPES
from nmaw.assets.stages.reporting import DRAWINGS
from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.checks import CHECKS, repeated_key
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.errors import Refusal, some_of
from nmaw.warehouse.home import freshness
from nmaw.warehouse.home.ledger import Entry
from nmaw.warehouse.home.publishing import publish
from nmaw.warehouse.home.working_copy import WorkingCopy
from nmaw.warehouse.outputs.status import contents

UNIQUE_KEYS = "No two rows of a relation share its stated key."
UNCHANGED = "The warehouse and report are as the last run left them."


@dg.asset(
    deps=["sql_warnings"],
    group_name=GROUPS["publishing"],
    kinds={"duckdb"},
    code_version="1",
    check_specs=[dg.AssetCheckSpec("keys", asset="warehouse", description=UNIQUE_KEYS)],
)
def warehouse(working: dg.ResourceParam[WorkingCopy]) -> Iterator[dg.AssetCheckResult | dg.MaterializeResult]:
    """Replaces the home's warehouse.duckdb and report/, if every asset is up to date and no check has an error."""
    home, db = working.home, working.db
    if stale := [name for name, recipe in RECIPES.items() if not working.is_consistent(recipe)]:
        raise Refusal(f"These assets are out of date: {some_of(stale)}. Use Materialize all. {UNCHANGED}")
    working.build(sql_relations())
    keyed = [relation for relation in sql_relations().values() if relation.key]
    repeats = [repeated_key(db, r) for r in keyed if inspection(working, r.name)["has_repeated_key"]]
    yield dg.AssetCheckResult(check_name="keys", passed=not repeats, metadata={"faults": repeats})
    # Asked for here too, so that no selection of assets can publish without them.
    faults = [("keys", repeats, UNIQUE_KEYS)] + [
        (name, faults_of(working, name), check.description) for name, check in CHECKS.items() if check.stops_publishing
    ]
    if failed := [f"  {name}: {some_of(found)}. {description}" for name, found, description in faults if found]:
        raise Refusal("\n".join([f"These checks failed. {UNCHANGED}", *failed]))

    publish(working)
    if not subset_fitted(working):
        home.remember(settings=database.rows_of(db, "select ess, seed, inconsistency_threshold from run_settings")[0])
    made_from = freshness.merged(working.ledger[name].inputs for name in RECIPES)
    working.ledger[freshness.PUBLISHED] = Entry(
        inputs=made_from | freshness.of_files(home, ["code", "outputs"]),
        data=freshness.stamp(home.warehouse),
        parts={name: working.version(name) for name in DRAWINGS},
    )
    paths = {"warehouse": home.warehouse, "report": home.report / "index.html"}
    yield result(working, "warehouse", contents(db) | {name: dg.MetadataValue.path(p) for name, p in paths.items()})
