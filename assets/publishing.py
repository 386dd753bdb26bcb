"""The last asset, with the checks that gate it."""

from collections.abc import Iterator

import dagster as dg

from nmaw.assets.workspace import Workspace
from nmaw.models.methods import METHODS
from nmaw.warehouse.catalog import checks
from nmaw.warehouse.errors import Refusal, some_of
from nmaw.warehouse.home import freshness
from nmaw.warehouse.home.publishing import publish
from nmaw.warehouse.home.settings import RunSettings

UNCHANGED = "The warehouse and report are as the last run left them."


def publishing_asset(spec: dg.AssetSpec, required: list[str]) -> dg.AssetsDefinition:
    """The checks run inside the step, so that no selection of assets can publish without them."""

    @dg.multi_asset(
        name="publish",
        specs=[spec],
        check_specs=[
            dg.AssetCheckSpec(name, asset=spec.key, description=text) for name, text in checks.DESCRIPTIONS.items()
        ],
    )
    def warehouse(workspace: dg.ResourceParam[Workspace]) -> Iterator[dg.AssetCheckResult | dg.MaterializeResult]:
        home = workspace.home
        if stale := workspace.ledger.stale(required):
            raise Refusal(f"These assets are out of date: {some_of(stale)}. Use Materialize all. {UNCHANGED}")
        # The fits may be those of an earlier run, so the ledger says which networks they were for.
        subsets = [set(subset) for method in METHODS if (subset := workspace.ledger.subset(method))]
        with workspace.connect() as db:
            faults = checks.find_faults(db, set.intersection(*subsets) if subsets else None)
            settings = RunSettings(
                *db.execute("select ess, seed, inconsistency_threshold from run_settings").fetchall()[0]
            )
            has_failed_fits = bool(db.execute("from fits where status = 'failed'").fetchall())
        for name, found in faults.items():
            yield dg.AssetCheckResult(check_name=name, passed=not found, metadata={"faults": found})
        if failed := [
            f"  {name}: {some_of(found)}. {checks.DESCRIPTIONS[name]}" for name, found in faults.items() if found
        ]:
            raise Refusal("\n".join([f"These checks failed. {UNCHANGED}", *failed]))
        publish(home, workspace.file, workspace.report, workspace.columns)
        if not subsets:
            home.remember(settings=vars(settings))
            is_whole = workspace.made.issuperset(required) and not has_failed_fits
            # A file that changed during the run may have been read before or after the change.
            if is_whole and (inputs := freshness.inputs_digest(home)) == workspace.inputs:
                freshness.write_receipt(home, settings, inputs)
        paths = {"warehouse": home.warehouse, "report": home.report / "index.html"}
        yield dg.MaterializeResult(metadata={name: dg.MetadataValue.path(path) for name, path in paths.items()})

    return warehouse
