"""What must hold before a warehouse is published. Each check lists its faults."""

from collections.abc import Collection, Iterator

from duckdb import DuckDBPyConnection

from nmaw.models.methods import METHODS
from nmaw.warehouse.catalog.relations import catalogue

DESCRIPTIONS = {
    "keys": "No two rows of a relation share its stated key.",
    "counts": "Every arm has participants, and no more events than participants.",
    "finite_values": "Every estimate, standard error, interval, SUCRA and variance is a finite number.",
    "rank_probabilities": "Probabilities sum to one for each treatment and for each rank.",
    "five_fits": "Every connected network has a fit by each method, and each fit that ran covers every pair.",
    "methods_work": "Each method fits at least one of the run's networks. The Bayesian ones keep compiled code "
    "under $HOME, which must be writable.",
}

_IS_OF_RUN = "$subset::varchar[] is null or network_id in $subset::varchar[]"
_BROKEN_METHODS = f"""
    select concat(method, ' failed everywhere (', rtrim(arg_min(message, fitted_at), '.'), ')') from fits
    where {_IS_OF_RUN}
    group by method having bool_and(status = 'failed') order by method"""
# Each gives the networks at fault.
_QUERIES = {
    "counts": """
        select network_id from arms
        where (participants > 0 and events between 0 and participants) is not true""",
    "finite_values": """
        select network_id from estimates where isfinite(log_or + se + ci_low + ci_high) is not true
        union all select network_id from treatment_summaries where isfinite(sucra_if_beneficial) is not true
        union all select network_id from fits where not (isfinite(tau2) and isfinite(sigma) and isfinite(rho))""",
    "rank_probabilities": """
        select network_id from rank_probabilities
        group by grouping sets ((network_id, method, treatment_id), (network_id, method, rank))
        having (abs(sum(probability) - 1) < 1e-6 and min(probability) >= 0) is not true""",
    "five_fits": f"""
        select network_id from connected_networks left join fits using (network_id)
        where {_IS_OF_RUN}
        group by network_id having count(method) <> {len(METHODS)}
        union all
        select network_id from fits
        left join (select network_id, count(*) as k from treatments group by network_id) using (network_id)
        left join (select network_id, method, count(*) as n from estimates group by all) using (network_id, method)
        where status <> 'failed' and (n = k * (k - 1) / 2) is not true""",
}


def find_faults(db: DuckDBPyConnection, subset: Collection[str] | None = None) -> dict[str, list[str]]:
    """By check. After a run on a subset, the networks outside it may still lack fits."""
    faults = {"keys": list(_repeated_keys(db))}
    of_run = {"subset": None if subset is None else list(subset)}
    for name, query in _QUERIES.items():
        parameters = of_run if "$subset" in query else {}
        rows = db.execute(f"select distinct network_id from ({query}) order by network_id", parameters).fetchall()
        faults[name] = [f"network {network_id}" for (network_id,) in rows]
    return faults | {"methods_work": [fault for (fault,) in db.execute(_BROKEN_METHODS, of_run).fetchall()]}


def _repeated_keys(db: DuckDBPyConnection) -> Iterator[str]:
    for relation in catalogue().values():
        if key := ", ".join(f'"{column}"' for column in relation.key):
            query = f"select {key} from {relation.qualified_name} group by {key} having count(*) > 1 limit 1"
            if repeated := db.execute(query).fetchall():
                yield f"{relation.name} repeats {dict(zip(relation.key, repeated[0], strict=True))}"
