import http.client
import json
import os
import re
import shutil
import signal
import socket
import sys
from contextlib import closing, suppress
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support.crawling import command, visible_files
from tests.support.reading import file_of, serving, write_clone

SECRET = b"not for the browser"
PAGE = file_of("a")
RAW = {kind: f"files/raw-{0:012}.{kind}" for kind in ("html", "svg", "xml", "pdf", "png")}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Beside what its index names, it has secrets, one of them behind a symbolic link."""
    root = write_clone(tmp_path_factory.mktemp("served") / "site", {"a": "# A", "linked": ""})
    row = json.loads((root / "index.jsonl").read_bytes().splitlines()[0])
    (root / "files").mkdir()
    (root / ".archiver").mkdir()
    with (root / "index.jsonl").open("a") as index:
        for kind, file in RAW.items():
            (root / file).write_text("<script>alert(1)</script>")
            print(
                json.dumps(row | {"url": f"https://example.com/{kind}", "file": file, "type": kind}),
                file=index,
            )
    for name in ("../secret.md", ".archiver/secret.md", file_of("unlisted"), f"files/unlisted-{0:012}.png"):
        (root / name).write_bytes(SECRET)
    (root / file_of("linked")).unlink()
    (root / file_of("linked")).symlink_to(root.parent / "secret.md")
    return root


@pytest.fixture(scope="module")
def reader(root):
    with serving(root.name, "--port", "0", "--no-browser", cwd=root.parent) as process:
        process.port = int(re.fullmatch(r"http://127\.0\.0\.1:(\d+)/", process.address)[1])
        yield process


def ask(reader, path, method="GET", **headers):
    """The path is sent exactly as it is given."""
    with closing(http.client.HTTPConnection("127.0.0.1", reader.port)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
        return response


def test_it_listens_only_on_loopback(reader):
    listening = [
        each.laddr for each in psutil.Process(reader.pid).net_connections() if each.status == "LISTEN"
    ]
    assert listening == [("127.0.0.1", reader.port)]


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "127.0.0.1:1", "[::1]:1"])
def test_loopback_names_are_answered(reader, host):
    assert ask(reader, f"/site/{PAGE}", Host=host).status == 200


@pytest.mark.parametrize("host", ["evil.test", "localhost.evil.test", "127.0.0.1.evil.test:80", ""])
def test_other_names_learn_nothing(reader, host):
    paths = ("/", "/site", f"/site/{PAGE}", "/other/", "/static/reader.js", "/search?q=a")
    replies = [ask(reader, path, Host=host, **{"X-Forwarded-Host": "localhost"}) for path in paths]
    assert {(reply.status, reply.body) for reply in replies} == {
        (403, b"This reader answers only at 127.0.0.1 and localhost.\n")
    }


@pytest.mark.parametrize(
    "folder", ["/", "/site/", "/site/files/", "/site/markdown/", "/site/original/", "/static/"]
)
def test_only_what_the_index_names_is_served(reader, root, folder):
    names = ["../secret.md", "../../secret.md", "..%2fsecret.md", "%2e%2e/%2e%2e/secret.md", "..%5csecret.md"]
    names += [".archiver/secret.md", "../.archiver/secret.md", "index.jsonl", "../app.py", "%00.md", "%ff.md"]
    names += [str(root.parent / "secret.md"), file_of("unlisted"), f"unlisted-{0:012}.png", file_of("linked")]
    for name in names:
        reply = ask(reader, folder + name)
        assert reply.status in (308, 404) and SECRET not in reply.body, name


@pytest.mark.parametrize(
    ("kind", "type", "disposition"),
    [
        ("html", "application/octet-stream", "attachment"),
        ("xml", "application/octet-stream", "attachment"),
        ("pdf", "application/octet-stream", "attachment"),
        ("svg", "image/svg+xml", "inline"),
        ("png", "image/png", "inline"),
    ],
)
def test_saved_files_cannot_run(reader, kind, type, disposition):
    headers = ask(reader, f"/site/{RAW[kind]}").headers
    assert (headers.get_content_type(), headers.get_content_disposition()) == (type, disposition)
    assert headers["Content-Security-Policy"].startswith("sandbox; default-src 'none';")
    assert headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize("path", [f"/site/{PAGE}", "/search?q=a", "/nothing/"])
def test_every_screen_has_a_strict_policy(reader, path):
    policy = ask(reader, path).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none';")
    assert {source for rule in policy.split(";") for source in rule.split()[1:]} == {
        "'none'",
        "'self'",
        "data:",
    }


def test_it_is_read_only(reader, root):
    before = visible_files(root)
    assert [ask(reader, f"/site/{PAGE}", method).status for method in ("POST", "PUT", "DELETE")] == [405] * 3
    assert ask(reader, "/search?q=a").status == 200
    assert visible_files(root) == before


def test_no_formula_ends_the_server(tmp_path):
    def nested(opening, inner, depth):
        return opening * depth + inner + "}" * depth

    defined = r"\newcommand{\a}[1]" + nested("{", "#1", 500) + nested(r"\a{", "x", 500)
    root = write_clone(tmp_path / "site", {"a": f"${nested('{', 'x', 2490)}$ ${defined}$"})
    with serving(root, "--port", "0", "--no-browser") as process:
        process.port = urlsplit(process.address).port
        assert ask(process, f"/site/{PAGE}").status == 200


def test_a_busy_port_is_named(reader, root):
    done = command("serve", root, "--port", reader.port, "--no-browser")
    message = f"port {reader.port} is already in use: choose another with --port, or leave --port out"
    assert (done.returncode, done.stdout, done.stderr) == (1, "", f"archiver: {message}\n")


def test_a_folder_that_is_no_archive_is_named(root, tmp_path):
    done = command("serve", root, tmp_path, "--no-browser")
    assert (done.returncode, done.stderr) == (
        1,
        f"archiver: {tmp_path} is not an archive: it has no index.jsonl\n",
    )


@pytest.mark.skipif(sys.platform == "win32", reason="needs echo and SIGINT")
def test_it_avoids_a_busy_default_port_opens_the_browser_and_ends_on_ctrl_c(root):
    with socket.socket() as blocker:
        with suppress(OSError):  # busy already
            blocker.bind(("127.0.0.1", 8765))
            blocker.listen()
        environment = os.environ | {"BROWSER": f"{shutil.which('echo')} opened %s"}
        with serving(root, env=environment) as process:
            assert ":8765/" not in process.address
            assert process.stdout.readline() == f"opened {process.address}\n"
            process.send_signal(signal.SIGINT)
            assert process.wait() in (0, 130)
            assert process.stderr.read() == "The reader is at this address. Ctrl-C stops it.\n"
