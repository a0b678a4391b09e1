"""Installing from each plain format: the whole cycle, and what they share with a native site."""

import os
import re

from pathlib import Path

import pytest
from support import server as faults
from support.machine import run_or_skip
from support.plain import EVERY_FORMAT, WITH_DIGESTS, host, md5
from support.trees import Program, differences, noise, read_tree, script, write_tree

OLD = {
    "ui.ab": noise(3000, 1),
    "lua/main.lua": b"print(1)",
    "lua/星 #1+%.lua": b"odd",
    "empty": b"",
    "gone.ab": noise(100, 2),
    "turns": b"a file",
}
NEW = {
    **{path: content for path, content in OLD.items() if path not in ("gone.ab", "turns")},
    "lua/main.lua": b"print(2)",
    "turns/folder": b"now a folder",
}


def downloads(server, studio):
    return [r for r in server.requests(method="GET") if r.path != studio.manifest]


def saved_manifest(player):
    return (player.dir / Path(player.studio.manifest).name).read_bytes()


@EVERY_FORMAT
def test_install_update_damage_repair(studio, player, server):
    studio.publish(OLD)
    offer = player.json("check")
    assert (offer["files"], offer["download_bytes"]) == (len(OLD), sum(map(len, OLD.values())))
    assert not downloads(server, studio)
    player.run("update")
    assert not differences(player.tree(), OLD)

    studio.publish(NEW)
    server.log.clear()
    assert player.json("update")["files"] >= 2
    assert not differences(player.tree(), NEW) and not player.set_aside()
    assert saved_manifest(player) == (studio.site / studio.manifest).read_bytes()
    assert len(downloads(server, studio)) == 2
    assert player.json("check")["files"] == 0

    (player.dir / "lua/main.lua").unlink()
    times = (player.dir / "ui.ab").stat()
    (player.dir / "ui.ab").write_bytes(noise(3000, "rot"))
    os.utime(player.dir / "ui.ab", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert player.json("verify", status=3)["files"] == 2
    assert player.json("repair")["files"] == 2
    assert not differences(player.tree(), NEW)
    player.run("verify")


@EVERY_FORMAT
def test_a_local_folder_is_a_server(studio, player, server):
    studio.configure(Feed=studio.site)
    studio.publish(OLD)
    player.run("update")
    assert not differences(player.tree(), OLD) and not server.log


@pytest.mark.formats("version-txt", "abmd5", "filelist")
def test_the_format_is_told_by_content(studio, slipway, server, tmp_path):
    manifest = host(studio, {"a.ab": b"1"})
    (studio.site / "list.bin").write_bytes(manifest)
    slipway("update", "--feed", server.url + "list.bin", "--dir", tmp_path / "game")
    assert (tmp_path / "game/a.ab").read_bytes() == b"1"
    assert (tmp_path / "game/list.bin").read_bytes() == manifest


@WITH_DIGESTS
def test_content_decides_and_a_renamed_file_is_reused(studio, player, server):
    host(studio, {"a": noise(5000), "b": b"1"})
    player.run("update")
    host(studio, {"moved/a": noise(5000), "b": b"2"})
    server.log.clear()
    player.run("update")
    assert not differences(player.tree(), {"moved/a": noise(5000), "b": b"2"})
    assert [request.sent for request in downloads(server, studio)] == [1]


@EVERY_FORMAT
def test_a_download_resumes_inside_a_file(studio, player, server):
    big = noise(6_000_000)
    host(studio, {"big.ab": big})
    name = "*big.ab" if (studio.site / "big.ab").exists() else f"*{md5(big)}"
    server.inject(faults.drop(4_000_000), name, times=1, method="GET")
    player.run("update")
    assert not differences(player.tree(), {"big.ab": big})
    assert server.sent(name) < 7_000_000
    if studio.format == "filelist":
        assert "If-Range" in server.requests(name, "GET")[-1].headers


@pytest.mark.formats("version-txt")
def test_four_retries_then_every_failed_file_is_named(studio, player, server):
    host(studio, {"a": b"1", "b": b"1b", "c": b"1c"})
    player.run("update")
    before = player.tree(), saved_manifest(player)

    host(studio, {"a": b"2", "b": b"2b", "c": b"2c"})
    server.inject(faults.corrupt(), "[bc]")
    server.log.clear()
    message = player.fails("corrupt", "update")
    assert {"b", "c"} <= set(message.translate(str.maketrans("“”,.:", "     ")).split())
    assert (player.tree(), saved_manifest(player)) == before

    tries = server.requests("b", "GET")
    assert len(tries) == 5
    assert all("no-cache" in request.headers["Cache-Control"] for request in tries[1:])

    server.heal()
    server.log.clear()
    player.run("update")
    assert sorted(request.path for request in downloads(server, studio)) == ["b", "c"]


@EVERY_FORMAT
def test_programs_are_made_executable(studio, player):
    studio.configure(Exec="./game.exe --fast")
    programs = {"game.exe": b"MZ", "lib/helper": b"\x7fELF\x02", "run": b"#!/bin/sh\n"}
    host(studio, {**programs, "data": b"ELF"})
    player.run("update")
    expected = {path: Program(content) for path, content in programs.items()}
    assert player.tree() == {**expected, "data": b"ELF"}


@EVERY_FORMAT
def test_a_folder_that_the_game_filled_is_adopted(studio, player, server):
    files = {"ui.ab": noise(3000), "lua/a.lua": b"1"}
    manifest = host(studio, files)
    write_tree(player.dir, {**files, Path(studio.manifest).name: manifest})
    assert player.json("update")["download_bytes"] == 0
    assert not downloads(server, studio) and not player.set_aside()
    player.run("verify")


@EVERY_FORMAT
def test_a_file_that_the_game_updated_is_adopted(studio, player, server):
    host(studio, {"a.ab": b"old"})
    player.run("update")
    manifest = host(studio, {"a.ab": b"newer"})
    write_tree(player.dir, {"a.ab": b"newer", Path(studio.manifest).name: manifest})
    server.log.clear()
    player.run("update")
    assert player.tree() == {"a.ab": b"newer"}
    assert not downloads(server, studio) and not player.set_aside()


@pytest.mark.formats("version-txt")
def test_a_tagged_file_is_fetched_when_its_tag_changes(studio, player, server):
    write_tree(studio.site, {"a": b"a1", "b": b"b1", "version.txt": b"a,1.0.6\nb,1.0.6\n"})
    player.run("update")
    write_tree(studio.site, {"a": b"a2", "b": b"b2", "version.txt": b"a,1.0.7\nb,1.0.6\n"})
    server.inject(faults.stale(b"a1"), "a")
    player.run("update")
    assert player.tree() == {"a": b"a2", "b": b"b1"}

    (player.dir / "a").write_bytes(b"xx")
    assert player.json("repair")["files"] == 1
    assert player.tree() == {"a": b"a2", "b": b"b1"}


@pytest.mark.formats("filelist")
@pytest.mark.parametrize("absent", ["ETag", "Last-Modified"])
def test_filelist_follows_the_servers_validators(studio, player, server, absent):
    server.inject(faults.header(absent, None))
    studio.publish({"a.ab": b"1", "b.ab": b"1"})
    player.run("update")
    studio.publish({"a.ab": b"2", "b.ab": b"1"})
    server.log.clear()
    player.run("update")
    assert player.tree() == {"a.ab": b"2", "b.ab": b"1"}
    assert [request.path for request in downloads(server, studio)] == ["a.ab"]


@EVERY_FORMAT
def test_the_usual_set_up(studio, slipway, home, tmp_path):
    """Assets from the feed, the program beside the launcher, and saves in the same folder."""
    program = script(f'cat "$SLIPWAY_CONTENT_DIR/lua/main.lua" > {tmp_path}/seen')
    shipped = write_tree(tmp_path / "app", {"game": program})
    studio.configure(Exec=shipped / "game", InstallDir="$XDG_CONFIG_HOME/unity3d/Studio/Game")
    saves = {"saves/slot1": b"level 9", "prefs": b"loud", "lua/mod.lua": b"mine"}
    folder = write_tree(home / ".config/unity3d/Studio/Game", saves)

    for build in (OLD, NEW):
        studio.publish(build)
        slipway("update", "--game", studio.game)
        slipway("launch", "--game", studio.game)
        assert (tmp_path / "seen").read_bytes() == build["lua/main.lua"]

    slipway("repair", "--game", studio.game)
    slipway("uninstall", "--game", studio.game)
    assert read_tree(folder) == saves


@pytest.fixture
def patched(studio, player, tmp_path):
    """A player of game version 1.0, who has two patches and a save."""
    shipped = write_tree(tmp_path / "app", {"game": script("true")})
    studio.configure(Exec=shipped / "game")
    write_tree(player.dir, {"save": b"mine"})
    studio.publish({"hotfix.dll": b"fix", "ui.ab": b"ui"})
    player.run("update")
    return player


@pytest.mark.formats("server-info")
def test_a_patch_that_left_the_set_is_removed(studio, patched):
    studio.publish({"ui.ab": b"ui"})
    patched.run("update")
    assert patched.tree() == {"ui.ab": b"ui", "save": b"mine"}


@pytest.mark.formats("server-info")
def test_a_game_version_with_no_entry_has_no_patches(studio, patched):
    studio.configure(GameVersion="2.0")
    patched.run("update")
    assert patched.tree() == {"save": b"mine"}


@pytest.mark.formats("server-info")
def test_old_patches_go_offline_before_a_newer_game_starts(studio, patched, server):
    server.close()
    studio.configure(GameVersion="2.0")
    patched.fails("unknown-asset", "resolve", "hotfix.dll")
    patched.run("launch")
    assert patched.tree() == {"save": b"mine"}


@pytest.mark.formats("server-info", "version-config")
def test_each_platform_gets_its_own_content(studio, player, server):
    studio.configure(Feed=studio.site)
    studio.publish({"ui.ab": b"android"}, "--platform", "Android", version="1")
    studio.publish({"ui.ab": b"linux"}, version="1")
    for platform in ("Linux", "Android"):
        studio.configure(Platform=platform)
        player.run("update")
        assert (player.dir / "ui.ab").read_bytes() == platform.lower().encode()


@pytest.mark.formats("server-info")
def test_a_wrong_size_is_never_held_against_a_file(studio, player):
    host(studio, {"a": noise(50_000), "b": b"1"})
    player.run("update")
    assert not differences(player.tree(), {"a": noise(50_000), "b": b"1"})


@pytest.mark.formats("version-txt")
def test_the_manifest_is_saved_last(studio, player, tmp_path):
    trace = tmp_path / "trace"
    run_or_skip("strace", "true")
    host(studio, {"a.ab": b"1", "z/z.ab": b"2", "zz.ab": b"3"})
    traced = player.under("strace", "-f", "-o", trace, "-e", "trace=/^rename")
    traced.with_env(ASAN_OPTIONS="detect_leaks=0").run("update")
    moved_in = re.findall(r'rename.*, "([^"]*\.(?:ab|txt))"', trace.read_text())
    assert len(moved_in) == 4 and moved_in[-1] == "version.txt"


@pytest.mark.formats("filelist")
def test_a_short_reply_is_not_taken_for_a_file_without_a_digest(studio, player, server):
    host(studio, {"a.ab": noise(9000)})
    server.inject(faults.drop(100), "a.ab", times=1, method="GET")
    player.run("update")
    assert not differences(player.tree(), {"a.ab": noise(9000)})


@pytest.mark.formats("server-info")
def test_the_notes_are_those_since_the_installed_set(studio, player, tmp_path):
    for number in (1, 2, 3):
        (tmp_path / "notes").write_text(f"Note {number} & more")
        studio.publish({"a": b"%d" % number}, "--notes", tmp_path / "notes")
        if number == 1:
            player.run("update")
    notes = [note["text"] for note in player.json("check")["notes"]]
    assert notes == ["Note 3 & more", "Note 2 & more"]


@WITH_DIGESTS
@pytest.mark.parametrize("installed", [False, True])
def test_the_games_own_earlier_update_is_not_set_aside(studio, player, installed):
    if installed:
        host(studio, {"a.ab": b"a1", "b.ab": b"b1"})
        player.run("update")
    manifest = host(studio, {"a.ab": b"a22", "b.ab": b"b22"})
    saved = Path(studio.manifest).name
    write_tree(player.dir, {"a.ab": b"a22", "b.ab": b"a mod", saved: manifest})
    latest = {"a.ab": b"a333", "b.ab": b"b333"}
    host(studio, latest)
    player.run("update")
    assert (player.tree(), player.set_aside()) == (latest, [("b.ab", b"a mod")])
