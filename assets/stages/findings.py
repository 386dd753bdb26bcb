"""The multilevel models, and the history of the headline results."""

import logging

import dagster as dg

from nmaw.assets.graph import relation_spec
from nmaw.assets.results import result
from nmaw.warehouse.catalog import database
from nmaw.warehouse.files import code_digest
from nmaw.warehouse.home import history
from nmaw.warehouse.home.ledger import Parts
from nmaw.warehouse.home.working_copy import Made, Recipe, WorkingCopy
from nmaw.warehouse.study import multilevel

_CODE = code_digest("models/study/*", "warehouse/study/multilevel.py", *(f"sql/*/{t}.sql" for t in multilevel.TABLES))
MODELS = Recipe("multilevel_effects", _CODE, multilevel.READS)
HISTORY = Recipe(
    "run_history", code_digest("warehouse/home/history.py", "sql/*/run_history.sql"), history.READS, ("outputs",)
)
log = logging.getLogger(__name__)


@dg.multi_asset(specs=[relation_spec("multilevel_effects", MODELS)])
def fit_multilevel(working: dg.ResourceParam[WorkingCopy]) -> dg.MaterializeResult:
    def fit(_: Parts) -> Made:
        log.info("Comparing the methods.")
        tables = multilevel.fit_multilevel(working.db)
        for name, rows in tables.items():
            database.replace(working.db, name, rows)
        return Made(tables)

    working.refresh(MODELS, fit)
    return result(working, "multilevel_effects")


@dg.multi_asset(specs=[relation_spec("run_history", HISTORY)])
def record_run(working: dg.ResourceParam[WorkingCopy]) -> dg.MaterializeResult:
    working.refresh(HISTORY, lambda _: history.record_run(working.db, working.home))
    return result(working, "run_history")
