"""Installs, updates, repairs and plays from the real window, against a real server."""

import re
import threading


from windowed import BIG, game_data, start_held_download

import pytest
from desktop import NetworkManager, until
from screen import FOCUSED
from support import server as faults
from support.saboteur import SABOTEUR, rehearse, sabotaged
from support.trees import differences, noise, script, write_tree

pytest_plugins = ["window_fixtures"]


@pytest.mark.formats("native", "version-txt")
def test_first_install_waits_for_a_yes_and_starts_the_game(window, publish, game, player, server):
    tree = publish({"data/a": noise(1_500_000, 1), "data/b": noise(500_000, 2)})
    window.start()

    window.wait_for(r"3 files · 2\.0 MB")
    window.wait_for(r"Needs 2\.\d MB of disk space · [\d.]+ .B free")
    window.wait_for("Use Wi-Fi or a cable")
    window.wait_for(re.escape(str(player.dir)))
    assert not game_data(server)
    assert not player.dir.exists()

    window.press("Install and Play")
    until(game.starts)
    assert not differences(player.tree(), tree)
    until(lambda: "Starfall" not in window.text(), window.text)

    game.quit()
    window.wait_for("is up to date")
    window.close()


def test_enter_is_enough_to_play(window, installed, game):
    window.start()
    window.wait_for("Version 1 is up to date")
    window.type("Starfall", "Return")
    game.wait_for_starts("1")

    game.quit()
    window.find("Play", state=FOCUSED)


def test_update_shows_every_note_as_text(window, installed, publish, game, player, server):
    publish({"data/map": b"second"}, notes="<b>Bold</b> & brave")
    tree = publish({"data/map": b"third"}, notes="Fixed the boat")
    window.start()

    window.wait_for(r"Version 3\nFixed the boat\nVersion 2\n<b>Bold</b> & brave")
    window.wait_for("Version 3 · 1 file · ")
    window.find("Play 1")
    assert not game_data(server)

    window.press("Update and Play")
    game.wait_for_starts("3")
    assert not differences(player.tree(), tree)


def test_a_required_update_cannot_be_skipped(window, installed, publish):
    publish({"data/map": b"second"}, "--required")
    window.start()
    window.find("Update and Play")
    window.wait_for("This version can no longer be played")
    assert not window.look_up("Play 1")

    window.act("launcher.uninstall")
    window.wait_for("The game was uninstalled")
    assert "can no longer be played" not in window.text()


def test_the_old_version_plays_while_the_new_one_downloads(
    window, installed, publish, game, player, server
):
    tree, go_on = start_held_download(window, publish, server, "Update and Play")
    window.press("Play 1")
    game.wait_for_starts("1")

    go_on.set()
    window.wait_for("This will finish when you quit the game")
    assert not differences(player.tree(), installed)

    game.quit()
    window.wait_for("Version 2 is up to date")
    assert not differences(player.tree(), tree)
    assert game.starts() == ["1"]


def test_a_paused_download_lets_the_window_hide(window, installed, publish, game, server):
    start_held_download(window, publish, server, "Update and Play")
    window.press("Pause")
    window.wait_for("Paused\n")
    window.press("Play 1")
    game.wait_for_starts("1")
    until(lambda: "Starfall" not in window.text(), window.text)

    game.quit()
    window.find("Resume")


@pytest.mark.formats("native", "version-txt")
def test_pause_and_resume_keep_what_was_fetched(window, publish, game, player, server):
    tree, go_on = start_held_download(window, publish, server)
    window.press("Pause")
    window.wait_for("Paused\n")
    paused_at = window.find("Progress", "progress bar").get("Value", "CurrentValue")
    assert 0 < paused_at < 1

    server.log.clear()
    window.press("Resume")
    window.wait_for("Downloading")
    assert window.find("Progress", "progress bar").get("Value", "CurrentValue") >= paused_at

    go_on.set()
    until(game.starts)
    assert not differences(player.tree(), tree)
    assert server.sent() < BIG


def test_cancel_goes_back_to_the_offer(window, publish, game, server):
    start_held_download(window, publish, server)
    window.press("Cancel")
    window.wait_for("already downloaded")
    window.find("Install and Play")
    assert not game.starts()


def test_closing_mid_download_resumes_at_the_next_start(window, publish, game, player, server):
    tree, go_on = start_held_download(window, publish, server)
    window.close()
    go_on.set()
    server.log.clear()

    window.start()
    window.wait_for("already downloaded")
    window.press("Install and Play")
    game.wait_for_starts("1")
    assert not differences(player.tree(), tree)
    assert server.sent() < BIG


