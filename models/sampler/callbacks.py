"""The two C functions that nutpie calls, so that no Python runs between the steps of a chain."""

from functools import cache
from math import isfinite
from typing import Any

import numpy as np
from numba import carray, cfunc, njit, types

from nmaw.models.jobs import model_version
from nmaw.models.sampler.compilation import call_density, pointer
from nmaw.models.sampler.densities import Data
from nmaw.models.sampler.transform import ARM, STUDY, TREATMENT, WARP, Workspace, pull_back, push_forward

OK, NOT_FINITE = 0, 3  # nutpie counts a positive status as a divergence.
VECTOR = types.CPointer(types.float64)
SIZES = ("n_warps", "n_treatments", "n_studies", "n_arms", "n_variances", "is_contrast")
ADDRESSES = (*Workspace._fields[:7], *Data._fields[:7], "constants", "density")
HEADER = np.dtype([(name, "i8") for name in (*SIZES, *ADDRESSES)])


class Target:
    """A density and a workspace, as the block of addresses that the callbacks are handed."""

    def __init__(self, density_address: int, data: Data, work: Workspace) -> None:
        self.work = work
        self._arrays = (*work[:7], *data[:7], np.array(data[7:]))  # Held, so that the addresses stay valid.
        sizes = (*map(len, work[:4]), work.n_variances, work.is_contrast)
        self.header = np.array([(*sizes, *(array.ctypes.data for array in self._arrays), density_address)], HEADER)


@njit
def _floats(address: int, shape: Any) -> Any:
    return carray(pointer(address), shape, np.float64)


@njit
def _workspace(header: Any) -> Workspace:
    square = header.n_treatments, header.n_treatments
    return Workspace(
        carray(pointer(header.warps), header.n_warps, WARP),
        carray(pointer(header.treatments), header.n_treatments, TREATMENT),
        carray(pointer(header.studies), header.n_studies, STUDY),
        carray(pointer(header.arms), header.n_arms, ARM),
        _floats(header.factor, square),
        _floats(header.d_factor, square),
        _floats(header.parameters, header.n_warps + header.n_arms),
        header.n_variances,
        header.is_contrast,
        _floats(header.constants, 1)[0] ** -2,
    )


@njit
def _density(header: Any, parameters: Any) -> Any:
    arguments = (
        parameters,
        _floats(header.events, header.n_arms),
        _floats(header.participants, header.n_arms),
        carray(pointer(header.study), header.n_arms, np.int64),
        carray(pointer(header.treatment), header.n_arms, np.int64),
        carray(pointer(header.baseline_arm), header.n_studies, np.int64),
        _floats(header.study_size, header.n_studies),
        _floats(header.treatment_size, header.n_treatments),
        _floats(header.constants, 3),
    )
    return call_density(header.density, arguments)[0]


@cache
def callbacks() -> tuple[Any, Any]:
    """The log density with its gradient, and what to keep of a draw: parameters, then warped coordinates."""
    # Numba's disk cache sees edits to this file and to what a function closes over, but not to the files it calls.
    version = int(model_version("csm1"), 16)

    @cfunc(types.int64(types.uint64, VECTOR, VECTOR, VECTOR, types.voidptr), cache=True, error_model="numpy")
    def log_density(size: int, position: Any, gradient: Any, value: Any, target: Any) -> int:
        _ = version
        header = carray(target, 1, HEADER)[0]
        work, z, d_z = _workspace(header), carray(position, size), carray(gradient, size)
        log_jacobian = push_forward(work, z)
        density = _density(header, work.parameters)
        pull_back(work, z, density, d_z)
        value[0] = total = density[-1] + log_jacobian
        for slope in d_z:
            total += slope
        return OK if isfinite(total) else NOT_FINITE

    @cfunc(types.int64(types.uint64, types.uint64, VECTOR, VECTOR, types.voidptr), cache=True)
    def keep(size: int, n_kept: int, position: Any, kept: Any, target: Any) -> int:
        _ = version
        work = _workspace(carray(target, 1, HEADER)[0])
        push_forward(work, carray(position, size))
        n_parameters = len(work.parameters)
        for i in range(np.int64(n_kept)):
            kept[i] = work.parameters[i] if i < n_parameters else work.warps[i - n_parameters].warped
        return OK

    return log_density, keep
