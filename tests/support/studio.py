"""The two sides of a game: a studio that publishes it, and a player who installs it.

    studio.publish({"data/a": b"1"})
    player.run("update")
    assert player.tree() == {"data/a": b"1"}
"""

import contextlib
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from support.command import Slipway, Word
from support.trees import Entry, Tree, read_tree, write_tree

MANIFESTS = {
    "native": "feed.json",
    "version-txt": "version.txt",
    "abmd5": "AAA-ABMd5.json",
    "version-config": "Linux_Server/Linux_VersionConfig.json",
    "filelist": "filelist.txt",
    "server-info": "ServerInfo.xml",
}


class Studio:
    """Keeps a game file, a key and builds in `root`, and publishes to `site`, served at `url`."""

    def __init__(self, slipway: Slipway, root: Path, site: Path, url: str, format: str) -> None:
        self.slipway, self.root, self.site, self.format = slipway, root, site, format
        self.game, self.key = root / "game.ini", root / "secret.pem"
        self.manifest = MANIFESTS[format]
        self.feed = url + self.manifest
        self.native = format == "native"
        self.count = 0
        self.last: Any = None  # what the last publish printed with --json

        root.mkdir(parents=True, exist_ok=True)
        names = ["--id", "starfall", "--name", "Starfall", "--feed", self.feed]
        signing: list[Word] = ["--key", self.key] if self.native else ["--plain"]
        slipway("init", self.game, *names, *signing)
        if format in ("version-config", "server-info"):
            self.configure(Platform="Linux")
        if format == "server-info":
            self.configure(GameVersion="1.0")

    def configure(self, **keys: Word | None) -> None:
        """Sets keys of the [Game] group; None removes one."""
        text = self.game.read_text()
        for key, value in keys.items():
            text = re.sub(rf"(?m)^{key}=.*\n", "", text)
            if value is not None:
                text = text.replace("[Game]\n", f"[Game]\n{key}={value}\n", 1)
        self.game.write_text(text)

    def add_component(self, name: str, **keys: str) -> None:
        lines = "".join(f"{key}={value}\n" for key, value in keys.items())
        self.game.write_text(f"{self.game.read_text()}\n[Component {name}]\n{lines}")

    def publish(
        self, build: Mapping[str, Entry] | Path, *words: Word, version: str | None = None
    ) -> Path:
        """Publishes a tree or a folder, by default as version 1, 2, 3... Returns the folder."""
        self.count += 1
        if not isinstance(build, Path):
            build = write_tree(self.root / f"build-{self.count}", build)
        options: list[Word] = ["--to", self.site, "--game", self.game]
        options += ["--version", version or self.count]
        if not self.native:
            options += ["--format", self.format]
        elif (self.site / self.manifest).exists():
            options += ["--key", self.key]
        else:
            options += ["--key", self.key, "--new-site"]
        self.last = self.slipway.json("publish", build, *options, *words)
        return build


@dataclass(frozen=True)
class Player:
    """Runs the player's verbs, as Slipway does, on one game file and one folder."""

    slipway: Slipway
    studio: Studio
    dir: Path

    def at(self, dir: Path) -> Self:
        return replace(self, dir=dir)

    def under(self, *wrapper: Word) -> Self:
        return replace(self, slipway=self.slipway.under(*wrapper))

    def with_env(self, **env: str) -> Self:
        return replace(self, slipway=self.slipway.with_env(**env))

    @property
    def _place(self) -> list[Word]:
        return ["--game", self.studio.game, "--dir", self.dir]

    def run(self, verb: str, *words: Word, **options: Any) -> "subprocess.CompletedProcess[str]":
        return self.slipway(verb, *self._place, *words, **options)

    def start(self, verb: str, *words: Word, **options: Any) -> "subprocess.Popen[str]":
        return self.slipway.start(verb, *self._place, *words, **options)

    def json(self, verb: str, *words: Word, **options: Any) -> Any:
        return self.slipway.json(verb, *self._place, *words, **options)

    def fails(self, code: str, verb: str, *words: Word, **options: Any) -> str:
        return self.slipway.fails(code, verb, *self._place, *words, **options)

    def tree(self) -> Tree:
        """The install, without set-aside files and a plain feed's saved manifest."""
        saved = None if self.studio.native else Path(self.studio.manifest).name
        found = read_tree(self.dir).items()
        return {p: e for p, e in found if p != saved and not p.startswith("set-aside-")}

    def staged_bytes(self) -> int:
        """What a running update has put on the disk, which is less than the server has sent."""
        total = 0
        with contextlib.suppress(FileNotFoundError):
            for path in (self.dir / ".slipway/stage").iterdir():
                with contextlib.suppress(FileNotFoundError):
                    total += path.stat().st_blocks * 512
        return total

    def set_aside(self) -> list[tuple[str, Entry]]:
        """Every set-aside file, by its path below its dated folder."""
        folders = sorted(self.dir.glob("set-aside-*"))
        return [item for folder in folders for item in sorted(read_tree(folder).items())]
