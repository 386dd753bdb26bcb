"""The checks of `warehouse/catalog/checks.py`, each on the asset that it is about."""

from collections.abc import Iterator
from functools import partial

import dagster as dg

from nmaw.assets.graph import assets_behind
from nmaw.warehouse.catalog.checks import CHECKS
from nmaw.warehouse.files import digest
from nmaw.warehouse.home.working_copy import WorkingCopy

LISTED = 20
_SPECS = {
    name: dg.AssetCheckSpec(
        name,
        asset=check.relation,
        description=check.description,
        additional_deps=sorted(assets_behind(check.reads) - {check.relation}),
    )
    for name, check in CHECKS.items()
}


def subset_fitted(working: WorkingCopy) -> list[str]:
    """Empty if the fits were last made for every network."""
    return working.ledger["fit_records"].parts.get("subset", [])


def faults_of(working: WorkingCopy, name: str) -> list[str]:
    check, subset = CHECKS[name], subset_fitted(working)
    working.build(check.reads)
    fingerprint = digest(check.query, subset, [working.version(read) for read in check.reads])
    return working.recall(f"check {name}", fingerprint, lambda: check.faults(working.db, subset))


@dg.multi_asset_check(specs=list(_SPECS.values()), can_subset=True)
def check_results(
    context: dg.AssetCheckExecutionContext, working: dg.ResourceParam[WorkingCopy]
) -> Iterator[dg.AssetCheckResult]:
    names = [name for name, spec in _SPECS.items() if spec.key in context.selected_asset_check_keys]
    for name, faults in zip(names, working.each(partial(faults_of, working), names), strict=True):
        spec = _SPECS[name]
        for fault in faults[:LISTED]:
            context.log.warning(f"{spec.asset_key.to_user_string()}: {fault}")
        yield dg.AssetCheckResult(
            asset_key=spec.asset_key,
            check_name=name,
            passed=not faults,
            severity=dg.AssetCheckSeverity.ERROR if CHECKS[name].stops_publishing else dg.AssetCheckSeverity.WARN,
            metadata={"found": len(faults)} | {f"fault {n}": fault for n, fault in enumerate(faults[:LISTED], 1)},
        )
