"""Dagster's webserver and daemon, on loopback, for one home."""

import logging
import os
import signal
import socket
import subprocess
import sys
import time

from nmaw.assets.dagster_home import dagster_home
from nmaw.warehouse.errors import Refusal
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
    shared = [
        "--module-name",
        "nmaw.assets.definitions",
        "--log-level",
        "warning",
        "--code-server-log-level",
        "warning",
    ]
    commands = [["dagster_webserver", "--host", HOST, "--port", str(port)], ["dagster._daemon", "run"]]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    services = [
        subprocess.Popen([sys.executable, "-m", *command, *shared], env=environment, cwd=home.dagster)
        for command in commands
    ]
    log.info("The UI for %s is starting at http://%s:%d. Ctrl-C stops it.", home.path, HOST, port)
    try:
        while all(service.poll() is None for service in services):
            time.sleep(0.2)
        raise Refusal("One of Dagster's services stopped. Its last message is above.")
    except KeyboardInterrupt:
        log.info("Stopping.")
    finally:
        for service in services:
            service.terminate()
        for service in services:
            service.wait()
