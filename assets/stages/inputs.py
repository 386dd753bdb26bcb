"""The settings, and the networks' files as tables."""

import logging
from dataclasses import fields

import dagster as dg

from nmaw.assets.graph import relation_spec
from nmaw.assets.results import result
from nmaw.warehouse.catalog import database
from nmaw.warehouse.files import code_digest
from nmaw.warehouse.home import freshness
from nmaw.warehouse.home.ledger import Parts
from nmaw.warehouse.home.settings import MEANINGS, RunSettings
from nmaw.warehouse.home.working_copy import Made, Recipe, WorkingCopy
from nmaw.warehouse.inputs.listing import list_networks
from nmaw.warehouse.inputs.loading import label_rows, load

_READING = code_digest("warehouse/inputs/**/*.py", "warehouse/data/*.csv", "models/network.py", "sql/raw/*")
SETTINGS = Recipe("run_settings", code_digest("warehouse/home/settings.py", "sql/raw/run_settings.sql"))
FILES = Recipe("raw_arms", _READING, inputs=("source", "networks", "labels"))
LABELS = Recipe("labels", _READING, inputs=("source", "labels"))

SETTINGS_CONFIG = {
    "as_last_run": dg.Field(
        bool, False, description="Take the settings of the last run that covered every network, not those here."
    ),
    **{each.name: dg.Field(each.type, each.default, description=MEANINGS[each.name]) for each in fields(RunSettings)},
}
log = logging.getLogger(__name__)


@dg.multi_asset(specs=[relation_spec("run_settings", SETTINGS)], config_schema=SETTINGS_CONFIG)
def settings(context: dg.AssetExecutionContext, working: dg.ResourceParam[WorkingCopy]) -> dg.MaterializeResult:
    home, config = working.home, dict(context.op_execution_context.op_config)
    # Read now, under the lock: the run before this one may have ended after this one was asked for.
    chosen = RunSettings(**(home.remembered["settings"] if config.pop("as_last_run") else config))
    working.refresh(
        SETTINGS,
        lambda _: database.replace(working.db, "run_settings", [chosen.row(home.source)]),
        freshness.of_settings(home, chosen),
    )
    return result(working, "run_settings")


@dg.multi_asset(specs=[relation_spec("raw_arms", FILES)])
def read_files(working: dg.ResourceParam[WorkingCopy]) -> dg.MaterializeResult:
    home = working.home

    def read(before: Parts) -> Made:
        log.info("Reading %s.", home.source)
        listing = list_networks(home.source, home.networks, home.downloads)
        parts = load(working.db, listing, before)
        return Made([parts, listing.skipped], parts)

    n_read = working.refresh(FILES, read)
    return result(working, "raw_arms", {"source": home.source, "records read in this run": n_read})


@dg.multi_asset(specs=[relation_spec("labels", LABELS)])
def read_labels(working: dg.ResourceParam[WorkingCopy]) -> dg.MaterializeResult:
    home = working.home

    def read(_: Parts) -> Made:
        rows = label_rows(list_networks(home.source, home.networks, home.downloads).labels)
        database.replace(working.db, "labels", rows)
        return Made(rows)

    working.refresh(LABELS, read)
    return result(working, "labels")
