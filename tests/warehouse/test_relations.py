from pathlib import Path

import duckdb
import pytest

from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.columns import Columns
from nmaw.warehouse.catalog.relations import Relation, in_build_order
from nmaw.warehouse.errors import Refusal

FILES = {
    "counts": """-- One row per élan.\n-- internal
        create table counts (
            id integer primary key, -- The id.
            n integer -- A count.
        )""",
    "twice": "-- internal\ncreate macro twice(x) as 2 * x",
    "doubled": """-- key: id
        with counts as (select 'é' as e, id, n from counts)
        select
            id,
            twice(n) as n,
            n + 1 as more -- One more.
        from counts""",
    "above": "create macro above(floor := 0) as table select id from doubled where n > floor",
}


@pytest.fixture
def relations(monkeypatch):
    found = {name: Relation(Path(f"{name}.sql"), text) for name, text in FILES.items()}
    monkeypatch.setattr(database, "sql_relations", lambda: found)
    return found


@pytest.fixture
def db(relations):
    with database.connect() as db:
        database.replace(db, "counts", [{"n": 5, "id": 1}, {"n": 1, "id": 2}])
        database.build(db)
        yield db


def test_a_file_gives_its_description_key_and_inputs(relations):
    assert (relations["counts"].description, relations["doubled"].key) == ("One row per élan.", ["id"])
    assert [relation.reads(relations) for relation in relations.values()] == [[], [], ["counts", "twice"], ["doubled"]]


def test_views_run_for_a_client_that_does_not_know_the_internal_schema(db):
    assert db.cursor().execute("from above(floor := 3)").fetchall() == [(1,)]


def test_only_unchanged_columns_inherit_a_comment(db, relations):
    found = {column.name: (column.comment, column.sources) for column in Columns(relations).of(db, "doubled")}
    assert found == {
        "id": ("The id.", [("counts", "id")]),
        "n": ("", [("counts", "n")]),
        "more": ("One more.", [("counts", "n")]),
    }


def test_a_failed_replacement_keeps_the_old_rows(db):
    with pytest.raises(duckdb.ConstraintException):
        database.replace(db, "counts", [{"id": 7}, {"id": 7}])
    assert db.execute("select id from counts order by id").fetchall() == [(1,), (2,)]


def test_what_the_files_no_longer_define_is_dropped(db, relations):
    assert database.drop_outdated(db) == []
    del relations["above"], relations["doubled"]
    relations["counts"] = Relation(Path("counts.sql"), FILES["counts"].replace("n integer", "n double"))
    database.drop_unknown(db)
    assert database.drop_outdated(db) == ["counts"]
    assert db.execute("show all tables").fetchall() == []


def test_a_circle_is_named():
    circle = {a: Relation(Path(f"{a}.sql"), f"from {b}") for a, b in ("ab", "ba")}
    with pytest.raises(Refusal, match=r"a → b|b → a"):
        in_build_order(circle, ["a"])
