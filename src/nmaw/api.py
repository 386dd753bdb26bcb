"""What `import nmaw` offers."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
from duckdb import DuckDBPyConnection

from nmaw.models.fitting import fit_with_draws
from nmaw.models.methods import METHODS, Method, method_rows
from nmaw.models.methods.user import KINDS
from nmaw.models.settings import DEFAULT_ESS, DEFAULT_SEED
from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.fits import planning
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.reading import DRAFT, is_draft, open_warehouse
from nmaw.warehouse.home.settings import RunSettings
from nmaw.warehouse.inputs import cleaning
from nmaw.warehouse.inputs.readers.options import COLUMN_FIELDS, ROLES, SWITCHES, Options, Setting, Unclear, amended
from nmaw.warehouse.inputs.readers.sheets import cell_text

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
    draws: Any  # ArviZ's InferenceData; None unless the method is Bayesian.

    def __repr__(self) -> str:
        state = self.summary["status"] + (", draft" if self.summary["is_draft"] else "")
        return f"<Fit by {self.summary['method']} of {len(self.treatments)} treatments: {state}>"


def fit(
    table: pd.DataFrame | pa.Table,
    method: str | Method = "csm1",
    direction: str | None = None,
    *,
    objectivity: str | None = None,
    comparison_type: str | None = None,
    columns: Mapping[str, str | Sequence[str]] | None = None,
    where: Mapping[str, object] | str | Sequence[str] | None = None,
    sum_doses: bool = False,
    round_counts: bool = False,
    ess: int = DEFAULT_ESS,
    seed: int = DEFAULT_SEED,
) -> Fit:
    """Fit one network, given in any layout that `nmaw add` reads. The numbers are those that `nmaw run` would give.

    `method` is a built-in method's id, or an object such as `nmaw.ContrastModel(...)`.
    `direction` is 'beneficial' or 'harmful'; `objectivity` and `comparison_type` choose csm2's prior; `columns` maps
    'study', 'treatment', 'events' or 'participants' to a column's name, or to several. `where` maps a column to the
    value, or the list of values, whose rows are read. `sum_doses` adds up the arms of a study that have one treatment.
    Unusable or ambiguous data raise `Refusal`.
    """
    chosen = _method(method)
    if not isinstance(table, pd.DataFrame | pa.Table):
        raise Refusal(f"table is a {type(table).__name__}: give a pandas DataFrame or an Arrow Table.")
    settings = RunSettings(ess, seed)
    labels = {"direction": direction, "objectivity": objectivity, "comparison_type": comparison_type}
    switches = {"sum_doses": bool(sum_doses), "round_counts": bool(round_counts)}
    given = [*labels.items(), *switches.items(), *_column_settings(columns or {}), *_where_settings(where or {})]
    with cleaning.cleaned(_read(table, cleaning.standard_settings(given))) as db:
        cleaning.check(db)
        [job] = planning.fit_jobs(db, [chosen], settings).values()
        record, draws = fit_with_draws(job)
        database.replace(db, "methods", method_rows([chosen]))
        database.build(db, ["fit_records"])
        planning.write_fits(db, [(cleaning.FRAME_ID, record)])
        database.build(db, _VIEWS)
        views = {name: _frame(db, name) for name in _VIEWS}
    if record["status"] != "converged":
        warnings.warn(f"{chosen.id} did not converge. {record['message']}", stacklevel=2)
    return Fit(summary=views.pop("fits").iloc[0], draws=draws, **views)


def _method(method: object) -> Method:
    chosen = METHODS.get(method) if isinstance(method, str) else method
    if isinstance(chosen, Method) and (type(chosen) in KINDS.values() or chosen in METHODS.values()):
        return chosen
    kinds = ", ".join(f"nmaw.{kind}" for kind in KINDS)
    raise Refusal(f"method is {method!r}: give one of {', '.join(METHODS)}, or an object made by one of {kinds}.")


def _several(value: object) -> list[object]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _column_settings(columns: Mapping[str, object]) -> list[Setting]:
    if unknown := set(columns) - set(ROLES):
        raise Refusal(f'Columns are named for {", ".join(ROLES)}; not for "{min(unknown)}".')
    return [(COLUMN_FIELDS[role], ",".join(map(str, _several(names)))) for role, names in columns.items() if names]


def _where_settings(where: Mapping[str, object] | str | Sequence[str]) -> list[tuple[str, object]]:
    if not isinstance(where, Mapping):
        return [("where", condition) for condition in _several(where)]
    if empty := [column for column, values in where.items() if not _several(values)]:
        raise Refusal(f"where has no value for {empty[0]!r}. Give at least one.")
    return [("where", f"{column}={cell_text(value)}") for column, values in where.items() for value in _several(values)]


def _read(table: pd.DataFrame | pa.Table, settings: Sequence[Setting]) -> dict[str, database.Rows]:
    """With refusals that speak of this function's arguments."""
    try:
        return cleaning.tables_of(table, settings)
    except Refusal as refusal:
        problem = refusal.problem if isinstance(refusal, Unclear) else str(refusal)
        problem = re.sub(
            r"--(study|treatment|events|participants)( COLUMN| \S+,\S+\b)?", r'columns={"\1": ...}', problem
        )
        question = Unclear(problem.replace("--where", "where"), getattr(refusal, "choices", ()))
        raise Refusal(question.worded(lambda choice: _as_arguments(amended(settings, choice.settings)))) from None


def _as_arguments(settings: Sequence[Setting]) -> str:
    options = Options.of(settings)
    where: dict[str, list[str]] = {}
    for column, _, value in (condition.partition("=") for condition in options.where):
        where.setdefault(column, []).append(value)
    arguments = {
        "columns": options.columns,
        "where": {column: values if values[1:] else values[0] for column, values in where.items()},
        **{name: getattr(options, name) for name in SWITCHES},
    }
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value)


def _frame(db: DuckDBPyConnection, view: str) -> pd.DataFrame:
    order = ", ".join(["rank", "treatment_id"] if view == "rankings" else sql_relations()[view].key) or "all"
    return db.execute(f"from {view} order by {order}").df().drop(columns="network_id")


def connect(home: str | Path | None = None) -> DuckDBPyConnection:
    """The warehouse of `home` (default $NMAW_HOME, else ./nmaw-home), read-only and as it is now.

    A run under way is not disturbed; connect again to see its results.
    """
    db = open_warehouse(Home.find(home))
    if is_draft(db):
        warnings.warn(DRAFT, stacklevel=2)
    return db
