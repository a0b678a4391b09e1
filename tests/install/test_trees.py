"""The folder comes to match the release exactly, and what is the player's stays theirs."""

import os
import shutil

import pytest

from support.trees import FOLDER, Link, Program, differences, noise, read_tree, script, write_tree

both = pytest.mark.formats("native", "version-txt")
LONG = noise(200_000)

CHANGES = {
    "shrinks": ({"a": LONG}, {"a": LONG[:70_000]}),
    "grows": ({"a": LONG[:70_000]}, {"a": LONG}),
    "empties": ({"a": b"full", "b": b""}, {"a": b"", "b": b"full"}),
    "file-to-folder": ({"a": b"1"}, {"a/b/c": b"1"}),
    "swap": ({"a": LONG, "b": b"2"}, {"a": b"2", "b": LONG}),
    "rotation": ({"a": b"1", "b": b"2", "c": b"3"}, {"a": b"2", "b": b"3", "c": b"1"}),
    "case": ({"Data/Map": b"1"}, {"data/map": b"1"}),
    "duplicates": ({"a": LONG}, {"b": LONG, "c/d": LONG}),
    "odd-names": ({"a": b"1"}, {"a b+#%3F?[1]/星落 é.txt": b"1", "-rf": b"2", "n" * 255: b"3"}),
    "deep": ({"a": b"1"}, {"d/" * 200 + "a": b"1"}),
}
NATIVE_CHANGES = {
    "mode": ({"a": b"1"}, {"a": Program(b"1")}),
    "link-target": ({"a": b"1", "l": Link("a")}, {"a": b"1", "l": Link("./a")}),
    "file-to-link": ({"a": b"1", "l": b"2"}, {"a": b"1", "l": Link("a")}),
    "folder-to-link": ({"a/f": b"1", "l/f": b"2"}, {"a/f": b"1", "l": Link("a")}),
    "folder-empties": ({"a/f": b"1", "b": b""}, {"a": FOLDER, "b": b""}),
    "file-to-empty-folder": ({"a": b"1", "b": b""}, {"a": FOLDER, "b": b""}),
}


def there_and_back(studio, player, old, new):
    for tree in (old, new, old):
        studio.publish(tree)
        player.run("update")
        assert (differences(player.tree(), tree), player.set_aside()) == ([], [])
        player.run("verify")


@both
@pytest.mark.parametrize("change", CHANGES)
def test_change(studio, player, change):
    there_and_back(studio, player, *CHANGES[change])


@pytest.mark.parametrize("change", NATIVE_CHANGES)
def test_change_of_type(studio, player, change):
    there_and_back(studio, player, *NATIVE_CHANGES[change])


@both
def test_rename_downloads_nothing(studio, player):
    studio.publish({"old/name": LONG})
    player.run("update")
    studio.publish({"new/name": LONG})
    assert player.json("update")["download_bytes"] == 0
    assert player.tree() == {"new/name": LONG}


@both
def test_repair_restores_content_and_modes(studio, player):
    tree = {"run": script("true"), "flipped": LONG, "cut": noise(999), "dir/gone": b"x", "ok": b"1"}
    studio.publish(tree)
    player.run("update")
    flipped = player.dir / "flipped"
    times = flipped.stat()
    flipped.write_bytes(LONG[:5] + b"?" + LONG[6:])
    os.utime(flipped, ns=(times.st_atime_ns, times.st_mtime_ns))
    os.truncate(player.dir / "cut", 10)
    (player.dir / "run").chmod(0o644)
    shutil.rmtree(player.dir / "dir")

    broken = ["cut", "dir/gone", "flipped", "run"]
    assert player.json("verify", status=3)["damaged"] == broken
    assert player.json("repair")["repaired"] == broken
    assert not differences(player.tree(), tree)
    assert player.json("repair")["files"] == 0


def test_repair_restores_links_and_empty_folders(studio, player):
    tree = {"a": b"1", "gone": Link("a"), "bent": Link("a"), "empty": FOLDER}
    studio.publish(tree)
    player.run("update")
    (player.dir / "gone").unlink()
    (player.dir / "bent").unlink()
    (player.dir / "bent").symlink_to("elsewhere")
    (player.dir / "empty").rmdir()
    assert player.json("verify", status=3)["damaged"] == ["bent", "empty", "gone"]
    player.run("repair")
    assert player.tree() == tree


