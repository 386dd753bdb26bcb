"""Set up .venv with the pinned packages if need be, then run a `nmaw` command or, given `test`, the tests."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")


def install(extras: str) -> None:
    pins = ROOT / "constraints.txt"
    state = hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    done = VENV / f"installed{extras}-{state[:16]}"
    if done.exists():
        return
    if not (3, 11) <= sys.version_info < (3, 15):
        sys.exit("nma-warehouse needs Python 3.11 to 3.14. Run bootstrap.py with one of those.")
    print(f"Installing packages in {VENV}. This takes a few minutes, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True)
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "--constraint", pins.name, "--editable", f".{extras}"], cwd=ROOT):
        sys.exit("The packages could not be installed. Mend what pip reports above, then run this again.")
    for earlier in VENV.glob("installed*"):
        if not earlier.name.endswith(state[:16]):
            earlier.unlink()
    done.touch()


def main(arguments: list[str]) -> None:
    if arguments[:1] == ["test"]:
        install("[test,dask]")
        os.chdir(ROOT)
        command = [str(PROGRAMS / "pytest"), "--numprocesses=2", *arguments[1:]]
    else:
        install("")
        command = [str(PROGRAMS / "nmaw"), *arguments]
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
