"""The peak memory of a run, over all its processes, on one network of 200 treatments and 400 studies.

python benchmarks/memory.py [OPTIONS OF nmaw run]
"""

import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from commands import NMAW

TREATMENTS, STUDIES = 200, 400


def write_source(folder: Path) -> None:
    rng = random.Random(1)
    designs = [(k, rng.randrange(k)) for k in range(1, TREATMENTS)]
    designs += [rng.sample(range(TREATMENTS), 2) for _ in range(STUDIES - len(designs))]
    lines = ["study,treatment,events,participants"]
    for study, design in enumerate(designs):
        risk = rng.uniform(0.15, 0.4)
        lines += [f"{study},Drug {k},{sum(rng.random() < risk for _ in range(200))},200" for k in design]
    folder.mkdir()
    (folder / "large.csv").write_text("\n".join(lines))
    (folder / "labels.csv").write_text("network_id,field,value\nlarge,direction,harmful")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_source(source := Path(folder, "source"))
        command = [NMAW, "run", "--home", Path(folder, "home"), "--source", source, "--inconsistency-threshold", "0"]
        start, peak, run = time.perf_counter(), 0, psutil.Popen([*command, *sys.argv[1:]])
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_full_info().pss for each in [run, *run.children(recursive=True)]))
            time.sleep(0.1)
        print(f"At most {peak / 1e9:.2f} GB, in {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
