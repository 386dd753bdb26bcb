"""Run the inconsistency test and the five methods on the connected networks, and write the results back."""

import logging
from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from difflib import get_close_matches

import pyarrow as pa
from duckdb import DuckDBPyConnection
from loky import cpu_count

from nmaw.models.jobs import FitJob
from nmaw.models.network import Network
from nmaw.models.records import Record
from nmaw.models.settings import Settings
from nmaw.warehouse.catalog import database
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.fits.cluster import fit_on_cluster
from nmaw.warehouse.fits.progress import Progress
from nmaw.warehouse.fits.store import FitStore
from nmaw.warehouse.fits.workers import fit_locally

TEST_READS = ("arms", "connected_networks")
FIT_READS = (*TEST_READS, "networks", "run_settings")
log = logging.getLogger(__name__)

FitId = tuple[str, str]  # The network's id and the method.


@dataclass(frozen=True)
class Execution:
    """Which fits to run and where. No networks means all."""

    networks: Collection[str] = ()
    workers: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise Refusal(f"workers is {self.workers}: give a whole number, 1 or more, or leave it out.")


def connected_networks(db: DuckDBPyConnection) -> dict[str, Network]:
    rows = db.execute(
        "select network_id, list((study_id, treatment_id, events, participants)) from arms"
        " semi join connected_networks using (network_id) group by network_id order by network_id"
    ).fetchall()
    return {network_id: Network.from_arms(*zip(*arms, strict=True)) for network_id, arms in rows}


def run_inconsistency_tests(db: DuckDBPyConnection) -> None:
    """A network whose test fails gets no row, and so the reason `untested`."""
    from nmaw.models.analysis.inconsistency import design_by_treatment_test  # SciPy is slow to import.

    rows = []
    for network_id, network in connected_networks(db).items():
        try:
            rows.append({"network_id": network_id, **asdict(design_by_treatment_test(network))})
        except (ArithmeticError, ValueError) as error:
            log.warning("The inconsistency test failed on network %s: %s", network_id, error)
    database.replace(db, "inconsistency_tests", pa.Table.from_pylist(rows))


def fit_jobs(db: DuckDBPyConnection, methods: Collection[str], settings: Settings) -> dict[FitId, FitJob]:
    rows = db.execute("select network_id, objectivity, comparison_type from networks").fetchall()
    labels = {network_id: categories for network_id, *categories in rows}
    return {
        (network_id, method): FitJob(network, method, settings, *labels[network_id])
        for network_id, network in connected_networks(db).items()
        for method in methods
    }


def update_fits(db: DuckDBPyConnection, store: FitStore, methods: Collection[str], execution: Execution) -> set[FitId]:
    """Bring these methods' rows of `fit_records` up to date. Returns the fits that were not in the store."""
    database.build(db, ["fit_records"])
    jobs = fit_jobs(db, methods, Settings(*db.execute("select ess, seed from run_settings").fetchall()[0]))
    wanted = _subset(jobs, execution.networks)
    records = _kept_fits(db, store, {id_: job for id_, job in jobs.items() if id_ not in wanted})
    records |= {id_: record for id_ in wanted if (record := store.get(jobs[id_]))}
    missing = wanted - records.keys()
    log.info("%d fits are stored and %d are to do.", len(records), len(missing))
    # Networks with the same arms share a fit.
    fresh = _run({jobs[id_].key: jobs[id_] for id_ in sorted(missing)}, store, execution)
    write_fits(db, methods, records | {id_: fresh[jobs[id_].key] for id_ in missing})
    return missing


def write_fits(db: DuckDBPyConnection, methods: Collection[str], records: Mapping[FitId, Record]) -> None:
    schema = db.sql("from fit_records limit 0").to_arrow_table().schema
    # Records hold the time as text.
    schema = schema.set(schema.get_field_index("fitted_at"), pa.field("fitted_at", pa.string()))
    rows = [record | {"network_id": network_id} for (network_id, _), record in sorted(records.items())]
    others = db.sql("from fit_records where method not in ?", params=[list(methods)]).to_arrow_table().cast(schema)
    database.replace(db, "fit_records", pa.concat_tables([others, pa.Table.from_pylist(rows, schema)]))


def _subset(jobs: Collection[FitId], networks: Collection[str]) -> set[FitId]:
    known = {network_id for network_id, _ in jobs}
    for network_id in networks:
        if network_id not in known:
            close = "".join(f" Did you mean {match}?" for match in get_close_matches(network_id, known, n=1))
            raise Refusal(f"There is no connected network {network_id!r} to fit: see the view eligibility.{close}")
    return {id_ for id_ in jobs if not networks or id_[0] in networks}


def _kept_fits(db: DuckDBPyConnection, store: FitStore, jobs: Mapping[FitId, FitJob]) -> dict[FitId, Record]:
    """Networks outside a subset keep their fits, at the settings that those had, unless their data have changed."""
    rows = db.execute("select network_id, method, ess_target, seed from fit_records").fetchall()
    before = {(id_, method): Settings(ess or Settings.ess, seed) for id_, method, ess, seed in rows}
    return {
        id_: record
        for id_, job in jobs.items()
        if (record := store.get(replace(job, settings=before.get(id_, job.settings))) or store.get(job))
    }


def _run(jobs: Mapping[str, FitJob], store: FitStore, execution: Execution) -> dict[str, Record]:
    if not (queue := list(jobs.values())):
        return {}
    if execution.scheduler:
        finishing = fit_on_cluster(queue, execution.scheduler)
    else:
        finishing = fit_locally(queue, execution.workers or cpu_count())
    progress, records = Progress(queue), {}
    with closing(finishing):
        for job, record in finishing:
            store.put(job, record)
            records[job.key] = record
            progress.advance(job)
    return records
