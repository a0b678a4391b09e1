"""The real slipway-launcher on a test's desktop, and a game that tells the test what it does."""

import subprocess
from pathlib import Path

from desktop import PATIENCE, Desktop, until
from screen import Screen
from support.command import BUILD_DIR
from support.trees import Program, script

PROGRAM = BUILD_DIR / "src/app/slipway-launcher"


class Launcher(Screen):
    """Starts with `arguments`, as often as the test likes."""

    def __init__(self, desktop: Desktop, *arguments: str | Path) -> None:
        super().__init__(desktop)
        self.arguments = arguments
        # The launcher's own criticals end it. GTK's warnings about a bare X server must not.
        self.env = {"G_DEBUG": "fatal-criticals", "GSETTINGS_BACKEND": "keyfile"}
        self.env["GDK_DEBUG"] = "gl-disable"  # loading Mesa is most of a start's time
        self.process: "subprocess.Popen[str]"

    def spawn(self) -> "subprocess.Popen[str]":
        return self.desktop.spawn(PROGRAM, *self.arguments, env=self.env)

    def start(self) -> None:
        self.process = self.spawn()

    def close(self) -> None:
        self.ask_to_close()
        assert self.process.wait(PATIENCE) == 0


class Game:
    """A program that notes its version and arguments, and runs until it is told to quit."""

    def __init__(self, folder: Path) -> None:
        self.log, self.running = folder / "game-starts", folder / "game-running"

    def program(self) -> Program:
        return script(
            f"touch '{self.running}'\n"
            f"echo $SLIPWAY_VERSION \"$@\" >> '{self.log}'\n"
            f"while [ -e '{self.running}' ]; do sleep 0.1; done"
        )

    def starts(self) -> list[str]:
        return self.log.read_text().splitlines() if self.log.exists() else []

    def wait_for_starts(self, *starts: str) -> None:
        until(lambda: self.starts() == list(starts), lambda: f"it started as {self.starts()}")

    def quit(self) -> None:
        self.running.unlink(missing_ok=True)
