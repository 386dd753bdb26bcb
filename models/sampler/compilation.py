"""Compile a model's log density and gradient once, for networks of any size, and call it from other compiled code."""

import itertools
import secrets
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import pymc as pm
import pytensor
import pytensor.tensor as pt
from numba.core import cgutils
from numba.core.bytecode import FunctionIdentity
from numba.extending import intrinsic
from pytensor.compile.mode import get_mode
from pytensor.graph import graph_replace

from nmaw.models.sampler.densities import MODELS, Data

# Numba tells functions of one name apart by a counter that starts at 1 in each process, and PyTensor names every
# model's function alike. Models cached by two workers could share a symbol, and one would then run the other's code.
FunctionIdentity._unique_ids = itertools.count(secrets.randbits(62))

FLOATS, INDICES = numba.float64[::1], numba.int64[::1]
# All parameters in one vector, then the vectors of Data, then its constants in one vector.
ARGUMENTS = numba.types.StarArgTuple.from_types([FLOATS] * 3 + [INDICES] * 3 + [FLOATS] * 3)
# One vector: the gradient, then the log density.
RESULT = numba.types.UniTuple(FLOATS, 1)
# Compiled code cannot raise through nutpie; log1p costs four times as much as log; usmm looks for a BLAS and warns.
MODE = get_mode("NUMBA").including("local_remove_check_parameter").excluding("local_log1p", "local_usmm")
compiled_call: Callable[..., Any] = intrinsic  # Numba supplies the first argument, which type checkers do not know.


def density_address(method: str) -> int:
    compiled = _compile(method)
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


@cache
@pytensor.config.change_flags(numba__fastmath=False)  # As in the transform, so that a seed settles the draws.
def _compile(method: str) -> Any:
    """PyTensor keeps the machine code on disk, so only the first process on a machine waits."""
    parameters, *vectors, constants = inputs = [pt.vector(dtype=str(argument.dtype)) for argument in ARGUMENTS.types]
    with pm.Model() as model:
        MODELS[method](Data(*vectors, *(constants[i] for i in range(3))))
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
    function.vm.jit_fn.compile((ARGUMENTS,))
    (compiled,) = function.vm.jit_fn.overloads.values()
    if compiled.signature.return_type != RESULT:
        raise TypeError(f"The compiled density returns {compiled.signature.return_type}, not {RESULT}.")
    return compiled


@compiled_call
def call_density(typing_context: Any, address: Any, arguments: Any) -> Any:
    """Call by address, so that one cached copy of the sampler's callbacks serves all four models."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        function_type = context.call_conv.get_function_type(RESULT, [ARGUMENTS])
        function = builder.inttoptr(values[0], function_type.as_pointer())
        status, result = context.call_conv.call_function(builder, function, RESULT, [ARGUMENTS], [values[1]])
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        return result

    return RESULT(address, numba.types.Tuple(ARGUMENTS.types)), generate


@compiled_call
def pointer(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], cgutils.voidptr_t)

    return numba.types.voidptr(address), generate
