"""What the sampler benchmarks share: the connected networks of a warehouse, and processes that use one core each."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import duckdb
import pandas as pd

from nmaw.models.jobs import FitJob
from nmaw.models.methods import METHODS
from nmaw.models.network import Network

# The methods that the benchmarks also state in JAGS, in plain PyMC and as simulations.
SAMPLED = ("csm1", "csm2", "asm1", "asm2")


def jobs_in(warehouse: str, method: str) -> dict[str, FitJob]:
    with duckdb.connect(warehouse, read_only=True) as db:
        rows = db.sql("""
            select network_id, objectivity, comparison_type,
                list(study_id), list(treatment_id), list(events), list(participants)
            from arms join network_covariates using (network_id) join networks using (network_id)
            group by network_id, objectivity, comparison_type
            order by network_id
        """).fetchall()
    return {
        network_id: FitJob(
            Network.from_arms(*arms), METHODS[method], objectivity=objectivity, comparison_type=comparison_type
        )
        for network_id, objectivity, comparison_type, *arms in rows
    }


def arms_of(network: Network) -> pd.DataFrame:
    """With the columns that the R scripts read."""
    return pd.DataFrame({name: getattr(network, name) for name in ("study", "treatment", "events", "participants")})


def in_workers(function: Callable, tasks: Iterable, workers: int) -> Iterator:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        yield from pool.map(function, tasks)
