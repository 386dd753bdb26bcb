"""What keeps `nmaw sql` read-only beyond the warehouse: it writes nothing in the home, and downloads no extension."""

import re
from itertools import pairwise
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.home.folder import Home

# The settings that fetch extensions, name a place to write, or would undo the lock.
_LOCKED = r"extension|director|profil\w+_output|log_query|logging|allowed_|lock_conf"
_WRAPPER = r"(?:explain (?:analy[sz]e |verbose |\( \) )*|prepare \S+ as )*"
_INSTALLS = re.compile(rf"{_WRAPPER}(?:(?:force )?install|update extensions)\b", re.IGNORECASE)
_WRITER = r"copy (?!from database).*? to|export database(?: \S+ to)?|attach(?: [a-z]+)*"
_QUOTED = r"""(?:'[^']*')+|(?:"[^"]*")+"""
_WRITES = re.compile(rf"{_WRAPPER}(?:{_WRITER}) (?!stdout\b)(?:({_QUOTED})(?=$| [^'.]))?", re.IGNORECASE | re.DOTALL)


def restrict(db: DuckDBPyConnection) -> None:
    settings = db.execute("select name from duckdb_settings()").fetchall()
    free = ", ".join(f"'{name}'" for (name,) in settings if not re.search(_LOCKED, name))
    db.execute(f"set autoinstall_known_extensions = false; set allowed_configs = [{free}]")
    db.execute("set lock_configuration = true")


def check_statement(statement: str, home: Home) -> None:
    """DuckDB can forbid all files or none. But a query may read the user's files, and copy its results to one."""
    outline = _outline(statement)
    if _INSTALLS.match(outline):
        raise Refusal("`nmaw sql` downloads no extension. Install it with DuckDB's own client; it then loads here.")
    if writes := _WRITES.match(outline):
        if not (quoted := writes[1]):
            raise Refusal("Give the file's name as plain text in quotes, as in: copy fits to 'fits.csv'.")
        path = quoted[1:-1].replace(quoted[0] * 2, quoted[0])
        home.protect(Path(re.sub("^(file://localhost|file:|duckdb:)", "", path)).expanduser())


def _outline(statement: str) -> str:
    """The tokens outside brackets, with one space between them and no comments."""
    encoded, depth, kept = statement.encode(), 0, []
    for (start, kind), (stop, _) in pairwise([*duckdb.tokenize(statement), (len(encoded), None)]):
        text = encoded[start:stop].decode().strip()
        depth -= text == ")"
        if depth == 0 and kind != duckdb.token_type.comment:
            kept.append(text)
        depth += text == "("
    return " ".join(kept)
