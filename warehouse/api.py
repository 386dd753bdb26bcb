"""What `import nmaw` offers."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from nmaw.models.fitting import fit_with_draws
from nmaw.models.methods import DEFAULT_ESS, DEFAULT_SEED, METHODS, Settings
from nmaw.warehouse import adding, analyses, database
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home import Home
from nmaw.warehouse.reading import DRAFT, is_draft, open_warehouse
from nmaw.warehouse.relations import catalogue
from nmaw.warehouse.settings import RunSettings

_VIEWS = ("estimates", "rankings", "rank_probabilities", "treatments", "data_notes", "fits")


@dataclass(frozen=True, repr=False)
class Fit:
    """One method's results on one network. Each table has the columns of the warehouse's view of that name."""

    estimates: pd.DataFrame
    rankings: pd.DataFrame  # Empty without a direction, as rank_probabilities is.
    rank_probabilities: pd.DataFrame
    treatments: pd.DataFrame
    data_notes: pd.DataFrame
    summary: pd.Series  # The row of `fits`: status, heterogeneity and diagnostics.
    draws: Any  # ArviZ's InferenceData; None for csm3.

    def __repr__(self) -> str:
        state = self.summary["status"] + (", draft" if self.summary["is_draft"] else "")
        return f"<Fit by {self.summary['method']} of {len(self.treatments)} treatments: {state}>"


def fit(
    table: pd.DataFrame | pa.Table,
    method: str = "csm1",
    direction: str | None = None,
    *,
    objectivity: str | None = None,
    comparison_type: str | None = None,
    columns: Mapping[str, str] | None = None,
    ess: int = DEFAULT_ESS,
    seed: int = DEFAULT_SEED,
) -> Fit:
    """Fit one network, given in any layout that `nmaw add` reads. The numbers are those that `nmaw run` would give.

    `direction` is 'beneficial' or 'harmful'; `objectivity` and `comparison_type` choose csm2's prior; `columns` maps
    'study', 'treatment', 'events' or 'participants' to a column's name. Unusable data raise `Refusal`.
    """
    if method not in METHODS:
        raise Refusal(f"method is {method!r}: give one of {', '.join(METHODS)}.")
    if not isinstance(table, pd.DataFrame | pa.Table):
        raise Refusal(f"table is a {type(table).__name__}: give a pandas DataFrame or an Arrow Table.")
    settings = RunSettings(ess, seed)
    labels = {"direction": direction, "objectivity": objectivity, "comparison_type": comparison_type}
    with adding.cleaned(adding.tables_of(table, columns=columns, **labels)) as db:
        adding.check(db)
        [(fit_id, job)] = analyses.fit_jobs(db, [method], Settings(settings.ess, settings.seed)).items()
        record, draws = fit_with_draws(job)
        database.build(db, _VIEWS)
        analyses.write_fits(db, [method], {fit_id: record})
        views = {name: _frame(db, name) for name in _VIEWS}
    if record["status"] != "converged":
        warnings.warn(f"{method} did not converge. {record['message']}", stacklevel=2)
    return Fit(summary=views.pop("fits").iloc[0], draws=draws, **views)


def _frame(db: DuckDBPyConnection, view: str) -> pd.DataFrame:
    order = ", ".join(["rank", "treatment_id"] if view == "rankings" else catalogue()[view].key) or "all"
    return db.execute(f"from {view} order by {order}").df().drop(columns="network_id")


def connect(home: str | Path | None = None) -> DuckDBPyConnection:
    """The warehouse of `home` (default $NMAW_HOME, else ./nmaw-home), read-only and as it is now.

    A run under way is not disturbed; connect again to see its results.
    """
    db = open_warehouse(Home.find(home))
    if is_draft(db):
        warnings.warn(DRAFT, stacklevel=2)
    return db
