"""Channels, platforms, withdrawals, minimums and pruning, from both sides."""

import re

import pytest
from support.trees import noise, read_tree

DAY = 86_400


@pytest.fixture
def edit(studio, slipway):
    def run(verb, *words, fails=None):
        words = (studio.site, *words, "--key", studio.key)
        return slipway.fails(fails, verb, *words) if fails else slipway.json(verb, *words)

    return run


@pytest.fixture
def listed(studio, slipway):
    def run():
        tracks = slipway.json("releases", studio.site)["tracks"]
        return {t["channel"]: [release["version"] for release in t["releases"]] for t in tracks}

    return run


def tree_of(number):
    return {"data": noise(300_000) + noise(5_000, number)}


def publish(studio, count, *words):
    for _ in range(count):
        studio.publish(tree_of(studio.count + 1), *words)


def version_after_update(player, *words):
    version = player.json("update", *words)["version"]
    assert player.tree() == tree_of(int(version))
    return version


def objects(studio):
    return {path for path in read_tree(studio.site) if "/" in path}


def pass_days(studio, days):
    record = studio.site / "retired.ini"
    earlier = re.sub(r"=(\d{10})\n", lambda m: f"={int(m[1]) - days * DAY}\n", record.read_text())
    record.write_text(earlier)


def test_promote_adds_no_data_and_keeps_the_patch(studio, player, edit, listed):
    publish(studio, 1)
    publish(studio, 5, "--channel", "beta")
    assert version_after_update(player) == "1"

    before = objects(studio)
    edit("promote", "6")
    assert objects(studio) == before
    assert listed() == {"stable": ["6", "1"], "beta": ["6", "5", "4", "3", "2"]}
    assert player.json("check")["download_bytes"] < 6_000
    assert version_after_update(player) == "6"


def test_player_follows_the_chosen_channel_and_platform(studio, player):
    publish(studio, 1)
    publish(studio, 1, "--channel", "beta")
    publish(studio, 1, "--platform", "console")
    assert version_after_update(player) == "1"
    assert version_after_update(player, "--channel", "beta") == "2"
    publish(studio, 1)
    assert version_after_update(player) == "2"
    assert version_after_update(player, "--channel", "stable") == "4"
    studio.configure(Platform="console")
    assert version_after_update(player) == "3"


def test_promote_and_withdraw_act_on_every_platform_or_one(studio, edit):
    for platform in ("a", "b"):
        studio.publish(tree_of(1), "--platform", platform, version="1")
        studio.publish(tree_of(2), "--platform", platform, "--channel", "beta", version="2")
    assert [t["current"] for t in edit("promote", "2")["tracks"]] == ["2", "2"]
    changed = edit("withdraw", "2", "--channel", "stable", "--platform", "b")["tracks"]
    assert [(t["platform"], t["current"]) for t in changed] == [("b", "1")]


def test_promote_sees_a_withdrawal_from_any_channel(studio, edit):
    publish(studio, 2, "--channel", "beta")
    edit("promote", "1")
    edit("promote", "2")
    edit("withdraw", "2", "--channel", "stable")
    assert "--restore" in edit("promote", "2", fails="no-release")


def test_withdrawal_returns_players_even_from_a_chosen_version(studio, player, edit):
    publish(studio, 2)
    assert version_after_update(player, "--version", "2") == "2"
    edit("withdraw", "2")
    assert version_after_update(player) == "1"
    assert player.json("check")["versions"] == ["1"]

    assert "--restore" in edit("promote", "2", fails="no-release")
    edit("promote", "2", "--restore")
    assert version_after_update(player, "--version", "latest") == "2"


def test_withdrawing_a_channels_only_release_returns_it_to_stable(studio, player, edit):
    publish(studio, 1)
    publish(studio, 1, "--channel", "beta", "--required")
    edit("promote", "2")
    assert version_after_update(player, "--channel", "beta") == "2"
    assert [track["current"] for track in edit("withdraw", "2")["tracks"]] == ["1", "1"]
    assert version_after_update(player) == "1"
    assert not player.json("check")["required"]


def test_fix_after_a_withdrawal_patches_both_releases(studio, edit):
    publish(studio, 2)
    edit("withdraw", "2")
    publish(studio, 1)
    assert [row["from"] for row in studio.last["downloads"]] == [None, "1", "2"]


def test_refusals_change_nothing(studio, edit):
    publish(studio, 1)
    before = read_tree(studio.site)
    assert "no other release" in edit("withdraw", "1", fails="no-release")
    assert "no version 9" in edit("withdraw", "9", fails="no-release")
    assert "no version 9" in edit("promote", "9", fails="no-release")
    edit("promote", "1", "--channel", "a/b", fails="usage")
    edit("prune", "--keep", "0", fails="usage")
    edit("prune", "--days", "-1", fails="usage")
    assert read_tree(studio.site) == before


def test_minimum_overrides_a_chosen_version(studio, player):
    publish(studio, 2)
    assert version_after_update(player, "--version", "1") == "1"
    assert not player.json("check")["required"]
    publish(studio, 1, "--required")
    publish(studio, 1)
    check = player.json("check")
    assert check["required"] and check["versions"] == ["4", "3"]
    assert version_after_update(player) == "4"


