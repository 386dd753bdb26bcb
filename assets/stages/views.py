"""Each published view of sql/, in the group of its folder."""

from collections.abc import Iterator

import dagster as dg

from nmaw.assets.graph import is_asset, relation_spec, selected
from nmaw.assets.results import result
from nmaw.warehouse.catalog.relations import catalogue, in_build_order
from nmaw.warehouse.home.workspace import Workspace

VIEWS = {
    relation.name: relation_spec(relation.name)
    for relation in in_build_order(catalogue(), catalogue())
    if relation.kind != "table" and is_asset(relation)
}


# Dagster cuts this into one step for each stretch between assets that Python makes.
@dg.multi_asset(specs=list(VIEWS.values()), can_subset=True)
def build_views(
    context: dg.AssetExecutionContext, workspace: dg.ResourceParam[Workspace]
) -> Iterator[dg.MaterializeResult]:
    for name in selected(context, VIEWS):
        workspace.build([name])
        yield result(workspace, name)
