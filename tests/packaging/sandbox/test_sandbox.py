"""Real Flatpaks, exported by ./dev flatpak, installed from their bundles and used."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
from desktop import Desktop, NetworkManager, until
from screen import Screen

from support.brands import EXAMPLE_ID, copy_example, edit
from support.command import SOURCE_DIR, Slipway
from support.server import Server
from support.studio import Studio
from support.trees import noise, script

UNBRANDED_ID = "io.github.slipway.Launcher"
STAND_IN = SOURCE_DIR / "_build-flatpak/stand-in"
# Builds need the caller's own Flatpak installation, which the tests' private homes would hide.
CALLERS_ENV = dict(os.environ)


def locate(runtime, **env):
    """The Flatpak installation that holds a runtime, or None."""
    command = ["flatpak", "info", "--show-location", f"{runtime}//50"]
    found = subprocess.run(command, env={**CALLERS_ENV, **env}, capture_output=True, text=True)
    return Path(found.stdout.strip()).parents[4] if found.returncode == 0 else None


IS_REAL = bool(locate("org.gnome.Platform") and locate("org.gnome.Sdk"))


def export(output, *words):
    runtime = [] if IS_REAL else ["--stand-in"]
    command = [SOURCE_DIR / "dev", "flatpak", "--output", output, *runtime, *words]
    subprocess.run(command, env=CALLERS_ENV, check=True)
    return next(output.glob("*.flatpak"))


@dataclass
class Brand:
    app_id: str
    folder: Path
    bundle: Path
    studio: Studio
    server: Server

    @property
    def data(self):
        return Path.home() / ".var/app" / self.app_id

    @property
    def install(self):
        return self.data / "data/starfall"

    def slipway(self, *words):
        return flatpak("run", "--command=slipway", self.app_id, *words)


def make_brand(root, name):
    """The games have one id, so that nothing but the app id keeps them apart."""
    (root / "site").mkdir()
    with Server(root / "site") as server:
        studio = Studio(Slipway(), root / "studio", server.root, server.url, "native")
        studio.configure(Name=name, Exec="start", Banner="banner.svg")
        start = script(f'echo "{name} ran in $FLATPAK_ID" >> ~/.saved-game')
        studio.publish({"start": start, "data/level": noise(300_000, name)})

        folder = copy_example(root / "branding")
        shutil.copy(studio.game, folder)
        edit(folder / "metainfo.xml", "Starfall", name)
        app_id = EXAMPLE_ID.replace("Starfall", name)
        yield Brand(app_id, folder, export(root / "export", folder), studio, server)


def flatpak(*words):
    return subprocess.check_output(["flatpak", *words], text=True)


def install(bundle):
    flatpak("install", "--user", "--noninteractive", "--no-deps", "--no-related", bundle)


@pytest.fixture(scope="module")
def starfall(tmp_path_factory):
    yield from make_brand(tmp_path_factory.mktemp("starfall"), "Starfall")


@pytest.fixture(scope="module")
def moonrise(tmp_path_factory):
    yield from make_brand(tmp_path_factory.mktemp("moonrise"), "Moonrise")


@pytest.fixture(autouse=True)
def desktop(home, monkeypatch):
    """The apps go into the test's home, and only the runtime comes from outside it."""
    monkeypatch.delenv("FLATPAK_USER_DIR", raising=False)
    monkeypatch.delenv("G_DEBUG")
    runtimes = locate("org.gnome.Platform") if IS_REAL else STAND_IN
    monkeypatch.setenv("FLATPAK_SYSTEM_DIR", str(runtimes))
    with Desktop(all_services=True) as running:
        for name, value in running.env.items():
            monkeypatch.setenv(name, value)
        yield running
        for instance in flatpak("ps", "--columns=instance").split():
            subprocess.run(["flatpak", "kill", instance])


@pytest.fixture
def screen(desktop):
    return Screen(desktop)


