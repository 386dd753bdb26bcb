"""Dagster's webserver and daemon, on loopback, for one home."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import requests

from nmaw.assets.dagster_home import dagster_home
from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.files import digest_files
from nmaw.warehouse.fits.workers import ONE_THREAD
from nmaw.warehouse.home.folder import Home

HOST = "127.0.0.1"
# dagster.yaml says so too, but Dagster reads its path as a glob, and misses it under a folder named like "[2027]".
NO_TELEMETRY = {"DAGSTER_DISABLE_TELEMETRY": "1"}
# The scripts' own folder need not be on the path.
RUN_SCRIPT = """import sys, importlib.metadata
importlib.metadata.entry_points(group="console_scripts")[sys.argv.pop(1)].load()()"""
log = logging.getLogger(__name__)


def serve(home: Home, port: int) -> None:
    """Returns on Ctrl-C or SIGTERM, once both services have stopped."""
    try:
        socket.create_server((HOST, port)).close()
    except (OSError, OverflowError) as error:
        raise Refusal(f"Cannot listen on port {port}: {error}. Give another --port.") from error
    environment = (
        os.environ | ONE_THREAD | NO_TELEMETRY | {"DAGSTER_HOME": str(dagster_home(home)), "NMAW_HOME": str(home.path)}
    )
    shared = [
        "--module-name",
        "nmaw.assets.definitions",
        "--log-level",
        "warning",
        "--code-server-log-level",
        "warning",
    ]
    commands = [["dagster-webserver", "--host", HOST, "--port", str(port)], ["dagster-daemon", "run"]]
    shown = digest_files([*home.sql_files, *home.method_files])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    services = [
        subprocess.Popen([sys.executable, "-c", RUN_SCRIPT, *command, *shared], env=environment, cwd=home.dagster)
        for command in commands
    ]
    log.info("The UI for %s is starting at http://%s:%d. Ctrl-C stops it.", home.path, HOST, port)
    try:
        while all(service.poll() is None for service in services):
            if (files := digest_files([*home.sql_files, *home.method_files])) != shown and _reload(port):
                shown = files
            time.sleep(0.5)
        raise Refusal("One of Dagster's services stopped. Its last message is above.")
    except KeyboardInterrupt:
        log.info("Stopping.")
    finally:
        for service in services:
            service.terminate()
        for service in services:
            service.wait()


def _reload(port: int) -> bool:
    """Make the UI load the definitions again, so that its graph has the user's views and methods as they are now."""
    with suppress(requests.RequestException), requests.Session() as session:
        session.trust_env = False  # No proxy stands between us and our own server.
        query = {"query": "mutation { reloadWorkspace { __typename } }"}
        return session.post(f"http://{HOST}:{port}/graphql", json=query, timeout=60).ok
    return False
