"""Each published relation of sql/ that has no recipe of its own, in the group of its folder."""

from collections.abc import Iterator
from functools import cache

import dagster as dg

from nmaw.assets.graph import is_asset, relation_spec, selected
from nmaw.assets.results import result
from nmaw.assets.stages.recipes import RECIPES
from nmaw.warehouse.catalog.relations import in_build_order, sql_relations
from nmaw.warehouse.home.working_copy import WorkingCopy

VIEWS = [r.name for r in in_build_order(sql_relations(), sql_relations()) if r.name not in RECIPES and is_asset(r)]


@cache
def _depth(name: str) -> int:
    """How many assets Python must make, one after another, before this relation is there."""
    relation = sql_relations()[name]
    if relation.kind == "table":
        return 1 + max(map(_depth, RECIPES[relation.maker].reads), default=0)
    return max(map(_depth, relation.reads(sql_relations())), default=1)


def _step(depth: int) -> dg.AssetsDefinition:
    specs = {name: relation_spec(name) for name in VIEWS if _depth(name) == depth}

    @dg.multi_asset(name=f"build_views_{depth}", specs=list(specs.values()), can_subset=True)
    def build_views(
        context: dg.AssetExecutionContext, working: dg.ResourceParam[WorkingCopy]
    ) -> Iterator[dg.MaterializeResult]:
        def build(name: str) -> dg.MaterializeResult:
            working.build([name])
            return result(working, name)

        yield from working.each(build, selected(context, specs))

    return build_views


# A step costs more than most views, so they share one for each stretch between the assets that Python makes.
build_views = [_step(depth) for depth in sorted(set(map(_depth, VIEWS)))]
