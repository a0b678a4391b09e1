"""Drives the real window through AT-SPI, against a real server."""

import re
import shutil
import subprocess
import threading

import pytest
from support import server as faults
from support.command import BUILD_DIR
from support.trees import differences, noise, read_tree, script

pytest.importorskip("gi", reason="needs python3-gi")
if not (BUILD_DIR / "src/app/slipway-launcher").exists():
    pytest.skip("the window was not built", allow_module_level=True)
if missing := [p for p in ("Xvfb", "dbus-daemon", "xdotool") if not shutil.which(p)]:
    pytest.skip(f"needs {', '.join(missing)}", allow_module_level=True)

from desktop import PATIENCE, Desktop, NetworkManager, until  # noqa: E402
from launcher import Game, Launcher  # noqa: E402
from screen import FOCUSED, VISIBLE  # noqa: E402

BIG = 8_000_000
MOCK = "org.freedesktop.DBus.Mock"


@pytest.fixture
def desktop():
    with Desktop() as running:
        yield running


@pytest.fixture
def game(tmp_path):
    game = Game(tmp_path)
    yield game
    game.quit()


@pytest.fixture
def publish(studio, game):
    """Publishes the game with some files, and returns the whole tree."""
    studio.configure(Exec="bin/game")

    def publish(files, *words, notes=None):
        tree = {"bin/game": game.program(), **files}
        if notes:
            (studio.root / "notes").write_text(notes)
            words += ("--notes", studio.root / "notes")
        studio.publish(tree, *words)
        return tree

    return publish


@pytest.fixture
def window(desktop, studio, player):
    return Launcher(desktop, studio.game, "--dir", player.dir)


@pytest.fixture
def installed(publish, player, server):
    tree = publish({"data/map": noise(50_000, 1), "data/music": noise(50_000, 2)})
    player.run("update")
    server.log.clear()
    return tree


def game_data(server):
    about_the_game = r"feed\.json|version\.txt|indexes/.*"
    return [r for r in server.requests(method="GET") if not re.fullmatch(about_the_game, r.path)]


