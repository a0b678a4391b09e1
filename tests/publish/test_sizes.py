"""What players download. The data does not compress, so every saving is the format's."""

import random
import shutil
import struct

import pytest
from support.trees import differences, noise

MB = 1_000_000


def edited(data, every=20_000):
    """Leaves no chunk as it was."""
    return b"!".join(data[start : start + every] for start in range(0, len(data), every))


def pack_bytes(studio):
    return sum(pack.stat().st_size for pack in (studio.site / "packs").iterdir())


@pytest.fixture
def cost(player, server):
    """Updates, checks the result, and returns the bytes that the server sent."""

    def update(tree, *words, who=player):
        before = server.sent()
        who.run("update", *words)
        assert not differences(who.tree(), tree)
        return server.sent() - before

    return update


@pytest.fixture
def step(studio, cost):
    return lambda tree, *words: studio.publish(tree, *words) and cost(tree)


@pytest.mark.parametrize("path", ["ui-1a2b3c.bundle", "ui-9f8e7d.bundle", "else/where"])
def test_changed_file_finds_its_base_under_any_name(step, path):
    step({"ui-1a2b3c.bundle": noise(4 * MB)})
    assert step({path: edited(noise(4 * MB))}) < 20_000


def test_shuffled_archive(step):
    entries = [noise(200_000, number) for number in range(30)]
    step({"data.pak": b"".join(entries)})
    random.Random(1).shuffle(entries)
    assert step({"data.pak": edited(b"".join(entries))}) < 100_000


def test_table_in_which_every_address_moved(step):
    def table(shift):
        return b"".join(noise(20, n) + struct.pack("<I", n * 99 + shift) for n in range(30_000))

    step({"game.so": table(0)})
    assert step({"game.so": table(0x1234)}) < 10_000


def test_patches_from_three_releases_and_plain_frames_from_older(studio, player, cost, tmp_path):
    tree, players = {"same": noise(3 * MB), "a": noise(MB, "a")}, []
    for number in range(4):
        studio.publish(tree)
        players.append(player.at(tmp_path / f"player-{number}"))
        cost(tree, who=players[-1])
        tree["a"] = edited(tree["a"])
    studio.publish(tree)

    promised = {row["from"]: row["download_bytes"] for row in studio.last["downloads"]}
    assert list(promised) == [None, "4", "3", "2"]
    feed = (studio.site / "feed.json").stat().st_size
    for version in (2, 3, 4):
        assert cost(tree, who=players[version - 1]) == feed + promised[str(version)] < 20_000
    assert cost(tree) == feed + promised[None]
    assert MB < cost(tree, who=players[0]) < 2.1 * MB


def test_damaged_base_falls_back_to_plain_frames(studio, player, step):
    step({"a": noise(MB)})
    (player.dir / "a").write_bytes(noise(MB, "damage"))
    assert step({"a": edited(noise(MB))}) > MB


def test_players_settings_are_never_a_base(studio, player, server):
    studio.configure(Keep="settings")
    studio.publish({"a": noise(MB), "settings": noise(999, "s")})
    player.run("update")
    (player.dir / "settings").write_bytes(b"mine")
    studio.publish({"a": edited(noise(MB)), "settings": noise(999, "s") + b"new"})
    assert player.json("update")["download_bytes"] < 5_000


def test_site_reuses_other_platforms_and_older_releases(studio):
    studio.publish({"a": noise(2 * MB)})
    studio.publish({"a": noise(2 * MB, "other")})
    before = pack_bytes(studio)
    studio.publish({"moved": noise(2 * MB)}, "--platform", "linux-aarch64")
    studio.publish({"a": noise(2 * MB)})
    assert pack_bytes(studio) == before


@pytest.mark.parametrize("words", [[], ["--repack"]])
def test_lost_or_damaged_packs_are_packed_again(studio, cost, words):
    tree = {"a": noise(MB), "b": noise(999, "b")}
    studio.publish(tree)
    if words:
        for pack in (studio.site / "packs").iterdir():
            pack.write_bytes(bytes(pack.stat().st_size))
    else:
        shutil.rmtree(studio.site / "packs")
    studio.publish(tree | {"b": b"2"}, *words)
    assert cost(tree | {"b": b"2"}) > MB


def test_many_releases_grow_neither_installs_nor_updates(studio, server, step, cost):
    chance = random.Random(1)
    tree = {f"data/{number:03}": noise(30_000, number) for number in range(200)}
    for release in range(24):
        tree |= {path: noise(30_000, f"{release}{path}") for path in chance.sample(list(tree), 2)}
        shutil.rmtree(studio.publish(tree))
    assert cost(tree) < 1.03 * 6 * MB
    assert (studio.site / "feed.json").stat().st_size < 4_500

    before = len(server.requests())
    assert step(tree | {"data/100a": noise(1000)}) < 8_000
    assert len(server.requests()) - before == 3


def test_repair_of_one_byte(player, step):
    step({"data.pak": noise(8 * MB)})
    with open(player.dir / "data.pak", "r+b") as file:
        file.seek(5 * MB)
        file.write(bytes([noise(8 * MB)[5 * MB] ^ 1]))
    assert 0 < player.json("repair")["download_bytes"] < 2 * MB


def test_components_share_no_frames_and_no_bases(studio, cost):
    studio.add_component("hd", Name="HD", Paths="*.hd", Default="false")
    studio.add_component("movies", Name="Movies", Paths="*.mov", Requires="hd", Default="false")
    core, hd, movies = (
        {f"{number}.{kind}": noise(50_000, f"{number}{kind}") for number in range(10)}
        for kind in ("core", "hd", "mov")
    )
    hd["0.copy.hd"] = core["5.core"]
    studio.publish(core | hd | movies)
    assert cost(core) < 510_000

    core = {path: edited(data) for path, data in core.items()}
    hd["0.copy.hd"] = core["5.core"]
    core["promoted"] = edited(movies.pop("0.mov"))
    studio.publish(core | hd | movies)
    assert cost(core) < 60_000
    assert 950_000 < cost(core | hd | movies, "--with", "movies") < 1_010_000
    assert cost(core | hd, "--components", "hd") < 2_000
