"""How loading and the cleaning and cohort views grow with the number of networks.

    python benchmarks/scaling.py [--networks 200] [--factor 10]

Simulated networks, sized like nmadb's, are written as CSV files. Each figure is the least CPU time of three runs.
"""

import argparse
import random
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from nmaw.warehouse.catalog.relations import catalogue
from nmaw.warehouse.inputs import cleaning, loading


def write_networks(folder: Path, count: int) -> None:
    generator = random.Random(1)
    for number in range(count):
        treatments = range(1, generator.randint(4, 16))
        lines = ["id,t,r,n"]
        for study in range(generator.randint(10, 60)):
            for treatment in generator.sample(treatments, generator.choice([2, 2, 2, 3])):
                participants = generator.randint(20, 500)
                lines.append(f"{study},{treatment},{generator.randint(0, participants // 3)},{participants}")
        (folder / f"{number}.csv").write_text("\n".join(lines))


def measure(count: int) -> dict[str, float]:
    seconds = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_networks(folder, count)
        for _ in range(3):
            start = time.process_time()
            tables = loading.read_collection(scratch, folder / "networks", folder / "cache")
            read = time.process_time()
            with cleaning.cleaned(tables) as db:
                for name, relation in catalogue().items():
                    if relation.layer in ("cleaning", "cohort"):
                        db.sql(f"from {name}").to_arrow_table()
            seconds["reading files"].append(read - start)
            seconds["building and returning views"].append(time.process_time() - read)
    return {step: min(times) for step, times in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", type=int, default=200)
    parser.add_argument("--factor", type=int, default=10)
    arguments = parser.parse_args()
    few, many = arguments.networks, arguments.networks * arguments.factor
    small, large = measure(few), measure(many)
    print(f"| CPU seconds | {few} networks | {many} networks | ratio |\n| --- | --- | --- | --- |")
    for step in small:
        print(f"| {step} | {small[step]:.2f} | {large[step]:.2f} | {large[step] / small[step]:.1f} |")


if __name__ == "__main__":
    main()
