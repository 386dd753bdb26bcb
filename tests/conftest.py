"""One home is built from the examples for the whole session, as a draft, so that it is quick."""

import os
import shutil
from types import SimpleNamespace

import pytest
from filelock import FileLock
from homes import DRAFT

from nmaw.cli import main
from nmaw.warehouse.home.folder import Home


@pytest.fixture(scope="session")
def examples_home(tmp_path_factory):
    """For tests that only read. Its path has characters that SQL, globs and URLs give a meaning to."""
    folder = tmp_path_factory.getbasetemp()
    # pytest-xdist's workers share one.
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    home = Home.find(folder / "Zoë's [study] #1")
    with FileLock(folder / "examples.lock"):
        if not home.warehouse.exists():
            assert main(["run", "--home", str(home.path), *DRAFT]) == 0
    return home


@pytest.fixture
def home(examples_home, tmp_path):
    """A copy to change."""
    return Home.find(shutil.copytree(examples_home.path, tmp_path / examples_home.path.name))


@pytest.fixture
def cli(capsys):
    """Runs a command in this process: cli(home, "sql", "select 1") has .status, .out and .err."""

    def run(home, command, *arguments):
        capsys.readouterr()
        status = main([command, "--home", str(home.path), *map(str, arguments)])
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return run
