"""τ² by the generalised DerSimonian–Laird method, as in netmeta."""

from nmaw.models.kinds.least_squares import LeastSquares, least_squares
from nmaw.models.network import Network
from nmaw.models.outcomes.binary import Studies


def dersimonian_laird(network: Network, groups: list[Studies]) -> float:
    common = least_squares(groups, network.n_treatments, 0.0)
    return max(0.0, float((common.q - network.residual_df) / common.trace))


method = LeastSquares("Contrast synthesis, frequentist", tau2=dersimonian_laird)
