"""Finished fits, one JSON file for each, named by a hash of all that the fit depends on."""

import json
from dataclasses import dataclass
from pathlib import Path

from nmaw.models.jobs import FitJob
from nmaw.models.records import Record
from nmaw.warehouse.files import write_json


@dataclass(frozen=True)
class FitStore:
    folder: Path

    def get(self, job: FitJob) -> Record | None:
        """A damaged file counts as missing, so the fit is done again."""
        try:
            return json.loads(self._path(job).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, job: FitJob, record: Record) -> None:
        """A failure is not kept: its cause may be the machine's, so the next run tries again."""
        if record["status"] != "failed":
            write_json(self._path(job), record)

    def _path(self, job: FitJob) -> Path:
        return self.folder / f"{job.key}.json"
