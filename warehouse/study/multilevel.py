"""Fits the study's multilevel models to the warehouse's responses and returns them as tables."""

from contextlib import suppress
from itertools import product

import pandas as pd
from duckdb import DuckDBPyConnection

from nmaw.models.study.multilevel import NotEstimable
from nmaw.models.study.multilevel_terms import MethodModel, by_model, compare_methods, network_means

READS = ("multilevel_responses", "network_factors", "factors", "outcomes")
TABLES = ("multilevel_effects", "multilevel_models", "sensitivity_effects")


def fit_multilevel(db: DuckDBPyConnection) -> dict[str, pd.DataFrame]:
    """Every metric with method alone and with each factor, and with method alone in each sensitivity analysis."""
    # A fixed order of rows makes the sums, and so the results, the same in every run.
    responses = db.sql("from multilevel_responses order by network_id, unit, method").df()
    values = db.sql("from network_factors").df().set_index("network_id")
    factors: dict[str, pd.Series | None] = {"none": None}
    for (factor,) in db.sql("select factor from factors order by place").fetchall():
        factors[factor] = values.loc[values["factor"] == factor, "value"]

    effects, models, sensitivity = [], [], []
    main = responses[responses["scenario"] == "main"]
    for (metric,) in db.sql("select outcome from outcomes where kind <> 'share' order by place").fetchall():
        for (method, rows), (factor, by_network) in product(by_model(main[main["metric"] == metric]), factors.items()):
            names = {"metric": metric, "factor": factor}
            try:
                model = compare_methods(rows, by_network)
            except NotEstimable as reason:
                models.append(names | {"method": method, "why_not": str(reason)})
                continue
            models.append(names | {"method": method} | _components(model))
            terms = _terms(model)
            with suppress(NotEstimable):
                equal = _robust_terms(compare_methods(network_means(rows), by_network))
                terms = terms.join(equal.drop(columns="mcse").add_prefix("equal_"))
            effects.append(terms.assign(**names))

    for (scenario, metric), of_metric in responses.groupby(["scenario", "metric"]):
        for _, rows in by_model(of_metric):
            with suppress(NotEstimable):
                model = compare_methods(network_means(rows) if scenario == "equal_weights" else rows)
                terms = _robust_terms(model).xs("method", level="term")
                sensitivity.append(terms.assign(scenario=scenario, metric=metric, n_networks=model.fit.n_networks))
    return dict(zip(TABLES, (_stacked(effects), pd.DataFrame(models), _stacked(sensitivity)), strict=True))


def _terms(model: MethodModel) -> pd.DataFrame:
    fit = model.fit
    columns = {
        "estimate": fit.estimate,
        "se": fit.se,
        "ci_low": fit.estimate - fit.margin,
        "ci_high": fit.estimate + fit.margin,
        "robust_se": fit.robust_se,
        "robust_ci_low": fit.estimate - fit.robust_margin,
        "robust_ci_high": fit.estimate + fit.robust_margin,
        "mcse": fit.mcse,
    }
    return pd.DataFrame(columns, index=pd.MultiIndex.from_tuples(model.terms, names=["method", "term"]))


def _robust_terms(model: MethodModel) -> pd.DataFrame:
    robust = _terms(model)[["estimate", "robust_ci_low", "robust_ci_high", "mcse"]]
    return robust.rename(columns=lambda name: name.removeprefix("robust_"))


def _components(model: MethodModel) -> dict[str, float | None]:
    return {
        "n_networks": model.fit.n_networks,
        "n_units": model.n_units,
        "n_responses": model.n_responses,
        "network_variance": model.fit.network_variance,
        "unit_variance": model.fit.unit_variance,
        "residual_variance": model.fit.residual_variance,
    }


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables).reset_index() if tables else pd.DataFrame(columns=["metric"])
