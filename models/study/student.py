"""Student's 95% interval. SciPy has it, but takes longer to import than all the study's models take to fit."""

import math
from functools import cache

import numpy as np


@cache
def t_margin(df: int) -> float:
    """The 97.5th percentile of t, by Newton's method. The angle atan(t / √df) has a density in cos^(df − 1)."""
    nodes, weights = np.polynomial.legendre.leggauss(16)
    wanted = 0.475 * math.sqrt(math.pi) * math.exp(math.lgamma(df / 2) - math.lgamma((df + 1) / 2))
    angle = 0.0
    for _ in range(12):
        area = angle / 2 * weights @ np.cos(angle * (nodes + 1) / 2) ** (df - 1)
        angle += (wanted - area) / math.cos(angle) ** (df - 1)
    return math.sqrt(df) * math.tan(angle)