def test_the_unbranded_launcher_plays_the_demo_offline(desktop, screen, tmp_path):
    install(export(tmp_path / "export"))
    desktop.spawn("flatpak", "run", "--unshare=network", UNBRANDED_ID)
    screen.press("Try the Demo")
    screen.press("Install and Play")
    screen.wait_for("Harbor Run 1.1")


def test_the_window_installs_plays_and_repairs(starfall, desktop, screen):
    install(starfall.bundle)
    desktop.spawn("flatpak", "run", starfall.app_id)
    screen.press("Install and Play")

    saved_game = starfall.data / ".saved-game"
    until(lambda: saved_game.exists() and saved_game.read_text(), screen.text)
    assert saved_game.read_text() == f"Starfall ran in {starfall.app_id}\n"

    screen.find("Play")
    level = starfall.install / "data/level"
    intact = level.read_bytes()
    level.write_bytes(intact[:1000])
    screen.act("launcher.repair")
    screen.press("Repair")
    screen.wait_for("1 repaired")
    assert level.read_bytes() == intact


def test_the_metered_warning_arrives_through_the_portal(starfall, desktop, screen):
    network = NetworkManager(desktop, metered=True)
    install(starfall.bundle)
    sent = starfall.server.sent("packs/*")
    desktop.spawn("flatpak", "run", starfall.app_id)

    screen.find("Download Anyway")
    screen.press("Download Later")
    screen.wait_for("metered")
    assert starfall.server.sent("packs/*") == sent

    network.set_metered(False)
    until((starfall.install / "data/level").exists, screen.text)


def test_two_launchers_live_side_by_side(starfall, moonrise, desktop, screen, home):
    for brand in (starfall, moonrise):
        install(brand.bundle)
        brand.slipway("update")
        desktop.spawn("flatpak", "run", brand.app_id)

    exports = home / ".local/share/flatpak/exports/share"
    for brand, name in ((starfall, "Starfall"), (moonrise, "Moonrise")):
        screen.wait_for(name)
        assert (brand.install / "data/level").read_bytes() == noise(300_000, name)
        assert f"Name={name}\n" in (exports / f"applications/{brand.app_id}.desktop").read_text()
        assert (exports / f"icons/hicolor/scalable/apps/{brand.app_id}.svg").exists()
    assert {"Starfall", "Moonrise"} <= set(flatpak("list", "--app", "--columns=name").split())


def test_repair_needs_no_argument(starfall):
    install(starfall.bundle)
    starfall.slipway("update")
    (starfall.install / "data/level").unlink()
    assert "data/level" in starfall.slipway("repair")
    assert (starfall.install / "data/level").read_bytes() == noise(300_000, "Starfall")


def test_the_launcher_updates_from_its_signed_repository(moonrise, tmp_path, monkeypatch, desktop):
    keys = desktop.runtime_dir / "gnupg"
    keys.mkdir(mode=0o700)
    monkeypatch.setitem(CALLERS_ENV, "GNUPGHOME", str(keys))
    gpg = ["gpg", "--homedir", keys, "--batch", "--passphrase="]
    subprocess.run([*gpg, "--quick-generate-key", "Test key", "rsa2048", "sign"], check=True)

    folder = shutil.copytree(moonrise.folder, tmp_path / "branding")
    options = [folder, "--gpg-sign", "Test key", "--url", f"{moonrise.server.url}launcher/repo"]
    install(export(moonrise.server.root / "launcher", *options))

    (folder / "flatpak.json").write_text('{"finish-args": ["--env=EDITION=second"]}')
    export(moonrise.server.root / "launcher", *options)
    flatpak("update", "--user", "--noninteractive", "--no-deps", "--no-related", moonrise.app_id)
    assert flatpak("run", "--command=printenv", moonrise.app_id, "EDITION") == "second\n"
    assert "no-gpg-verify" not in flatpak("remotes", "--user", "--columns=options")
