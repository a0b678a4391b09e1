"""Ranges, resuming, and replies that are not what was asked for."""

import gzip
import signal
from collections import Counter

import pytest
from support import server as faults
from support.machine import wait_until
from support.trees import differences, noise

BOTH = pytest.mark.formats("native", "version-txt")
ALL_KINDS = pytest.mark.formats("native", "version-txt", "filelist")


def interrupt(player, server, pattern, after):
    """Stops an update whose download hangs after that many bytes, once it has stored most."""
    server.inject(faults.drop(after), pattern, times=1, method="GET")
    server.inject(faults.stall(0), pattern, skip=1, method="GET")
    with player.start("update") as process:
        wait_until(lambda: any(r.headers["Range"] for r in server.requests(pattern)[1:]))
        process.send_signal(signal.SIGINT)
    server.heal()
    server.log.clear()


def test_nothing_changed_takes_one_request(game, player, server):
    player.run("update")
    server.log.clear()
    player.run("update")
    assert [request.path for request in server.log] == ["feed.json"]


def test_connection_is_kept_from_feed_to_first_frames(game, player, server):
    player.run("update")
    assert len({request.connection for request in server.log[:3]}) == 1


def test_server_without_ranges_sends_each_pack_once(studio, player, server):
    tree = {f"file-{n}": noise(3_000_000, n) for n in range(4)}
    studio.publish(tree)
    server.inject(faults.ignore_range())
    player.run("update")
    assert not differences(player.tree(), tree)
    paths = [request.path for request in server.requests("packs/*")]
    assert len(paths) == len(set(paths))


def test_repair_on_server_without_ranges(game, player, server):
    player.run("update")
    (player.dir / "data/small-3.bin").unlink()
    server.inject(faults.ignore_range())
    player.run("repair")
    assert not differences(player.tree(), game)


@ALL_KINDS
@pytest.mark.parametrize(
    "fault",
    [faults.ignore_range(), faults.other_range(-1000), faults.other_range(1000)],
    ids=["ignored", "earlier", "later"],
)
def test_resume_answered_with_another_range(game, large, player, server, fault):
    server.inject(faults.drop(700_000), large, times=1, method="GET")
    server.inject(fault, large)
    player.run("update")
    assert not differences(player.tree(), game)


@BOTH
def test_ranges_that_end_early(game, large, player, server):
    server.inject(faults.drop(1000), large, times=1)
    server.inject(faults.short_range(300_000), large)
    player.run("update")
    assert not differences(player.tree(), game)


@ALL_KINDS
def test_drops_that_make_progress_cost_no_retry_and_no_bytes(game, large, player, server):
    rule = server.inject(faults.drop(200_000), large, method="GET")
    player.run("update")
    assert not differences(player.tree(), game)
    assert rule.hits > 15
    assert server.sent(large) < 3_520_000


@BOTH
def test_drops_without_progress_use_up_the_retries(game, large, player, server):
    server.inject(faults.drop(0), large)
    player.fails("network", "update")
    assert set(
        Counter(request.headers["Range"] for request in server.requests(large, "GET")).values()
    ) == {5}


@ALL_KINDS
def test_stall_is_resumed_where_it_stopped(game, large, player, server):
    server.inject(faults.stall(600_000), large, times=1, method="GET")
    player.with_env(SLIPWAY_STALL_SECONDS="4").run("update")
    assert not differences(player.tree(), game)
    assert server.sent(large) < 3_520_000


@BOTH
def test_trickle_is_given_up(game, large, player, server):
    server.inject(faults.trickle(), large, times=1)
    player.with_env(SLIPWAY_STALL_SECONDS="1").run("update")
    assert not differences(player.tree(), game)


def test_slow_limit_is_not_a_stall(studio, player, server):
    studio.publish({"a": noise(4000)})
    player.with_env(SLIPWAY_STALL_SECONDS="3").run("update", "--limit-rate", "1k")
    assert len(server.requests("packs/*")) == 1


@pytest.mark.formats("version-txt", "filelist")
def test_next_run_resumes_inside_a_file(game, large, player, server):
    interrupt(player, server, large, 2_000_000)
    player.run("update")
    assert not differences(player.tree(), game)
    assert server.sent(large) == 1_500_000


@pytest.mark.formats("version-txt", "filelist")
def test_partial_of_another_version_is_not_appended_to(game, large, studio, player, server):
    interrupt(player, server, large, 2_000_000)
    game["data/large.bin"] = noise(3_500_000, "newer")
    studio.publish(game)
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("filelist")
@pytest.mark.parametrize("heeds_if_range", [True, False])
def test_file_that_changes_between_attempts_starts_again(
    game, large, site, player, server, heeds_if_range
):
    newer = noise(3_500_000, "newer")

    def replace_file(reply):
        reply.set_body(reply.read())
        (site / "data/large.bin").write_bytes(newer)

    def send_range_anyway(reply):
        if reply.request.headers["If-Range"]:
            reply.set_range(1_000_000, len(newer))

    if not heeds_if_range:
        server.inject(send_range_anyway, large)
    server.inject(replace_file, large, times=1, method="GET")
    server.inject(faults.drop(1_000_000), large, times=1, method="GET")
    player.run("update")
    assert player.tree()["data/large.bin"] == newer


