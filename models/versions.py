"""Hashes of the code and libraries behind a number. They are found by reading imports, and nothing is executed."""

import ast
import hashlib
import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

PACKAGE, FOLDER = "nmaw.models", Path(__file__).parent
RUNS_EVERY_FIT = f"{PACKAGE}.fitting"
# Libraries whose results depend on another.
BUILT_ON = {"pymc": "pytensor", "pytensor": "numba", "numba": "llvmlite"}
# In nmaw's own code these only carry finished draws.
CARRIERS = {"arviz", "arro3"}


class Code(NamedTuple):
    digest: str  # Of the syntax tree, so without comments or layout.
    imports: frozenset[str]


def hash_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def module_source(module: str) -> bytes:
    return _files()[module].read_bytes()


@cache
def code_version(module: str) -> str:
    """Of one of nmaw's modules and all that it imports."""
    return hash_of(_module(module).digest, behind([module]))[:12]


@cache
def method_version(source: bytes, kind: str, *modules: str) -> str:
    """Of a file that sets `method` by calling the class named `kind`, whatever the title that it gives."""
    tree = ast.parse(source)
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name("method")], ast.Call(ast.Name(name) | ast.Attribute(attr=name)) as call):
                for title in [*call.args[:1], *(given.value for given in call.keywords if given.arg == "title")]:
                    if name == kind and isinstance(title, ast.Constant):
                        title.value = ""
    code = read(tree)
    return hash_of(code.digest, behind([*code.imports, *modules, RUNS_EVERY_FIT]))[:12]


def behind(imports: Iterable[str]) -> list[tuple[str, str]]:
    """Each module of nmaw.models that these imports reach with its digest, and each library with its version."""
    found: dict[str, str] = {}
    waiting = list(imports)
    while waiting:
        name = waiting.pop()
        library = name.partition(".")[0]
        if name in _files() and name not in found:
            code = _module(name)
            found[name] = code.digest
            waiting += [imported for imported in code.imports if imported.partition(".")[0] not in CARRIERS]
        elif library not in found and library != "nmaw" and library not in sys.stdlib_module_names:
            found[library] = _library_version(library)
            waiting.append(BUILT_ON.get(library, library))
    return sorted(found.items())


def read(tree: ast.Module) -> Code:
    """Without docstrings, or the imports that only type checkers see."""
    tokens: list[str] = []
    imports: set[str] = set()

    def visit(node: Any) -> None:
        kind = type(node)
        if kind is list:
            for item in node:
                visit(item)
            tokens.append("]")
        elif not isinstance(node, ast.AST):
            tokens.append(repr(node))
        elif not (kind in (ast.Expr, ast.If) and _is_inert(node)):
            if kind in (ast.Import, ast.ImportFrom, ast.Call):
                imports.update(_imported(node))
            tokens.append(kind.__name__)
            for name in node._fields:
                visit(getattr(node, name, None))

    visit(tree)
    return Code(hash_of(" ".join(tokens)), frozenset(imports))


def _is_inert(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]):
            return True
    return False


def _imported(node: ast.AST) -> list[str]:
    match node:
        case ast.Import(names):
            return [alias.name for alias in names]
        case ast.ImportFrom(str(module), names, 0):
            return [module, *(f"{module}.{alias.name}" for alias in names)]
        case ast.Call(ast.Name(function) | ast.Attribute(attr=function), [ast.Constant(str(module))]):
            return [module] if function in ("import_module", "find_spec") else []
    return []


@cache
def _files() -> dict[str, Path]:
    """The folders' own files are left out: they hold only docstrings and the registry."""
    paths = [path for path in FOLDER.rglob("*.py") if path.stem != "__init__"]
    return {".".join([PACKAGE, *path.relative_to(FOLDER).with_suffix("").parts]): path for path in paths}


@cache
def _module(name: str) -> Code:
    return read(ast.parse(module_source(name)))


@cache
def _library_version(name: str) -> str:
    """Empty for a module that no installed distribution provides."""
    if version := _installed().get(name.lower()):
        return version
    from importlib import metadata  # Slow, but it knows that scikit-learn provides sklearn.

    providers = metadata.packages_distributions().get(name, [])
    return " ".join(sorted(metadata.version(provider) for provider in providers if provider))


@cache
def _installed() -> dict[str, str]:
    """From the names of the .dist-info folders. The first on the path wins, as it does in an import."""
    versions: dict[str, str] = {}
    for folder in sys.path:
        with suppress(OSError):
            for entry in sorted(os.listdir(folder)):  # noqa: PTH208
                if entry.endswith(".dist-info"):
                    name, _, version = entry.removesuffix(".dist-info").partition("-")
                    versions.setdefault(name.lower(), version)
    return versions
