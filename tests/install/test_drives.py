"""Drives that are full, read-only, absent or simple-minded, and very large installs."""

import filecmp
import hashlib
import os
import re
import shutil
import threading
from pathlib import Path

import pytest

from support.machine import as_user, run_or_skip, wait_until
from support.server import hold_past, stall
from support.trees import Link, differences, noise, script, write_tree

both = pytest.mark.formats("native", "version-txt")
MB = 1_000_000


def bulk(megabytes, seed):
    return {f"data/{n}": noise(MB, f"{seed}{n}") for n in range(megabytes)}


def payload(studio):
    return "packs/*" if studio.native else "data/*"


def fill(drive):
    with pytest.raises(OSError), open(drive / "filler", "wb", buffering=0) as filler:
        while True:
            filler.write(bytes(MB))
    return drive / "filler"


@pytest.fixture
def game(studio):
    studio.configure(Exec="game")
    return {"game": script("true"), "data/a": b"1"}


@pytest.mark.formats("native", "version-txt", "server-info")
def test_too_little_space_is_said_before_downloading(studio, player, server, drives):
    player = player.at(drives.tmpfs("size=4m") / "game")
    studio.publish(bulk(6, "a"))
    check = player.json("check")
    assert check["space_free"] < 6 * MB <= check["space_needed"] < 7 * MB
    assert re.search(r"\d\sMB", player.fails("no-space", "update"))
    assert server.sent() < 100_000


@both
def test_drive_fills_midway_and_the_update_resumes(studio, player, server, drives, game):
    drive = drives.tmpfs("size=16m")
    player = player.at(drive / "game")
    studio.publish(game)
    player.run("update")
    new = game | bulk(10, "a")
    studio.publish(new)

    go_on = threading.Event()
    if studio.native:
        server.inject(hold_past(7 * MB, go_on), "packs/*")
    else:
        server.inject(stall(0, go_on), "data/[5-9]", method="GET")
    with player.start("update") as process:
        wait_until(lambda: shutil.disk_usage(drive).used > 5 * MB)
        filler = fill(drive)
        go_on.set()
        assert "[no-space]" in process.communicate()[1]
    player.run("launch")
    assert player.tree() == game

    # Room for what remains, but not for all of it again.
    os.truncate(filler, filler.stat().st_size - 9 * MB)
    assert player.json("update")["download_bytes"] < 9 * MB
    assert not differences(player.tree(), new)


@both
def test_full_drive_can_be_played_from_and_uninstalled(studio, player, drives, game):
    drive = drives.tmpfs("size=2m")
    player = player.at(drive / "game")
    studio.publish(game)
    player.run("update")
    fill(drive)
    player.run("launch")
    player.run("verify")
    player.run("update")
    player.run("uninstall")
    assert player.tree() == {}


@both
def test_read_only_drive(studio, player, server, drives, game):
    drive = drives.tmpfs()
    player = player.at(drive / "game")
    studio.publish(game)
    player.run("update")
    drives.remount(drive, "ro")
    player.run("launch")
    player.run("verify")
    player.run("update")

    studio.publish(game | {"data/a": b"2"})
    server.log.clear()
    player.fails("read-only", "update")
    player.at(drive / "other").fails("read-only", "update")
    assert not server.requests(payload(studio), "GET")
    player.run("launch")


@both
def test_noexec_drive(studio, player, server, drives, game):
    drive = drives.tmpfs("noexec")
    player = player.at(drive / "game")
    studio.publish(game)
    player.fails("noexec", "update")
    assert not server.requests(payload(studio), "GET")

    drives.remount(drive, "exec")
    player.run("update")
    drives.remount(drive, "noexec")
    player.fails("noexec", "launch")


@both
def test_assets_alone_may_live_on_a_noexec_drive(studio, player, drives):
    player = player.at(drives.tmpfs("noexec") / "game")
    studio.configure(Exec="/bin/cat data/a")
    studio.publish({"data/a": b"1"})
    player.run("update")
    player.run("launch")


@both
def test_folder_without_permission(studio, player, server, game):
    player = as_user(player)
    studio.publish(game)
    player.dir.mkdir(0o555)
    assert str(player.dir) in player.fails("permission", "update")
    assert not server.requests(payload(studio), "GET")


@both
def test_commit_goes_back_from_a_folder_without_permission(studio, player, game):
    player = as_user(player)
    old = game | {"z/locked": b"1"}
    studio.publish(old)
    player.run("update")
    new = game | {"data/a": b"2", "z/locked": b"3"}
    studio.publish(new)
    (player.dir / "z").chmod(0o555)
    assert "z/locked" in player.fails("permission", "update")
    assert player.tree() == old
    player.run("launch")

    (player.dir / "z").chmod(0o755)
    assert player.json("update")["download_bytes"] == 0
    assert player.tree() == new


