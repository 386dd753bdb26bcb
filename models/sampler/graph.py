"""Turn a model in PyMC into a Numba function for its log density and gradient."""

from collections.abc import Callable
from typing import Any

import pymc as pm
import pytensor
import pytensor.tensor as pt
from pytensor.compile.mode import get_mode
from pytensor.graph import graph_replace

from nmaw.models.sampler.data import Data

# All parameters in one vector, then the vectors of Data, then its constants in one vector.
ARGUMENTS = ["float64"] * 3 + ["int64"] * 3 + ["float64"] * 3
# Compiled code cannot raise through nutpie; log1p costs four times as much as log; usmm looks for a BLAS and warns.
MODE = get_mode("NUMBA").including("local_remove_check_parameter").excluding("local_log1p", "local_usmm")


@pytensor.config.change_flags(numba__fastmath=False)  # As in the transform, so that a seed settles the draws.
def density_graph(declare: Callable[[Data], None]) -> Any:
    """The function returns one vector: the gradient, then the log density."""
    parameters, *vectors, constants = inputs = [pt.vector(dtype=dtype) for dtype in ARGUMENTS]
    with pm.Model() as model:
        declare(Data(*vectors, *(constants[i] for i in range(3))))
    model.rvs_to_transforms.update(dict.fromkeys(model.free_RVs))  # The whitening keeps parameters in bounds.

    slices, start = {}, 0
    for variable in model.free_RVs:
        stop = start + (variable.owner.op.size_param(variable.owner)[0] if variable.ndim else 1)
        slices[model.rvs_to_values[variable]] = parameters[start:stop] if variable.ndim else parameters[start]
        start = stop

    logp: Any = model.logp()
    gradients: Any = pytensor.grad(logp, list(slices))
    output = pt.concatenate([part.ravel() for part in (*gradients, logp)])
    function = pytensor.function(inputs, [graph_replace(output, slices)], MODE, on_unused_input="ignore")
    return function.vm.jit_fn
