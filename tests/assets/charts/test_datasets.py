import csv
import re
from itertools import product

import duckdb

from nmaw.assets.charts.datasets import write_csv
from nmaw.warehouse.spreadsheets import escape, unescape

TEXTS = ["".join(chars) for size in range(1, 5) for chars in product("'\t \xa0\n=@+-1.é", repeat=size)]
TEXTS += ["-12.50", "-1.5.2", "+1.5x", "-1.5\n", 'a,"b"']


def test_only_what_starts_like_a_formula_and_is_no_number_is_escaped():
    formula = re.compile(r"(?![+-]?\d+(\.\d+)?\Z)'*\s*[=+\-@]|'*[\t\r]")
    assert [escape(text) for text in TEXTS] == ["'" * bool(formula.match(text)) + text for text in TEXTS]
    assert [unescape(escape(text)) for text in TEXTS] == TEXTS


def test_duckdb_escapes_text_as_python_does(tmp_path):
    db, path = duckdb.connect(), tmp_path / "Zoë's [chart].csv"
    db.execute("create table texts as select generate_subscripts($1, 1) as place, unnest($1) as text", [TEXTS])
    write_csv(db, "texts", {}, path, is_draft=False)
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["\ufeffplace", "text"]
    assert [text for _, text in rows] == [escape(text) for text in TEXTS]
