"""Random releases are applied in a random order under random faults. The folder always ends up
equal to the build, and no byte of the player's is lost.

SLIPWAY_PROPERTY_SEEDS=500 runs it for longer. A failing seed is in the test's name.
"""

import errno
import os
import random
import shutil

import pytest

from support.saboteur import sabotaged
from support.server import random_faults
from support.trees import FOLDER, Link, Program, differences, write_tree

NAMES = ["a", "A", "b", "data", "Data", "x y", "1+1", "#?%41", "[é]", "星落", "-n", ".dot", "c;d"]
SIZES = [0, 1, 100, 5_000, 70_000, 400_000]


def fits(tree, path):
    return not any(f"{p}/".startswith(f"{path}/") or path.startswith(f"{p}/") for p in tree)


def content_of(entry):
    return entry.content if isinstance(entry, Program) else entry


class Author:
    """Makes each release out of the one before."""

    def __init__(self, dice, native):
        self.dice, self.native, self.tree = dice, native, {}

    def path(self):
        return "/".join(self.dice.choices(NAMES, k=self.dice.randint(1, 3)))

    def content(self):
        # A plain feed's client takes an ELF file or a script for a program.
        size = self.dice.choice(SIZES)
        return size * b"." and b"." + self.dice.choice([self.dice.randbytes, bytes])(size)

    def put(self, path, entry):
        """Pushes out whatever is in the way, which turns files into folders and back."""
        self.tree = {p: e for p, e in self.tree.items() if fits([p], path)} | {path: entry}

    def change(self):
        files = [p for p, e in self.tree.items() if isinstance(e, (bytes, Program))]
        if len(files) < 3:
            return self.put(self.path(), self.content())
        one, other = self.dice.sample(files, 2)
        data = content_of(self.tree[one])
        cut = self.dice.randint(0, len(data))
        changes = [
            lambda: self.put(self.path(), self.content()),
            lambda: self.put(self.path(), self.content()),
            lambda: self.put(self.path(), data),
            lambda: self.put(self.path(), self.tree.pop(one)),
            lambda: self.put(one.swapcase(), self.tree.pop(one)),
            lambda: self.tree.update({one: self.tree[other], other: self.tree[one]}),
            lambda: self.tree.pop(self.dice.choice(list(self.tree))),
            lambda: self.put(one, data[:cut]),
            lambda: self.put(one, data[:cut] + self.content() + data[cut:]),
            lambda: self.put(f"{one}/{self.path()}", data),
            lambda: self.put(one.partition("/")[0], data),
        ]
        if self.native:
            changes += [
                lambda: self.put(one, data if self.tree[one] != data else Program(data)),
                lambda: self.put(self.path(), Link(self.dice.choice(NAMES))),
                lambda: self.put(self.path(), FOLDER),
            ]
        return self.dice.choice(changes)()

    def release(self):
        for _ in range(self.dice.randint(3, 12)):
            self.change()
        return dict(self.tree)


def meddle(dice, author, player, shipped):
    """Does what players do. Returns the files that now hold something of theirs."""
    tree, own = player.tree(), {}
    for path in [author.path() for _ in range(3)]:
        if fits([*tree, *own], path):
            own[path] = b"the player's " + dice.randbytes(20)
    files = [p for p in shipped if isinstance(tree.get(p), (bytes, Program))]
    for path in dice.sample(files, min(len(files), dice.randint(0, 2))):
        if dice.random() < 0.5:
            own[path] = content_of(tree[path])[:90_000] + dice.randbytes(20)
        else:
            (player.dir / path).unlink()
    write_tree(player.dir, own)
    return own


def stumble(dice, player, words):
    for _ in range(dice.randint(0, 2)):
        step, code = dice.randint(1, 90), dice.choice([errno.ENOSPC, errno.EIO, errno.EACCES])
        fault = dice.choice([{"kill": step}, {"fail": step, "errno": code}])
        print("  ", fault)
        assert sabotaged(player, **fault).run(*words, status=None).returncode in (0, 1, -9)


def check(player, release, own):
    tree = player.tree()
    theirs = {path: entry for path, entry in tree.items() if content_of(entry) in own.values()}
    for path, entry in release.items():
        if entry == FOLDER and any(p.startswith(f"{path}/") for p in theirs):
            tree[path] = FOLDER
    assert not differences(tree, theirs | release)
    kept = [content_of(entry) for entry in theirs.values()]
    kept += [content_of(entry) for _, entry in player.set_aside() if entry != FOLDER]
    assert sorted(kept) == sorted(own.values())


@pytest.mark.formats("native", "version-txt")
@pytest.mark.parametrize("seed", range(int(os.environ.get("SLIPWAY_PROPERTY_SEEDS", 6))))
def test_any_version_to_any_other(studio, player, server, seed):
    dice, player = random.Random(seed), sabotaged(player)
    author = Author(dice, studio.native)
    releases = [author.release() for _ in range(5)]
    if studio.native:
        for release in releases:
            studio.publish(release)
    server.inject(random_faults(seed, chance=0.05))

    own, shipped = {}, {}
    for turn in range(6):
        number = dice.randrange(len(releases))
        words = ["update", "--version", number + 1] if studio.native else ["update"]
        print("turn", turn, "to", number + 1, sorted(releases[number]))
        if not studio.native:
            studio.publish(releases[number])
        own |= {(turn, p): data for p, data in meddle(dice, author, player, shipped).items()}
        stumble(dice, player, words)
        player.run(*words)
        shipped = releases[number]
        check(player, shipped, own)
        player.run("verify")

    player.run("uninstall")
    assert not [e for e in player.tree().values() if content_of(e) not in [*own.values(), FOLDER]]
    for folder in (player.dir, studio.root, studio.site):
        shutil.rmtree(folder, ignore_errors=True)
