import hashlib
import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import pytest

from nmaw.warehouse.errors import Refusal
from nmaw.warehouse.inputs.sources import nmadb

NETWORK = b"id,t,r,n\n1,1,1,9\n1,2,2,9\n"


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, str):
                member.type, member.linkname = tarfile.SYMTYPE, content
                tar.addfile(member)
            else:
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


GOOD = archive({"repo/nmadb/a.csv": NETWORK, "repo/README": b"other"})


@pytest.fixture
def server(monkeypatch):
    state = SimpleNamespace(status=200, body=GOOD, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state.requests += 1
            self.send_response(state.status)
            self.end_headers()
            self.wfile.write(state.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=[0.01]).start()
        listing = f"{hashlib.sha256(NETWORK).hexdigest()}  a.csv\n"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(nmadb, "URL", f"http://127.0.0.1:{http.server_port}/archive.tar.gz")
        monkeypatch.setattr(nmadb, "SHA256", hashlib.sha256(listing.encode()).hexdigest())
        yield state
        http.shutdown()


def test_it_downloads_once_with_progress_and_verifies_every_time(server, load, folders, capsys):
    assert load(source="nmadb")("select network_id from networks") == [("a",)]
    assert "Downloading nmadb" in capsys.readouterr().err
    nmadb.fetch(folders["cache_dir"])
    assert server.requests == 1
    (nmadb.folder(folders["cache_dir"]) / "a.csv").write_bytes(NETWORK + b"2,1,1,9\n")
    with pytest.raises(Refusal, match="has changed since it was downloaded"):
        load(source="nmadb")


@pytest.mark.parametrize(
    ("status", "body"),
    [(404, b""), (200, b"<html>Sign in</html>"), (200, GOOD[:-60]), (200, archive({"repo/nmadb/a.csv": b"other"}))],
    ids=["absent", "no archive", "cut short", "other contents"],
)
def test_a_failure_keeps_nothing_and_says_how_to_use_a_local_copy(status, body, server, tmp_path):
    server.status, server.body = status, body
    with pytest.raises(Refusal, match="--source nmadata/nmadb"):
        nmadb.fetch(tmp_path)
    assert not [path for path in tmp_path.iterdir() if path.is_dir()]
    server.status, server.body = 200, GOOD
    nmadb.fetch(tmp_path)
    assert (nmadb.folder(tmp_path) / "a.csv").read_bytes() == NETWORK


def test_paths_and_links_in_the_archive_are_not_followed(server, tmp_path):
    strays = {"repo/nmadb/../../../stray": b"x", f"{tmp_path}/stray": b"x", "repo/nmadb/link": str(tmp_path)}
    server.body = archive({**strays, "repo/nmadb/link/stray": b"x", "repo/nmadb/a.csv": NETWORK})
    nmadb.fetch(tmp_path / "cache")
    assert not list(tmp_path.rglob("stray"))
    assert [path.name for path in nmadb.folder(tmp_path / "cache").iterdir()] == ["a.csv"]


def test_an_oversized_archive_is_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(nmadb, "MAX_BYTES", 10_000)
    server.body = archive({"repo/nmadb/a.csv": bytes(20_000)})
    with pytest.raises(Refusal, match="unpacks to far more"):
        nmadb.fetch(tmp_path)


def test_the_pinned_hash_is_that_of_the_database(outside):
    assert nmadb.contents_hash(outside("nmadb")) == nmadb.SHA256