@pytest.mark.formats("version-txt")
def test_finished_partial_that_gets_416(game, large, player, server):
    server.inject(faults.endless(), large, times=1, method="GET")
    server.inject(faults.drop(3_500_000), large, times=1, method="GET")
    player.run("update")
    assert not differences(player.tree(), game)
    assert [request.status for request in server.requests(large, "GET")] == [200, 416]


@ALL_KINDS
def test_gzip_that_was_not_asked_for(game, player, server):
    server.inject(faults.compress())
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("version-txt")
@pytest.mark.parametrize("name", ["save.gz", "bundle.data"])
def test_compressed_file_labelled_as_gzip(studio, player, server, name):
    tree = {name: gzip.compress(noise(400_000) + bytes(100_000))}
    studio.publish(tree)
    server.inject(faults.header("Content-Encoding", "gzip"), name)
    player.run("update")
    assert not differences(player.tree(), tree)


@pytest.mark.formats("version-txt")
def test_gz_file_that_is_compressed_again(studio, player, server):
    tree = {"save.gz": gzip.compress(b"content")}
    studio.publish(tree)
    server.inject(faults.compress())
    player.run("update")
    assert player.tree() == tree


@ALL_KINDS
def test_chunked_replies(game, player, server):
    server.inject(faults.unsized())
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("version-txt")
def test_chunked_manifest_cut_at_a_line_is_not_a_smaller_release(game, site, player, server):
    player.run("update")
    first_line = (site / "version.txt").read_bytes().index(b"\n") + 1
    server.inject(faults.unsized(), "version.txt")
    server.inject(faults.drop(first_line), "version.txt", times=2)
    player.run("update")
    assert not differences(player.tree(), game)


def test_reply_that_never_ends_stops_at_the_stated_size(game, player, server):
    server.inject(faults.endless(), "*s/*")
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("version-txt", "filelist")
def test_endless_file_of_no_stated_size_is_refused(game, large, player, server):
    server.inject(faults.endless(), large, method="GET")
    player.run("update", status=1)
    assert max(request.sent for request in server.log) < 50_000_000


@BOTH
def test_endless_feed_is_refused(game, studio, player, server):
    server.inject(faults.endless(), studio.manifest)
    assert "larger than" in player.fails("too-large", "update")


def test_reply_that_decompresses_past_its_size(game, player, server):
    bomb = gzip.compress(bytes(50_000_000), 1)
    server.inject(faults.status(200, bomb, Content_Encoding="gzip"), "indexes/*")
    player.fails("corrupt", "update")
    server.inject(faults.status(200, bomb, Content_Encoding="gzip"), "feed.json")
    player.fails("too-large", "update")


@pytest.mark.formats("native", "version-txt", "abmd5", "filelist", "server-info")
def test_odd_names(studio, player):
    names = ["a b", "c+d", "e#f", "g%20h", "100%", "i?j", "[k]", "星落/界面.ab", "l&m=n;o"]
    tree = {name: name.encode() for name in names}
    studio.publish(tree)
    player.run("update")
    assert player.tree() == tree


@pytest.mark.formats("filelist")
def test_416_does_not_end_a_file_without_a_digest(game, large, player, server):
    server.inject(faults.drop(1_000_000), large, times=1, method="GET")
    server.inject(faults.status(416), large, skip=1, times=1, method="GET")
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("filelist")
def test_damaged_gzip_does_not_leave_a_file_compressed(game, large, player, server):
    server.inject(faults.compress())
    server.inject(faults.corrupt(), large, times=1, method="GET")
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("filelist")
def test_head_that_says_every_file_is_empty(game, player, server):
    server.inject(lambda reply: reply.set_body(b""), method="HEAD")
    server.inject(faults.unsized(), method="GET")
    player.run("update")
    assert not differences(player.tree(), game)


@pytest.mark.formats("version-txt")
def test_gzip_labels_of_a_bucket(game, large, player, server):
    server.inject(faults.compress(), large)
    server.inject(faults.header("Content-Encoding", "gzip,aws-chunked"), large)
    server.inject(faults.header("Content-Encoding", "gzip"), "*empty.bin")
    player.run("update")
    assert not differences(player.tree(), game)


@BOTH
def test_part_that_does_not_say_which(game, large, player, server):
    server.inject(faults.header("Content-Range", None))
    server.inject(faults.drop(100_000), large, times=1, method="GET")
    player.run("update")
    assert not differences(player.tree(), game)
