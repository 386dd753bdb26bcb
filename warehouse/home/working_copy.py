"""The home's working files, held under its lock for one run. Only what is out of date in them is made again."""

import shutil
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from duckdb import DuckDBPyConnection

from nmaw.warehouse.catalog import database
from nmaw.warehouse.catalog.relations import in_build_order, sql_relations, sql_version
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.files import code_digest, digest
from nmaw.warehouse.home import freshness
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.ledger import Entry, Ledger, Parts

# Entries of the ledger that are no asset's.
REPORT_FOLDER, _DATABASE, _SQL = "<report folder>", "<database>", "<sql>"
THREADS = 2

Result = TypeVar("Result")


@dataclass(frozen=True)
class Recipe:
    """An asset that Python makes: its code, the relations and assets that it reads, and its inputs in `freshness`."""

    name: str
    code: str
    reads: tuple[str, ...] = ()
    inputs: tuple[str, ...] = ()


@dataclass(frozen=True)
class Made:
    content: object = None  # What identifies the result. By default, all that it was made from.
    parts: Parts = field(default_factory=dict)
    is_final: bool = True  # False if the next run must try again, though nothing has changed.
    is_whole: bool = True  # False if some of it is still out of date.


class WorkingCopy:
    def __init__(self, home: Home) -> None:
        self.home, self.file, self.report = home, home.work / "working.duckdb", home.work / "report"
        self.ledger = Ledger.read(home.ledger)
        self.has_published = False
        self._locks: dict[str, threading.Lock] = {}
        self._connections: dict[int, DuckDBPyConnection] = {}
        self._threads = ThreadPoolExecutor(THREADS)
        self._versions: dict[str, str] = {}
        # It is written again on closing. After a run that is killed, nothing counts as made.
        home.ledger.unlink(missing_ok=True)
        is_as_left = self.ledger.pop(_DATABASE, None) == self._database_stamp()
        if not (is_as_left or database.is_whole(self.file)):
            self._start_again()
        if self.ledger[REPORT_FOLDER].parts != self._report_stamp():
            shutil.rmtree(self.report, ignore_errors=True)
            self.ledger[REPORT_FOLDER] = Entry(data=digest(*map(vars, self.ledger.values())))
        self.report.mkdir(exist_ok=True)
        self.recall(_SQL, code_digest("sql/*/*.sql"), self._drop_undefined)

    @property
    def db(self) -> DuckDBPyConnection:
        """This thread's own connection."""
        if (thread := threading.get_ident()) not in self._connections:
            self._connections[thread] = database.connect(self.file)
        return self._connections[thread]

    def each(self, make: Callable[[str], Result], names: Iterable[str]) -> Iterator[Result]:
        """In order, but several at a time. The tables are too small for DuckDB to spread one query over the cores."""
        futures = [self._threads.submit(make, name) for name in names]
        try:
            yield from (future.result() for future in futures)
        finally:
            wait([future for future in futures if not future.cancel()])

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for connection in self._connections.values():
            connection.close()
        self.ledger[REPORT_FOLDER] = Entry(data=self.version(REPORT_FOLDER), parts=self._report_stamp())
        # After a run that did not publish, the next one reads the whole file, in case damage was the cause.
        if self.has_published:
            self.ledger[_DATABASE] = self._database_stamp()
        self.ledger.write(self.home.ledger)

    def version(self, name: str) -> str | None:
        """The fingerprint of what an asset or relation holds, or will hold once its SQL is built."""
        relation = sql_relations().get(name)
        if relation is None or relation.kind == "table":
            return self.ledger[relation.maker if relation else name].data
        if (known := self._versions.get(name)) is None:
            known = self._versions[name] = digest(relation.text, self._versions_of(relation.reads(sql_relations())))
        return known

    def build(self, names: Iterable[str]) -> None:
        """Bring these relations, and the SQL that they read, up to date. What Python makes must be there already."""
        names = list(names)
        relations = in_build_order(sql_relations(), [name for name in names if name in sql_relations()])
        needed = {*(relation.maker for relation in relations if relation.kind == "table"), *names}
        if missing := sorted(name for name in needed if self.version(name) is None):
            raise Refusal(f"These assets must be made first: {', '.join(missing)}. Use Materialize all.")
        for relation in relations:
            if relation.kind != "table":
                # A view holds no rows, so only an edit outdates it.
                version = self.version(relation.name) if relation.kind == "stored" else sql_version(relation.name)
                self.recall(relation.name, version, partial(database.define, self.db, relation))

    def recall(self, name: str, fingerprint: str | None, make: Callable[[], Any]) -> Any:
        """What `make` returned when it last ran with this fingerprint. It runs now if it never did."""
        with self._locks.setdefault(name, threading.Lock()):
            if self.ledger[name].data != fingerprint:
                self.ledger.pop(name, None)
                self.ledger[name] = Entry(data=fingerprint, parts={"value": make()})
            return self.ledger[name].parts["value"]

    def refresh(self, recipe: Recipe, make: Callable[[Parts], Made | None], given: Mapping[str, str] = {}) -> int:
        """Make an asset, unless it is current. Returns how many of its parts are new.

        `make` gets the parts that it gave last time, if they still stand.
        """
        self.build(recipe.reads)
        before, inputs = self.ledger[recipe.name], self._inputs(recipe, given)
        if self.is_consistent(recipe) and before.inputs == inputs:
            return 0
        # Should `make` stop halfway, nothing that it touched counts as made.
        self.ledger.pop(recipe.name, None)
        self._versions.clear()
        standing = before.parts if before.code == recipe.code else {}
        made = make(standing) or Made()
        reads = self._versions_of(recipe.reads)
        data = digest(recipe.code, [reads, inputs] if made.content is None else made.content)
        # A file that changed meanwhile may have been read before the change or after it.
        inputs = freshness.merged([inputs, self._inputs(recipe, given)])
        if not made.is_final:
            inputs[freshness.UNFINISHED] = "yes"
        self.ledger[recipe.name] = Entry(recipe.code, reads if made.is_whole else None, inputs, data, made.parts)
        self._versions.clear()
        return sum(standing.get(name) != part for name, part in made.parts.items())

    def is_consistent(self, recipe: Recipe) -> bool:
        """Whether this code made the asset, from what the working files hold now."""
        entry = self.ledger[recipe.name]
        return (entry.code, entry.reads) == (recipe.code, self._versions_of(recipe.reads))

    def is_current(self, recipe: Recipe, given: Mapping[str, str] = {}) -> bool:
        return self.is_consistent(recipe) and self.ledger[recipe.name].inputs == self._inputs(recipe, given)

    def _inputs(self, recipe: Recipe, given: Mapping[str, str]) -> dict[str, str]:
        return freshness.of_files(self.home, recipe.inputs) | dict(given)

    def _versions_of(self, names: Iterable[str]) -> str:
        return digest([self.version(name) for name in names])

    def _database_stamp(self) -> Entry:
        return Entry(data=freshness.stamp(self.file, self._log))

    @property
    def _log(self) -> Path:
        return Path(f"{self.file}.wal")

    def _report_stamp(self) -> Parts:
        return {"stamp": freshness.stamp(self.report)}

    def _drop_undefined(self) -> None:
        for name in [*database.drop_unknown(self.db), *database.drop_outdated(self.db)]:
            self.ledger.pop(sql_relations()[name].maker if name in sql_relations() else name, None)

    def _start_again(self) -> None:
        """From the published copy if that is whole, since it knows which fits a run on a subset must keep."""
        self.ledger.clear()
        self._discard_file()
        if self.home.warehouse.exists():
            shutil.copyfile(self.home.warehouse, self.file)
            if not database.is_whole(self.file):
                self._discard_file()

    def _discard_file(self) -> None:
        for path in (self.file, self._log):
            path.unlink(missing_ok=True)


@contextmanager
def open_working_copy(home: Home) -> Iterator[WorkingCopy]:
    with home.lock(), closing(WorkingCopy(home)) as working:
        yield working
