"""The checks of `warehouse/catalog/checks.py`, each on the asset that it is about."""

from collections.abc import Iterator

import dagster as dg

from nmaw.assets.graph import assets_behind
from nmaw.warehouse.catalog.checks import CHECKS
from nmaw.warehouse.catalog.relations import catalogue
from nmaw.warehouse.files import digest
from nmaw.warehouse.home.workspace import Workspace

LISTED = 20
_SPECS = {
    name: dg.AssetCheckSpec(
        name,
        asset=(asset := catalogue()[check.relation].maker),
        description=check.description,
        additional_deps=sorted(assets_behind(check.reads) - {asset}),
    )
    for name, check in CHECKS.items()
}


def subset_fitted(workspace: Workspace) -> list[str]:
    """Empty if the fits were last made for every network."""
    return workspace.ledger["fit_records"].parts.get("subset", [])


def faults_of(workspace: Workspace, name: str) -> list[str]:
    check, subset = CHECKS[name], subset_fitted(workspace)
    workspace.build(check.reads)
    fingerprint = digest(check.query, subset, [workspace.version(read) for read in check.reads])
    return workspace.recall(f"check {name}", fingerprint, lambda: check.faults(workspace.db, subset))


@dg.multi_asset_check(specs=list(_SPECS.values()), can_subset=True)
def check_results(
    context: dg.AssetCheckExecutionContext, workspace: dg.ResourceParam[Workspace]
) -> Iterator[dg.AssetCheckResult]:
    for name, spec in _SPECS.items():
        if spec.key in context.selected_asset_check_keys:
            faults = faults_of(workspace, name)
            for fault in faults[:LISTED]:
                context.log.warning(f"{spec.asset_key.to_user_string()}: {fault}")
            yield dg.AssetCheckResult(
                asset_key=spec.asset_key,
                check_name=name,
                passed=not faults,
                severity=dg.AssetCheckSeverity.ERROR if CHECKS[name].stops_publishing else dg.AssetCheckSeverity.WARN,
                description=faults[0] if faults else None,
                metadata={"found": len(faults)} | {f"fault {n}": fault for n, fault in enumerate(faults[:LISTED], 1)},
            )
