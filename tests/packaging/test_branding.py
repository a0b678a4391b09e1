"""What the build makes of a branding folder, and what it says about a wrong one."""

import struct
import subprocess
import sys

import pytest

from support.brands import EXAMPLE_ID, copy_example, edit
from support.command import SOURCE_DIR


@pytest.fixture
def brand(tmp_path):
    return copy_example(tmp_path / "my brand")


def tool(*words):
    command = [sys.executable, SOURCE_DIR / "data/branding.py", *words]
    return subprocess.run(command, capture_output=True, text=True)


def refusal(brand):
    result = tool("check", brand)
    assert result.returncode == 1 and "Traceback" not in result.stderr, result
    return result.stderr


def desktop_file(brand, program="/usr/bin/slipway-launcher"):
    path = brand.parent / f"{EXAMPLE_ID}.desktop"
    tool("desktop", brand / "metainfo.xml", path, program).check_returncode()
    assert subprocess.check_output(["desktop-file-validate", path]) == b""
    return path.read_text().splitlines()


def use_png(brand, width, height):
    (brand / "icon.svg").unlink()
    header = b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", width, height)
    (brand / "icon.png").write_bytes(header)


def test_the_example_is_valid(brand):
    assert tool("check", brand).stdout.split() == [EXAMPLE_ID, "icon.svg", "scalable"]
    assert {"Name=Starfall", "Categories=Game;ArcadeGame;"} <= set(desktop_file(brand))

    metainfo = brand.parent / f"{EXAMPLE_ID}.metainfo.xml"
    tool("metainfo", brand / "metainfo.xml", metainfo).check_returncode()
    subprocess.run(["appstreamcli", "validate", "--no-net", metainfo], check=True)
    assert f">{EXAMPLE_ID}.desktop</launchable>" in metainfo.read_text()


def test_files_saved_on_windows_give_the_same_result(brand):
    clean = tool("check", brand).stdout, desktop_file(brand)
    for path in (brand / "game.ini", brand / "metainfo.xml"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert (tool("check", brand).stdout, desktop_file(brand)) == clean


def test_store_text_stays_text_in_the_desktop_file(brand):
    names = '<name>Star\\Fall &amp;\nExec=x</name><name xml:lang="zh-CN">星落</name>'
    edit(brand / "metainfo.xml", "<name>Starfall</name>", names)
    lines = desktop_file(brand, "/opt/my games/bin/slipway-launcher")
    assert {r"Name=Star\\Fall & Exec=x", "Name[zh_CN]=星落"} <= set(lines)
    programs = [line for line in lines if line.startswith("Exec=")]
    assert programs == ['Exec="/opt/my games/bin/slipway-launcher"']


def test_a_png_icon_goes_in_the_folder_for_its_size(brand):
    use_png(brand, 256, 256)
    assert tool("check", brand).stdout.split()[1:] == ["icon.png", "256x256"]


@pytest.mark.parametrize("size", [(1024, 1024), (256, 128), (32, 32)])
def test_a_png_icon_of_another_size_is_refused(brand, size):
    use_png(brand, *size)
    assert "square PNG" in refusal(brand)


@pytest.mark.parametrize("name", ["game.ini", "metainfo.xml", "icon.svg", "banner.svg"])
def test_a_missing_file_is_named(brand, name):
    (brand / name).unlink()
    assert name in refusal(brand)


@pytest.mark.parametrize(
    "name, old, new, cause",
    [
        ("metainfo.xml", EXAMPLE_ID, "Starfall", "not an app id"),
        ("metainfo.xml", EXAMPLE_ID, "com.my-studio.Starfall", "not an app id"),
        ("metainfo.xml", EXAMPLE_ID, "com.example.2048", "not an app id"),
        ("metainfo.xml", "<name>Starfall</name>", "", "no <name>"),
        ("metainfo.xml", "<name>Starfall", "<name>Star & Fall", "line 4"),
        ("game.ini", "Banner=", "Banner=../my brand/", "which is not in"),
        ("game.ini", "Banner=banner.svg", "Bundled=content", "Bundled"),
    ],
)
def test_a_mistake_is_named(brand, name, old, new, cause):
    edit(brand / name, old, new)
    assert cause in refusal(brand)


def test_the_secret_key_is_never_shipped(brand, studio):
    (brand / "keys").mkdir()
    studio.key.rename(brand / "keys/backup.txt")
    assert "backup.txt is a secret key" in refusal(brand)


def test_meson_stops_at_a_wrong_folder(brand, tmp_path):
    (brand / "icon.svg").unlink()
    command = ["meson", "setup", tmp_path / "build", SOURCE_DIR, f"-Dbranding={brand}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode != 0
    assert "has no icon.svg or icon.png" in result.stdout
