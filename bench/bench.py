"""Measures Slipway on two builds of a game, beside aria2 and OSTree, and prints a table.

docs/performance.md describes each row. Run it on an idle machine.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import peers
from builds import check_same, list_changed, list_files
from rig import Command, Cost, Rig, median_of, open_rig, remove

SLIPWAY = Path(os.environ["SLIPWAY_BUILD_DIR"]) / "src/cli/slipway"
REPEATS = 9
SMALL_FILE_SIZE = 1000


def show(what: str, who: str, cost: Cost, remark: str = "") -> Cost:
    wire = f"{cost.wire_bytes / 1e6:.3f}" if cost.wire_bytes else ""
    peak = f"{cost.peak_bytes / 1e6:.0f}" if cost.peak_bytes else ""
    cells = [what, who, f"{cost.seconds:.3f}", wire, str(cost.requests or ""), peak, remark]
    print(f"| {' | '.join(cells)} |", flush=True)
    return cost


def ratio(cost: Cost, other: Cost) -> str:
    return f"{cost.seconds / other.seconds:.2f} x Slipway's time"


class Bench:
    def __init__(self, rig: Rig, options: argparse.Namespace) -> None:
        self.rig = rig
        self.old: Path = options.old.resolve()
        self.new: Path = options.new.resolve()
        self.rate: float = options.mbit * 1e6 / 8
        self.ostree = peers.OSTree(rig) if "ostree" not in options.skip else None
        self.with_aria2 = "aria2" not in options.skip
        self.game = rig.work / "game.ini"
        self.install = rig.work / "install"
        self.via = "http2" if options.https else "link"

        names = ["--id", "bench", "--name", "Bench", "--feed", rig.url("site/feed.json", self.via)]
        rig.run([SLIPWAY, "init", self.game, *names])

    def publish(self, build: Path, version: str, site: str = "site") -> Cost:
        folder = self.rig.www / site
        start = [] if folder.exists() else ["--new-site"]
        options: Command = ["--to", folder, "--version", version, "--game", self.game, *start]
        return self.rig.run([SLIPWAY, "publish", build, *options])

    def play(self, verb: str, feed: str | None = None, sync: bool = True) -> Cost:
        options: Command = ["--game", self.game, "--dir", self.install]
        address = ["--feed", feed] if feed else []
        return self.rig.run([SLIPWAY, verb, *options, *address], sync=sync)

    def transfer(self, what: str, build: Path, paths: list[str], feed: str | None = None) -> Cost:
        cost = self.play("update", feed)
        check_same(build, self.install)
        wire = cost.wire_bytes / self.rate
        bound = 1.1 * wire + 0.3 + peers.copy(self.rig, build, paths).seconds
        remark = f"bound {bound:.2f} s; {wire / cost.seconds:.0%} of the link"
        return show(what, "Slipway", cost, remark)

    def release(self, number: int, build: Path, paths: list[str]) -> None:
        """Publishes a build, and brings the install to it."""
        name, action = [("old", "Install old"), ("new", "Update")][number]
        published = show(f"Publish {name}", "Slipway", self.publish(build, name))
        if self.ostree:
            cost = self.ostree.publish(build)
            show(f"Publish {name}", "OSTree", cost, ratio(cost, published))

        updated = self.transfer(action, build, paths)
        if self.ostree:
            cost = self.ostree.update(number, build)
            show(action, "OSTree", cost, ratio(cost, updated))

    def checks(self) -> None:
        direct = self.rig.url("site/feed.json", "direct")
        verify = median_of(REPEATS, lambda: self.play("verify", sync=False))
        start_up = median_of(REPEATS, lambda: self.play("check", direct, sync=False))
        show("Verify", "Slipway", verify)
        show("Start-up check", "Slipway", start_up)
        if self.ostree:
            self.ostree.forget_old_release()
            fsck = median_of(REPEATS, self.ostree.fsck)
            remark = f"{ratio(fsck, verify)}; {fsck.seconds / start_up.seconds:.1f} x the check's"
            show("Verify", "OSTree", fsck, remark)
        show("Nothing changed", "Slipway", self.play("update"))

    def repair(self) -> None:
        largest = max(list_files(self.new), key=lambda path: (self.new / path).stat().st_size)
        with open(self.install / largest, "r+b") as file:
            middle = file.seek(0, os.SEEK_END) // 2
            os.pwrite(file.fileno(), bytes([os.pread(file.fileno(), 1, middle)[0] ^ 1]), middle)
        show("Repair one byte", "Slipway", self.play("repair"))
        check_same(self.new, self.install)

    def small_change(self) -> None:
        build = self.rig.work / "changed"
        shutil.copytree(self.new, build, symlinks=True)
        file = min(
            (build / path for path in list_files(build)),
            key=lambda path: abs(path.stat().st_size - SMALL_FILE_SIZE),
        )
        with open(file, "ab") as stream:
            stream.write(b"changed\n")
        show("Publish one changed file", "Slipway", self.publish(build, "changed"))
        show("One changed file", "Slipway", self.play("update"))
        check_same(build, self.install)
        remove(build)

    def first_install(self) -> Cost:
        remove(self.install)
        self.publish(self.new, "new", "fresh")
        feed = self.rig.url("fresh/feed.json", self.via)
        return self.transfer("Install new", self.new, list_files(self.new), feed)

    def plain(self, native: Cost) -> None:
        options: Command = ["--to", self.rig.www / "plain", "--version", "1"]
        self.rig.run([SLIPWAY, "publish", self.new, *options, "--format", "version-txt"])

        costs = []
        for via, protocol in (("link", "HTTP/1.1"), ("http2", "HTTP/2")):
            remove(self.install)
            feed = self.rig.url("plain/version.txt", via)
            cost = self.rig.run([SLIPWAY, "update", "--feed", feed, "--dir", self.install])
            # A plain feed carries no empty folders.
            if wrong := list_changed(self.install, self.new):
                raise SystemExit(f"The install differs from the build in {wrong}")
            costs.append(show(f"Plain feed, {protocol}", "Slipway", cost))

        if self.with_aria2:
            cost = peers.aria2(self.rig, "plain", list_files(self.new))
            times = " and ".join(f"{cost.seconds / other.seconds:.2f}" for other in costs)
            remark = f"{times} x Slipway's time; {cost.seconds / native.seconds:.1f} x native"
            show("Plain feed, HTTP/1.1", "aria2", cost, remark)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("old", type=Path, help="the folder of one build")
    parser.add_argument("new", type=Path, help="the folder of a later one")
    parser.add_argument("--mbit", type=float, default=100, help="the link's rate (default: 100)")
    parser.add_argument("--rtt", type=float, default=40, help="its round trip in ms (default: 40)")
    parser.add_argument("--https", action="store_true", help="serve the native site over HTTP/2")
    parser.add_argument("--skip", nargs="+", default=[], choices=["ostree", "aria2", "plain"])
    options = parser.parse_args()
    for build in (options.old, options.new):
        if not build.is_dir():
            parser.error(f"{build} is not a folder")

    with tempfile.TemporaryDirectory(prefix="slipway-bench-") as work:
        with open_rig(Path(work), options.mbit, options.rtt) as rig:
            bench = Bench(rig, options)
            print("| What | Who | Seconds | MB on the wire | Requests | Peak MB | Remark |")
            print("|---|---|--:|--:|--:|--:|---|")
            bench.release(0, bench.old, list_files(bench.old))
            bench.release(1, bench.new, list_changed(bench.old, bench.new))
            bench.checks()
            bench.repair()
            bench.small_change()
            native = bench.first_install()
            if "plain" not in options.skip:
                bench.plain(native)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as failure:
        command = " ".join(str(word) for word in failure.cmd)
        raise SystemExit(f"Failed: {command}\n{(failure.stderr or b'').decode()}") from failure
