"""What a server may not make the launcher do. Rules about other hosts are in test-address.c."""

import base64
import hashlib
import re
import shutil

import pytest
from support import server as faults
from support.server import Server
from support.studio import Studio
from support.trees import differences

BOTH = pytest.mark.formats("native", "version-txt")


@pytest.fixture
def installed(studio, player):
    studio.publish({"a": b"1"})
    player.run("update")
    yield
    assert player.tree() == {"a": b"1"}


def test_feed_signed_with_another_key(installed, slipway, site, tmp_path, server, player):
    shutil.rmtree(site)
    Studio(slipway, tmp_path / "other", site, server.url, "native").publish({"a": b"other"})
    player.fails("signature", "update")


def test_feed_changed_after_signing(installed, site, studio, player):
    studio.publish({"a": b"2"}, version="2.0")
    feed = site / "feed.json"
    feed.write_text(feed.read_text().replace('"2.0"', '"3.0"'))
    player.fails("signature", "update")


def test_feed_of_another_game(installed, site, studio, player):
    shutil.rmtree(site)
    studio.configure(Id="moonrise")
    studio.publish({"a": b"other"})
    studio.configure(Id="starfall")
    assert "moonrise" in player.fails("wrong-game", "update")


def test_replayed_feed_is_ignored(site, studio, player, home):
    studio.publish({"a": b"1"})
    old_feed = (site / "feed.json").read_bytes()
    studio.publish({"a": b"2"})
    player.run("update")
    (site / "feed.json").write_bytes(old_feed)
    player.run("update", status=None)
    assert player.tree() == {"a": b"2"}
    assert "older feed" in next(home.rglob("launcher.log")).read_text()


def test_unsigned_feed_where_a_key_is_set(installed, site, player):
    (site / "a").write_bytes(b"other")
    (site / "feed.json").write_text(f"a,{hashlib.md5(b'other').hexdigest()}\n")
    assert "not signed" in player.fails("signature", "update", "--allow-insecure")


def test_signed_feed_without_a_key(installed, studio, player):
    studio.configure(PublicKeys=None)
    player.fails("signature", "update")


@pytest.mark.parametrize("folder", ["indexes", "packs"])
def test_swapped_objects(installed, site, studio, player, folder):
    old = set((site / folder).iterdir())
    studio.publish({"a": b"2"})
    for path in set((site / folder).iterdir()) - old:
        shutil.copy(min(old), path)
    player.fails("corrupt", "update")


def test_feed_of_a_newer_format(installed, site, player):
    feed = site / "feed.json"
    feed.write_text(re.sub(r'("(?:format|slipway)": ?)1', r"\g<1>2", feed.read_text()))
    assert "update the launcher" in player.fails("too-new", "update").lower()


@pytest.mark.formats("server-info")
def test_network_feed_cannot_name_a_local_file(site, studio, player, server):
    studio.publish({"a": b"1"})
    manifest = site / studio.manifest
    manifest.write_text(manifest.read_text().replace(server.url, site.as_uri() + "/"))
    player.run("update", "--allow-insecure", status=1)
    assert not player.tree()


@BOTH
def test_redirect_cannot_lead_to_a_local_file(game, large, site, player, server):
    server.inject(faults.redirect(site.as_uri() + "/"), large)
    assert "not a web address" in player.fails("insecure", "update")


@pytest.mark.formats("version-txt")
def test_unsigned_feed_on_another_host_needs_permission(game, studio, player, server):
    """The test's server stands in as the proxy, so the name is never looked up."""
    studio.configure(Feed="http://cdn.invalid/version.txt")
    proxied = player.with_env(http_proxy=server.url)
    assert "AllowInsecure" in proxied.fails("insecure", "update")
    assert not server.log
    proxied.run("update", "--allow-insecure")
    assert not differences(player.tree(), game)


def test_signed_feed_needs_no_https(game, studio, player, server):
    studio.configure(Feed="http://cdn.invalid/feed.json")
    player.with_env(http_proxy=server.url).run("update")
    assert not differences(player.tree(), game)


@BOTH
def test_secrets_in_the_address_are_sent_but_never_shown(game, large, studio, player, server, home):
    studio.configure(Feed=studio.feed.replace("//", "//beta:s3%40cret@") + "?token=s3cret")
    server.inject(faults.corrupt(), large)
    result = player.with_env(G_MESSAGES_DEBUG="slipway").run("update", status=1)

    basic = "Basic " + base64.b64encode(b"beta:s3@cret").decode()
    assert all(r.headers["Authorization"] == basic for r in server.log)
    assert all(r.target.endswith("?token=s3cret") for r in server.log)
    files = [*home.rglob("*"), *player.dir.rglob("*")]
    stored = b"".join(path.read_bytes() for path in files if path.is_file())
    assert "cret" not in result.stdout + result.stderr and b"cret" not in stored


def test_credentials_do_not_follow_a_redirect(game, site, studio, player, server):
    studio.configure(Feed=studio.feed.replace("//", "//beta:secret@"))
    with Server(site) as other:
        server.inject(faults.redirect(other.url))
        player.run("update")
    assert other.log and not any(request.headers["Authorization"] for request in other.log)


@pytest.mark.parametrize(
    "start",
    ["http://u:se/cret@", "http://u:se@cret@", "http://u:se#cret@", "http:/u:secret@", "ftp://"],
)
def test_malformed_address_shows_no_secret(slipway, server, tmp_path, start):
    feed = f"{start}127.0.0.1:{server.port}/version.txt?token=se cret"
    assert "cret" not in slipway.fails("game-file", "check", "--feed", feed, "--dir", tmp_path)
