"""What a released version wrote must keep opening.

Each folder here was written by the real programs and is never rewritten. It has a game file, a site
with versions 1 and 2 of the game below, an install of version 1, and one of the same from a
version.txt feed. A new format version gets a new folder.
"""

import shutil
import struct
from pathlib import Path

import pytest

from support.trees import differences, noise, read_tree

FOLDERS = [path for path in Path(__file__).parent.iterdir() if (path / "game.ini").exists()]


def build(version):
    """The table's numbers all move, which calls for a delta frame."""
    numbers = struct.unpack("<1500I", noise(6000, "table"))
    moved = [number // 2 + (version if n % 8 == 0 else 0) for n, number in enumerate(numbers)]
    return {"data/table.bin": struct.pack("<1500I", *moved), "readme.txt": b"%d\n" % version}


@pytest.fixture(params=FOLDERS, ids=lambda path: path.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def place(stored, folder):
    return ["--game", stored / "game.ini", "--feed", stored / "site", "--dir", stored / folder]


def test_site_installs(slipway, stored):
    for version in (1, 2):
        folder = f"fresh-{version}"
        slipway("update", *place(stored, folder), "--version", str(version))
        assert not differences(read_tree(stored / folder), build(version))


def test_install_is_whole_and_takes_the_patch(slipway, stored):
    assert slipway.json("verify", *place(stored, "install"))["version"] == "1"
    assert slipway.json("update", *place(stored, "install"))["download_bytes"] < 500
    assert not differences(read_tree(stored / "install"), build(2))


def test_plain_install_is_whole(slipway, stored):
    result = slipway.json("verify", "--dir", stored / "plain-install")
    assert (result["files"], result["checked_files"]) == (0, 2)


def test_a_later_game_file_is_refused(slipway, stored):
    game = stored / "game.ini"
    game.write_text(game.read_text().replace("Format=1", "Format=2"))
    slipway.fails("too-new", "check", *place(stored, "install"))
