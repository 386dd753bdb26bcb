"""The published file as its users meet it."""

import math
import re
import shutil
from pathlib import Path

import duckdb
import pytest
from homes import query

from nmaw.warehouse.catalog import dictionary
from nmaw.warehouse.catalog.relations import sql_relations

DOCS = Path(__file__).parents[2] / "docs"
QUESTIONS = re.findall(
    r"^### ([^\n]*)\n.*?```sql\n(.*?)```", (DOCS / "queries.md").read_text(), re.DOTALL | re.MULTILINE
)


def test_the_docs_ask_a_dozen_questions():
    assert len(QUESTIONS) >= 12


@pytest.mark.parametrize("sql", dict(QUESTIONS).values(), ids=dict(QUESTIONS))
def test_each_question_has_an_answer(examples_home, sql):
    assert query(examples_home, sql)


def test_the_dictionary_is_current():
    assert (DOCS / "data-dictionary.md").read_text(encoding="utf-8") == dictionary.markdown()


def test_everything_published_has_a_comment(examples_home):
    assert query(examples_home, "select relation, name from data_dictionary where description is null") == []
    described = """
        select table_name from duckdb_tables() where schema_name = 'main' and comment <> ''
        union all select view_name from duckdb_views() where schema_name = 'main' and comment <> '' and not internal
        union all select function_name from duckdb_functions()
        where schema_name = 'main' and comment <> '' and not internal"""
    published = {(name,) for name, relation in sql_relations().items() if relation.schema == "main"}
    assert set(query(examples_home, described)) == published


def test_no_file_calls_if_which_older_clients_cannot_run_in_a_stored_view():
    assert [name for name, r in sql_relations().items() if r.kind != "stored" and re.search(r"\bif\(", r.body)] == []


def test_a_copy_under_another_name_needs_nothing_beside_it(examples_home, tmp_path):
    copy = shutil.copy(examples_home.warehouse, tmp_path / "sent.db")
    with duckdb.connect(copy, read_only=True, config={"enable_external_access": False}) as db:
        [(tags,)] = db.execute("select tags from duckdb_databases() where database_name = 'sent'").fetchall()
        assert tags["storage_version"].startswith("v1.4")
        for (name,) in db.execute("show tables").fetchall():
            assert (
                len(db.execute(f"from {name}").fetchall()) == query(examples_home, f"select count(*) from {name}")[0][0]
            )


def test_every_relation_works_when_the_file_is_attached(examples_home, tmp_path):
    with duckdb.connect() as db:
        db.execute(f"attach '{shutil.copy(examples_home.warehouse, tmp_path / 'copy.duckdb')}' as w (read_only)")
        for relation in sql_relations().values():
            if relation.kind != "macro":
                counted = "select count(*) from {}" + relation.qualified_name
                assert db.execute(counted.format("w.")).fetchall() == query(examples_home, counted.format(""))


def test_a_league_table_has_each_pair_both_ways_round_and_the_best_first(examples_home):
    fit = "network_id = 'hasselblad1998' and method = 'csm3'"
    rows = query(examples_home, "from league_table('hasselblad1998', 'csm3')")
    cells = {row[:2]: row[2:5] for row in rows}
    assert len(rows) == 12 and [rows[0][:1]] == query(
        examples_home, f"select treatment from best_treatments where {fit}"
    )
    names = dict(query(examples_home, "select treatment_id, name from treatments where network_id = 'hasselblad1998'"))
    for a, b, *logs in query(
        examples_home, f"select treatment_id, baseline_id, log_or, ci_low, ci_high from estimates where {fit}"
    ):
        ratio, low, high = map(math.exp, logs)
        assert cells[names[a], names[b]] == pytest.approx((ratio, low, high))
        assert cells[names[b], names[a]] == pytest.approx((1 / ratio, 1 / high, 1 / low))


def test_side_by_side_puts_each_method_in_its_own_column(examples_home):
    agreeing = """
        select count(*) from (unpivot methods_side_by_side on csm1, csm2, csm3, asm1, asm2 into name method value text)
        join named_estimates using (network_id, method, treatment_id, comparator_id)
        where abs(split_part(text, ' ', 1)::double / odds_ratio - 1) < 0.005"""
    fitted = "select 2 * count(*) from estimates join methods using (method) where in_protocol and status = 'converged'"
    assert query(examples_home, agreeing) == query(examples_home, fitted)
