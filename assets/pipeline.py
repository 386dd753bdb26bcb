"""The graph and its steps as Dagster definitions."""

from collections.abc import Iterator

import dagster as dg

from nmaw.assets import automation, graph
from nmaw.assets.publishing import publishing_asset
from nmaw.assets.steps import CONFIGS, STEPS, Task
from nmaw.assets.workspace import Workspace, asset_key, open_workspace
from nmaw.warehouse.catalog.user_views import UserViews
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home.folder import Home


def _spec(name: str, node: graph.Node, version: str) -> dg.AssetSpec:
    return dg.AssetSpec(
        asset_key(name),
        deps=[asset_key(read) for read in dict.fromkeys(node.reads)],
        description=node.description or None,
        group_name=node.group,
        code_version=version,
        kinds={node.kind},
        metadata={"sql": dg.MetadataValue.md(f"```sql\n{node.sql}\n```")} if node.sql else None,
        skippable=name != "warehouse",
    )


def _assets(step: str, stretch: int, specs: dict[str, dg.AssetSpec]) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name=f"{step}_{stretch}" if stretch else step,
        specs=list(specs.values()),
        can_subset=True,
        config_schema=CONFIGS[step].to_fields_dict() if step in CONFIGS else None,
    )
    def make(
        context: dg.AssetExecutionContext, workspace: dg.ResourceParam[Workspace]
    ) -> Iterator[dg.MaterializeResult]:
        names = [name for name, spec in specs.items() if spec.key in context.selected_asset_keys]
        ledger = workspace.ledger
        if missing := ledger.missing({read for name in names for read in ledger.recipes[name].reads} - set(names)):
            raise Refusal(f"These assets must be made first: {', '.join(sorted(missing))}. Use Materialize all.")
        # Should the step stop halfway, nothing that it touched counts as made.
        ledger.forget(names)
        with workspace.connect() as db:
            for made in STEPS[step](Task(workspace, db, names, dict(context.op_execution_context.op_config or {}))):
                version = dg.DataVersion(ledger.record(made.name, made.content, made.subset))
                workspace.made.add(made.name)
                yield dg.MaterializeResult(asset_key=asset_key(made.name), metadata=made.metadata, data_version=version)
        ledger.save()

    return make


def definitions_for(home: Home) -> dg.Definitions:
    views = UserViews.read(home.sql_files, graph.taken_names())
    nodes = graph.all_nodes(views)
    recipes = graph.recipes(nodes)
    specs = {name: _spec(name, node, recipes[name].version) for name, node in nodes.items()}

    @dg.resource(description=f"The working files of {home.path}, locked for the length of the run.")
    def workspace(context: dg.InitResourceContext) -> Iterator[Workspace]:
        with open_workspace(context, home, recipes) as opened:
            yield opened

    assets = [
        _assets(step, stretch, {name: specs[name] for name in names})
        for (step, stretch), names in graph.steps(nodes).items()
        if step in STEPS
    ]
    required = [name for name in nodes if name != "warehouse" and name not in views.relations]
    return dg.Definitions(
        assets=[*assets, publishing_asset(specs["warehouse"], required)],
        jobs=[automation.study],
        sensors=[automation.files_sensor(home)],
        schedules=[automation.nightly_schedule(home)],
        resources={"workspace": workspace},
        # One process writes to DuckDB; the fits fan out inside their step.
        executor=dg.in_process_executor,
    )
