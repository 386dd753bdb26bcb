"""Put a finished warehouse and report where users read them."""

import os
import shutil

from nmaw.warehouse.catalog.columns import write_comments
from nmaw.warehouse.files import replace_file, replace_folder, write_json
from nmaw.warehouse.home import history
from nmaw.warehouse.home.working_copy import WorkingCopy


def publish(working: WorkingCopy) -> None:
    """Everything is written beside the home's files first; what follows are renames, which need no disk space.

    A reader of the old warehouse keeps its snapshot, and blocks nothing.
    """
    home, db = working.home, working.db
    stage = home.work / "stage"
    shutil.rmtree(stage, ignore_errors=True)
    stage.mkdir()
    warehouse, report, runs = (stage / path.name for path in (home.warehouse, home.report, home.history))
    try:
        write_comments(db)
        write_json(runs, history.rows_to_keep(db))
        db.execute("checkpoint")
        shutil.copyfile(working.file, warehouse)
        shutil.copytree(working.report, report, copy_function=_link_or_copy)
        # Someone who opened the old file for writing may have left a log, which DuckDB would apply to the new one.
        home.warehouse_log.unlink(missing_ok=True)
        replace_file(warehouse, home.warehouse)
        replace_file(runs, home.history)
        replace_folder(report, home.report)
        working.has_published = True
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:  # The file system has no hard links.
        shutil.copyfile(source, target)
