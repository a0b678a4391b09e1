import contextlib
import http.client
import json
import urllib.parse

import pytest
from support.trees import differences, noise


@pytest.fixture
def serve(slipway, site):
    # libsoup 3.2's server leaks the object of each socket that it accepts.
    command = slipway.with_env(LSAN_OPTIONS="detect_leaks=0")
    with contextlib.ExitStack() as stack:

        def start(*options):
            process = stack.enter_context(command.start("serve", site, "--json", *options))
            stack.callback(stop, process)
            return json.loads(process.stdout.readline())["url"]

        yield start


def stop(process):
    process.terminate()
    assert process.communicate()[1] == ""


def connect(url):
    return contextlib.closing(http.client.HTTPConnection(urllib.parse.urlsplit(url).netloc))


def ask(connection, path, method="GET", **headers):
    connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    reply = connection.getresponse()
    return reply.status, reply.read()


@pytest.mark.formats("native", "version-txt", "filelist")
def test_install_and_audit(studio, slipway, player, serve):
    tree = {"large": noise(3_000_000), "a b+c%20#?.txt": b"odd", "empty": b""}
    studio.publish(tree)
    studio.configure(Feed=serve("--port=0", "--limit-rate=50M") + studio.manifest)
    player.run("update")
    assert not differences(player.tree(), tree)
    assert not [w for w in slipway.json("audit", "--game", studio.game)["warnings"] if "Range" in w]


def test_ranges(site, serve):
    (site / "f").write_bytes(b"0123456789")
    with connect(serve("--port=0")) as connection:
        assert ask(connection, "/f") == (200, b"0123456789")
        assert ask(connection, "/f", "HEAD") == (200, b"")
        assert ask(connection, "/f", Range="bytes=2-4") == (206, b"234")
        assert ask(connection, "/f", Range="bytes=7-") == (206, b"789")
        assert ask(connection, "/f", Range="bytes=7-99") == (206, b"789")
        assert ask(connection, "/f", Range="bytes=-2") == (206, b"89")
        assert ask(connection, "/f", Range="bytes=10-") == (416, b"")
        assert ask(connection, "/f", Range="bytes=2-", If_Range='"old"') == (200, b"0123456789")
        assert ask(connection, "/f", "PUT")[0] == 405


def test_nothing_outside_the_site(site, tmp_path, serve):
    (tmp_path / "outside").write_text("private")
    (site / "link").symlink_to(tmp_path)
    url = serve("--port=0")
    for path in ("/../outside", "/%2e%2e/outside", "/link/outside", f"/{tmp_path}/outside", "/"):
        with connect(url) as connection:
            assert ask(connection, path)[0] in (400, 404)


def test_client_that_leaves_early(site, serve):
    (site / "f").write_bytes(noise(1_000_000))
    url = serve("--port=0", "--limit-rate=1M")
    with connect(url) as connection:
        connection.request("GET", "/f")
        connection.getresponse().close()
    with connect(url) as connection:
        assert ask(connection, "/f", Range="bytes=0-99999") == (206, noise(1_000_000)[:100_000])


def test_bad_arguments(slipway, site, server):
    assert str(server.port) in slipway.fails("failed", "serve", site, "--port", server.port)
    slipway.fails("usage", "serve", site, "--port=70000")
    assert "absent" in slipway("serve", site / "absent", status=1).stderr
