"""Fixtures for the tests that run the real programs, which are looked for in $SLIPWAY_BUILD_DIR.

A test that takes `studio` or `player` gets a native site. Mark it to run on plain feeds too:

    @pytest.mark.formats("native", "version-txt")
"""

import os
from collections.abc import Iterator
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.command import Slipway  # noqa: E402
from support.machine import Drives  # noqa: E402
from support.server import Server  # noqa: E402
from support.studio import Player, Studio  # noqa: E402

XDG_FOLDERS = {
    "XDG_CONFIG_HOME": ".config",
    "XDG_DATA_HOME": ".local/share",
    "XDG_STATE_HOME": ".local/state",
    "XDG_CACHE_HOME": ".cache",
}


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "formats(*names): runs once for each kind of feed")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if marker := metafunc.definition.get_closest_marker("formats"):
        metafunc.parametrize("feed_format", marker.args)


@pytest.fixture(autouse=True)
def home(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """Gives every test a home folder of its own, and an environment that leads nowhere else."""
    folder = tmp_path / "home"
    folder.mkdir()
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in ("LANGUAGE", "G_MESSAGES_DEBUG"):
            monkeypatch.delenv(name)
    for name, path in XDG_FOLDERS.items():
        monkeypatch.setenv(name, str(folder / path))
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    monkeypatch.setenv("G_DEBUG", "fatal-warnings")
    monkeypatch.setenv("GSETTINGS_BACKEND", "memory")
    monkeypatch.setenv("GIO_USE_VFS", "local")
    return folder


@pytest.fixture
def slipway() -> Slipway:
    return Slipway()


@pytest.fixture
def site(tmp_path: Path) -> Path:
    """The folder that `server` serves and `studio` publishes to."""
    folder = tmp_path / "site"
    folder.mkdir()
    return folder


@pytest.fixture
def server(site: Path) -> Iterator[Server]:
    with Server(site) as running:
        yield running


@pytest.fixture
def feed_format() -> str:
    return "native"


@pytest.fixture
def studio(slipway: Slipway, tmp_path: Path, server: Server, feed_format: str) -> Studio:
    return Studio(slipway, tmp_path / "studio", server.root, server.url, feed_format)


@pytest.fixture
def player(slipway: Slipway, studio: Studio, tmp_path: Path) -> Player:
    return Player(slipway, studio, tmp_path / "install")


@pytest.fixture
def drives(tmp_path: Path) -> Iterator[Drives]:
    mounts = Drives(tmp_path)
    yield mounts
    mounts.close()
