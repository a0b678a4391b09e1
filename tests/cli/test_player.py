"""The player's verbs: what they print, and what they leave alone."""

import shutil

import pytest

from support.server import status
from support.trees import noise, read_tree, script, write_tree

both = pytest.mark.formats("native", "version-txt")


@both
def test_cycle(studio, player, server):
    version = "1" if studio.native else None
    studio.publish({"data/a": noise(50_000), "data/b": noise(30_000, 1)})
    check = player.json("check")
    assert (check["state"], check["version"], check["files"]) == ("install", version, 2)
    assert 80_000 <= check["download_bytes"] < 81_000 and not check["estimated"]
    assert not server.requests("packs/*") and not server.requests("data/*", "GET")
    assert "2 files to write, 80." in player.run("check").stdout

    update = player.json("update")
    assert (update["version"], update["files"]) == (version, 2)
    assert update["download_bytes"] == check["download_bytes"]
    for verb in ("check", "update", "verify", "repair"):
        result = player.json(verb)
        assert (result["version"], result["files"], result["download_bytes"]) == (version, 0, 0)
    assert "is up to date" in player.run("update").stdout

    (player.dir / "data/b").unlink()
    write_tree(player.dir, {"mod": b"1"})
    assert player.json("check")["state"] == "repair"
    assert player.json("verify", status=3)["files"] == 1
    assert "  data/b\n1 file in the folder is not" in player.run("verify", status=3).stdout
    assert "  data/b\n" in player.run("repair").stdout
    assert "2 files were removed" in player.run("uninstall").stdout
    assert read_tree(player.dir) == {"mod": b"1"}


@pytest.mark.formats("version-txt")
def test_plain_feed_needs_no_game_file(studio, slipway, tmp_path):
    studio.publish({"a": b"1"})
    for number, feed in enumerate([studio.feed, "site/version.txt", "site"]):
        slipway("update", "--feed", feed, "--dir", f"./game-{number}/", cwd=tmp_path)
        assert read_tree(tmp_path / f"game-{number}")["a"] == b"1"


@pytest.mark.formats("version-txt")
def test_every_failed_file_is_named(studio, player, server):
    names = [f"data/lost-{number:02}" for number in range(40)]
    studio.publish({name: name.encode() for name in [*names, "fine"]})
    server.inject(status(404), "data/*")
    errors = player.run("update", status=1).stderr
    assert [name for name in names if name not in errors] == [] and "fine" not in errors


def test_default_folder(studio, slipway, home):
    studio.publish({"a": b"1"})
    slipway("update", "--game", studio.game)
    assert read_tree(home / ".local/share/starfall") == {"a": b"1"}

    studio.configure(InstallDir="~/Games/Starfall")
    assert slipway.json("check", "--game", studio.game)["dir"] == f"{home}/Games/Starfall"

    chosen = b"[Location]\nFormat=1\nChosen=file://%s/My%%20Games\n" % bytes(home)
    write_tree(home, {".config/slipway/starfall.location": chosen})
    slipway("update", "--game", studio.game)
    slipway("verify", "--game", studio.game)
    assert read_tree(home / "My Games") == {"a": b"1"}


def test_channel_and_version_are_kept(studio, player, tmp_path):
    notes = write_tree(tmp_path, {"notes": b"More stars"}) / "notes"
    studio.publish({"a": b"1"})
    studio.publish({"a": b"2"}, "--notes", notes)
    studio.publish({"a": b"3"}, "--channel", "beta")

    assert player.json("update", "--version", "1")["version"] == "1"
    assert "Staying on version 1" in player.run("update").stdout
    assert "Starfall 2\nMore stars" in player.run("check", "--version", "latest").stdout
    assert player.json("check", "--channel", "beta")["version"] == "3"
    assert player.json("update")["version"] == "1"
    assert player.json("update", "--version", "latest")["version"] == "2"
    assert player.json("update", "--channel", "beta")["version"] == "3"

    player.fails("no-release", "update", "--channel", "nightly")
    player.fails("no-release", "update", "--version", "9")
    assert player.json("update")["version"] == "3"


def test_components(studio, player):
    studio.add_component("de", Name="Deutsch", Paths="de", Default="true")
    studio.add_component("hd", Name="HD", Paths="hd", Default="false")
    studio.add_component("uhd", Name="UHD", Paths="uhd", Requires="hd", Default="false")
    studio.publish({"base": b"0", "de": b"1", "hd": b"2", "uhd": b"3"})

    def after(*words):
        player.run("update", *words)
        return " ".join(sorted(player.tree()))

    assert "[x] de: Deutsch" in player.run("check").stdout
    assert after("--with", "uhd") == after() == "base de hd uhd"
    assert "uhd" in player.fails("usage", "update", "--without", "hd")
    assert after("--without", "uhd", "--without", "de") == "base"
    assert after("--components", "hd, de") == "base de hd"
    assert after("--components", "none") == after("--components", "") == "base"
    assert after("--components", "default") == "base de"
    for option in ("--with", "--without", "--components"):
        assert "fr" in player.fails("no-release", "update", option, "fr")


@pytest.fixture
def bundled(studio, tmp_path):
    tree = {"game": script("true"), "a": noise(50_000), "b": b"1"}
    studio.configure(Exec="game")
    studio.publish(tree)
    studio.configure(Bundled=shutil.copytree(studio.site, tmp_path / "bundle"))
    return tree


@both
def test_bundled_copy_installs_offline(bundled, player, server):
    server.close()
    assert "could not be checked" in player.run("update").stderr
    assert player.tree() == bundled
    player.fails("network", "update")
    player.run("uninstall")
    assert player.run("launch").stderr == ""


@both
def test_bundled_copy_leaves_only_the_difference(bundled, studio, player):
    studio.publish(bundled | {"b": b"2"})
    result = player.json("update")
    assert result["files"] == 3 and 0 < result["download_bytes"] < 1000
    assert player.tree() == bundled | {"b": b"2"}


def test_output_that_is_lost_is_a_failure(studio, player):
    studio.publish({"a": b"1"})
    full = player.under("sh", "-c", '"$@" >/dev/full', "sh")
    assert "could not be written" in full.run("check", "--json", status=1).stderr


def test_a_lone_pattern_may_have_a_comma(studio, player):
    studio.configure(Keep="a, b;", Exclude="*.pdb, tools")
    studio.publish({"a, b": b"1", "a": b"1", "x.pdb": b"1", "tools/y": b"1"})
    player.run("update")
    assert player.tree() == {"a, b": b"1", "a": b"1"}
    player.run("uninstall")
    assert player.tree() == {"a, b": b"1"}
