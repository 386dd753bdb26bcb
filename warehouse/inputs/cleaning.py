"""Networks put through the warehouse's own cleaning rules, in memory."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.relations import sql_relations
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.accounts import FAULTS, notes_by_kind
from nmaw.warehouse.inputs.labels import USER_LABELS, Label, standard_value
from nmaw.warehouse.inputs.loading import Collection
from nmaw.warehouse.inputs.readers.formats.frames import frame_sheets
from nmaw.warehouse.inputs.readers.network import read_network
from nmaw.warehouse.inputs.readers.options import Options, Setting
from nmaw.warehouse.inputs.readers.sheets import cell_text

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

FRAME_ID = "table"


def cleaned(tables: Mapping[str, database.Rows]) -> DuckDBPyConnection:
    """A database in which the warehouse's SQL has cleaned the raw tables."""
    db = database.connect()
    for name, table in tables.items():
        database.replace(db, name, table)
    clean(db)
    return db


def clean(db: DuckDBPyConnection) -> None:
    database.build(db, [name for name, relation in sql_relations().items() if relation.layer in ("cleaning", "cohort")])


def check(db: DuckDBPyConnection, network_id: str = FRAME_ID) -> None:
    """Refuse a network that cannot be fitted. Say too what was left out of it, which may be why."""
    notes = notes_by_kind(db).get(network_id, {})
    if faults := [line for kind in FAULTS for line in notes.get(kind, [])]:
        left_out = [line for kind in ("study_unreported", "arm_unreported") for line in notes.get(kind, [])]
        raise Refusal("\n".join([*faults, *left_out]))


def standard_settings(given: Iterable[tuple[str, object]]) -> list[Setting]:
    """Fields and values as a labels file would hold them, without the blank ones."""
    texts = [(field, cell_text(value)) for field, value in given if value is not False]
    return [(field, standard_value(field, text)) for field, text in texts if text]


def as_labels(network_id: str, settings: Sequence[Setting]) -> list[Label]:
    return [Label(network_id, field, None, value, None, "user", USER_LABELS, 0) for field, value in settings]


def tables_of(frame: "pd.DataFrame | pa.Table", settings: Sequence[Setting] = ()) -> dict[str, database.Rows]:
    """The raw tables for one network, in any layout, under the id FRAME_ID."""
    collection = Collection(as_labels(FRAME_ID, settings))
    collection.add(FRAME_ID, "added", read_network(frame_sheets(frame, "the table"), Options.of(settings)))
    return collection.tables()
