"""Facts about the two builds, and the check that an install came out right."""

import filecmp
import subprocess
from pathlib import Path


def list_files(build: Path) -> list[str]:
    return sorted(
        str(path.relative_to(build))
        for path in build.rglob("*")
        if path.is_file() and not path.is_symlink()
    )


def list_changed(old: Path, new: Path) -> list[str]:
    _, differing, absent = filecmp.cmpfiles(old, new, list_files(new), shallow=False)
    return sorted(differing + absent)


def check_same(build: Path, install: Path) -> None:
    ignored = [".slipway", "set-aside-*", "version.txt"]
    options = [f"--exclude={pattern}" for pattern in ignored]
    subprocess.run(["diff", "-rq", *options, build, install], check=True)
