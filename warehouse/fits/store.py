"""Finished fits, one JSON file for each, named by a hash of all that the fit depends on."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

from nmaw.models.jobs import FitJob
from nmaw.models.records import Record
from nmaw.warehouse.files import read_cached, write_cached


@dataclass(frozen=True)
class FitStore:
    folder: Path

    def __contains__(self, job: FitJob) -> bool:
        return self._path(job).exists()

    def get(self, job: FitJob) -> Record | None:
        """A damaged file counts as missing, so the fit is done again."""
        return cast(Record, read_cached(self._path(job))) or None

    def put(self, job: FitJob, record: Record) -> None:
        """A failure is not kept: its cause may be the machine's, so the next run tries again."""
        if record["status"] != "failed":
            write_cached(self._path(job), dict(record))

    def _path(self, job: FitJob) -> Path:
        return self.folder / f"{job.key}.json"
