from pathlib import Path
from types import UnionType
from typing import get_args, get_origin, get_type_hints, is_typeddict

import duckdb
import numpy as np
import pytest

from nmaw.models.jobs import FitJob
from nmaw.models.methods import METHODS
from nmaw.models.records import Record

SQL_TYPES = {"varchar": str, "timestamp": str, "double": float, "integer": int, "bigint": int, "boolean": bool}


def of_python(hint):
    if isinstance(hint, UnionType):
        return get_args(hint)[0]
    if is_typeddict(hint):
        return {name: of_python(field) for name, field in get_type_hints(hint).items()}
    return [of_python(get_args(hint)[0])] if get_origin(hint) is list else hint


def of_sql(column):
    if column.id == "struct":
        return {name: of_sql(field) for name, field in column.children}
    return [of_sql(column.children[0][1])] if column.id == "list" else SQL_TYPES[column.id]


def test_a_records_fields_are_the_tables_columns():
    with duckdb.connect() as db:
        db.execute((Path(__file__).parents[2] / "sql/fits/fit_records.sql").read_text(encoding="utf-8"))
        table = db.table("fit_records")
        columns = dict(zip(table.columns, map(of_sql, table.types), strict=True))
    assert columns == {"network_id": str, "is_draft": bool, **of_python(Record)}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"tau_2": 0.1}, "unknown field tau_2"),
        ({"history": [{"chains": 1}]}, "unknown field chains"),
        ({"estimates": [{"log_or": 0.1}]}, "lacks the field baseline_id"),
        ({"tau2": "0.1"}, "tau2 has the type str"),
        ({"draws": np.int64(3)}, "draws has the type int64"),
        ({"status": None}, "status has the type NoneType"),
        ({"history": [{"draws": [0.1, np.nan]}]}, "draws is nan"),
    ],
)
def test_a_faulty_record_is_an_error(smoking, fields, message):
    with pytest.raises((TypeError, ValueError), match=message):
        FitJob(smoking, METHODS["csm3"]).record({"status": "converged"} | fields)
