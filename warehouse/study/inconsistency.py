"""The table `inconsistency_tests`."""

import logging
from dataclasses import asdict

from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog import database
from nmaw.warehouse.fits.planning import NETWORK_READS, connected_networks, network_fingerprints
from nmaw.warehouse.home.ledger import Parts

READS = NETWORK_READS
log = logging.getLogger(__name__)


def update_tests(db: DuckDBPyConnection, before: Parts) -> Parts:
    """Test the networks whose arms have changed. One whose test fails gets no row, and so the reason `untested`."""
    now, rows = network_fingerprints(db), []
    kept = {network_id for network_id, _ in now.items() & before.items()}
    for network_id, network in connected_networks(db, now.keys() - kept).items():
        from nmaw.models.analysis.inconsistency import design_by_treatment_test  # SciPy is slow to import.

        try:
            rows.append({"network_id": network_id, **asdict(design_by_treatment_test(network))})
        except (ArithmeticError, ValueError) as error:
            log.warning("The inconsistency test failed on network %s: %s", network_id, error)
    database.keep_only(db, "inconsistency_tests", "network_id", kept)
    database.insert(db, "inconsistency_tests", rows)
    return now
