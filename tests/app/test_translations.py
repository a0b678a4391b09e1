"""POTFILES and the catalogues keep up with the sources. Run po/update.py when they do not."""

import subprocess
import sys

from support.command import SOURCE_DIR


def test_every_string_is_listed_and_translated():
    command = [sys.executable, SOURCE_DIR / "po/update.py", "--check"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, f"Run po/update.py.\n{result.stdout}{result.stderr}"