@both
def test_unreadable_file_is_repaired(studio, player, game):
    player = as_user(player)
    studio.publish(game)
    player.run("update")
    (player.dir / "data/a").chmod(0)
    write_tree(player.dir, {"private/save": b"1"})
    (player.dir / "private").chmod(0)
    assert player.json("verify", status=3)["damaged"] == ["data/a"]
    player.run("repair")
    player.run("verify")
    (player.dir / "private").chmod(0o700)


@both
def test_install_whose_files_are_all_read_only(studio, player, game):
    player = as_user(player)
    studio.publish(game)
    player.run("update")
    for path in player.dir.rglob("*"):
        if path.is_file():
            path.chmod(path.stat().st_mode & 0o555)
    studio.publish(game | {"data/a": b"2"})
    player.run("update")
    assert (player.tree(), player.set_aside()) == (game | {"data/a": b"2"}, [])


def test_absent_drive_is_unavailable(studio, player, drives, game, tmp_path):
    card, point = tmp_path / "card", tmp_path / "mnt"
    drives.tmpfs(point=card)
    player = player.at(drives.mount(card, point, "--bind") / "game")
    studio.publish(game)
    player.run("update")

    drives.unmount(point)
    for verb in ("launch", "check", "update", "verify", "repair", "uninstall"):
        player.fails("unavailable", verb)
    assert not list(point.iterdir())

    drives.mount(card, point, "--bind")
    player.run("launch")
    shutil.rmtree(player.dir)
    player.fails("not-installed", "launch")

    drives.unmount(point)
    player.dir.mkdir()
    player.run("update")


def test_another_install_does_not_hide_an_absent_drive(studio, player, drives, game):
    studio.publish(game)
    on_card = player.at(drives.tmpfs() / "game")
    on_card.run("update")
    player.run("update")
    drives.unmount(on_card.dir.parent)
    on_card.fails("unavailable", "update")


def test_drive_is_known_from_the_first_download_on(studio, player, drives, game):
    studio.publish(game)
    shutil.rmtree(studio.site / "packs")
    player = player.at(drives.tmpfs() / "game")
    player.fails("not-found", "update")
    drives.unmount(player.dir.parent)
    player.fails("unavailable", "update")


def test_install_folder_that_is_a_link_to_another_drive(studio, player, drives, game):
    studio.publish(game)
    card = drives.tmpfs()
    player.dir.symlink_to(write_tree(card / "game", {}))
    player.run("update")
    drives.unmount(card)
    assert str(card) in player.fails("unavailable", "update")
    player.dir.unlink()
    player.run("update")


def test_home_folder_that_has_moved_to_another_drive(studio, player, drives, game, home, tmp_path):
    studio.publish(game)
    player = player.at(drives.tmpfs(point=home) / "game")
    player.run("update")
    player.run("uninstall")
    shutil.copytree(home, tmp_path / "backup")
    drives.unmount(home)
    shutil.copytree(tmp_path / "backup", home, dirs_exist_ok=True)
    player.run("update")


def test_absent_card_that_was_never_seen(studio, player, drives, game):
    drives.tmpfs(point=Path("/run"))
    studio.publish(game)
    player = player.at(Path("/run/media/deck/card/game"))
    player.fails("unavailable", "update")
    drives.tmpfs(point=player.dir.parent)
    player.run("update")


@pytest.fixture
def card(drives):
    """Mounts an exFAT card, afresh at each call."""
    device, point = drives.device(64, "mkfs.exfat"), drives.root / "card"

    def insert(options="rw"):
        if point.is_mount():
            run_or_skip("sync", "--file-system", point)
            drives.unmount(point)
        return drives.mount(device, point, "-t", "exfat-fuse", "-o", options)

    return insert


@both
def test_exfat(studio, player, card, game, tmp_path):
    player = player.at(card() / "game")
    studio.publish(game | {"data/Map": b"map", "data/big": noise(MB)})
    player.run("update")
    card()
    assert player.json("repair")["files"] == 0

    studio.publish(game | {"data/map": b"map", "data/big": noise(MB) + b"more"})
    player.run("update")
    assert sorted(os.listdir(player.dir / "data")) == ["a", "big", "map"]
    assert player.set_aside() == []
    card()
    run_or_skip("strace", "true")
    trace = tmp_path / "trace"
    traced = player.under("strace", "-fy", "-o", trace, "-e", "trace=read,pread64,mmap")
    traced.with_env(ASAN_OPTIONS="detect_leaks=0").run("launch")
    assert "/ledger>" in trace.read_text() and "/data/" not in trace.read_text()

    write_tree(player.dir, {"data/a": b"?"})
    assert player.json("repair")["repaired"] == ["data/a"]
    card()
    assert player.json("repair")["files"] == 0


