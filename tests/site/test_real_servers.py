"""nginx with TLS and HTTP/2, and a real proxy."""

import contextlib
import socket
import subprocess

import pytest
from support import server as faults
from support.machine import PATIENCE, reserve_port, wait_until
from support.nginx import Authority, Nginx, find_program
from support.trees import differences, noise

BOTH = pytest.mark.formats("native", "version-txt")
MANY = {f"many/{n}": noise(300, n) for n in range(400)}


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "authority")


@pytest.fixture
def trusting(player, authority):
    return player.with_env(SSL_CERT_FILE=str(authority.certificate))


@pytest.fixture
def host(site, studio, tmp_path, authority):
    """Moves the game's feed to an nginx."""
    with contextlib.ExitStack() as stack:

        def start(identity=None, **options):
            nginx = Nginx(site, tmp_path / "nginx", identity or authority.issue(), **options)
            studio.configure(Feed=nginx.url + studio.manifest)
            return stack.enter_context(nginx)

        yield start


@pytest.mark.formats("native", "version-txt", "filelist")
@pytest.mark.parametrize("http2", [False, True], ids=["http1", "http2"])
def test_install_over_tls_with_few_descriptors(studio, trusting, host, http2):
    tree = MANY | {f"large/{n}": noise(1_200_000, -n) for n in range(20)} | {"empty": b""}
    studio.publish(tree)
    nginx = host(http2=http2)
    trusting.under("prlimit", "--nofile=64").run("update")
    assert not differences(trusting.tree(), tree)
    assert len({access.connection for access in nginx.log}) <= 16


@pytest.mark.formats("version-txt")
def test_small_files_share_one_connection(studio, trusting, host):
    studio.publish(MANY)
    nginx = host()
    trusting.run("update")
    assert {(access.protocol, access.connection) for access in nginx.log} == {("HTTP/2.0", 1)}


@pytest.mark.formats("version-txt")
def test_large_file_leaves_http2_without_waste(game, trusting, host):
    nginx = host()
    trusting.run("update")
    assert not differences(trusting.tree(), game)
    parts = [a for a in nginx.log if a.path == "data/large.bin" and a.method == "GET"]
    assert parts[-1].protocol == "HTTP/1.1"
    assert sum(part.sent for part in parts) == 3_500_000


@BOTH
@pytest.mark.parametrize("requests", [1, 50])
def test_goaway(studio, trusting, host, requests):
    tree = dict(list(MANY.items())[: requests * 8]) | {"large": noise(5_000_000)}
    studio.publish(tree)
    host(directives=f"keepalive_requests {requests};")
    trusting.run("update")
    assert not differences(trusting.tree(), tree)


def test_http2_connection_cut_in_a_body(game, trusting, host):
    nginx = host(directives="location /packs/ { limit_rate 2m; }")
    with trusting.with_env(SLIPWAY_STALL_SECONDS="600").start("update") as process:
        wait_until(trusting.staged_bytes)
        nginx.restart()
        process.wait(PATIENCE)
    assert process.returncode == 0
    assert not differences(trusting.tree(), game)


@pytest.mark.formats("version-txt")
def test_http2_server_that_falls_silent(game, server, trusting, host):
    server.inject(lambda reply: reply.released.wait(3), "data/*", times=2, method="GET")
    host(directives=f"location / {{ proxy_pass {server.url}; }}")
    trusting.with_env(SLIPWAY_STALL_SECONDS="1").run("update")
    assert not differences(trusting.tree(), game)


@BOTH
def test_compression_by_the_server(studio, trusting, host):
    tree = {"text": b"many words " * 200_000, "short": b"few words " * 10}
    studio.publish(tree)
    host(directives="gzip on; gzip_types *; gzip_min_length 1;")
    trusting.run("update")
    assert not differences(trusting.tree(), tree)


@BOTH
def test_certificate_of_an_unknown_authority(game, player, host):
    nginx = host()
    assert "not trusted" in player.fails("tls", "update")
    assert not nginx.log


def test_certificate_of_another_server(game, trusting, authority, host):
    host(authority.issue("DNS:other.invalid"))
    assert "another server" in trusting.fails("tls", "update")


def test_certificate_out_of_date_points_at_the_clock(game, trusting, authority, host):
    host(authority.issue(expired=True))
    assert "clock" in trusting.fails("tls", "update")


@pytest.mark.formats("version-txt")
@pytest.mark.parametrize("trusted", [True, False])
def test_certificate_that_changes_is_checked_in_full(
    game, large, tmp_path, server, trusting, authority, host, trusted
):
    server.inject(faults.stall(), "data/*", times=len(game), method="GET")
    nginx = host(http2=False, directives=f"location / {{ proxy_pass {server.url}; }}")
    issuer = authority if trusted else Authority(tmp_path / "stranger")
    with trusting.start("update") as process:
        wait_until(lambda: len(server.requests("data/*", "GET")) == len(game))
        nginx.restart(issuer.issue())
        complaint = process.communicate()[1]
    assert trusting.tree() == (game if trusted else {})
    assert trusted or "not trusted" in complaint


@BOTH
def test_downgrade_is_for_signed_content_only(game, studio, server, trusting, host):
    host(directives=f"location ~ /(data|packs)/ {{ return 302 {server.url[:-1]}$uri; }}")
    if studio.native:
        trusting.run("update")
        assert not differences(trusting.tree(), game)
    else:
        assert "HTTPS to HTTP" in trusting.fails("insecure", "update")
        assert not server.log


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def proxy(tmp_path):
    """The URL of a tinyproxy that wants a password, and its log."""
    reservation = reserve_port()
    port = reservation.getsockname()[1]
    config, log = tmp_path / "proxy.conf", tmp_path / "proxy.log"
    config.write_text(f'Listen 127.0.0.1\nPort {port}\nLogFile "{log}"\nBasicAuth me word\n')
    with reservation, subprocess.Popen([find_program("tinyproxy"), "-d", "-c", config]) as process:
        try:
            wait_until(lambda: is_listening(port))
            yield f"http://me:word@127.0.0.1:{port}", log
        finally:
            process.kill()


@BOTH
def test_system_proxy(game, player, server, proxy):
    url, log = proxy
    player.with_env(http_proxy=url).run("update")
    assert not differences(player.tree(), game)
    assert all("tinyproxy" in request.headers["Via"] for request in server.log)


@BOTH
def test_system_proxy_tunnels_tls(game, trusting, host, proxy):
    url, log = proxy
    nginx = host()
    trusting.with_env(https_proxy=url).run("update")
    assert not differences(trusting.tree(), game)
    assert f"CONNECT 127.0.0.1:{nginx.port}" in log.read_text()
