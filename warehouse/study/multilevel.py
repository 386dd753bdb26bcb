"""Fits the study's multilevel models to the warehouse's responses and returns them as tables."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from duckdb import DuckDBPyConnection

from nmaw.models.study.intercepts import Floats
from nmaw.models.study.multilevel import MultilevelFit, NotEstimable, Sums, compare_methods

READS = ("multilevel_sums", "scenario_networks", "network_factors", "factors", "outcomes", "methods")
TABLES = ("multilevel_effects", "multilevel_models", "sensitivity_effects")

Row = dict[str, Any]
Variant = tuple[str, str]  # A network's id, and the variant of it that a scenario takes.


@dataclass(frozen=True)
class Model:
    """One metric's model, with the sums of every variant of every network."""

    metric: str
    method: str | None  # None for the model that the protocol's methods share.
    in_protocol: bool
    methods: list[str]
    rows: dict[Variant, int]
    sums: Sums

    def of(self, variants: list[Variant]) -> Sums:
        return self.sums.of([self.rows[variant] for variant in variants if variant in self.rows])

    def terms(self, columns: Mapping[str, Floats]) -> Iterator[Row]:
        """A row for each coefficient. A model of one method has its differences from the reference as responses."""
        for row, column in np.ndindex(columns["estimate"].shape):
            is_reference = column == 0 and len(self.methods) > 1
            term = ("intercept", "factor") if is_reference else ("method", "interaction")
            values = {name: float(values[row, column]) for name, values in columns.items()}
            yield {"metric": self.metric, "method": self.methods[column], "term": term[row]} | values


def fit_multilevel(db: DuckDBPyConnection) -> dict[str, list[Row]]:
    """Every metric with method alone and with each factor, and with method alone in each sensitivity analysis."""
    models = _models(db)
    scenarios: dict[str, list[Variant]] = defaultdict(list)
    query = "select scenario, list((network_id, variant) order by network_id) from scenario_networks group by all"
    scenarios |= db.sql(f"{query} order by scenario").fetchall()
    factors: dict[str, dict[str, float] | None] = {"none": None}
    query = """
        select factor, list((network_id, value)) from factors left join network_factors using (factor)
        group by factor, place order by place"""
    factors |= {factor: dict(values) for factor, values in db.sql(query).fetchall()}

    effects, fitted = [], []
    for (metric,) in db.sql("select outcome from outcomes where kind <> 'share' order by place").fetchall():
        of_metric = [model for model in models if model.metric == metric and model.in_protocol]
        with_data = [model for model in of_metric if not model.rows.keys().isdisjoint(scenarios["main"])]
        # A metric without responses still has its rows, which say why it has no model.
        for model in with_data or [Model(metric, None, True, [], {}, Sums(*np.empty((5, 0))))]:
            for factor, values in factors.items():
                about, terms = _main_analysis(model, scenarios["main"], values)
                fitted.append({"metric": metric, "factor": factor, "method": model.method} | about)
                effects += [term | {"factor": factor} for term in terms]
    sensitivity = [
        term
        for scenario, variants in scenarios.items()
        for model in models
        if model.in_protocol or scenario == "main"
        for term in _method_terms(model, scenario, variants)
    ]
    return dict(zip(TABLES, (effects, fitted, sensitivity), strict=True))


def _models(db: DuckDBPyConnection) -> list[Model]:
    rows = db.sql("""
        select
            metric, model, coalesce(in_protocol, true), methods, network_id, variant,
            n_units, means, mcse, squares, unit_squares
        from multilevel_sums left join methods as listed on listed.method = model
        order by metric, place""").fetchall()
    models = []
    for (metric, method, in_protocol, methods), group in groupby(rows, key=lambda row: row[:4]):
        networks, variants, *sums = zip(*(row[4:] for row in group), strict=True)
        numbered = {variant: number for number, variant in enumerate(zip(networks, variants, strict=True))}
        arrays = Sums(*(np.array(column, float) for column in sums))
        models.append(Model(metric, method, in_protocol, methods, numbered, arrays))
    return models


def _main_analysis(model: Model, variants: list[Variant], factor: dict[str, float] | None) -> tuple[Row, list[Row]]:
    """The model's size and variances, or why it has none, and its terms."""
    sums = model.of(variants)
    values = None if factor is None else np.array([factor[each[0]] for each in variants if each in model.rows])
    try:
        fit = compare_methods(sums, values)
    except NotEstimable as reason:
        return {"why_not": str(reason)}, []
    columns = {"estimate": fit.estimate, "se": fit.se, "robust_se": fit.robust_se, "mcse": fit.mcse}
    columns |= _interval(fit, fit.margin) | _interval(fit, fit.robust_margin, "robust_")
    with suppress(NotEstimable):
        equal = compare_methods(sums.equally_weighted(), values)
        columns |= {"equal_estimate": equal.estimate} | _interval(equal, equal.robust_margin, "equal_")
    about = {
        "n_networks": fit.n_networks,
        "n_units": int(sums.n_units.sum()),
        "n_responses": int(sums.n_units.sum()) * len(model.methods),
        "network_variance": fit.network_variance,
        "unit_variance": fit.unit_variance,
        "residual_variance": fit.residual_variance,
    }
    return about, list(model.terms(columns))


def _method_terms(model: Model, scenario: str, variants: list[Variant]) -> Iterator[Row]:
    sums = model.of(variants)
    with suppress(NotEstimable):
        fit = compare_methods(sums.equally_weighted() if scenario == "equal_weights" else sums)
        for term in model.terms({"estimate": fit.estimate, "mcse": fit.mcse} | _interval(fit, fit.robust_margin)):
            if term.pop("term") == "method":
                yield term | {"scenario": scenario, "n_networks": fit.n_networks}


def _interval(fit: MultilevelFit, margin: Floats, prefix: str = "") -> dict[str, Floats]:
    return {f"{prefix}ci_low": fit.estimate - margin, f"{prefix}ci_high": fit.estimate + margin}
