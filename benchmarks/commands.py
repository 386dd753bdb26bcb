"""Time every command, on the examples and, given its folder, on the full study.

    python benchmarks/commands.py [--source DIR [--fits DIR]]

Each time is also given as a multiple of that of starting Python and importing DuckDB in the same run.
"""

import argparse
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb
import pandas as pd

NMAW = Path(sys.executable).with_name("nmaw")
REPEATS = 5


def seconds(*command: object, repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return sorted(times)[repeats // 2]


def write_network(path: Path, seed: int = 1) -> Path:
    """30 two-arm studies of 6 treatments."""
    rng = random.Random(seed)
    lines = ["study,treatment,events,participants"]
    for study in range(30):
        risk = rng.uniform(0.1, 0.4)
        for treatment in rng.sample(range(6), 2):
            events = sum(rng.random() < risk * (1 - treatment / 15) for _ in range(150))
            lines.append(f"{study},Drug {treatment},{events},150")
    path.write_text("\n".join(lines))
    return path


def write_large_sheets(folder: Path) -> list[Path]:
    """5,000 ten-arm studies of 200 treatments."""
    rng = random.Random(1)
    arms = [
        (f"Study {study}", 1990 + study % 30, f"Drug {treatment}", rng.randint(0, 60), rng.randint(80, 300))
        for study in range(5000)
        for treatment in rng.sample(range(200), 10)
    ]
    frame = pd.DataFrame(arms, columns=["study", "year", "treatment", "events", "participants"])
    frame.to_csv(text := folder / "large.csv", index=False)
    frame.to_excel(workbook := folder / "large.xlsx", index=False)
    return [text, workbook]


def slowest_view(warehouse: Path) -> tuple[str, float]:
    times = {}
    with duckdb.connect(warehouse, read_only=True) as db:
        for (name,) in db.execute("show tables").fetchall():
            start = time.perf_counter()
            db.sql(f"from {name}").fetchall()
            times[name] = time.perf_counter() - start
    name = max(times, key=times.__getitem__)
    return f"the slowest view, whole (`{name}`)", times[name]


def timings(folder: Path, source: str, fits: Path | None) -> Iterator[tuple[str, float]]:
    home = folder / "home"

    def nmaw(command: str, *arguments: object, repeats: int = 1) -> float:
        return seconds(NMAW, command, "--home", home, *arguments, repeats=repeats)

    if fits:
        shutil.copytree(fits, home / "fits")
    yield f"`run`, new home{', fits stored' if fits else ''}", nmaw("run", "--source", source)
    yield "`run`, nothing changed", nmaw("run", repeats=REPEATS)
    yield (
        "`add`",
        nmaw("add", write_network(folder / "new.csv"), "--direction", "harmful", "--replace", repeats=REPEATS),
    )
    yield "`run`, one new network of 30 studies", nmaw("run")
    yield "`--help`", seconds(NMAW, "--help", repeats=REPEATS)
    yield "`status`", nmaw("status", repeats=REPEATS)
    yield "`sql`, a league table", nmaw("sql", "from league_table('new', 'csm1')", repeats=REPEATS)
    yield slowest_view(home / "warehouse.duckdb")
    for format_ in ("parquet", "csv", "xlsx"):
        yield f"`export --format {format_}`", nmaw("export", "--format", format_, "--out", folder / format_)
    yield "`export --network`", nmaw("export", "--network", "new", "--layout", "gemtc", "--out", folder / "arms.csv")
    yield "`figure figure_2`, as PDF", nmaw("figure", "figure_2", folder / "figure.pdf")
    yield "`ui`, until it answers", ui_start(home)
    yield "`remove`", nmaw("remove", "new")
    for file in write_large_sheets(folder):
        yield f"`add`, 50,000 arms as {file.suffix}", nmaw("add", file, "--id", "large", "--replace", repeats=3)


def ui_start(home: Path) -> float:
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    start = time.perf_counter()
    with subprocess.Popen([NMAW, "ui", "--home", home, "--port", str(port)]) as ui:
        while ui.poll() is None:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", port)) == 0:
                    ui.terminate()
                    return time.perf_counter() - start
            time.sleep(0.1)
    raise RuntimeError("The UI stopped before it answered.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", help="The full study's folder.")
    parser.add_argument("--fits", type=Path, help="A home's fits/ folder for that source, to spare fitting it.")
    arguments = parser.parse_args()
    unit = seconds(sys.executable, "-c", "import duckdb", repeats=REPEATS)
    cohorts = {"examples": ("examples", None)} | (
        {"full study": (arguments.source, arguments.fits)} if arguments.source else {}
    )
    print(
        f"Importing DuckDB takes {unit:.2f} s.\n\n| cohort | command | seconds | multiple |\n| --- | --- | --- | --- |"
    )
    for cohort, (source, fits) in cohorts.items():
        with tempfile.TemporaryDirectory() as folder:
            for label, taken in timings(Path(folder), source, fits):
                print(f"| {cohort} | {label} | {taken:.2f} | {taken / unit:.1f} |", flush=True)


if __name__ == "__main__":
    main()
