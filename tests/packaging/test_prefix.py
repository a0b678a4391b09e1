"""What `meson install` gives, and that it works with the source gone."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from support.brands import EXAMPLE_ID, copy_example
from support.command import BUILD_DIR, SOURCE_DIR, Slipway
from support.trees import script

APP_ID = "io.github.slipway.Launcher"


def run(*command):
    subprocess.run(command, check=True)


def build_and_install(source, prefix, *options):
    """Leaves neither the source nor its build behind."""
    build = source / "_build"
    run("meson", "setup", build, source, f"--prefix={prefix}", "-Dbuildtype=plain", *options)
    run("meson", "install", "--quiet", "-C", build)
    shutil.rmtree(source)
    return Slipway(prefix / "bin/slipway")


def play_demo(slipway, share):
    game = ["--game", share / "slipway/demo/game.ini"]
    for version in ("1.0", "1.1"):
        assert slipway.json("update", *game, "--version", version)["version"] == version
        slipway("launch", *game)
        assert f"Harbor Run {version} is ready." in slipway("report", *game).stdout


@pytest.fixture(autouse=True)
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """The build under test, installed below a folder of its own."""
    root = tmp_path_factory.mktemp("destdir")
    run("meson", "install", "--quiet", "--no-rebuild", "-C", BUILD_DIR, "--destdir", root)
    return next(root.rglob("bin/slipway")).parents[1]


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    if not (SOURCE_DIR / ".git").exists():
        pytest.skip("meson dist needs a Git checkout")
    build = tmp_path_factory.mktemp("dist")
    run("meson", "setup", build, SOURCE_DIR, "-Dgui=false", "-Dtests=false")
    run("meson", "dist", "-C", build, "--no-tests", "--allow-dirty", "--formats=gztar")
    return next(build.glob("meson-dist/*.tar.gz"))


@pytest.fixture
def source(tarball, tmp_path):
    shutil.unpack_archive(tarball, tmp_path / "source")
    return next((tmp_path / "source").iterdir())


def test_the_desktop_file_is_valid_and_leads_somewhere(prefix):
    path = prefix / f"share/applications/{APP_ID}.desktop"
    assert subprocess.check_output(["desktop-file-validate", path]) == b""

    entries = dict(line.split("=", 1) for line in path.read_text().splitlines()[1:])
    assert entries["Exec"].endswith("/bin/slipway-launcher")
    assert os.access(prefix / "bin/slipway-launcher", os.X_OK)
    icon = prefix / f"share/icons/hicolor/scalable/apps/{entries['Icon']}.svg"
    run("xmllint", "--noout", icon)


def test_the_metainfo_is_valid(prefix):
    path = prefix / f"share/metainfo/{APP_ID}.metainfo.xml"
    command = ["appstreamcli", "validate", "--no-net", path]
    report = subprocess.run(command, capture_output=True, text=True).stdout
    assert "Validation" in report
    # Slipway has no web site to name.
    assert set(re.findall(r"(?m)^[EW]: \S+ (\S+)", report)) <= {"url-homepage-missing"}, report


def test_the_settings_schema_is_valid(prefix):
    schemas = prefix / "share/glib-2.0/schemas"
    assert list(schemas.glob("*.gschema.xml"))
    run("glib-compile-schemas", "--strict", "--dry-run", schemas)


@pytest.mark.parametrize("program", ["slipway", "slipway-launcher"])
def test_a_program_has_its_man_page_and_completion(prefix, program):
    assert (prefix / f"share/man/man1/{program}.1").is_file()
    assert (prefix / f"share/bash-completion/completions/{program}").is_file()


def test_the_demo_plays_offline_and_ships_no_secret(prefix):
    play_demo(Slipway(prefix / "bin/slipway"), prefix / "share")
    shipped = [path for path in (prefix / "share").rglob("*") if path.is_file()]
    assert not [path for path in shipped if b"PRIVATE KEY" in path.read_bytes()]


def test_the_demos_tour_installs_updates_and_repairs(home):
    command = [sys.executable, SOURCE_DIR / "demo/tour.py", BUILD_DIR]
    first, second, repair = subprocess.check_output(command, text=True).split("\n== ")[1:]
    assert "Harbor Run 1.0 is ready." in first and "lantern.svg" not in first
    assert "Harbor Run 1.1 is ready." in second and "Loaded assets/lantern.svg" in second
    assert "assets/boat.svg" in repair
    assert not list(home.rglob("*slipway*"))


def test_the_command_does_not_link_gtk(prefix):
    libraries = subprocess.check_output(["ldd", prefix / "bin/slipway"], text=True)
    assert "libsoup" in libraries and "libgtk" not in libraries


@pytest.mark.slow
def test_a_tarball_gives_a_working_product(source, tmp_path):
    slipway = build_and_install(source, tmp_path / "prefix", "-Dtests=false")
    play_demo(slipway, tmp_path / "prefix/share")


@pytest.mark.slow
def test_a_branded_build_knows_its_game_and_bundled_copy(source, studio, server, tmp_path):
    studio.configure(Exec="start", Bundled="bundled")
    studio.publish({"start": script("exit 7")})
    brand = copy_example(source / "brand")
    shutil.copy(studio.game, brand)
    shutil.move(studio.site, brand / "bundled")

    slipway = build_and_install(source, tmp_path / "prefix", "-Dtests=false", "-Dbranding=brand")
    slipway("update")
    slipway("launch", status=7)

    share = tmp_path / "prefix/share"
    assert os.listdir(share / "slipway") == ["game"]
    assert sorted(os.listdir(share / "slipway/game")) == ["banner.svg", "bundled", "game.ini"]
    for folder in ("applications", "metainfo", "icons"):
        names = [path.name for path in (share / folder).rglob("*") if path.is_file()]
        assert names and all(name.startswith(EXAMPLE_ID) for name in names), names
