"""The player's channel, version and components, as releases come and go."""

import pytest

from support.trees import noise, read_tree, write_tree

both = pytest.mark.formats("native", "version-txt")


@both
def test_component_that_is_new_to_the_player_takes_its_default(studio, player):
    def after(*words):
        player.run("update", *words)
        return " ".join(sorted(player.tree()))

    tree = {"base": b"0", "de": b"1", "hd": b"2", "music": b"3"}
    studio.add_component("de", Paths="de", Default="true")
    studio.add_component("hd", Paths="hd")
    studio.publish(tree)
    assert after("--without", "de") == "base music"

    studio.add_component("music", Paths="music", Default="true")
    studio.publish(tree)
    assert after() == "base music"
    assert after("--with", "hd") == "base hd music"
    assert after("--without", "music") == after() == "base hd"

    if studio.native:
        assert after("--version", "1", "--without", "hd") == "base music"
        assert after("--version", "latest") == "base"


@both
def test_lost_ledger_keeps_the_components_that_are_there(studio, player):
    studio.add_component("hd", Paths="hd")
    studio.add_component("fr", Paths="fr")
    studio.publish({"base": b"0", "hd/a": b"1", "fr/a": b"2"})
    player.run("update", "--with", "hd")
    write_tree(player.dir, {".slipway/ledger": b""})
    assert player.json("repair")["download_bytes"] == 0
    studio.publish({"base": b"0", "hd/a": b"one", "fr/a": b"2"})
    player.run("update")
    assert (player.tree(), player.set_aside()) == ({"base": b"0", "hd/a": b"one"}, [])


def test_choice_that_does_not_fit_is_not_kept(studio, player):
    studio.add_component("hd", Paths="hd")
    studio.publish({"base": b"0", "hd": noise(200_000)})
    player = player.under("prlimit", "--fsize=100000")
    player.run("update")
    player.fails("filesystem", "update", "--with", "hd")
    assert player.json("update")["files"] == 0


def test_repair_keeps_the_installed_release_during_a_change_of_channel(studio, player):
    studio.publish({"a": b"1"})
    player.run("update")
    packs = set((studio.site / "packs").iterdir())
    studio.publish({"a": b"beta"}, "--channel", "beta")
    for pack in set((studio.site / "packs").iterdir()) - packs:
        pack.unlink()
    player.fails("not-found", "update", "--channel", "beta")
    (player.dir / "a").unlink()
    assert player.run("repair").stderr == ""
    assert player.tree() == {"a": b"1"}


@pytest.mark.formats("version-txt")
def test_plain_feed_has_no_channel_to_choose(studio, player):
    studio.publish({"a": b"1"})
    assert "beta" in player.fails("no-release", "update", "--channel", "beta")


def test_check_does_not_call_an_unplayable_install_up_to_date(studio, player):
    studio.configure(Exec="/bin/true")
    studio.publish({"a": b"1"})
    player.run("update")
    studio.configure(Exec="/bin/true --fixed")
    studio.publish({"a": b"1"}, "--required")
    assert player.json("check")["state"] == "update"
    player.run("update")
    assert player.json("check")["state"] == "up-to-date"

    write_tree(player.dir, {".slipway/ledger": b""})
    assert player.json("check")["state"] == "install"
    assert "Repair" in player.fails("not-installed", "launch")


@both
def test_keep_spares_a_file_that_the_release_drops(studio, player):
    studio.publish({"a": b"1", "cfg/keys": b"default", "cfg/video": b"default"})
    player.run("update")
    write_tree(player.dir, {"cfg/keys": b"mine"})
    studio.configure(Keep="cfg")
    studio.publish({"a": b"1"})
    assert player.json("update")["files_removed"] == 0
    player.run("uninstall")
    assert read_tree(player.dir) == {"cfg/keys": b"mine", "cfg/video": b"default"}


def test_withdrawal_ends_the_stay_on_a_version(slipway, studio, player):
    site = ["--game", studio.game, "--key", studio.key, studio.site]
    studio.publish({"a": b"1"})
    studio.publish({"a": b"2"})
    player.run("update", "--version", "1")
    slipway("withdraw", *site, "1")
    assert "no longer offered" in player.run("update").stderr
    assert player.run("update").stderr == ""
    assert "version latest" in player.run("report").stdout


@both
def test_folder_becomes_a_keep_file(studio, player):
    studio.publish({"config/keys": b"1"})
    player.run("update")
    studio.configure(Keep="config")
    studio.publish({"config": b"2"})
    player.run("update")
    assert (player.tree() | dict(player.set_aside())) == {"config": b"2", "config/keys": b"1"}
