from pathlib import Path

import pytest
from cohorts import loaded

from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.inputs.readers.arms import by_study
from nmaw.warehouse.inputs.readers.formats import open_sheets
from nmaw.warehouse.inputs.readers.network import read_network
from nmaw.warehouse.inputs.readers.options import Options


@pytest.fixture
def write(tmp_path):
    """Write text, bytes, or a workbook given as {sheet: rows}."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            from openpyxl import Workbook

            workbook = Workbook()
            workbook.remove(workbook.active)
            for title, rows in content.items():
                sheet = workbook.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            workbook.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read():
    def read(path, sheet=None, where=(), sum_doses=False, round_counts=False, **columns):
        return read_network(open_sheets(path, path.name), Options(sheet, columns, where, sum_doses, round_counts))

    return read


@pytest.fixture
def arms_in(read):
    def arms_in(path, **options):
        studies = by_study(read(path, **options).arms)
        return sorted((study, a.treatment, a.events, a.participants) for study, arms in studies.items() for a in arms)

    return arms_in


@pytest.fixture
def folders(tmp_path):
    (tmp_path / "source").mkdir(exist_ok=True)
    return {"source": str(tmp_path / "source"), "networks_dir": tmp_path / "networks", "cache_dir": tmp_path / "cache"}


@pytest.fixture
def bare_home(tmp_path, folders):
    """A home with the same folders, which has had no run."""
    home = Home.find(tmp_path)
    home.create()
    home.remember(source=folders["source"])
    return home


@pytest.fixture
def load(folders):
    """Load the folders, and return a function that runs a query on the result."""

    def load(**changes):
        db = loaded(**folders | changes)
        return lambda query: db.execute(query).fetchall()

    return load


@pytest.fixture
def outside():
    """A folder of data that may not be committed, kept beside the checkout."""

    def outside(name):
        folder = Path(__file__).resolve().parents[4] / "shared" / name
        if not folder.exists():
            pytest.skip(f"{folder} is absent")
        return folder

    return outside
