from collections.abc import Iterator
from pathlib import Path

import pytest
from support.server import Server
from support.studio import Studio
from support.trees import Tree, noise


@pytest.fixture
def game(studio: Studio) -> Tree:
    """A published game with one file of several frames, and some small ones."""
    tree: Tree = {f"data/small-{n}.bin": noise(2000, n) for n in range(5)}
    tree |= {"data/large.bin": noise(3_500_000, "large"), "data/empty.bin": b""}
    studio.publish(tree)
    return tree


@pytest.fixture
def large(studio: Studio) -> str:
    """The pattern of the object that holds that game's large file."""
    return "packs/*" if studio.native else "*data/large.bin"


@pytest.fixture
def mirror(site: Path, studio: Studio) -> Iterator[Server]:
    """A second server for the same site, which the game file names."""
    with Server(site) as running:
        studio.configure(Mirrors=running.url + studio.manifest)
        yield running
