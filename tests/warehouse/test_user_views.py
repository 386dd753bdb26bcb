import shutil

import pytest

from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.columns import Columns
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.catalog.user_views import UserViews


@pytest.fixture
def build(examples_home, tmp_path):
    with database.connect(shutil.copy(examples_home.warehouse, tmp_path / "copy.duckdb")) as db:

        def run(**files):
            for name, text in files.items():
                (tmp_path / f"{name}.sql").write_bytes(text if isinstance(text, bytes) else text.encode())
            views = UserViews.read(sorted(tmp_path.glob("*.sql")))
            return db, views, views.build(db), dict(db.execute("from sql_warnings").fetchall())

        yield run


def test_files_as_people_save_them_become_views_with_lineage(build):
    db, views, rows, warnings = build(
        a_first="\ufeff-- The large ones.\r\nSELECT *\r\nFROM B_Sizes WHERE n > 0;\r\n-- The end.\r\n",
        b_sizes="from Arms select network_id, sum(participants) as n group by all",
        c_pivot="pivot (select network_id, method, tau2 from fits) on method in ('csm1', 'csm3') using max(tau2)",
    )
    assert (rows, warnings) == ({"a_first": 8, "b_sizes": 8, "c_pivot": 8}, {})
    columns = Columns(sql_relations() | views.relations)
    assert [column.sources for column in columns.of(db, "b_sizes")] == [
        [("arms", "network_id")],
        [("arms", "participants")],
    ]
    assert [column.name for column in columns.of(db, "c_pivot")] == ["network_id", "csm1", "csm3"]


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("bad", "select from where", "bad.sql"),
        ("bad", "", "bad.sql"),
        ("bad", "from armz", "arms"),
        ("bad", "from rows from (range(3))", "syntax error"),
        ("bad", "select network_id::integer from arms", "Could not convert"),
        ("bad", "drop table arms", "one SELECT"),
        ("bad", "select 1; drop table arms", "one SELECT"),
        ("bad", "select 'é'".encode("utf-16"), "UTF-8"),
        ("arms", "select 1", "is taken"),
    ],
)
def test_a_faulty_file_is_reported_and_stops_nothing(build, name, text, reason):
    db, _, rows, warnings = build(**{name: text}, good="from networks")
    [message] = warnings.values()
    assert reason in message and rows == {"good": 8}
    assert db.execute("select count(distinct network_id) from arms").fetchall() == [(8,)]
    assert ("bad",) not in db.execute("show tables").fetchall()


@pytest.mark.parametrize("name", ["'networks'", '"Networks"', "main . networks", "-- A note.\nnetworks"])
def test_a_relation_may_be_named_in_any_way_that_duckdb_takes(build, name):
    assert build(mine=f"from {name}")[2] == {"mine": 8}


def test_a_view_of_a_file_keeps_its_rows_in_the_warehouse(build, tmp_path):
    (tmp_path / "my costs.csv").write_text("network_id,cost\nwoods2010,3\n")
    db, views, rows, _ = build(
        a="from 'my costs.csv'", b="from read_csv(['my*.csv']) join networks using (network_id)", c="from a"
    )
    assert rows == {"a": 1, "b": 1, "c": 1}
    assert [view.files for view in views.relations.values()] == [{tmp_path / "my costs.csv"}] * 2 + [set()]
    (tmp_path / "my costs.csv").unlink()
    assert db.execute("select a.cost, b.cost, c.cost from a, b, c").fetchall() == [(3, 3, 3)]
    assert db.execute("select view_name from duckdb_views() where len(view_name) = 1").fetchall() == [("c",)]


def test_a_circle_and_what_reads_it_are_left_out(build):
    _, _, rows, warnings = build(a="from b", b="from a", c="from a", good="from networks")
    assert rows == {"good": 8} and len(warnings) == 3
