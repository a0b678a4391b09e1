"""Fixtures for the window's tests."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from desktop import Desktop
from launcher import Game, Launcher
from support.command import Word
from support.server import Server
from support.studio import Player, Studio
from support.trees import Tree, noise


@pytest.fixture
def desktop() -> Iterator[Desktop]:
    with Desktop() as running:
        yield running


@pytest.fixture
def game(tmp_path: Path) -> Iterator[Game]:
    game = Game(tmp_path)
    yield game
    game.quit()


@pytest.fixture
def publish(studio: Studio, game: Game) -> Callable[..., Tree]:
    """Publishes the game with some files, and returns the whole tree."""
    studio.configure(Exec="bin/game")

    def publish(files: Tree, *words: Word, notes: str = "") -> Tree:
        tree: Tree = {"bin/game": game.program(), **files}
        if notes:
            (studio.root / "notes").write_text(notes)
            words += ("--notes", studio.root / "notes")
        studio.publish(tree, *words)
        return tree

    return publish


@pytest.fixture
def window(desktop: Desktop, studio: Studio, player: Player) -> Launcher:
    return Launcher(desktop, studio.game, "--dir", player.dir)


@pytest.fixture
def installed(publish: Callable[..., Tree], player: Player, server: Server) -> Tree:
    tree = publish({"data/map": noise(50_000, 1), "data/music": noise(50_000, 2)})
    player.run("update")
    server.log.clear()
    return tree
