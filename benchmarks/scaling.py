"""What one more network costs in a study, and in one with ten times the networks.

    python benchmarks/scaling.py HOME [--networks N]

Both studies are made of copies of the home's connected networks. Each copy has a few more participants in every arm, so
it is no duplicate. It borrows its original's fits, which only spares the time to fit it.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from commands import NMAW, seconds, write_network

from nmaw.models.jobs import FitJob
from nmaw.models.methods import METHODS
from nmaw.models.network import Network
from nmaw.models.settings import Settings
from nmaw.warehouse.fits.planning import fit_jobs
from nmaw.warehouse.fits.store import FitStore
from nmaw.warehouse.home.folder import Home
from nmaw.warehouse.home.reading import open_warehouse
from nmaw.warehouse.spreadsheets import csv_text

FACTOR = 10


def write_copies(original: Home, home: Home, n_networks: int | None, copies: int) -> int:
    with open_warehouse(original) as db:
        jobs = fit_jobs(db, METHODS.values(), Settings())
        directions = dict(db.execute("select network_id, coalesce(direction, 'harmful') from networks").fetchall())
    ids = sorted({network_id for network_id, _ in jobs})[:n_networks]
    labels = [("network_id", "field", "value")]
    for network_id in ids:
        network = jobs[network_id, next(iter(METHODS))].network
        names = [network.treatment_ids[k] for k in network.treatment]
        records = {method: FitStore(original.fits).get(jobs[network_id, method]) for method in METHODS}
        for copy in range(copies):
            columns = list(map(str, network.study)), names, network.events, network.participants + copy
            text = csv_text([("study", "treatment", "events", "participants"), *zip(*columns, strict=True)])
            (home.path / "source" / f"{network_id}_{copy}.csv").write_text(text)
            labels.append((f"{network_id}_{copy}", "direction", directions[network_id]))
            for method, record in records.items():
                job = FitJob(Network.from_arms(*columns), METHODS[method])
                FitStore(home.fits).put(job, record | job.provenance)
    (home.path / "source" / "labels.csv").write_text(csv_text(labels))
    return len(ids) * copies


def measure(original: Home, n_networks: int | None, copies: int) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as folder:
        home, times = Home.find(folder), []
        home.create()
        (home.path / "source").mkdir()
        size = write_copies(original, home, n_networks, copies)
        seconds(NMAW, "run", "--home", folder, "--source", home.path / "source")
        for seed in (1, 2, 3):
            file = write_network(Path(folder, f"new{seed}.csv"), seed)
            seconds(NMAW, "add", file, "--home", folder, "--direction", "harmful")
            times.append(seconds(NMAW, "run", "--home", folder))
    return size, statistics.median(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("--networks", type=int, help="Of the smaller study. Default: all of the home's.")
    given = parser.parse_args()
    (few, small), (many, large) = (measure(Home.find(given.home), given.networks, copies) for copies in (1, FACTOR))
    print(f"One more network: {small:.1f} s with {few}, {large:.1f} s with {many}. The ratio is {large / small:.1f}.")


if __name__ == "__main__":
    main()
