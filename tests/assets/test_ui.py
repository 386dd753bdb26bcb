import socket
import time
from contextlib import suppress

import psutil
import requests
from homes import SMALL_NETWORK, have_ended, query, started, wait_for

from nmaw.models.methods import METHODS

LAUNCH = """mutation ($selector: JobOrPipelineSelector!) {
    launchRun(executionParams: {selector: $selector}) { __typename ... on LaunchRunSuccess { run { id } } }
}"""


def test_the_webserver_launches_a_run_and_the_daemon_picks_up_a_dropped_file(home, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]

    def ask(text, **variables):
        time.sleep(0.5)
        with suppress(requests.ConnectionError):
            return requests.post(
                f"http://127.0.0.1:{port}/graphql", json={"query": text, "variables": variables}
            ).json()["data"]

    def finished_runs():
        runs = ask("{ runsOrError { ... on Runs { results { id status } } } }")["runsOrError"]["results"]
        return {run["id"]: run["status"] for run in runs if run["status"] in ("SUCCESS", "FAILURE")}

    with (tmp_path / "log").open("w") as log, started(home, "ui", "--port", port, stdout=log, stderr=log) as ui:
        found = wait_for(
            lambda: ask("{ repositoriesOrError { ... on RepositoryConnection { nodes { name location { name } } } } }")
        )
        [repository] = found["repositoriesOrError"]["nodes"]
        selector = {
            "repositoryLocationName": repository["location"]["name"],
            "repositoryName": repository["name"],
            "jobName": "study",
            "assetSelection": [{"path": ["eligibility"]}],
        }
        run_id = ask(LAUNCH, selector=selector)["launchRun"]["run"]["id"]
        (home.networks / "dropped.csv").write_text(SMALL_NETWORK)
        (home.sql / "mine.sql").write_text("select 1")

        wait_for(lambda: {"assetKey": {"path": ["mine"]}} in ask("{ assetNodes { assetKey { path } } }")["assetNodes"])
        wait_for(lambda: len(finished_runs()) == 3)
        assert run_id in finished_runs() and set(finished_runs().values()) == {"SUCCESS"}
        assert query(home, "select count(*), max(ess_target) from fits where network_id = 'dropped'") == [
            (len(METHODS), 200)
        ]

        states = ask("{ assetNodes { assetKey { path } staleStatus } }")["assetNodes"]
        assert [node["assetKey"] for node in states if node["staleStatus"] != "FRESH"] == []

        children = psutil.Process(ui.pid).children(recursive=True)
        ui.terminate()
        assert ui.wait(60) == 0
        wait_for(lambda: have_ended(children), seconds=60)
    assert "Warning" not in (tmp_path / "log").read_text()


def test_a_busy_port_is_refused(home, cli):
    with socket.create_server(("127.0.0.1", 0)) as server:
        result = cli(home, "ui", "--port", server.getsockname()[1])
    assert result.status == 1 and "--port" in result.err
