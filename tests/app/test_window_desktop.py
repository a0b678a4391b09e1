"""The real window's preferences, languages and manners on the desktop."""

import re
import subprocess

from windowed import BIG, start_held_download

import pytest
from desktop import PATIENCE, until
from launcher import PROGRAM, Launcher
from screen import FOCUSED, VISIBLE
from support.command import BUILD_DIR
from support.saboteur import SABOTEUR
from support.trees import differences, noise, read_tree

pytest_plugins = ["window_fixtures"]

MOCK = "org.freedesktop.DBus.Mock"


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


def test_optional_content_needs_the_server(window, studio, publish, player, server):
    studio.add_component("hd", Name="HD", Paths="hd/*", Default="false")
    publish({"hd/rock": b"rock"})
    player.run("update")
    server.close()
    window.start()
    window.wait_for("Could not check for updates")
    window.act("win.preferences")
    window.find("HD", "switch", VISIBLE)
    assert not window.look_up("HD", "switch")

    server.start()
    window.press("Check Again")
    window.find("HD", "switch")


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
    window.find("Install and Play")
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

    calls = window.desktop.monitor("org.freedesktop.Application")
    window.env["DESKTOP_STARTUP_ID"] = "from-the-dock"
    assert window.spawn().wait(PATIENCE) == 0
    window.wait_for("The game is running")
    until(lambda: "from-the-dock" in calls.read_text(), calls.read_text)


def test_the_window_stays_under_an_open_dialog(window, installed, game):
    window.start()
    window.wait_for("is up to date")
    window.act("win.preferences")
    window.find("Speed Limit", "spin button")
    window.press("Play")
    game.wait_for_starts("1")
    window.wait_for("The game is running")


def test_help_and_the_folder_open_outside(window, studio, installed, player, tmp_path):
    studio.configure(SupportUrl="https://help.invalid/starfall")
    opened, apps = tmp_path / "opened", tmp_path / "handlers/applications"
    apps.mkdir(parents=True)
    (apps / "open.sh").write_text(f"echo \"$1\" >> '{opened}'\n")
    (apps / "open.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Open\nExec=sh {apps}/open.sh %u\n"
    )
    (apps / "mimeapps.list").write_text(
        "[Default Applications]\ninode/directory=open.desktop\n"
        "x-scheme-handler/https=open.desktop\n"
    )
    opened.touch()
    window.env["XDG_DATA_DIRS"] = f"{apps.parent}:/usr/share"
    window.start()
    window.wait_for("is up to date")

    window.act("win.help")
    until(lambda: "https://help.invalid/starfall" in opened.read_text(), window.text)
    window.act("win.open-folder")
    until(lambda: str(player.dir) in opened.read_text(), window.text)


def test_a_start_during_the_last_commit_reopens(window, desktop, publish, player, tmp_path):
    tree = publish({f"data/{n}": noise(100, n) for n in range(30)})
    gate = tmp_path / "20"  # holds the move of data/20
    gate.touch()
    held = {"LD_PRELOAD": str(SABOTEUR), "SABOTEUR_GATE": str(gate)}
    desktop.spawn(PROGRAM, *window.arguments, env=window.env | held)
    window.act("launcher.defer")
    window.wait_for(r"(?s)Finishing\n.*[1-9]\d?%")
    window.ask_to_close()
    assert window.spawn().wait(PATIENCE) == 0
    gate.unlink()
    window.wait_for("Version 1 is up to date")
    assert not differences(player.tree(), tree)


def test_the_desktop_hears_of_a_download(window, desktop, publish, game, server):
    portal = ("org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop")
    desktop.mock(desktop.session, portal[0], *portal, "org.freedesktop.portal.Inhibit")
    request = (portal[0], "/request")
    inhibit = [("Inhibit", "sua{sv}", "o", f"ret = {request[1]!r}")]
    desktop.session.call(*portal, f"{MOCK}.AddMethods", "sa(ssss)", "", inhibit)
    closable = ("org.freedesktop.portal.Request", {}, [("Close", "", "", "")])
    desktop.session.call(*portal, f"{MOCK}.AddObject", "ssa{sv}a(ssss)", request[1], *closable)
    window.env["GDK_DEBUG"] += ",portals"
    notifier = ("org.freedesktop.Notifications", "/org/freedesktop/Notifications")
    desktop.mock(desktop.session, notifier[0], "--template", "notification_daemon")
    dock = desktop.monitor("com.canonical.Unity.LauncherEntry")

    def calls(mock, method):
        return desktop.session.call(*mock, f"{MOCK}.GetMethodCalls", "s", method)

    _, go_on = start_held_download(window, publish, server)
    assert [call[1][1] for call in calls(portal, "Inhibit")] == [4]  # suspend
    assert not calls(request, "Close")
    until(lambda: re.search(r"double 0\.[1-9]", dock.read_text()), dock.read_text)

    window.act("win.preferences")
    window.focus("Starfall")
    window.focus("Preferences")
    window.find("Speed Limit", "spin button")
    go_on.set()
    assert until(lambda: calls(notifier, "Notify"))[0][1][3] == "Starfall: Download finished"
    until(lambda: calls(request, "Close"))
    game.wait_for_starts("1")


def test_every_control_has_a_name(window, installed, publish):
    publish({"data/map": b"second"})
    window.start()
    window.find("Update and Play")
    window.act("win.preferences")
    window.find("Speed Limit", "spin button", VISIBLE)

    controls = list(window.root.below(lambda n: re.search("button|switch|combo|progress", n.role)))
    assert len(controls) > 5
    assert [node.role for node in controls if not node.name] == []


def test_the_primary_button_is_described_by_the_offer(window, publish):
    publish({})
    window.start()
    description = window.find("Install and Play").description
    assert "Version 1 · 1 file" in description
    assert "Use Wi-Fi" in description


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
    window.focus("Slipway")
    window.find("Open a Game File…", state=FOCUSED)
    assert not window.look_up("Try the Demo")


def test_the_welcome_page_opens_the_demo(desktop):
    if not (BUILD_DIR / "demo/game.ini").exists():
        pytest.skip("the demo was not built")
    window = Launcher(desktop)
    window.start()
    window.press("Try the Demo")
    window.find("Install and Play")
    assert "Welcome" not in window.text()
