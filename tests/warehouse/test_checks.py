import shutil

import pytest

from nmaw.warehouse.catalog import checks, database
from nmaw.warehouse.catalog.inspection import inspect
from nmaw.warehouse.catalog.relations import sql_relations

ONE_FIT = "where network_id = 'dong2013' and method = 'csm1'"


def errors(db, subset=()):
    found = {name: check.faults(db, subset) for name, check in checks.CHECKS.items() if check.stops_publishing}
    return {name: faults for name, faults in found.items() if faults}


@pytest.fixture
def db(examples_home, tmp_path):
    with database.connect(shutil.copy(examples_home.warehouse, tmp_path / "copy.duckdb")) as db:
        yield db


@pytest.mark.parametrize(
    ("check", "damage"),
    [
        ("counts", "update arms set events = participants + 1 where network_id = 'dong2013'"),
        ("finite_values", f"update fit_records set tau2 = 'inf' {ONE_FIT}"),
        (
            "finite_values",
            f"update fit_records set estimates = [struct_update(e, se := 'nan'::double) for e in estimates] {ONE_FIT}",
        ),
        ("sums_to_one", f"update fit_records set treatments = treatments[2:] {ONE_FIT}"),
        ("all_fits", f"delete from fit_records {ONE_FIT}"),
        ("all_fits", f"update fit_records set estimates = estimates[2:] {ONE_FIT}"),
    ],
)
def test_each_check_names_the_network_at_fault(db, check, damage):
    db.execute(damage)
    faults = errors(db)
    assert faults.keys() == {check} and "dong2013" in faults[check][0]


def test_a_method_that_fails_everywhere_fails_the_run_and_says_why(db):
    db.execute("update fit_records set status = 'failed', message = 'No compiler.' where method in ('asm1', 'reml')")
    assert errors(db)["methods_work"] == ["asm1 failed everywhere (No compiler)"]


def test_failed_fits_and_networks_outside_a_subset_pass(db):
    db.execute(f"update fit_records set status = 'failed', estimates = null, treatments = null, tau2 = null {ONE_FIT}")
    db.execute("delete from fit_records where network_id = 'woods2010'")
    assert not errors(db, ["dong2013", "baker2009"])


def test_a_repeated_key_is_found_and_named(db):
    arms = sql_relations()["arms"]
    assert not inspect(db, arms)["has_repeated_key"]
    db.execute("insert into arms from arms where network_id = 'dong2013' limit 1")
    assert inspect(db, arms)["has_repeated_key"] and "dong2013" in checks.repeated_key(db, arms)
