"""The test that decides which connected networks enter the study."""

import dagster as dg

from nmaw.assets.graph import relation_spec
from nmaw.assets.results import result
from nmaw.warehouse.files import code_digest
from nmaw.warehouse.home.ledger import Parts
from nmaw.warehouse.home.working_copy import Made, Recipe, WorkingCopy
from nmaw.warehouse.study import inconsistency

_CODE = code_digest(
    "models/analysis/*", "models/outcomes/*", "models/network.py", "warehouse/study/inconsistency.py", "sql/*/incons*"
)
TESTS = Recipe("inconsistency_tests", _CODE, inconsistency.READS)


@dg.multi_asset(specs=[relation_spec("inconsistency_tests", TESTS)])
def test_inconsistency(working: dg.ResourceParam[WorkingCopy]) -> dg.MaterializeResult:
    def test(before: Parts) -> Made:
        parts = inconsistency.update_tests(working.db, before)
        return Made(sorted(parts.items()), parts)

    return result(working, "inconsistency_tests", {"networks tested in this run": working.refresh(TESTS, test)})
