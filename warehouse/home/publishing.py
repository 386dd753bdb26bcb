"""Put a finished warehouse and report where users read them."""

import shutil
from pathlib import Path

from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.columns import Columns, write_comments
from nmaw.warehouse.catalog.relations import catalogue
from nmaw.warehouse.files import replace_file, replace_folder, write_json
from nmaw.warehouse.home import history
from nmaw.warehouse.home.folder import Home


def publish(home: Home, working_file: Path, working_report: Path, columns: Columns) -> None:
    """Everything is written beside the home's files first; what follows are renames, which need no disk space.

    A reader of the old warehouse keeps its snapshot, and blocks nothing.
    """
    stage = home.work / "stage"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    warehouse, report, runs = (stage / path.name for path in (home.warehouse, home.report, home.history))
    try:
        with database.connect(working_file) as db:
            db.begin()
            for relation in catalogue().values():
                write_comments(db, relation, columns.of(db, relation.name))
            db.commit()
            write_json(runs, history.rows_to_keep(db))
            # Closing would hide a failure to move the log into the file.
            db.execute("checkpoint")
        shutil.copyfile(working_file, warehouse)
        shutil.copytree(working_report, report, copy_function=shutil.copyfile)
        # Someone who opened the old file for writing may have left a log, which DuckDB would apply to the new one.
        home.warehouse_log.unlink(missing_ok=True)
        replace_file(warehouse, home.warehouse)
        replace_file(runs, home.history)
        replace_folder(report, home.report)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
