"""Servers that fail, caches that lie, and mirrors."""

import shutil
import threading

import pytest
from support import server as faults
from support.machine import run_or_skip
from support.server import Server
from support.trees import differences, noise

BOTH = pytest.mark.formats("native", "version-txt")


@BOTH
@pytest.mark.parametrize("code", [304, 429, 500, 503])
def test_passing_server_errors(game, large, studio, player, server, code):
    server.inject(faults.status(code), studio.manifest, times=1)
    server.inject(faults.status(code), large, times=2)
    player.run("update")
    assert not differences(player.tree(), game)


@BOTH
def test_retry_after_is_honoured(game, studio, player, server):
    server.inject(faults.status(429, Retry_After="1"), studio.manifest, times=1)
    player.run("update")
    first, second = server.requests(studio.manifest)
    assert second.time - first.time >= 1


def test_long_retry_after_ends_the_command(game, player, server):
    server.inject(faults.status(503, Retry_After="3600"))
    assert "busy" in player.fails("server", "update")
    assert len(server.log) == 1


@BOTH
def test_dead_server_is_given_up_and_the_game_stays(game, player, server):
    player.run("update")
    server.close()
    assert "127.0.0.1" in player.fails("network", "update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("version-txt")
def test_outage_does_not_try_every_file(studio, player, server):
    studio.publish({f"file-{n}": b"%d" % n for n in range(1500)})
    server.inject(faults.hang_up(), "file-*", method="GET")
    player.fails("network", "update")
    assert len({request.path for request in server.requests(method="GET")}) < 500


@BOTH
def test_server_that_comes_back(game, large, player, server):
    server.inject(faults.stall(100_000), large, times=1, method="GET")
    with player.start("update") as process:
        server.wait_for_bytes(100_000, large)
        server.close()
        server.start()
        complaint = process.communicate()[1]
    assert process.returncode == 0, complaint
    assert not differences(player.tree(), game)


@BOTH
def test_stale_copy_is_fetched_past_the_cache(game, large, player, server):
    server.inject(faults.stale(b"an earlier version"), large)
    player.run("update")
    assert not differences(player.tree(), game)


@BOTH
def test_cache_that_heeds_only_the_address(game, large, player, server):
    def corrupt_unless_new(reply):
        if "?" not in reply.request.target:
            faults.corrupt()(reply)

    server.inject(corrupt_unless_new, large)
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("version-txt")
def test_every_failed_file_is_named_and_the_rest_is_kept(game, player, server):
    server.inject(faults.corrupt(), "*small-1.bin")
    server.inject(faults.status(404), "*small-2.bin")
    output = player.run("update", status=1).stderr
    assert "data/small-1.bin" in output and "data/small-2.bin" in output
    assert len(server.requests("*small-1.bin", "GET")) == 5
    assert len(server.requests("*small-2.bin", "GET")) == 5
    assert not player.tree()

    server.heal()
    server.log.clear()
    player.run("update")
    assert server.sent("data/*") == 4000
    assert not differences(player.tree(), game)


@pytest.mark.parametrize("damage", ["flipped", "cut short"])
def test_damaged_pack_names_the_file(game, site, player, damage):
    pack = max((site / "packs").iterdir(), key=lambda path: path.stat().st_size)
    content = bytearray(pack.read_bytes())
    content[1_500_000] ^= 1
    pack.write_bytes(content if damage == "flipped" else content[:1_500_000])
    assert "data/large.bin" in player.fails("corrupt", "update")


def test_missing_index_patch_falls_back_to_the_index(studio, player, server):
    tree = {f"file-{n}": noise(100, n) for n in range(200)}
    studio.publish(tree)
    player.run("update")
    tree["file-0"] = b"changed"
    studio.publish(tree)
    server.log.clear()
    server.inject(faults.status(404), "indexes/*", times=5)
    player.run("update")
    assert player.tree() == tree
    assert len({request.path for request in server.requests("indexes/*")}) == 2


@pytest.mark.formats("version-txt")
def test_release_published_during_the_download(game, large, studio, player, server):
    published = threading.Event()
    server.inject(faults.stall(1000, until=published), large, times=1, method="GET")
    server.inject(faults.drop(2000), large, times=1, method="GET")
    with player.start("update") as process:
        server.wait_for_bytes(1000, large)
        game["data/large.bin"] = noise(3_000_000, "newer")
        studio.publish(game)
        published.set()
        complaint = process.communicate()[1]
    assert process.returncode == 0, complaint
    assert not differences(player.tree(), game)


@pytest.mark.formats("native", "version-txt", "filelist")
@pytest.mark.parametrize("skip", [0, 1], ids=["feed", "files"])
def test_captive_portal(game, studio, player, server, skip):
    player.run("update")
    studio.publish(game | {"data/new.bin": noise(5000, "new")})
    server.inject(faults.web_page(), skip=skip, method="GET")
    assert "web page" in player.fails("web-page", "update")
    assert not differences(player.tree(), game)


@BOTH
@pytest.mark.parametrize("seed", range(3))
def test_random_faults(game, player, server, seed):
    server.inject(faults.random_faults(seed, chance=0.4))
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("native", "version-txt", "filelist")
def test_mirror_stands_in_for_a_dead_server(game, player, server, mirror):
    server.close()
    player.run("update")
    assert not differences(player.tree(), game)


@BOTH
@pytest.mark.parametrize(
    "fault",
    [faults.corrupt(), faults.status(404), faults.status(503), faults.hang_up()],
    ids=["corrupt", "missing", "busy", "silent"],
)
def test_mirror_supplies_what_the_server_cannot(game, large, player, server, mirror, fault):
    server.inject(fault, large)
    player.run("update")
    assert not differences(player.tree(), game)
    assert mirror.sent(large) > 0


def test_mirror_is_left_alone_while_all_is_well(game, player, mirror):
    player.run("update")
    assert not mirror.log


def test_mirror_with_a_newer_feed_wins_over_a_replay(game, site, studio, player, server, mirror):
    old_feed = (site / "feed.json").read_bytes()
    studio.publish({"a": b"2"})
    player.run("update")
    studio.publish({"a": b"3"})
    server.inject(faults.status(200, old_feed), "feed.json")
    player.run("update")
    assert player.tree() == {"a": b"3"}


@BOTH
def test_redirects_are_followed(game, site, player, server):
    with Server(site) as other:
        server.inject(faults.redirect(other.url))
        player.run("update")
    assert not differences(player.tree(), game)


@BOTH
def test_files_are_found_beside_a_feed_that_moved(game, site, studio, tmp_path, player, server):
    with Server(shutil.move(site, tmp_path / "moved")) as other:
        server.inject(faults.redirect(other.url, 301), studio.manifest)
        player.run("update")
    assert not differences(player.tree(), game)


def test_redirect_loop(game, player, server):
    server.inject(faults.redirect(server.url))
    assert "circle" in player.fails("server", "update")


@pytest.mark.formats("filelist")
@pytest.mark.parametrize("code", [400, 403, 404, 405, 500])
def test_server_that_refuses_head(game, studio, player, server, code):
    server.inject(faults.status(code), method="HEAD")
    player.run("update")
    game["data/small-0.bin"] = b"changed"
    studio.publish(game)
    player.run("update")
    assert not differences(player.tree(), game)
    assert player.json("check")["files"] == 0


@pytest.mark.formats("native", "version-txt", "filelist", "version-config")
@pytest.mark.parametrize("place", ["local", "web"])
def test_feed_given_as_a_folder(game, site, player, server, place):
    player.run("update", "--feed", site if place == "local" else server.url)
    assert not differences(player.tree(), game)


@pytest.mark.formats("version-txt")
def test_folder_without_a_feed(player, server):
    assert "no feed" in player.fails("not-found", "update", "--feed", server.url)


@pytest.mark.formats("version-txt")
def test_kept_connection_that_closes_at_once_beside_idle_ones(studio, player, server):
    """The client is held after each request, so the hang-up is there at its first read."""
    run_or_skip("strace", "true")
    tree = {f"file-{n}": noise(100, n) for n in range(20)}
    studio.publish(tree)
    server.inject(faults.status(503), "file-0", times=3, method="GET")  # until the others are idle
    server.inject(faults.hang_up(), "file-0", skip=3, times=1, method="GET")
    held = player.under("strace", "-o", "/dev/null", "--inject=sendto:delay_exit=20000")
    held.with_env(ASAN_OPTIONS="detect_leaks=0").run("update")
    assert not differences(player.tree(), tree)


@pytest.mark.formats("filelist")
def test_etag_that_turns_weak_is_no_change(game, player, server):
    player.run("update")
    server.inject(lambda reply: reply.headers.update(ETag="W/" + reply.headers["ETag"]))
    assert player.json("check")["files"] == 0


@pytest.mark.formats("filelist")
def test_file_without_a_digest_never_comes_from_another_host(
    studio, site, tmp_path, player, server
):
    studio.publish({"a": b"1"})
    with Server(shutil.copytree(site, tmp_path / "behind")) as behind:
        studio.configure(Mirrors=behind.url + studio.manifest)
        studio.publish({"a": b"2"})
        server.inject(faults.status(503), "a", times=1, method="GET")
        player.run("update")
    assert player.tree() == {"a": b"2"}


def test_mirror_keeps_its_retries_while_the_server_is_closed(game, large, player, server, mirror):
    server.inject(faults.status(503, Retry_After="3600"))
    mirror.inject(faults.status(500), large, times=1)
    player.run("update")
    assert not differences(player.tree(), game)
    assert len(server.log) == 1


@pytest.mark.formats("version-txt")
def test_folder_on_a_host_that_sends_a_page_for_what_it_lacks(game, site, player, server):
    server.inject(lambda reply: faults.web_page()(reply) if reply.status == 404 else None)
    player.run("update", "--feed", server.url)
    assert not differences(player.tree(), game)

    (site / "version.txt").rename(site / "ServerInfo.xml").write_bytes(b"")
    player.fails("feed-invalid", "check", "--feed", server.url)
    (site / "ServerInfo.xml").unlink()
    player.fails("web-page", "check", "--feed", server.url)