def test_withdrawing_a_required_release_leaves_one_to_play(studio, player, edit):
    publish(studio, 1)
    player.run("update")
    publish(studio, 1, "--channel", "beta")
    edit("promote", "2", "--required")
    assert player.json("check")["required"]
    assert edit("withdraw", "2", "--channel", "stable")["tracks"][0]["minimum"] == "1"
    assert not player.json("check")["required"]


def test_minimum_outlives_its_release(studio, player, edit):
    publish(studio, 1)
    player.run("update")
    publish(studio, 1, "--required")
    publish(studio, 1)
    edit("prune", "--keep", "1", "--days", "0")
    assert player.json("check")["required"]
    assert version_after_update(player) == "3"


def test_dry_run_needs_no_key_and_tells_the_truth(studio, slipway, edit):
    publish(studio, 4)
    before, words = read_tree(studio.site), ["--keep", "1", "--days", "0"]
    planned = slipway.json("prune", studio.site, *words, "--dry-run")["deleted"]
    assert read_tree(studio.site) == before
    edit("prune", *words)
    assert planned and objects(studio) == {path for path in before if "/" in path} - set(planned)


def test_download_from_the_old_feed_survives_a_prune(studio, player, edit, listed):
    publish(studio, 3)
    feed = studio.site / "feed.json"
    old_feed = feed.read_bytes()
    assert edit("prune", "--keep", "1")["deleted"] == []
    assert listed() == {"stable": ["3"]}
    pass_days(studio, 6)
    assert edit("prune", "--keep", "1")["deleted"] == []

    feed.write_bytes(old_feed)
    assert version_after_update(player, "--version", "1") == "1"


def test_grace_runs_from_the_drop_and_spares_what_is_shared(studio, slipway, player, edit):
    publish(studio, 1)
    edit("promote", "1", "--channel", "classic")
    publish(studio, 4)
    pass_days(studio, 8)
    dropped_by_publish = edit("prune", "--keep", "1")
    assert dropped_by_publish["deleted"] and dropped_by_publish["waiting_bytes"]
    pass_days(studio, 8)
    dropped_by_prune = edit("prune", "--keep", "1")
    assert dropped_by_prune["deleted_bytes"] == dropped_by_publish["waiting_bytes"]

    slipway("audit", "--game", studio.game)
    assert version_after_update(player, "--channel", "classic") == "1"
    assert version_after_update(player, "--channel", "stable") == "5"


def test_strays_wait_and_other_files_stay(studio, edit):
    publish(studio, 1)
    stray = "packs/" + "a" * 64
    for path in (stray, "packs/index.html", "b" * 64):
        (studio.site / path).write_bytes(b"x")
    assert edit("prune")["deleted"] == []
    pass_days(studio, 8)
    assert edit("prune")["deleted"] == [stray]


@pytest.mark.parametrize("folder", ["indexes", "packs"])
def test_site_that_lacks_a_needed_file_is_not_pruned(studio, edit, folder):
    publish(studio, 1)
    next((studio.site / folder).iterdir()).unlink()
    before = objects(studio)
    assert "Fetch the whole site" in edit("prune", "--days", "0", fails="site")
    assert objects(studio) == before


def test_a_release_is_restored_only_where_it_was_withdrawn(studio, edit):
    def restore(*words):
        tracks = edit("promote", "2", "--restore", *words)["tracks"]
        return {track["channel"]: track["current"] for track in tracks}

    publish(studio, 1)
    publish(studio, 1, "--channel", "beta")
    assert "no withdrawn" in edit("promote", "2", "--restore", fails="no-release")
    edit("withdraw", "2")
    assert restore() == {"beta": "2"}
    edit("withdraw", "2")
    assert restore("--channel", "stable") == {"stable": "2"}
    edit("withdraw", "2")
    assert restore() == {"stable": "2", "beta": "2"}


def test_promoting_an_older_beta_keeps_the_patch(studio, player, edit):
    publish(studio, 1)
    player.run("update")
    publish(studio, 5, "--channel", "beta")
    edit("prune")
    edit("promote", "2")
    assert player.json("check")["download_bytes"] < 6_000
    assert version_after_update(player) == "2"


def test_hotfix_stays_below_a_required_beta_that_was_published_before_it(studio, player, edit):
    publish(studio, 1, "--channel", "beta")
    publish(studio, 1)
    player.run("update")
    edit("promote", "1", "--required")
    edit("prune", "--keep", "1")
    assert player.json("check")["required"]
    assert version_after_update(player) == "1"
    assert not player.json("check")["required"]


def test_version_that_is_used_again_is_not_the_minimum(studio, slipway, player, edit):
    publish(studio, 1, "--required")
    publish(studio, 1)
    player.run("update")
    edit("prune", "--keep", "1")
    studio.publish(tree_of(3), version="1")
    assert not player.json("check")["required"]
    assert "required" not in slipway("releases", studio.site).stdout
