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
    # With `dev`, the webserver and the sensors share one code server, and so always have the same assets.
    command = [sys.executable, "-W", "ignore", "-m", "dagster", "dev", "--module-name", "nmaw.assets.definitions"]
    command += ["--host", HOST, "--port", str(port), "--log-level", "warning", "--code-server-log-level", "warning"]
    shown = digest_files([*home.sql_files, *home.method_files])
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    services = subprocess.Popen(command, env=environment, cwd=home.dagster)
    log.info("The UI for %s is starting at http://%s:%d. Ctrl-C stops it.", home.path, HOST, port)
    try:
        while services.poll() is None:
            if (files := digest_files([*home.sql_files, *home.method_files])) != shown and _reload(port):
                shown = files
            time.sleep(0.5)
        raise Refusal("One of Dagster's services stopped. Its last message is above.")
    except KeyboardInterrupt:
        log.info("Stopping.")
    finally:
        services.terminate()
        services.wait()


def _reload(port: int) -> bool:
    """Make the UI load the definitions again, so that its graph has the user's views and methods as they are now."""
    with suppress(requests.RequestException), requests.Session() as session:
        session.trust_env = False  # No proxy stands between us and our own server.
        query = {"query": "mutation { reloadWorkspace { __typename } }"}
        return session.post(f"http://{HOST}:{port}/graphql", json=query, timeout=60).ok
    return False
