"""What the code imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from nmaw.models.methods import PROTOCOL

ROOT = Path(__file__).parents[1]
LAYERS = ["models", "warehouse", "assets", "src/nmaw"]  # Each may import those before it.


def files(layer):
    return [*(ROOT / layer).glob("*.py" if layer == "src/nmaw" else "**/*.py")]


def imports(layer):
    for path in files(layer):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    used = {name.split(".")[1] for name in imports(layer) if name.startswith("nmaw.")}
    assert used - {"sql"} <= set(LAYERS[: LAYERS.index(layer) + 1])


@pytest.mark.parametrize(("layer", "libraries"), [("models", {"duckdb", "dagster"}), ("warehouse", {"dagster"})])
def test_libraries_stay_in_their_layer(layer, libraries):
    assert not libraries & {name.split(".")[0] for name in imports(layer)}


def test_every_library_that_is_imported_is_declared_and_pinned():
    def names(lines):
        return {re.match(r"[\w.-]*", line)[0].lower().replace("_", "-") for line in lines}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    declared = names(project["dependencies"] + project["optional-dependencies"]["dask"])
    modules = {name.split(".")[0] for layer in LAYERS for name in imports(layer)} - {"nmaw", *sys.stdlib_module_names}
    providers = packages_distributions()
    assert [module for module in modules if not declared & names(providers.get(module, [module]))] == []
    assert declared <= names((ROOT / "constraints.txt").read_text().splitlines())


def test_a_method_is_named_in_few_files_but_its_own():
    source = [
        *(path for layer in LAYERS for path in files(layer)),
        *ROOT.glob("sql/*/*"),
        *ROOT.glob("assets/**/*.html"),
    ]
    assert len([path for path in source if PROTOCOL[-1] in path.read_text() and path.stem != PROTOCOL[-1]]) <= 5
