"""Plays the studio for ./dev demo: publishes the demo game, serves it, and then ships an update.

    tour.py BUILD-FOLDER

All that it and the launcher write is in a temporary folder.
"""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from studio import Studio

# The game is tiny. At this rate its download lasts long enough to be seen.
WINDOW_RATE = "10k"


def say(text: str) -> None:
    print(f"\n== {text}", flush=True)


@contextlib.contextmanager
def serving(studio: Studio, *options: str) -> Iterator[str]:
    """Yields the site's address."""
    studio.site.mkdir()
    command: list[str | Path] = [studio.slipway, "serve", studio.site, "--json", "--port=0"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE) as server:
        assert server.stdout
        try:
            yield json.loads(server.stdout.readline())["url"]
        finally:
            server.terminate()


def tour_window(studio: Studio, launcher: Path, install: Path) -> None:
    command: list[str | Path] = [launcher, studio.game_file, "--dir", install]

    studio.publish("1.0")
    say("Version 1.0 is published. Install and play it, then close the launcher to get an update.")
    subprocess.run(command, check=True)

    studio.publish("1.1")
    say(f"Version 1.1 is published. To try Repair, delete something in {install} first.")
    subprocess.run(command, check=True)


def tour_command(studio: Studio, install: Path) -> None:
    def slipway(*verbs: str) -> None:
        for verb in verbs:
            print(f"$ slipway {verb}", flush=True)
            place: list[str | Path] = ["--game", studio.game_file, "--dir", install]
            subprocess.run([studio.slipway, verb, *place], check=True)

    def play() -> None:
        slipway("launch")
        print(next(install.parent.rglob("game.log")).read_text(), end="")

    say("There is no display, so this is the command line's tour. Version 1.0 is published.")
    studio.publish("1.0")
    slipway("check", "update")
    play()

    say("Version 1.1 is published.")
    studio.publish("1.1")
    slipway("check", "update")
    play()

    say("The boat's picture is deleted.")
    (install / "assets/boat.svg").unlink()
    slipway("repair", "verify")


def main() -> None:
    build = Path(sys.argv[1])
    has_display = bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))

    with tempfile.TemporaryDirectory(prefix="slipway-demo-") as name:
        folder = Path(name)
        os.environ.update(XDG_CONFIG_HOME=name, XDG_STATE_HOME=name, GSETTINGS_BACKEND="memory")
        studio = Studio(build / "src/cli/slipway", build / "demo/harbor-run", folder, folder)
        with serving(studio, *([f"--limit-rate={WINDOW_RATE}"] if has_display else [])) as address:
            studio.init(address + "feed.json")
            if has_display:
                tour_window(studio, build / "src/app/slipway-launcher", folder / "install")
            else:
                tour_command(studio, folder / "install")


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        main()
