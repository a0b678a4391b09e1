"""Publishes the demo game with the real command, as its studio would.

    studio.py SLIPWAY PROGRAM FOLDER

writes game.ini, banner.svg and a site with every release to FOLDER. The secret key is thrown away.
"""

import configparser
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path(__file__).parent
VERSIONS = ["1.0", "1.1"]


class Studio:
    """Publishes to folder/site, and keeps its secret key and its build in `private`."""

    def __init__(self, slipway: Path, program: Path, folder: Path, private: Path) -> None:
        self.slipway = slipway
        self.game_file = folder / "game.ini"
        self.site = folder / "site"
        self.key = private / "secret.pem"
        self.build = private / "build"

        self.build.mkdir()
        shutil.copy(program, self.build)
        shutil.copy(SOURCE / "banner.svg", folder)

    def run(self, *arguments: str | Path) -> None:
        subprocess.run([self.slipway, *arguments], check=True, stdout=subprocess.DEVNULL)

    def init(self, feed: str) -> None:
        """Makes the key, and a game file with its public half."""
        made = self.key.with_name("made.ini")
        self.run("init", made, "--id=demo", "--name=Demo", f"--feed={feed}", "--key", self.key)
        parser = configparser.ConfigParser(interpolation=None)
        parser.read(made, encoding="utf-8")
        text = (SOURCE / "game.ini.in").read_text(encoding="utf-8")
        text = text.replace("@FEED@", feed).replace("@KEY@", parser["Game"]["PublicKeys"])
        self.game_file.write_text(text, encoding="utf-8")

    def publish(self, version: str) -> None:
        """Releases must come in order: each one's folder holds only what it changes."""
        releases = SOURCE / "releases"
        shutil.copytree(releases / version, self.build / "assets", dirs_exist_ok=True)
        self.run(
            "publish",
            self.build,
            f"--to={self.site}",
            f"--version={version}",
            f"--game={self.game_file}",
            f"--key={self.key}",
            f"--notes={releases / version}.txt",
            *(["--new-site"] if version == VERSIONS[0] else []),
        )


def main() -> None:
    slipway, program, folder = (Path(argument).absolute() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as private:
        studio = Studio(slipway, program, folder, Path(private))
        shutil.rmtree(studio.site, ignore_errors=True)
        studio.init("site/feed.json")
        for version in VERSIONS:
            studio.publish(version)


if __name__ == "__main__":
    main()
