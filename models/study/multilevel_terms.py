"""The study's multilevel models: the terms for methods and for a factor, under both weightings."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from nmaw.models.methods import METHODS
from nmaw.models.study.multilevel import MultilevelFit, NotEstimable, fit_nested_intercepts

REFERENCE = "csm1"


@dataclass(frozen=True)
class MethodModel:
    """A fitted model, with the method and kind of term that each coefficient belongs to."""

    terms: list[tuple[str, str]]
    fit: MultilevelFit
    n_units: int
    n_responses: int


def compare_methods(responses: pd.DataFrame, factor: pd.Series | None = None) -> MethodModel:
    """Model `response` by `method`, in rows that also have `network_id`, `unit` and `mcse`.

    `factor` is indexed by network.
    Where the reference method has responses, a method's term is its difference from it; otherwise it is its mean.
    """
    # With fewer networks than this a method's terms fit them exactly, and their robust errors would be zero.
    fewest = 2 if factor is None else 3
    responses = responses[responses.groupby("method")["network_id"].transform("nunique") >= fewest]
    present = set(responses["method"].unique())
    if not present:
        raise NotEstimable(f"it needs at least {fewest} networks")
    network, network_ids = pd.factorize(responses["network_id"])
    unit = responses.groupby(["network_id", "unit"]).ngroup().to_numpy()

    columns = {
        (method, "method"): (responses["method"] == method).to_numpy(float)
        for method in METHODS
        if method in present - {REFERENCE}
    }
    if REFERENCE in present:
        columns[REFERENCE, "intercept"] = np.ones(len(responses))
    if factor is not None:
        values = factor[network_ids].to_numpy()
        if np.ptp(values) == 0:
            raise NotEstimable("the factor is the same in every network")
        centred = (values - values.mean())[network]
        slope_of = {"method": "interaction", "intercept": "factor"}
        columns |= {(method, slope_of[term]): column * centred for (method, term), column in columns.items()}
    design = np.column_stack([*columns.values()])
    fit = fit_nested_intercepts(responses["response"].to_numpy(), design, network, unit, responses["mcse"].to_numpy())
    return MethodModel(list(columns), fit, n_units=int(unit.max()) + 1, n_responses=len(responses))


def network_means(responses: pd.DataFrame) -> pd.DataFrame:
    """Each network as one unit, its mean by method: modelling these gives every network the same weight."""
    groups = responses.assign(mcse=responses["mcse"] ** 2).groupby(["network_id", "method"])
    means = {"response": groups["response"].mean(), "mcse": np.sqrt(groups["mcse"].mean() / groups.size())}
    return pd.DataFrame(means).reset_index().assign(unit=0)


def by_model(responses: pd.DataFrame) -> list[tuple[str | None, pd.DataFrame]]:
    """The rows of each model of one metric, with the method that it is of.

    Values of all the methods share a model. Differences from the reference get one each: a shared intercept would
    move a method's mean by what the others do, and could take an absolute difference below zero.
    """
    if responses.empty or (responses["method"] == REFERENCE).any():
        return [(None, responses)]
    return [(method, rows) for method in METHODS if len(rows := responses[responses["method"] == method])]
