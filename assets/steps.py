"""What each step does. A step is given the names of the assets to make, and yields each one as it is made."""

import logging
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import dagster as dg
from duckdb import DuckDBPyConnection
from pydantic import Field

from nmaw.assets import graph
from nmaw.assets.charts.previews import previews
from nmaw.assets.charts.saving import save_chart
from nmaw.assets.report import site
from nmaw.assets.workspace import Workspace
from nmaw.models.methods import METHODS, method_rows
from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.relations import catalogue
from nmaw.warehouse.catalog.user_views import UserViews
from nmaw.warehouse.fits import planning
from nmaw.warehouse.fits.store import FitStore
from nmaw.warehouse.home import freshness, history
from nmaw.warehouse.home.settings import MEANINGS, RunSettings
from nmaw.warehouse.inputs.loading import read_collection
from nmaw.warehouse.study import multilevel

log = logging.getLogger(__name__)

_FIT_SUMMARY = f"""
    select
        count(*) as "dagster/row_count",
        count(*) filter (status = 'converged') as converged,
        count(*) filter (status = 'not_converged') as not_converged,
        count(*) filter (status = 'failed') as failed,
        min(ess_target) < {RunSettings.ess} as draft,
        min(min_ess) as smallest_ess,
        max(max_rhat) as largest_rhat,
        sum(divergences)::integer as divergences,
        sum(seconds) as seconds,
        list((network_id, fitted_at) order by network_id) as content
    from fit_records
    where method = ?"""


class SettingsConfig(dg.Config):
    as_last_run: bool = Field(
        False, description="Take the settings of the last run that covered every network, in place of those here."
    )
    ess: int = Field(RunSettings.ess, description=MEANINGS["ess"])
    seed: int = Field(RunSettings.seed, description=MEANINGS["seed"])
    inconsistency_threshold: float = Field(
        RunSettings.inconsistency_threshold, description=MEANINGS["inconsistency_threshold"]
    )


class FitConfig(dg.Config):
    networks: list[str] = Field([], description=MEANINGS["networks"])
    workers: int | None = Field(None, description=MEANINGS["workers"])
    scheduler: str | None = Field(None, description=MEANINGS["scheduler"])


@dataclass(frozen=True)
class Task:
    workspace: Workspace
    db: DuckDBPyConnection
    names: list[str]
    config: dict[str, Any]


@dataclass(frozen=True)
class Made:
    """`content` identifies a result that its inputs alone do not settle."""

    name: str
    metadata: dict[str, Any] = field(default_factory=dict)
    content: object = None
    subset: Collection[str] = ()


def _table(task: Task, name: str, content: object = None) -> Made:
    return Made(name, task.workspace.table_metadata(task.db, name), content)


def _input_table(task: Task, name: str, rows: database.Rows) -> Made:
    database.replace(task.db, name, rows)
    return _table(task, name, task.db.execute(f"select count(*), sum(hash(t)) from {name} as t").fetchall())


def settings(task: Task) -> Iterator[Made]:
    home, chosen = task.workspace.home, dict(task.config)
    # Read now, under the lock: the run before this one may have ended after this one was asked for.
    row = RunSettings(**(home.remembered["settings"] if chosen.pop("as_last_run") else chosen)).row(home.source)
    tables = {"run_settings": [row], "methods": method_rows(METHODS.values())}
    for name in task.names:
        yield _input_table(task, name, tables[name])


def load(task: Task) -> Iterator[Made]:
    home = task.workspace.home
    log.info("Reading %s.", home.source)
    task.workspace.inputs = freshness.inputs_digest(home)
    tables = read_collection(home.source, home.networks, home.downloads)
    for name in task.names:
        yield _input_table(task, name, tables[name])


def build_views(task: Task) -> Iterator[Made]:
    for name in task.names:
        task.db.execute(catalogue()[name].definition(catalogue()))
        yield _table(task, name)


def test_inconsistency(task: Task) -> Iterator[Made]:
    planning.run_inconsistency_tests(task.db)
    yield _table(task, "inconsistency_tests")


def fit(task: Task) -> Iterator[Made]:
    """The methods share one queue, so that no core idles at the end of each."""
    if methods := [name for name in task.names if name in METHODS]:
        execution = planning.Execution(**task.config)
        fresh = planning.update_fits(task.db, FitStore(task.workspace.home.fits), methods, execution)
    for method in methods:
        [summary] = task.db.sql(_FIT_SUMMARY, params=[method]).to_arrow_table().to_pylist()
        content = summary.pop("content")
        summary["fitted_in_this_run"] = sum(fitted == method for _, fitted in fresh)
        known = {name: value for name, value in summary.items() if value is not None}
        yield Made(method, known, content or [], execution.networks)
    if "fit_records" in task.names:
        yield _table(task, "fit_records")


def fit_multilevel(task: Task) -> Iterator[Made]:
    log.info("Comparing the methods.")
    tables = multilevel.fit_multilevel(task.db)
    for name in task.names:
        database.replace(task.db, name, tables[name])
        yield _table(task, name)


def record_run(task: Task) -> Iterator[Made]:
    history.record_run(task.db, task.workspace.home)
    yield _table(task, "run_history")


def draw(task: Task) -> Iterator[Made]:
    log.info("Drawing the charts.")
    for name, preview in previews((name, save_chart(name, task.db, task.workspace.report)) for name in task.names):
        yield Made(name, {"preview": dg.MetadataValue.md(preview)})


def write_report(task: Task) -> Iterator[Made]:
    log.info("Writing the report.")
    yield Made("report", {"network_pages_redrawn": site.write_report(task.db, task.workspace.report)})


def build_your_views(task: Task) -> Iterator[Made]:
    """The files are read again, as they may have changed since the definitions were loaded."""
    workspace = task.workspace
    views = UserViews.read(workspace.home.sql_files, graph.taken_names())
    row_counts = views.build(task.db)
    workspace.columns.relations |= views.relations
    for name in task.names:
        if name in row_counts:
            yield Made(name, workspace.table_metadata(task.db, name, row_counts[name]))
    if "sql_warnings" in task.names:
        warnings = [message for (message,) in task.db.execute("select message from sql_warnings").fetchall()]
        yield Made("sql_warnings", workspace.table_metadata(task.db, "sql_warnings") | {"warnings": warnings})


STEPS: dict[str, Callable[[Task], Iterator[Made]]] = {
    step.__name__: step
    for step in (
        settings,
        load,
        build_views,
        test_inconsistency,
        fit,
        fit_multilevel,
        record_run,
        draw,
        write_report,
        build_your_views,
    )
}
CONFIGS: dict[str, type[dg.Config]] = {"settings": SettingsConfig, "fit": FitConfig}
