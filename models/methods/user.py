"""Methods in a user's own files. Only `describe` and a fit execute a file."""

import ast
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from types import ModuleType
from typing import Any

from nmaw.models.jobs import FitJob
from nmaw.models.kinds.arm import ArmModel
from nmaw.models.kinds.base import FaultyMethod, Fitted, Method
from nmaw.models.kinds.contrast import ContrastModel
from nmaw.models.kinds.estimator import Estimates, Estimator
from nmaw.models.kinds.pymc_model import PyMCModel
from nmaw.models.methods import METHODS
from nmaw.models.priors import Prior
from nmaw.models.versions import behind, hash_of, method_version, read

__all__ = ["ArmModel", "ContrastModel", "Estimates", "Estimator", "FaultyMethod", "Prior", "PyMCModel"]  # For nmaw.

# Not their subclasses: machine code is cached under the kind's version, which would miss a subclass's code.
KINDS = {kind.__name__: kind for kind in (ContrastModel, ArmModel, PyMCModel, Estimator)}
DESCRIBED = ("title", "family", "estimand", "is_bayesian", "has_variance_per_treatment", "slowness")


class MethodFile(Method):
    """It holds the file's text, so the process that fits need not reach the file."""

    file: str
    kind: str

    def __init__(self, id: str, file: str, source: bytes, description: dict[str, Any]) -> None:
        vars(self).update(description, id=id, file=file, source=source)

    @property
    def version(self) -> str:
        return method_version(self.source, self.kind, KINDS[self.kind].__module__)

    def prepare(self) -> None:
        _executed(self.id, self.file, self.source).prepare()

    def fit(self, job: FitJob) -> Fitted:
        method = _executed(self.id, self.file, self.source)
        with _faults_named(self.file):
            return method.fit(job)


def describe(id: str, file: str, source: bytes) -> dict[str, Any]:
    """Execute the source, and return what a `MethodFile` needs. Any fault is raised as a FaultyMethod."""
    if id.lower() in METHODS:
        raise FaultyMethod(f"{file}: {id} is a built-in method. Rename the file.")
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", id):
        raise FaultyMethod(f"{file}: rename the file to a letter followed by letters, digits or underscores.")
    method = _executed(id, file, source)
    return {"kind": type(method).__name__} | {name: getattr(method, name) for name in DESCRIBED}


def source_version(source: bytes) -> str:
    """Changes whenever `describe` might answer differently. Comments count, since a fault's message has a line."""
    imports = [__name__]
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        imports += read(ast.parse(source)).imports
    return hash_of(source.hex(), behind(imports), list(METHODS))[:12]


@cache
def _executed(id_: str, file: str, source: bytes) -> Method:
    module = ModuleType(f"nmaw_method_{id_}")
    module.__file__ = file
    sys.modules[module.__name__] = module  # Dataclasses and pickle look a class's module up there.
    with _faults_named(file):
        exec(compile(source, file, "exec"), vars(module))
        read(ast.parse(source))  # Else code nested too deeply would fail later, when its version is asked for.
    method = getattr(module, "method", None)
    if method is None or type(method) not in KINDS.values():
        fault = "it does not set `method`" if method is None else f"`method` is a {type(method).__name__}"
        raise FaultyMethod(f"{file}: {fault}. Set it to one of {', '.join(f'nmaw.{kind}(...)' for kind in KINDS)}.")
    return method


@contextmanager
def _faults_named(file: str) -> Iterator[None]:
    """With the last line of the user's file that ran."""
    try:
        yield
    except (Exception, SystemExit) as error:
        lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
        problem = f"{type(error).__name__}: {error}"
        if isinstance(error, SyntaxError) and error.filename == file:
            lines, problem = [error.lineno or 1], f"{type(error).__name__}: {error.msg}"
        if isinstance(error, FaultyMethod):
            problem = str(error)
        elif isinstance(error, SystemExit):
            problem = "it ends Python. Remove the call to exit."
        elif lines:
            problem = f"{problem.rstrip('.')}. Correct the file, or move it out of its folder."
        raise FaultyMethod(f"{file}, line {lines[-1]}: {problem}" if lines else f"{file}: {problem}") from error
