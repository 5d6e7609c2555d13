import socket
import sys

import httpx
import pytest

import citeboard
from citeboard.board.workspace import Workspace
from citeboard.documents import limits
from citeboard.web.server import Server
from tests.support.rooms import LEASE, run, write
from tests.support.stored import stored_bytes
from tests.support.workspace import serve_command, serving


def test_no_route_answers_without_the_token(api):
    paths = api.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods]
    assert len(routes) > 20
    for method, path in [*routes, ("get", "/"), ("get", "/api"), ("get", "/openapi.json")]:
        for authorization in ("", "Bearer wrong"):
            assert api.request(method, path, headers={"Authorization": authorization}).status_code == 401, path
    assert "citeboard serve" in api.get("/", headers={"Authorization": ""}).text
    assert api.get(api.address, headers={"Authorization": ""}).status_code == 200
    assert api.get("/static/app.js", headers={"Authorization": ""}).status_code == 200
    assert api.get("/static/%2e%2e/guard.py").status_code == 404
    assert not api.cookies


def test_other_hosts_and_origins_are_refused_even_with_the_token(api):
    assert api.address.startswith("http://127.0.0.1:")
    for headers in ({"Host": "other.example"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}):
        assert api.post("/api/runs", json={"command": "check"}, headers=headers).status_code == 403
    reply = api.get("/api/documents", headers={"Origin": api.origin})
    assert reply.status_code == 200
    assert reply.headers["Cache-Control"] == "no-store"
    policy = api.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy


def test_a_name_is_never_taken_for_a_file_of_the_machine(api, room, monkeypatch):
    api.upload({"lease.txt": LEASE})
    private = write(room, "private.txt", "The combination is 4711.")
    columns = write(room, "columns.toml", '[[column]]\nquestion = "What is the combination?"')
    monkeypatch.chdir(room)
    for name in (str(private), private.name):
        assert api.post("/api/runs", json={"command": "compare", "documents": ["lease.txt", name]}).status_code == 400
        assert api.get("/api/source", params={"document": name}).status_code == 404
    assert api.post("/api/runs", json={"command": "table", "sets": [str(columns)]}).status_code == 400
    assert api.post("/api/runs", json={"command": "check", "paths": [str(room)]}).status_code == 422
    assert [one["name"] for one in api.read("documents")["documents"]] == ["lease.txt"]


def test_uploads_are_limited_and_write_no_file(api, tmp_path):
    for name in ("../lease.txt", str(tmp_path / "lease.txt"), "a/../../lease.txt", "..\\lease.txt"):
        refused = api.post("/api/documents", files=[("files", (name, b"Rent."))])
        assert refused.status_code == 400 and "Rename it" in refused.json()["error"]
    assert api.upload({"lease.txt": LEASE + " " * 2_100_000}) == {"lease.txt": "added"}
    assert not list(tmp_path.rglob("*lease*"))
    assert api.post("/api/runs", json={"command": "ask", "question": "x" * 2_100_000}).status_code == 413

    own = httpx.URL(api.origin)
    with socket.create_connection((own.host, own.port)) as connection:
        connection.sendall(
            f"POST /api/documents?token={api.token} HTTP/1.1\r\nHost: {own.host}\r\n"
            f"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: {limits.FILE_BYTES + 1}\r\n\r\n".encode()
        )
        assert b" 413 " in connection.recv(100)


def test_the_token_outlives_a_restart_and_is_not_in_the_board(tmp_path, board_location):
    with serving(board_location) as first:
        workspace = Workspace(tmp_path / "other")
        with pytest.raises(citeboard.Error, match="Name another with --port"):
            Server(workspace, httpx.URL(first.origin).port)
        assert workspace.keepsake.kept.token != first.token
        workspace.close()
    with serving(board_location) as second:
        assert second.token == first.token
    assert first.token.encode() not in stored_bytes(board_location)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere, loopback has one address.")
def test_behind_a_forwarded_port_the_host_and_token_are_still_checked(board_location):
    with serve_command(board_location, "--listen", "127.0.0.2", "--port", 0) as printed:
        inner = httpx.URL(printed.origin).copy_with(host="127.0.0.2", path="/api/runs")
        token, host = {"Authorization": f"Bearer {printed.token}"}, {"Host": "127.0.0.1:8737"}
        replies = [httpx.get(inner, headers=headers, trust_env=False) for headers in (token | host, token, host)]
        assert [reply.status_code for reply in replies] == [200, 403, 401]
    assert "IPv4" in run("serve", "--listen", "everywhere", "--board", board_location).stderr