@both
def test_modes_count_again_once_the_install_has_left_exfat(studio, player, card, game):
    on_card = player.at(card() / "game")
    studio.publish(game)
    on_card.run("update")
    shutil.copytree(on_card.dir, player.dir, copy_function=shutil.copyfile)
    assert player.json("repair")["download_bytes"] == 0
    assert player.tree() == game


@pytest.mark.parametrize(
    "extra",
    [{"link": Link("game")}, {"what?": b"1"}, {"b": b"1", "B": b"2"}],
    ids=["link", "name", "case"],
)
def test_exfat_cannot_hold_everything(studio, player, card, game, extra):
    player = player.at(card() / "game")
    studio.publish(game)
    player.run("update")
    old = player.tree()
    studio.publish(game | extra | {"data/a": b"2"})
    player.fails("filesystem", "update")
    assert player.tree() == old
    player.run("launch")


@both
def test_drive_on_which_nothing_can_be_made_executable(studio, player, server, card, game):
    studio.publish(game)
    player = as_user(player).at(card("fmask=111") / "game")
    player.fails("noexec", "update")
    assert not server.requests(payload(studio), "GET")


@both
def test_file_larger_than_may_be_written(studio, player):
    studio.publish({"big": noise(3 * MB)})
    assert "big" in player.under("prlimit", f"--fsize={MB}").fails("filesystem", "update")


@both
def test_few_descriptors(studio, player):
    player = player.under("prlimit", "--nofile=64")
    for seed in "ab":
        tree = {f"{n % 90}/{n}": noise(50 + n, f"{seed}{n}") for n in range(300)}
        tree |= {f"large/{n}": noise(300_000, f"{seed}{n}") for n in range(70)}
        studio.publish(tree)
        player.run("update")
        assert not differences(player.tree(), tree)
    shutil.rmtree(player.dir / "large")
    assert player.json("repair")["files"] == 70
    player.run("uninstall")


@pytest.mark.slow
def test_file_over_4_gib(studio, player, tmp_path):
    if shutil.disk_usage(tmp_path).free < 12_000 * MB:
        pytest.skip("needs 12 GB of free space")
    archive = write_tree(tmp_path / "build", {"archive": noise(MB)}) / "archive"
    installed = player.dir / "archive"

    def patch(path, content):
        with open(path, "r+b") as file:
            file.seek(2**32 + 5)
            file.write(content)

    try:
        for content in (noise(3 * MB, 1), b"changed"):
            patch(archive, content)
            studio.publish(archive.parent)
            player.run("update")
            assert filecmp.cmp(archive, installed, shallow=False)
        patch(installed, b"damaged")
        assert player.json("repair")["download_bytes"] <= 2 * MB
        filecmp.clear_cache()
        assert filecmp.cmp(archive, installed, shallow=False)
    finally:
        shutil.rmtree(player.dir, ignore_errors=True)


@pytest.mark.slow
@pytest.mark.formats("version-txt")
def test_plain_file_over_4_gib(studio, player, site, tmp_path):
    if shutil.disk_usage(tmp_path).free < 6_000 * MB:
        pytest.skip("needs 6 GB of free space")
    with open(site / "archive", "w+b") as file:
        file.seek(2**32 + 5)
        file.write(b"end")
        file.seek(0)
        (site / "version.txt").write_text(f"archive,{hashlib.file_digest(file, 'md5').hexdigest()}")
    try:
        assert player.json("update")["download_bytes"] == 2**32 + 8
        assert filecmp.cmp(site / "archive", player.dir / "archive", shallow=False)
    finally:
        shutil.rmtree(player.dir, ignore_errors=True)


@pytest.mark.slow
@both
def test_200_000_files(studio, player, drives):
    drive = drives.tmpfs("size=4g,nr_inodes=1m")
    studio.site = drive / "site"
    studio.configure(Feed=studio.site / studio.manifest)
    player = player.at(drive / "game").under("prlimit", "--nofile=64")
    tree = {f"{n // 500}/{n}": b"%d" % n for n in range(200_000)}
    build = studio.publish(write_tree(drive / "build", tree))
    assert player.json("update")["files"] == 200_000

    studio.publish(write_tree(build, {"7/3500": b"new"}))
    assert player.json("update")["files"] == 1
    assert not differences(player.tree(), tree | {"7/3500": b"new"})
    player.run("verify")
    assert player.json("uninstall")["files_removed"] == 200_000
