"""`nmaw sql`: run read-only queries, and print or save their results."""

import importlib
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.outputs.output import Output
from nmaw.warehouse.outputs.query_guard import check_statement
from nmaw.warehouse.spreadsheets import csv_text

ROWS_ON_SCREEN = 100
GREETING = "End each query with a semicolon; Ctrl-D leaves. Try: show tables; or: from data_dictionary;"
_STRING_OR_NON_FINITE = re.compile(r'"(?:[^"\\]|\\.)*"|(-?(?:Infinity|NaN))')


Show = Callable[[DuckDBPyRelation], None]


def shown_as(form: str | Path, output: Output) -> Show:
    """`form` is table, csv, json, or the path of a Parquet file."""
    if isinstance(form, str):
        return {"table": _print_table, "csv": _print_csv, "json": _print_json}[form]

    def write(result: DuckDBPyRelation) -> None:
        with output.writing(form) as new:
            result.write_parquet(str(new))

    return write


def run_query(db: DuckDBPyConnection, home: Home, query: str, show: Show) -> None:
    try:
        for statement in db.extract_statements(query):
            check_statement(statement.query, home)
        if (result := db.sql(query)) is not None:
            show(result)
    except duckdb.InterruptException as error:
        raise KeyboardInterrupt from error
    except duckdb.Error as error:
        # DuckDB's own message suggests the nearest table, column or function.
        raise Refusal(str(error)) from error


def prompt(db: DuckDBPyConnection, home: Home, show: Show) -> None:
    """Read queries from the terminal. From a pipe, run the script that it holds."""
    if not sys.stdin.isatty():
        try:
            statements = db.extract_statements(sys.stdin.read())
        except duckdb.Error as error:
            raise Refusal(str(error)) from error
        for statement in statements:
            run_query(db, home, statement.query, show)
        return
    importlib.import_module("readline")  # Gives input() line editing and history.
    print(GREETING, file=sys.stderr)
    with suppress(EOFError):
        while True:
            try:
                run_query(db, home, _read_query(), show)
            except Refusal as refusal:
                print(refusal, file=sys.stderr)
            except KeyboardInterrupt:
                print()
    print()


def _read_query() -> str:
    query = input("nmaw> ")
    if query.strip(" ;\\.").lower() in ("exit", "quit", "q"):
        raise EOFError
    while query.strip() and not query.rstrip().endswith(";"):
        query += "\n" + input("  ... ")
    return query


def _print_table(result: DuckDBPyRelation) -> None:
    if sys.stdout.isatty():
        result.show(max_rows=ROWS_ON_SCREEN, max_width=shutil.get_terminal_size().columns)
    else:
        result.show(max_rows=2**31 - 1, max_width=2**31 - 1)


def _print_csv(result: DuckDBPyRelation) -> None:
    # Numbers stay numbers, so that a minus sign is not taken for a formula. DuckDB spells all else.
    is_number = [type_.id.endswith(("int", "integer", "float", "double", "decimal")) for type_ in result.types]
    cells = result.project(", ".join(f"#{n}" if number else f"#{n}::varchar" for n, number in enumerate(is_number, 1)))
    sys.stdout.write(csv_text([result.columns, *cells.fetchall()]).replace("\r\n", "\n"))


def _print_json(result: DuckDBPyRelation) -> None:
    rows = result.set_alias("_row").project("to_json(_row)").fetchall()
    text = "[" + ",\n ".join(row for (row,) in rows) + "]"
    # JSON has no such numbers, and null would say that they are missing.
    print(_STRING_OR_NON_FINITE.sub(lambda found: f'"{found[1]}"' if found[1] else found[0], text))
