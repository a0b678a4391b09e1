"""An update that is killed, or meets an error, at any point leaves one whole release."""

import errno
import random
import signal
import time

import pytest

from support.saboteur import copy_install, rehearse, sabotaged
from support.trees import FOLDER, Link, differences, noise, script, write_tree

pytestmark = pytest.mark.formats("native", "version-txt")

BIG = noise(300_000)
OLD = {
    "game": script("echo one"),
    "same": b"same",
    "big": BIG,
    "gone/deep/file": b"gone",
    "left": b"left",
    "right": b"right",
    "becomes-folder": b"file",
    "becomes-file/inner": b"inner",
    "Case": b"case",
    "edited": b"as shipped",
}
NEW = {
    "game": script("echo two"),
    "same": b"same",
    "big": BIG[:150_000] + b"inserted" + BIG[150_000:],
    "added/deep/file": b"added",
    "left": b"right",
    "right": b"left",
    "becomes-folder/inner": b"inner now",
    "becomes-file": b"",
    "case": b"case",
    "edited": b"as shipped later",
}
SAVES = {"saves/slot": b"a hundred hours", "gone/mod": b"a mod"}
EDIT = {"edited": b"as the player likes it"}


class Upgrade:
    """A player on the old release, with files of their own, and the new release on the site."""

    def __init__(self, studio, player):
        self.player = player = sabotaged(player)
        old = OLD | ({"link": Link("left"), "empty": FOLDER} if studio.native else {})
        new = NEW | ({"link": Link("right"), "void": FOLDER} if studio.native else {})
        self.old, self.new = old | SAVES | EDIT, new | SAVES
        studio.configure(Exec="game")
        studio.publish(old)
        player.run("update")
        write_tree(player.dir, SAVES | EDIT)
        studio.publish(new)
        self.steps = rehearse(player, "update")

    def interrupt(self, **settings):
        copy = copy_install(self.player)
        return copy, sabotaged(copy, **settings).run("update", status=None)

    def found_in(self, player):
        tree, aside = player.tree(), player.set_aside()
        if tree.get("game") == OLD["game"]:
            assert (differences(tree, self.old), aside) == ([], [])
            return "old"
        assert (differences(tree, self.new), aside) == ([], list(EDIT.items()))
        return "new"

    def start_offline(self, player):
        nowhere = ["--feed", player.dir.with_name("no-site")]
        player.run("launch", *nowhere)
        found = self.found_in(player)
        damaged = player.json("verify", *nowhere, status=None)["damaged"]
        assert damaged == (["edited"] if found == "old" else [])
        return found

    def finish(self, player):
        player.run("update")
        assert self.found_in(player) == "new"


@pytest.fixture
def upgrade(studio, player):
    return Upgrade(studio, player)


def test_kill_at_every_step(upgrade):
    found = []
    for number, step in enumerate(upgrade.steps, 1):
        print("kill at", number, step)
        player, _ = upgrade.interrupt(kill=number)
        found.append(upgrade.start_offline(player))
        upgrade.finish(player)
    assert found[0] == "old" and found[-1] == "new"


@pytest.mark.parametrize("code", ["ENOSPC", pytest.param("EACCES", marks=pytest.mark.slow)])
def test_error_at_every_step(upgrade, code):
    went_back = 0
    for number, step in enumerate(upgrade.steps, 1):
        print("error at", number, step)
        player, result = upgrade.interrupt(fail=number, errno=getattr(errno, code))
        assert result.returncode in (0, 1), result.stderr
        if result.returncode == 1 and player.tree().get("game") == OLD["game"]:
            assert upgrade.found_in(player) == "old"
            went_back += step.startswith("renameat")
        found = upgrade.start_offline(player)
        assert found == "new" or result.returncode == 1
        upgrade.finish(player)
    assert went_back >= len(NEW)


def test_recovery_reports_what_it_sets_aside(upgrade):
    player, _ = upgrade.interrupt(kill=moves(upgrade.steps)[-1])
    assert player.json("update")["set_aside"] == list(EDIT)


