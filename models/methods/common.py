"""No heterogeneity, as in netmeta's common-effect fit."""

from nmaw.models.kinds.least_squares import LeastSquares

method = LeastSquares("Contrast synthesis, frequentist, common effect", tau2=None)
