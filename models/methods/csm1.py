"""Contrast synthesis with gemtc's vague priors."""

from nmaw.models.kinds.contrast import ContrastModel
from nmaw.models.priors import VAGUE_TAU

method = ContrastModel("Contrast synthesis, Bayesian, vague prior on τ", tau=VAGUE_TAU)
