"""Which fits are redone. The fits themselves are stand-ins."""

import pyarrow as pa
import pytest

from nmaw.models.jobs import failed_record
from nmaw.models.methods import METHODS
from nmaw.warehouse.catalog import database
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.fits import planning
from nmaw.warehouse.fits.store import FitStore
from nmaw.warehouse.home.settings import RunSettings
from nmaw.warehouse.inputs import cleaning, loading


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.setattr(
        planning, "fit_locally", lambda jobs, _: ((job, job.record({"status": "converged"})) for job in jobs)
    )
    with cleaning.cleaned(loading.read_collection("examples", tmp_path / "none", tmp_path)) as db:
        yield db


@pytest.fixture
def update(db, tmp_path):
    def run(networks=(), **settings):
        database.replace(db, "run_settings", pa.Table.from_pylist([RunSettings(**settings).row("examples")]))
        return planning.update_fits(db, FitStore(tmp_path), METHODS, planning.Execution(networks))

    return run


@pytest.mark.parametrize(
    ("field", "value", "redone"),
    [
        ("title", "New", set()),
        ("direction", "beneficial", set()),
        ("objectivity", "subjective", {("dong2013", "csm2")}),
    ],
)
def test_a_new_label_redoes_only_the_fits_that_use_it(db, update, field, value, redone):
    assert len(update()) == 40
    db.execute(
        "insert into labels values (9999, 'dong2013', ?, null, ?, null, 'user', 'labels.csv', 2)", [field, value]
    )
    database.build(db, planning.FIT_READS)
    assert db.execute(f"select {field} from networks where network_id = 'dong2013'").fetchall() == [(value,)]
    assert update() == redone


def test_a_subset_deletes_nothing_and_keeps_no_fit_of_changed_data(db, update):
    update(ess=200)
    assert update(["dong2013"]) == {("dong2013", method) for method in METHODS if method != "csm3"}
    precisions = "select ess_target, count(*) from fit_records group by all order by all"
    assert db.execute(precisions).fetchall() == [(200, 28), (4000, 4), (None, 8)]
    db.execute("update arms set participants = participants + 1 where network_id = 'woods2010'")
    assert update(["dong2013"]) == set()
    assert db.execute(precisions).fetchall() == [(200, 24), (4000, 4), (None, 7)]


def test_a_misspelt_subset_is_refused(update):
    with pytest.raises(Refusal, match="Did you mean dong2013"):
        update(["dong2031"])


def test_failed_fits_are_recorded_and_tried_again(db, update, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            planning, "fit_locally", lambda jobs, _: ((job, failed_record(job, "No memory.")) for job in jobs)
        )
        update()
    assert db.execute("select status, count(*) from fit_records group by all").fetchall() == [("failed", 40)]
    assert len(update()) == 40


def test_a_damaged_stored_fit_is_redone(update, tmp_path):
    update()
    whole, *files = tmp_path.glob("*.json")
    damage = ['{"sta', "[1]", "null", '{"status": "converged"}', whole.read_text()]
    for file, content in zip(files, damage, strict=False):
        file.write_text(content)
    assert len(update()) == len(damage)