def test_kill_while_going_back(upgrade):
    last_move = moves(upgrade.steps)[-1]
    for number in range(last_move + 1, last_move + 500):
        print("kill at", number)
        player, result = upgrade.interrupt(fail=last_move, errno=errno.ENOSPC, kill=number)
        upgrade.start_offline(player)
        upgrade.finish(player)
        if result.returncode != -signal.SIGKILL:
            break
    assert number > last_move + len(NEW)


def test_kill_while_recovering(upgrade):
    broken, _ = upgrade.interrupt(kill=moves(upgrade.steps)[0] + 1)
    for number in range(1, len(rehearse(broken, "verify")) + 1):
        print("kill at", number)
        player = copy_install(broken, "again")
        sabotaged(player, kill=number).run("verify", status=None)
        assert upgrade.start_offline(player) == "new"


def test_staged_file_lost_after_a_kill(upgrade):
    player, _ = upgrade.interrupt(kill=moves(upgrade.steps)[0] + 1)
    staged = [p for p in (player.dir / ".slipway").rglob("*") if p.is_file()]
    (lost,) = [path for path in staged if path.read_bytes() == NEW["edited"]]
    lost.unlink()
    assert upgrade.start_offline(player) == "old"
    upgrade.finish(player)


def moves(steps):
    """The numbers of the steps that move a file of the new release into place."""
    names = {path.rpartition("/")[2] for path in NEW}
    commit = steps[: len(steps) - steps[::-1].index("renameat ledger")]
    calls = [step.split(" ", 1) for step in commit]
    return [n for n, (call, name) in enumerate(calls, 1) if "rename" in call and name in names]


def test_flushes_are_in_the_order_that_a_power_cut_needs(upgrade):
    steps = upgrade.steps
    journal = steps.index("renameat journal.clear")
    ledger = max(n for n, step in enumerate(steps) if step == "renameat ledger")
    last_write = max(n for n, step in enumerate(steps) if step.startswith("futimens"))
    flushes = [n for n, step in enumerate(steps) if "sync" in step]
    assert "syncfs " in steps[last_write:journal]
    assert journal + 1 in flushes
    assert journal < moves(steps)[0] - 1
    assert steps[moves(steps)[0] - 1 :].count("renameat journal.fill") == 0
    assert steps[steps.index("renameat journal.fill") - 1] == "syncfs "
    assert "syncfs " in steps[moves(steps)[-1] : ledger]
    assert ledger - 1 in flushes and ledger + 1 in flushes


def test_kill_at_200_random_times(upgrade):
    started = time.monotonic()
    copy_install(upgrade.player).run("update")
    duration = time.monotonic() - started
    dice, kills = random.Random(8), 0
    player = copy_install(upgrade.player)
    while kills < 200:
        with player.start("update") as process:
            time.sleep(dice.uniform(0, duration))
            process.kill()
        if process.returncode == -signal.SIGKILL:
            kills += 1
            duration *= 1.02
        else:
            duration *= 0.9
        # While it is still on the old release, the next kill meets what the last one left.
        if upgrade.start_offline(player) == "new":
            player = copy_install(upgrade.player)
    upgrade.finish(player)


def test_kill_at_every_step_of_a_first_install(studio, player):
    small = {"game": script("true"), "data/a": b"a", "data/b": b"b"}
    studio.publish(small)
    player = sabotaged(player)
    write_tree(player.dir, SAVES)
    for number in range(1, len(rehearse(player, "update")) + 1):
        copy = copy_install(player)
        sabotaged(copy, kill=number).run("update", status=None)
        copy.run("update")
        assert (copy.tree(), copy.set_aside()) == (small | SAVES, [])


def test_kill_at_every_step_of_an_uninstall(upgrade):
    for number in range(1, len(rehearse(upgrade.player, "uninstall")) + 1):
        print("kill at", number)
        copy = copy_install(upgrade.player)
        sabotaged(copy, kill=number).run("uninstall", status=None)
        copy.run("uninstall", status=None)
        assert (copy.tree(), copy.set_aside()) == (SAVES, list(EDIT.items()))
