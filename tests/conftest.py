"""One home is built from the examples for the whole session, as a draft, so that it is quick."""

import shutil
from types import SimpleNamespace

import pytest
from homes import DRAFT

from nmaw.cli import main
from nmaw.warehouse.home.folder import Home


@pytest.fixture(scope="session")
def examples_home(tmp_path_factory):
    """For tests that only read. Its path has characters that SQL, globs and URLs give a meaning to."""
    path = tmp_path_factory.mktemp("examples") / "Zoë's [study] #1"
    assert main(["run", "--home", str(path), *DRAFT]) == 0
    return Home.find(path)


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
