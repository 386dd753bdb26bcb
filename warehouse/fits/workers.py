"""Run fits in worker processes on this machine.

Each worker has its own pipe, where a `ProcessPoolExecutor` shares one queue. So a death costs only the fit that the
worker held, and a worker can be kept on the models whose compiled code it has already loaded.
"""

import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nmaw.models.jobs import FitJob
    from nmaw.models.records import Record

ATTEMPTS = 2
# The matrices are small, so more BLAS threads only spin. NumPy reads these as it loads.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
_standing_by: list["_Worker"] = []


def follow_parent() -> None:
    """Make a child process end with its parent. Ctrl-C reaches the whole process group; the parent decides."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _serve(pipe: Connection, method: str | None) -> None:
    follow_parent()
    os.environ.update(ONE_THREAD)
    from nmaw.models.fitting import prepare, run_fit

    if method:
        with suppress(Exception):  # The first fit meets the same fault, and records it.
            prepare(method)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(run_fit(pipe.recv()))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


class _Worker:
    def __init__(self, method: str | None = None) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end, method), daemon=True)
        self.process.start()
        far_end.close()
        self.methods = {method} if method else set()

    def send(self, job: "FitJob") -> None:
        self.job = job
        self.methods.add(job.method)
        # A dead worker is noticed when its pipe is read.
        with suppress(ConnectionError):
            self.pipe.send(job)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


@contextmanager
def head_start() -> Iterator[None]:
    """One worker loads PyMC and a model on a spare core, while the run is still reading its files."""
    _standing_by.append(_Worker("asm2"))
    try:
        yield
    finally:
        while _standing_by:
            _standing_by.pop().stop()


def _next_job(queue: list["FitJob"], worker: _Worker, workers: list[_Worker]) -> "FitJob":
    """The longest fit of a model that this worker has loaded, else of one that the fewest others have."""
    holders = Counter(method for other in workers for method in other.methods)
    preference = {method: -1 if method in worker.methods else count for method, count in holders.items()}
    return queue.pop(min(range(len(queue)), key=lambda place: preference.get(queue[place].method, 0)))


def fit_locally(jobs: Sequence["FitJob"], n_workers: int) -> Generator[tuple["FitJob", "Record"]]:
    """Each job with its record, as they finish. Closing the iterator ends the workers."""
    from nmaw.models.jobs import failed_record

    queue = sorted(jobs, key=lambda job: -job.cost)
    deaths: Counter[str] = Counter()
    workers: list[_Worker] = []
    try:
        while queue or workers:
            started = len(workers)
            while len(workers) < min(n_workers, started + len(queue)):
                workers.append(_standing_by.pop() if _standing_by else _Worker())
            for worker in workers[started:]:
                worker.send(_next_job(queue, worker, workers))
            ready = wait([worker.pipe for worker in workers])
            worker = next(worker for worker in workers if worker.pipe in ready)
            job = worker.job
            try:
                record = worker.pipe.recv()
            except (EOFError, OSError):
                worker.stop()
                workers.remove(worker)
                deaths[job.key] += 1
                if deaths[job.key] < ATTEMPTS:
                    queue.insert(0, job)
                else:
                    yield job, failed_record(job, f"Its worker died {ATTEMPTS} times, perhaps for lack of memory.")
                continue
            if queue:
                worker.send(_next_job(queue, worker, workers))
            else:
                worker.stop()
                workers.remove(worker)
            yield job, record
    finally:
        for worker in workers:
            worker.stop()