def test_a_download_waits_for_the_network_by_itself(window, publish, game, player, server):
    tree, go_on = start_held_download(window, publish, server)
    server.close()
    window.wait_for("Waiting for the network")
    window.find("Retry Now")

    go_on.set()
    server.start()
    game.wait_for_starts("1")
    assert not differences(player.tree(), tree)


def test_repair_from_the_menu_names_the_files(window, installed, player, server):
    window.start()
    window.wait_for("is up to date")

    (player.dir / "data/map").write_bytes(b"edited")
    (player.dir / "data/music").unlink()
    (player.dir / "mod.lua").write_bytes(b"mine")
    window.act("launcher.repair")
    window.wait_for(r"2 files are missing or changed\n.*\ndata/map\ndata/music")
    window.wait_for("Use Wi-Fi")
    assert not game_data(server)

    window.press("Repair")
    window.wait_for(r"Checked 3 files: 2 repaired \(.*B\)\n1 file in the folder is not the game’s")
    window.wait_for(r"(?s)1 changed file was set aside\n.*\ndata/map")
    window.find("Open Folder")
    window.find("Play")
    assert not differences(player.tree(), {**installed, "mod.lua": b"mine"})
    assert player.set_aside() == [("data/map", b"edited")]

    window.act("launcher.repair")
    window.wait_for("All files are intact")


def test_damage_is_noticed_at_the_start(window, installed, game, player):
    (player.dir / "data/map").unlink()
    window.start()
    window.wait_for(r"1 file to repair · [\d.]+ kB")
    window.press("Play Anyway")
    game.wait_for_starts("1")


def test_offline_play(window, installed, game, server):
    server.close()
    window.start()
    window.wait_for("Could not check for updates\nThe server could not be reached")
    window.press("Play")
    game.wait_for_starts("1")


def test_a_silent_server_does_not_hold_play_back(window, installed, game, server):
    server.inject(faults.trickle(1), "feed.json")
    window.start()
    window.find("Play")
    assert "Checking for updates…" in window.text()
    window.press("Play")
    game.wait_for_starts("1")


def test_a_failing_server_is_explained_and_tried_again(window, publish, game, server):
    publish({"data/a": noise(1000)})
    server.inject(faults.status(404), "packs/*")
    window.start()
    window.press("Install and Play")

    window.wait_for(r"(?s)Files are missing from the server\n.*\nbin/game\ndata/a\n")
    window.wait_for("Error code: not-found")
    window.wait_for("Could not install the game")

    server.heal()
    window.press("Try Again")
    game.wait_for_starts("1")


def test_a_game_that_crashes_at_the_start(window, publish, player):
    publish({"bin/game": script("echo 'No <GPU> found' >&2; exit 3")})
    window.start()
    window.press("Install and Play")
    window.wait_for("No <GPU> found")
    window.wait_for("Error code: game-crashed")

    window.press("Copy Support Report")
    window.wait_for("Support report copied")
    assert "No <GPU> found" in window.desktop.run("xclip", "-out", "-selection", "clipboard")

    window.press("Repair")
    window.wait_for("All files are intact")


def test_metered_before_a_download(window, desktop, publish, game, server):
    network = NetworkManager(desktop, metered=True)
    publish({"data/a": noise(2_000_000)})
    window.start()
    window.wait_for(r"This connection is metered, so downloading 2\.0 MB")
    window.find("Download Anyway")

    window.press("Download Later")
    window.wait_for("Paused on a metered connection")
    assert not game_data(server)

    network.set_metered(False)
    window.wait_for("Version 1 is up to date")
    assert not game.starts()


@pytest.mark.formats("native", "version-txt")
def test_a_yes_does_not_cover_a_larger_release(window, desktop, publish, game, server):
    NetworkManager(desktop, metered=True)
    publish({"data/a": noise(1000)})
    window.start()
    window.press("Download Later")
    window.wait_for("Paused on a metered connection")

    publish({"data/a": noise(1000), "data/b": noise(2_000_000, 2)})
    window.press("Continue Anyway")
    window.wait_for(r"This connection is metered, so downloading 2\.0 MB")
    assert not game_data(server)

    window.press("Download Anyway")
    until(game.starts)


@pytest.mark.formats("version-txt")
def test_a_larger_release_during_the_download_is_asked_about(window, publish, game, server):
    publish({"data/a": noise(1000)})
    window.start()
    window.find("Install and Play")

    publish({"data/a": noise(1000, 3), "data/b": noise(2_000_000, 2)})
    window.press("Install and Play")
    window.wait_for(r"2\.0 MB")
    window.find("Install and Play")
    assert server.sent() < 1_000_000

    window.press("Install and Play")
    until(game.starts)


