"""Drives tests/install/saboteur.c, which kills or fails the command at a chosen step."""

import os
import shutil
from pathlib import Path

from support.command import BUILD_DIR
from support.studio import Player

SABOTEUR = BUILD_DIR / "tests/install/saboteur.so"


def sabotaged(player: Player, **settings: int | Path) -> Player:
    """sabotaged(player, kill=12) sets SABOTEUR_KILL=12, and so on."""
    return player.with_env(
        LD_PRELOAD=str(SABOTEUR),
        ASAN_OPTIONS=os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
        **{f"SABOTEUR_{name.upper()}": str(value) for name, value in settings.items()},
    )


def copy_install(player: Player, name: str = "copy") -> Player:
    """A player with a fresh copy of the install, file times included."""
    copy = player.at(player.dir.with_name(name))
    shutil.rmtree(copy.dir, ignore_errors=True)
    if player.dir.exists():
        shutil.copytree(player.dir, copy.dir, symlinks=True)
    return copy


def rehearse(player: Player, verb: str) -> list[str]:
    """The steps that `verb` takes, each as "call name", found by running it on a copy."""
    trace = player.dir.with_name("trace")
    trace.unlink(missing_ok=True)
    sabotaged(copy_install(player, "rehearsal"), trace=trace).run(verb)
    lines = [line.split(" ", 1) for line in trace.read_text().splitlines()]
    return [step for _, step in sorted(lines, key=lambda line: int(line[0]))]
