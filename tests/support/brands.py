"""Branding folders, for the tests of packaged launchers."""

import shutil
from pathlib import Path

from support.command import SOURCE_DIR

EXAMPLE = SOURCE_DIR / "data/example-branding"
EXAMPLE_ID = "com.example.Starfall"


def copy_example(folder: Path) -> Path:
    return Path(shutil.copytree(EXAMPLE, folder))


def edit(path: Path, old: str, new: str) -> None:
    text = path.read_text()
    assert old in text, f"{path} has no {old!r}"
    path.write_text(text.replace(old, new))