@pytest.mark.parametrize(
    "gesture, result",
    [
        ("mousemove 800 610 click --repeat 2 --delay 5 1", "Paused on a metered connection"),
        ("mousemove 640 610 click --repeat 2 --delay 5 1", "Downloading\n"),
        ("key --delay 600 Return Return", "Paused on a metered connection"),
    ],
    ids=["later", "anyway", "enter"],
)
def test_a_double_press_is_one_answer(window, desktop, publish, server, home, gesture, result):
    patient = b"[Settings]\ngtk-double-click-time=600000\n"
    write_tree(home, {".config/gtk-4.0/settings.ini": patient})
    NetworkManager(desktop, metered=True)
    publish({"data/a": noise(1000)})
    server.inject(faults.stall(), "packs/*")
    window.start()
    window.find("Download Later")
    window.focus("Starfall")
    desktop.run("xdotool", *gesture.split())

    # Input is taken in order, so both presses are over once the menu is open.
    desktop.run("xdotool", "key", "F10")
    until(lambda: any(window.root.below(lambda node: node.role == "menu item")), window.text)
    window.wait_for(result)


def test_metered_during_a_download(window, desktop, publish, game, server):
    network = NetworkManager(desktop)
    _, go_on = start_held_download(window, publish, server)
    network.set_metered(True)
    window.wait_for("Paused on a metered connection")

    go_on.set()
    window.press("Continue Anyway")
    game.wait_for_starts("1")


def test_uninstall_asks_and_keeps_saves(window, installed, player):
    (player.dir / "save").write_bytes(b"level 9")
    window.start()
    window.wait_for("is up to date")
    window.act("win.uninstall")
    window.wait_for("Uninstall Starfall")
    window.press("Uninstall")
    window.wait_for("The game was uninstalled")
    assert player.tree() == {"save": b"level 9"}


def test_uninstall_waits_for_a_game_that_starts_meanwhile(window, installed, game, player):
    window.start()
    window.wait_for("is up to date")
    window.act("win.uninstall")
    window.find("Uninstall")
    window.press("Play")
    game.wait_for_starts("1")
    assert not window.look_up("Uninstall")

    game.quit()
    window.press("Uninstall")
    window.wait_for("The game was uninstalled")


@pytest.mark.parametrize("button, result", [("Pause", "Paused"), ("Cancel", "already downloaded")])
def test_uninstall_removes_half_a_download(window, publish, player, server, button, result):
    start_held_download(window, publish, server)
    until(player.staged_bytes)
    window.press(button)
    window.wait_for(result)
    window.act("launcher.uninstall")
    window.wait_for("The game was uninstalled")
    assert not player.staged_bytes()


def test_a_download_that_grows_pauses_on_a_metered_connection(
    window, desktop, publish, game, player, server, site
):
    NetworkManager(desktop, metered=True)
    data = bytearray(noise(3_000_000))
    publish({"data/a": bytes(data)})
    player.run("update")
    data[::1000] = bytes(3000)
    earlier = set(site.glob("packs/*"))
    tree = publish({"data/a": bytes(data)})
    patches, plain = sorted(set(site.glob("packs/*")) - earlier, key=lambda p: p.stat().st_size)
    patches.unlink()
    go_on = threading.Event()
    server.inject(faults.stall(until=go_on), f"packs/{plain.name}")

    window.start()
    window.wait_for(r"This connection is metered, so downloading [\d.]+ kB")
    window.press("Download Anyway")
    window.wait_for("Paused on a metered connection")
    window.wait_for(r"of 3\.0 MB")

    go_on.set()
    window.press("Continue Anyway")
    game.wait_for_starts("2")
    assert not differences(player.tree(), tree)


MAP_SET_ASIDE = r"(?s)1 changed file was set aside\n.*\ndata/map"


def test_what_a_recovery_sets_aside_is_shown(window, installed, publish, player):
    publish({"data/map": b"second"})
    (player.dir / "data/map").write_bytes(b"edited")
    last_move = max(n for n, step in enumerate(rehearse(player, "update"), 1) if " map" in step)
    sabotaged(player, kill=last_move - 1).run("update", status=None)
    window.start()
    window.wait_for("Version 2 is up to date")
    window.wait_for(MAP_SET_ASIDE)


def test_a_repair_during_a_commit_shows_what_that_set_aside(
    window, installed, publish, player, tmp_path
):
    publish({"data/map": b"second", "data/last": b"new"})
    (player.dir / "data/map").write_bytes(b"edited")
    gate = tmp_path / "last"
    gate.touch()
    window.env |= {"LD_PRELOAD": str(SABOTEUR), "SABOTEUR_GATE": str(gate)}
    window.start()
    window.act("launcher.defer")
    window.wait_for(r"(?s)Finishing\n.*[1-9]\d?%")
    window.act("launcher.repair")
    window.wait_for("Verifying|Checking")
    gate.unlink()
    window.wait_for("All files are intact")
    window.wait_for(MAP_SET_ASIDE)
