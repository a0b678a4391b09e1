"""Full packages, which ship content beside the launcher, and `slipway resolve`."""

import shutil

import pytest
from support.studio import MANIFESTS
from support.trees import differences, noise, read_tree, script, write_tree

FULL_PACKAGES = pytest.mark.formats(*(name for name in MANIFESTS if name != "server-info"))
SHIPPED = {"game": script("true"), "world.ab": noise(300_000), "ui.ab": b"1"}


def ship(studio, build):
    """Makes the site, with `build` as its release, into the launcher's bundled copy."""
    studio.publish(build)
    bundled = studio.root / "bundled"
    shutil.rmtree(bundled, ignore_errors=True)
    shutil.copytree(studio.site, bundled)
    studio.configure(Bundled="bundled")
    return bundled


@FULL_PACKAGES
def test_the_first_run_needs_no_network(studio, player, server):
    studio.configure(Exec="game")
    bundled = ship(studio, SHIPPED)
    before = read_tree(bundled)
    server.close()
    player.run("launch")
    assert not differences(player.tree(), SHIPPED)
    assert not differences(read_tree(bundled), before)


@FULL_PACKAGES
def test_only_the_difference_is_downloaded(studio, player, server):
    ship(studio, SHIPPED)
    studio.publish({**SHIPPED, "ui.ab": b"22"})
    player.run("update")
    assert not differences(player.tree(), {**SHIPPED, "ui.ab": b"22"})
    assert server.sent() < 100_000


@FULL_PACKAGES
def test_a_newer_launcher_brings_its_bundle(studio, player, server):
    studio.configure(Exec="game")
    ship(studio, SHIPPED)
    player.run("launch")
    newer = {**SHIPPED, "world.ab": noise(300_001, "new")}
    ship(studio, newer)
    server.close()
    player.run("launch")
    assert not differences(player.tree(), newer)


@FULL_PACKAGES
def test_an_old_bundle_does_not_undo_an_update(studio, player):
    studio.configure(Exec="game")
    ship(studio, SHIPPED)
    studio.publish({**SHIPPED, "ui.ab": b"22"})
    player.run("update")
    player.run("launch")
    assert (player.dir / "ui.ab").read_bytes() == b"22"


def resolve(player, name):
    return player.run("resolve", name).stdout.splitlines()


@pytest.mark.formats("filelist")
def test_dependencies_come_first_and_once(studio, player):
    rows = [
        "A/Level|level.ab|A/Hero|A/Sign|A/Script|A/Door",
        "A/Hero|hero.ab|A/Skin",
        "A/Door|door.ab|A/Skin|A/Level",
        "A/Skin|skin.ab|A/Hero",
        "A/Sign|level.ab",
        "A/Script||A/Font",
        "A/Font|font.ab",
    ]
    names = ["skin.ab", "hero.ab", "font.ab", "door.ab", "level.ab"]
    studio.publish({"filelist.txt": "\n".join(rows).encode(), **{n: n.encode() for n in names}})
    player.run("update")

    paths = [str(player.dir / name) for name in names]
    assert resolve(player, "A/Level") == paths
    assert player.json("resolve", "A\\Level")["paths"] == paths
    assert resolve(player, "hero.ab") == [str(player.dir / "hero.ab")]


@pytest.mark.formats("filelist")
def test_a_long_chain_of_dependencies(studio, player):
    rows = "".join(f"A/{n}|a.ab|A/{n + 1}\n" for n in range(100_000)) + "A/100000|b.ab\n"
    studio.publish({"filelist.txt": rows.encode(), "a.ab": b"a", "b.ab": b"b"})
    player.run("update")
    assert resolve(player, "A/0") == [str(player.dir / "b.ab"), str(player.dir / "a.ab")]


@pytest.mark.formats("server-info")
def test_a_patch_else_the_shipped_file_and_never_a_stray(studio, player, tmp_path):
    shipped = write_tree(tmp_path / "shipped", {"ui.ab": b"old", "world.ab": b"world"})
    studio.configure(Bundled=shipped)
    assert resolve(player, "ui.ab") == [str(shipped / "ui.ab")]

    studio.publish({"ui.ab": b"new"})
    player.run("update")
    assert player.tree() == {"ui.ab": b"new"}
    write_tree(player.dir, {"world.ab": b"stray", "other.ab": b"stray"})

    assert resolve(player, "ui.ab") == [str(player.dir / "ui.ab")]
    assert resolve(player, "world.ab") == [str(shipped / "world.ab")]
    player.fails("unknown-asset", "resolve", "other.ab")
    player.fails("unknown-asset", "resolve", "../studio/game.ini")


@pytest.mark.formats("version-txt", "version-config", "filelist")
def test_a_bundled_feed_gives_only_what_it_lists(studio, player):
    bundled = ship(studio, {"ui/a.ab": b"shipped"})
    write_tree(bundled, {"stray.ab": b"stray"})
    [path] = resolve(player, "ui/a.ab")
    assert (bundled / path).read_bytes() == b"shipped" and path.startswith(str(bundled))
    player.fails("unknown-asset", "resolve", "stray.ab")


def test_a_native_release_resolves_its_chosen_files(studio, player):
    studio.add_component("hd", Paths="hd")
    studio.publish({"a": b"1", "hd/a": b"2"})
    player.fails("not-installed", "resolve", "a")
    player.run("update")
    assert resolve(player, "a") == [str(player.dir / "a")]
    player.fails("unknown-asset", "resolve", "hd/a")
