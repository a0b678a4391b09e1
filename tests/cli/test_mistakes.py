"""Commands as people and their scripts really type them."""

import pytest
from support.trees import write_tree


@pytest.mark.parametrize("words", ["update", "repair", "audit", "serve site"])
def test_every_transfer_takes_the_same_limit(slipway, words):
    assert "not a speed" in slipway.fails("usage", *words.split(), "--limit-rate", "fast")


@pytest.mark.parametrize("option", ["--game", "--feed", "--dir"])
def test_an_unset_variable_is_not_a_value(slipway, option):
    assert f"{option} is empty" in slipway.fails("usage", "update", option, "")


def test_an_option_before_the_command_is_explained(slipway):
    assert "command comes first" in slipway("--game", "game.ini", "update", status=2).stderr


@pytest.mark.formats("native", "version-txt")
def test_a_bucket_is_not_made_into_a_local_folder(studio, slipway, tmp_path):
    build = write_tree(tmp_path / "build", {"a": b"1"})
    words = ["--game", studio.game, "--key", studio.key, "--format", studio.format, "--new-site"]
    words += ["--to", "s3://bucket/site", "--version", "1"]
    assert "upload" in slipway.fails("usage", "publish", build, *words, cwd=tmp_path)
    assert not (tmp_path / "s3:").exists()


def test_init_keeps_a_name_that_looks_like_a_comment(slipway, tmp_path):
    build = write_tree(tmp_path / "site # 1", {"a": b"1"})
    slipway("publish", build, "--to", build, "--format", "version-txt")
    game = tmp_path / "game.ini"
    slipway("init", game, "--id", "g", "--name", "Rock ; Roll # 2", "--feed", build, "--plain")
    assert "Rock ; Roll # 2 can be installed" in slipway("check", "--game", game).stdout


@pytest.mark.parametrize("scheme", ["", "https://"])
def test_init_warns_of_an_address_without_its_scheme(slipway, tmp_path, scheme):
    words = ["--id", "g", "--name", "G", "--plain", "--feed", scheme + "cdn.example.com/feed.json"]
    assert ("https://" in slipway("init", tmp_path / "game.ini", *words).stderr) == (not scheme)


def test_a_missing_key_is_not_damage_to_the_site(studio, slipway):
    studio.publish({"a": b"1"})
    slipway.fails("signature", "audit", "--feed", studio.site, status=1)


def test_check_does_not_claim_to_keep_a_version(studio, player):
    studio.publish({"a": b"1"})
    assert "Staying" not in player.run("check", "--version", "1").stdout
    assert "Staying" in player.run("update", "--version", "1").stdout
    assert "Staying" in player.run("check").stdout


def test_a_component_is_not_both_added_and_removed(player):
    assert "“hd”" in player.fails("usage", "update", "--with", "hd", "--without", "de,hd")


def test_a_component_that_matches_nothing_is_reported(studio):
    studio.add_component("hd", Paths="data/HD")
    studio.add_component("de", Paths="lang/de")
    studio.add_component("all", Requires="hd;de")
    studio.publish({"data/hd/a": b"1", "lang/de/a": b"2"})
    assert [remark.split("“")[1][:2] for remark in studio.last["remarks"]] == ["hd"]
