"""The updaters that Slipway is measured beside, each with its best settings, and plain cp."""

import subprocess
import urllib.parse
from pathlib import Path

from builds import check_same
from rig import Command, Cost, Rig, remove


def copy(rig: Rig, build: Path, paths: list[str]) -> Cost:
    """The time to cp and sync those files, which no updater can avoid."""
    target = rig.work / "copy"
    target.mkdir()
    listing = rig.work / "copy.list"
    listing.write_text("".join(f"{path}\0" for path in paths))
    command: Command = ["xargs", "-0ra", listing, "cp", "--parents", "-t", target]
    cost = rig.run(command, cwd=build)
    remove(target)
    return cost


def aria2(rig: Rig, folder: str, paths: list[str]) -> Cost:
    """Fetches whole files from the site's folder, 16 at a time over HTTP/1.1."""
    target = rig.work / "aria2"
    listing = rig.work / "aria2.list"
    listing.write_text(
        "".join(f"{rig.url(folder)}/{urllib.parse.quote(path)}\n  out={path}\n" for path in paths)
    )
    options = ["-j16", "--no-conf", "--quiet", "--file-allocation=none", "--auto-save-interval=0"]
    cost = rig.run(["aria2c", *options, "-d", target, "-i", listing])
    remove(target)
    return cost


class OSTree:
    """Static deltas, for the first install too.

    A pull fetches loose objects on top of a delta, so OSTree is credited with less: its delta is
    fetched by aria2, applied offline, and checked out with hard links.
    """

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.server = rig.work / "ostree-server"
        self.client = rig.work / "ostree-client"
        self.commits: list[str] = []
        self.deltas: list[Path] = []
        subprocess.run(self.command(self.server, "init", "--mode=archive"), check=True)
        subprocess.run(self.command(self.client, "init", "--mode=bare-user-only"), check=True)

    @staticmethod
    def command(repository: Path, *arguments: str | Path) -> Command:
        return ["ostree", f"--repo={repository}", *arguments]

    def publish(self, build: Path) -> Cost:
        """The delta for a first install is made too, but is not charged."""
        options = ["-b", "game", "--canonical-permissions", "--no-xattrs", "--fsync=false"]
        cost = self.rig.run(self.command(self.server, "commit", *options, build))
        revision = subprocess.check_output(
            self.command(self.server, "rev-parse", "game"), text=True
        )

        start = f"--from={self.commits[-1]}" if self.commits else "--empty"
        # By default, large files stay out of a delta and are fetched whole.
        whole = "--min-fallback-size=0"
        generate = self.command(self.server, "static-delta", "generate", start, whole, "game")
        delta_cost = self.rig.run(generate)
        (superblock,) = self.server.glob("deltas/*/*/superblock")
        self.deltas.append(superblock.parent.rename(self.rig.www / f"delta-{len(self.deltas)}"))

        self.commits.append(revision.strip())
        return cost + delta_cost if len(self.commits) > 1 else cost

    def update(self, number: int, build: Path) -> Cost:
        delta = self.deltas[number]
        checkout = self.rig.work / "ostree-checkout"
        fetch = aria2(self.rig, delta.name, [part.name for part in delta.iterdir()])
        apply = self.rig.run(
            self.command(self.client, "static-delta", "apply-offline", delta),
            self.command(self.client, "checkout", "-U", self.commits[number], checkout),
        )
        check_same(build, checkout)
        remove(checkout)
        return fetch + apply

    def forget_old_release(self) -> None:
        """So that fsck reads one release, as verify does."""
        for arguments in (["refs", "--create=game", self.commits[-1]], ["prune", "--refs-only"]):
            subprocess.run(self.command(self.client, *arguments), check=True, capture_output=True)

    def fsck(self) -> Cost:
        return self.rig.run(self.command(self.client, "fsck", "-q"), sync=False)