def start_held_download(window, publish, server, button="Install and Play"):
    """Agrees to a download that the server holds part way, until the event is set."""
    tree = publish({"data/big": noise(BIG)})
    go_on = threading.Event()
    window.start()
    window.find(button)
    server.rate = BIG // 4
    # Only the first wave of requests is cut short, whatever sizes the client asks for.
    server.inject(hold_past(server, BIG // 2, go_on), method="GET")
    window.press(button)
    server.wait_for_bytes(BIG // 3)
    window.wait_for(r"[1-9]\d% · [\d.]+ of 8\.0 MB")
    return tree, go_on


def hold_past(server, limit, go_on):
    """Lets `limit` bytes of game data through, and holds the rest."""
    lock, left = threading.Lock(), [limit]

    def apply(reply):
        with lock:
            allowed = min(reply.length, left[0]) if reply.length > 100_000 else reply.length
            left[0] = max(left[0] - allowed, 0)
        if allowed < reply.length and not go_on.is_set():
            faults.stall(allowed, go_on)(reply)

    return apply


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
    window.act("launcher.repair")
    window.wait_for("All files are intact")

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
    if shutil.which("xclip"):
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


def test_a_double_click_is_one_answer(window, desktop, publish, server):
    NetworkManager(desktop, metered=True)
    publish({"data/a": noise(1000)})
    window.start()
    window.find("Download Later")
    window.focus("Starfall")
    desktop.run("xdotool", "mousemove", "800", "610", "click", "--repeat", "2", "--delay", "5", "1")
    window.wait_for("Paused on a metered connection")
    assert not game_data(server)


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


def test_the_chosen_folder_is_the_command_lines_too(
    desktop, studio, slipway, publish, game, tmp_path
):
    tree = publish({})
    games = tmp_path / "Games"
    games.mkdir()
    (games / "other").write_bytes(b"another game")
    window = Launcher(desktop, studio.game)
    window.start()

    window.press("Change…")
    window.type("Choose Where to Install", "ctrl+l")
    window.fill(f"{games}/")
    window.press("Select")
    window.wait_for(re.escape(f"{games}/starfall"))
    window.press("Install and Play")
    game.wait_for_starts("1")

    assert not differences(read_tree(games / "starfall"), tree)
    assert slipway.json("check", "--game", studio.game)["files"] == 0


def test_preferences_last_and_apply(window, studio, publish, game, player):
    studio.add_component("hd", Name="HD <Textures>", Paths="hd/*", Default="false")
    tree = publish({"hd/rock": noise(300_000)})
    player.run("update")
    window.start()
    window.wait_for("is up to date")

    window.act("win.preferences")
    window.wait_for(r"HD <Textures>\n300\.0 kB")
    window.press("HD <Textures>", "switch")
    window.press("Start Automatically", "switch")
    window.press("Update and Play")
    game.wait_for_starts("1")
    assert not differences(player.tree(), tree)

    game.quit()
    window.wait_for("is up to date")
    window.close()
    window.start()
    game.wait_for_starts("1", "1")


def pick_second(window, row):
    """Picks the second item of a row of the preferences, by keyboard."""
    window.find(row, "combo box")
    window.focus("Preferences")
    until(lambda: window.look_up(row, "combo box", FOCUSED) or window.tab(), window.text)
    window.desktop.run("xdotool", "key", "Return", "Down", "Return")


def test_choosing_a_channel(window, installed, publish, game, player):
    publish({"data/map": b"beta"}, "--channel", "testing")
    window.start()
    window.wait_for("Version 1 is up to date")
    window.act("win.preferences")
    pick_second(window, "Channel")
    window.press("Update and Play")
    game.wait_for_starts("2")
    assert player.json("check")["version"] == "2"


def test_staying_on_a_version(window, installed, publish, player):
    window.start()
    window.wait_for("Version 1 is up to date")
    window.act("win.preferences")
    pick_second(window, "Version")
    window.wait_for("Staying on version 1")
    publish({"data/map": b"second"})
    assert player.json("check")["version"] == "1"


def test_the_speed_limit_applies_live(window, publish, game):
    publish({"data/big": noise(4 * BIG)})
    window.start()
    window.act("win.preferences")
    limit = window.find("Speed Limit", "spin button")
    limit.set_value(0.1)
    window.press("Install and Play")
    window.wait_for(r"kB/s · \d+ min left")

    limit.set_value(0)
    game.wait_for_starts("1")


def test_a_second_start_raises_the_first(window, installed, game):
    window.start()
    window.press("Play")
    game.wait_for_starts("1")
    until(lambda: "Starfall" not in window.text(), window.text)

    assert window.spawn().wait(PATIENCE) == 0
    window.wait_for("The game is running")


def test_the_desktop_hears_of_a_download(window, desktop, publish, server):
    manager = ("org.gnome.SessionManager", "/org/gnome/SessionManager")
    desktop.mock(desktop.session, manager[0], *manager, manager[0])
    methods = [("Inhibit", "susu", "u", "ret = 7"), ("Uninhibit", "u", "", "")]
    desktop.session.call(*manager, f"{MOCK}.AddMethods", "sa(ssss)", "", methods)
    notifier = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications")
    desktop.mock(desktop.session, notifier[0], "--template", "notification_daemon")
    dock = desktop.runtime_dir / "dock"
    with dock.open("w") as output:
        desktop.spawn("dbus-monitor", "interface=com.canonical.Unity.LauncherEntry", stdout=output)

    def calls(mock, method):
        return desktop.session.call(*mock, f"{MOCK}.GetMethodCalls", "s", method)

    _, go_on = start_held_download(window, publish, server)
    assert [call[1][3] for call in calls(manager, "Inhibit")] == [4]  # suspend
    assert not calls(manager, "Uninhibit")
    until(lambda: re.search(r"double 0\.[1-9]", dock.read_text()), dock.read_text)

    window.act("win.preferences")
    window.focus("Starfall")
    window.focus("Preferences")
    window.find("Speed Limit", "spin button")
    go_on.set()
    assert until(lambda: calls(notifier, "Notify"))[0][1][3] == "Starfall: Download finished"
    until(lambda: calls(manager, "Uninhibit"))


def test_every_control_has_a_name(window, installed, publish):
    publish({"data/map": b"second"})
    window.start()
    window.find("Update and Play")
    window.act("win.preferences")
    window.find("Speed Limit", "spin button", VISIBLE)

    controls = [n for n in window.root.walk() if re.search("button|switch|combo|progress", n.role)]
    assert len(controls) > 5
    assert [node.role for node in controls if not node.name] == []


@pytest.mark.parametrize(
    "locale, offer, button",
    [
        ("de_DE", "1.201 Dateien · 1,5 MB", "Installieren und spielen"),
        ("zh_CN", "1,201 个文件 · 1.5 MB", "安装并开始游戏"),
    ],
)
def test_words_and_numbers_are_localised(window, publish, tmp_path, locale, offer, button):
    make = ["localedef", "--inputfile", locale, "--charmap", "UTF-8", tmp_path / f"{locale}.UTF-8"]
    if subprocess.run(make, capture_output=True).returncode != 0:
        pytest.skip("needs the locales package")
    publish({f"data/{n}": noise(1250, n) for n in range(1200)})
    window.env |= {"LOCPATH": str(tmp_path), "LC_ALL": f"{locale}.UTF-8"}
    window.start()
    window.wait_for(re.escape(offer))
    window.find(button)


def test_a_bad_game_file_is_explained(desktop, tmp_path):
    (tmp_path / "game.ini").write_text("[Game]\nName=<Nameless>\n")
    window = Launcher(desktop, tmp_path / "game.ini")
    window.start()
    window.wait_for("The Game File Cannot Be Used\n.*Id")


def test_the_welcome_page_opens_the_demo(desktop):
    if not (BUILD_DIR / "demo/game.ini").exists():
        pytest.skip("the demo was not built")
    window = Launcher(desktop)
    window.start()
    window.press("Try the Demo")
    window.find("Install and Play")
    assert "Welcome" not in window.text()