@both
def test_players_files_are_untouched_and_edits_set_aside(studio, player):
    own = {"saves/1": b"save", "old/mod": b"mod", "screenshots": FOLDER}
    studio.publish({"replaced": b"1", "old/dropped": b"2", "old/plain": b"3"})
    player.run("update")
    edits = {"old/dropped": b"my 2", "replaced": b"my 1"}
    write_tree(player.dir, own | edits)
    studio.publish({"replaced": b"one"})

    result = player.json("update")
    assert player.tree() == {"replaced": b"one"} | own
    assert sorted(result["set_aside"]) == list(edits)
    assert read_tree(player.dir / result["set_aside_dir"]) == edits
    assert player.json("verify")["foreign_files"] == 2

    player.run("uninstall")
    assert (player.tree(), dict(player.set_aside())) == (own, edits)


@both
def test_setting_aside_twice_keeps_both(studio, player):
    studio.publish({"a": b"shipped"})
    player.run("update")
    for edit in (b"first", b"second"):
        write_tree(player.dir, {"a": edit})
        assert "set aside" in player.run("repair").stdout
    assert sorted(content for _, content in player.set_aside()) == [b"first", b"second"]


@both
def test_players_files_in_the_way_are_set_aside(studio, player):
    own = {"file/save": b"1", "folder": b"2", "same-name": b"3"}
    write_tree(player.dir, own)
    tree = {"file": b"a", "folder/inner": b"b", "same-name": b"c"}
    studio.publish(tree)
    player.run("update")
    assert (player.tree(), dict(player.set_aside())) == (tree, own)


@both
def test_touched_file_is_still_ours(studio, player):
    studio.publish({"a": b"1", "b": b"2"})
    player.run("update")
    for name in "ab":
        os.utime(player.dir / name, (1, 1))
    studio.publish({"a": b"one"})
    player.run("update")
    assert (player.tree(), player.set_aside()) == ({"a": b"one"}, [])


@both
def test_keep_files_belong_to_the_player(studio, player):
    studio.configure(Keep="*.cfg")
    studio.publish({"a": b"1", "keys.cfg": b"default", "video.cfg": b"default"})
    player.run("update")
    write_tree(player.dir, {"keys.cfg": b"mine"})
    player.run("verify")
    (player.dir / "video.cfg").unlink()
    studio.publish({"a": b"2", "keys.cfg": b"new", "video.cfg": b"new"})
    player.run("update")
    player.run("repair")
    player.run("uninstall")
    assert read_tree(player.dir) == {"keys.cfg": b"mine", "video.cfg": b"new"}


@both
def test_uninstall_from_a_home_folder(studio, player, tmp_path):
    own = {"Documents/thesis": b"years", ".bashrc": b"alias", "Music": FOLDER}
    player = player.at(write_tree(tmp_path / "someone", own))
    studio.publish({"Documents/manual": b"1", "bin/game": script("true")})
    player.run("uninstall", status=None)
    assert read_tree(player.dir) == own
    player.run("update")
    assert player.json("uninstall")["files_removed"] == 2
    assert read_tree(player.dir) == own
    assert not (player.dir / ".slipway").exists()


@both
@pytest.mark.parametrize("damage", ["missing", "empty", "garbage", "cut", "flipped"])
def test_ledger_is_rebuilt_without_a_download(studio, player, damage):
    tree = {"a": LONG, "b/c": b"1"}
    studio.publish(tree)
    player.run("update")
    ledger = player.dir / ".slipway/ledger"
    good = ledger.read_bytes()
    flipped = good[:-9] + bytes([good[-9] ^ 1]) + good[-8:]
    bad = {"empty": b"", "garbage": noise(500), "cut": good[:-20], "flipped": flipped}
    ledger.unlink()
    if damage in bad:
        ledger.write_bytes(bad[damage])

    player.run("verify")
    assert "Repair the game" in player.fails("not-installed", "uninstall")
    result = player.json("update")
    assert (result["files"], result["download_bytes"], player.set_aside()) == (0, 0, [])
    player.run("uninstall")
    assert read_tree(player.dir) == {}


@both
def test_verify_and_check_change_nothing(studio, player):
    def state():
        return {path: path.lstat().st_mtime_ns for path in player.dir.rglob("*")}

    studio.publish({"a": b"1", "b": b"2"})
    player.run("check")
    player.run("verify", status=None)
    assert not player.dir.exists()
    player.run("update")
    write_tree(player.dir, {"a": b"changed"})
    before = state()
    player.run("verify", status=3)
    player.run("check")
    assert state() == before
