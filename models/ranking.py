"""Ranks from draws of treatment effects. Most events comes first; SQL turns them round for a harmful outcome."""

import numpy as np

from nmaw.models.network import Floats, Indices


def rank_draws(effects: Floats) -> Indices:
    """0 for the largest along the first axis."""
    return np.argsort(np.argsort(-effects, axis=0), axis=0)


def rank_probabilities(effects: Floats) -> Floats:
    """A row per treatment, a column per rank."""
    ranks = rank_draws(effects).reshape(len(effects), -1)
    return np.stack([np.bincount(row, minlength=len(effects)) for row in ranks]) / ranks.shape[1]
