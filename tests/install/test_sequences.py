"""Faults that show only after several steps."""

import os
import shutil

import pytest

from support.studio import Studio
from support.trees import FOLDER, Link, Program, read_tree, write_tree

both = pytest.mark.formats("native", "version-txt")


@pytest.mark.formats("version-txt")
@pytest.mark.parametrize("verb", ["update", "repair"])
def test_tagged_file_may_come_back_in_another_size(studio, player, verb):
    write_tree(studio.site, {"a": b"short", "version.txt": b"a,1.0.6\n"})
    player.run("update")
    write_tree(studio.site, {"a": b"uploaded again"})
    (player.dir / "a").unlink()
    player.run(verb)
    assert player.tree() == {"a": b"uploaded again"}
    player.run("verify")


@both
def test_file_moved_over_another_of_its_size_is_noticed(studio, player):
    tree = {"a": b"1", "b": b"2"}
    studio.publish(tree)
    player.run("update")
    for source, destination in ("ac", "ba", "cb"):
        os.rename(player.dir / source, player.dir / destination)
    assert player.json("update")["files"] == 2
    assert player.tree() == tree


def test_empty_folder_that_the_player_linked_elsewhere_stays_linked(studio, player, tmp_path):
    elsewhere = write_tree(tmp_path / "synced", {"slot": b"save"})
    studio.publish({"a": b"1", "saves": FOLDER})
    player.run("update")
    (player.dir / "saves").rmdir()
    (player.dir / "saves").symlink_to(elsewhere)
    studio.publish({"a": b"2", "saves": FOLDER})
    player.run("update")
    player.run("verify")
    assert player.tree() == {"a": b"2", "saves": Link(str(elsewhere))}

    studio.publish({"a": b"2", "saves/slot": b"example"})
    assert "saves" in player.fails("unsafe-path", "update")
    player.run("uninstall")
    assert read_tree(player.dir) == {"saves": Link(str(elsewhere))}
    assert read_tree(elsewhere) == {"slot": b"save"}


@both
def test_repair_does_not_use_up_a_newer_bundle(studio, player):
    def bundle(tree):
        studio.publish(tree)
        shutil.copytree(studio.site, studio.root / "bundle", dirs_exist_ok=True)

    studio.configure(Bundled="bundle", Exec="/bin/true")
    bundle({"a": b"1"})
    player.run("launch")
    bundle({"a": b"2"})
    player.run("repair")
    player.run("launch")
    assert player.tree() == {"a": b"2"}


def test_hard_linked_files_get_their_own_modes(studio, player, tmp_path):
    tree = {"a": Program(b"1"), "b": b"1"}
    studio.publish(tree)
    player.run("update")
    (player.dir / "b").unlink()
    os.link(player.dir / "a", player.dir / "b")
    assert player.json("repair")["download_bytes"] == 0
    assert (player.tree(), player.set_aside()) == (tree, [])

    os.link(player.dir / "a", tmp_path / "backup")
    studio.publish({"a": b"1", "b": b"1"})
    player.run("update")
    assert (player.tree(), player.set_aside()) == ({"a": b"1", "b": b"1"}, [])
    assert (tmp_path / "backup").stat().st_mode & 0o100


@both
def test_keep_file_may_lie_in_a_folder_that_is_linked_elsewhere(studio, player, tmp_path):
    studio.configure(Keep="config")
    studio.publish({"a": b"1", "config/keys": b"default"})
    player.run("update")
    (player.dir / "config").symlink_to((player.dir / "config").rename(tmp_path / "synced"))
    studio.publish({"a": b"2", "config/keys": b"new"})
    player.run("update")
    player.run("verify")
    assert read_tree(tmp_path / "synced") == {"keys": b"default"}


def test_links_to_an_absent_drive_stay(studio, player, tmp_path):
    tree = {"a": b"1", "data/big": b"big", "saves": FOLDER}
    studio.publish(tree)
    player.run("update")
    (player.dir / "saves").rmdir()
    (player.dir / "saves").symlink_to(tmp_path / "card/saves")
    assert player.json("update")["files"] == 0

    shutil.rmtree(player.dir / "data")
    (player.dir / "data").symlink_to(tmp_path / "card/data")
    assert "data" in player.fails("unsafe-path", "update")
    assert player.set_aside() == []


@both
def test_damaged_bundle_only_means_more_to_download(studio, player):
    studio.publish({"a": b"1"})
    bundle = shutil.copytree(studio.site, studio.root / "bundle")
    studio.configure(Bundled="bundle")
    for path in [*bundle.glob("packs/*"), *bundle.glob("a")]:
        path.write_bytes(b"?")
    assert "bundled" in player.run("update").stderr
    assert player.tree() == {"a": b"1"}


def test_manifest_and_a_file_of_its_name_take_turns(slipway, studio, player, tmp_path):
    plain = Studio(slipway, tmp_path / "old", tmp_path / "old-site", "file:///", "version-txt")
    plain.configure(Feed=plain.site / "version.txt")
    plain.publish({"a": b"1"})
    manifest = (plain.site / "version.txt").read_bytes()
    for content in (b"2.0", manifest):
        studio.publish({"a": b"1", "version.txt": content})
        for feed, expected in [(plain, manifest), (studio, content), (plain, manifest)]:
            slipway("update", "--game", feed.game, "--dir", player.dir)
            assert read_tree(player.dir) == {"a": b"1", "version.txt": expected}
